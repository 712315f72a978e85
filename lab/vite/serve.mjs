// Serves one of the apps here as Vite does in development, and prints its address: serve.mjs APP CACHE_FOLDER [COPY [watch]]
// With a COPY of the app, it serves that folder, and may watch it for edits.
import { createServer } from "vite";

const [app, cacheDir, copy, watch] = process.argv.slice(2);
const framework = app.replace(/\d+$/, "");
const plugins = { react: "@vitejs/plugin-react", vue: "@vitejs/plugin-vue", svelte: "@sveltejs/vite-plugin-svelte" };
const plugin = await import(plugins[framework]);
// React 18 is among the checkout's own test dependencies.
const older = (name) => [name, new URL(`../../node_modules/${name}`, import.meta.url).pathname];
const server = await createServer({
  root: copy ?? new URL(framework, import.meta.url).pathname,
  cacheDir,
  logLevel: "error",
  plugins: [(plugin.svelte ?? plugin.default)()],
  resolve: { alias: app === "react18" ? Object.fromEntries(["react", "react-dom"].map(older)) : {} },
  server: { host: "127.0.0.1", port: 0, watch: watch ? {} : null, hmr: true, fs: { strict: false } },
});
await server.listen();
console.log(server.resolvedUrls.local[0]);
