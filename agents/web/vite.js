// Which version of each file a page has from Vite.

import { beginUpdate, endUpdate, hotState, noteBuildError, noteThrown, withoutColours } from "./hot_state.js";
import { readSourceMap, scriptText, sourceMapLink } from "./running_scripts.js";

/** @import { DevServer, FileProof } from "./dev_server.js" */

/** @typedef {{url: URL, time: number, status: number}} Load `time` is when the request began. */

const MAX_LOADS = 20000;

/** How many scripts to search for the server's folder. */
const MAX_ROOT_CLUES = 6;

/** @type {Map<string, Load[]>} By the URL's path, oldest first. A Vue or Svelte file is loaded in several parts. */
const loads = new Map();

/** The URL that the server's paths start from. Empty if the page is not Vite's. */
let base = "";

/** The server's folder on disk, once something has shown it. */
let folder = "";

/** @type {(url: string) => boolean} */
export const isFromVite = (url) => base !== "" && url.startsWith(base);

/** @type {(entries: PerformanceEntry[]) => void} */
function noteLoads(entries) {
  for (const entry of /** @type {PerformanceResourceTiming[]} */ (entries)) {
    if (!["script", "link", "other"].includes(entry.initiatorType) || loads.size > MAX_LOADS) continue;
    const url = new URL(entry.name);
    if (entry.initiatorType !== "script" && !/\.([cm]?[jt]sx?|s?css|sass|less|styl|vue|svelte)$/.test(url.pathname))
      continue;
    if (url.pathname.endsWith("/@vite/client")) base = new URL("..", url).href;
    const time = Date.now() - (performance.now() - entry.startTime);
    const key = url.origin + url.pathname;
    loads.set(key, [...(loads.get(key) ?? []).slice(-9), { url, time, status: entry.responseStatus }]);
  }
}

const observer = new PerformanceObserver((list) => noteLoads(list.getEntries()));

/** @type {() => void} */
export const watchLoads = () => observer.observe({ type: "resource" });

/** @type {(path: string) => string} The key in `loads` for a path in one of the server's messages. */
const keyOf = (path) => new URL(`.${path.split("?")[0]}`, base).href;

/** @type {() => Map<string, Load[]>} By the file's path from the server's folder, or by its absolute path. */
function appFiles() {
  noteLoads(observer.takeRecords());
  const files = new Map();
  for (const [key, versions] of loads) {
    const file = decodeURIComponent(key.slice(base.length)).replace(/^@fs/, "");
    if (isFromVite(key) && !/^(@|__)|node_modules\/|\.html$/.test(file)) files.set(file, versions);
  }
  return files;
}

/** @type {(error: any) => void} */
function noteError({ message, id, loc }) {
  noteLoads(observer.takeRecords());
  const path = String(loc?.file ?? id ?? "").split("?")[0];
  const known = [...appFiles().keys()].filter((file) => path.endsWith(`/${file}`));
  const file = known.sort((a, b) => b.length - a.length)[0] ?? path;
  if (file !== path && path.startsWith("/")) folder ||= path.slice(0, -file.length);
  // esbuild puts a count on the first line, and most compilers repeat the file and the position.
  const lines = withoutColours(String(message)).split("\n");
  const line = lines[/^Transform failed with/.test(lines[0]) ? 1 : 0] ?? lines[0];
  const text = (path ? line.replace(path, "") : line).replace(/^[:\d\s]*(ERROR: )?| \(\d+:\d+\)$/g, "");
  noteBuildError(file, text, [file, loc?.line]);
}

/** @type {(isMended: (file: string, time: number) => boolean) => void} */
function dropBuildErrors(isMended) {
  for (const [file, { isBuildError, time }] of hotState.faults)
    if (isBuildError && isMended(file, time)) hotState.faults.delete(file);
}

/** @type {(error: unknown) => string | undefined} The browser blames the importer for a module that it could not fetch. */
function refusedFile(error) {
  if (!String(error).includes("Failed to fetch dynamically imported module")) return undefined;
  for (const [file, versions] of appFiles()) {
    const { status } = versions[versions.length - 1];
    if (status >= 400) return `The server answered ${status} for ${file}`;
  }
  return undefined;
}

/** @type {(updates: any[]) => Promise<void>} */
async function checkImports(updates) {
  const files = appFiles();
  // Any update clears Vite's overlay, but a module stays broken until it has loaded again or is no longer imported.
  dropBuildErrors((file, time) => files.get(file)?.some((load) => load.time > time && load.status < 400) === true);
  for (const { type, acceptedPath, timestamp } of updates) {
    const key = keyOf(acceptedPath);
    const load = loads.get(key)?.findLast(({ url }) => url.searchParams.get("t") === String(timestamp));
    if (type !== "js-update" || !load) continue;
    hotState.faults.delete(key);
    // Vite's client swallows the failure. Importing the module again repeats the outcome, and runs nothing.
    if (load.status < 500) await import(load.url.href).catch((error) => noteThrown(key, refusedFile(error) ?? error));
  }
}

/** @type {() => Promise<void>} Only the client knows when it has applied an update. */
async function followClient() {
  noteLoads(observer.takeRecords());
  const hot = (await import(`${base}@vite/client`)).createHotContext("/@tapsight");
  hot.on("vite:afterUpdate", (/** @type {any} */ { updates }) => void checkImports(updates).finally(endUpdate));
  hot.on("vite:invalidate", () => (awaitsImporters = true));
}

/** A module could not take its update, so the server will send one for its importers. */
let awaitsImporters = false;

/** @type {(message: any) => void} */
export function onViteMessage({ type, err, path, paths }) {
  if (["update", "full-reload", "error"].includes(type)) awaitsImporters = false;
  if (type === "connected") followClient().catch(() => {});
  if (type === "error") noteError(err);
  if (type === "update") {
    beginUpdate();
    dropBuildErrors((file) => !appFiles().has(file));
  }
  if (type === "full-reload" && (!path?.endsWith(".html") || ["/index.html", `/${pageFile()}`].includes(path)))
    hotState.isReloading = true;
  if (type === "prune") {
    noteLoads(observer.takeRecords());
    // A part of a Vue or Svelte file may go while the file stays.
    for (const key of paths.filter((/** @type {string} */ pruned) => !pruned.includes("?")).map(keyOf)) {
      loads.delete(key);
      hotState.faults.delete(key);
    }
    dropBuildErrors((file) => !appFiles().has(file));
  }
}

/** @type {() => string} */
const pageFile = () =>
  decodeURIComponent(location.pathname.slice(new URL(base).pathname.length)).replace(/(^|\/)$/, "$1index.html");

/** @type {(url: URL) => Promise<{script: string, map: any}>} */
async function scriptAndMap(url) {
  const script = await scriptText(url.href);
  const link = sourceMapLink(script);
  return { script, map: link?.startsWith("data:") ? await readSourceMap(link).catch(() => undefined) : undefined };
}

/** @type {(files: Map<string, Load[]>) => Promise<void>} Compilers leave a file's absolute path in its script or its map. */
async function findFolder(files) {
  const clues = [...files].filter(([file, [{ status }]]) => !file.startsWith("/") && status < 400);
  for (const [file, [{ url }]] of clues.slice(0, MAX_ROOT_CLUES)) {
    const { script, map } = await scriptAndMap(url);
    const declared = /(?:__vite__id = |fileName: |_jsxFileName = |__file', ?)"([^"]+)"/.exec(script)?.[1];
    const path = [declared, map?.file].find((one) => one?.startsWith("/") && one.endsWith(`/${file}`));
    if (path) folder ||= path.slice(0, -file.length);
  }
}

/** @type {(url: URL) => number} When the server dropped its old copy of a module. It has read the file since. */
const renewalTime = (url) => Number(url.searchParams.get("t"));

/** @type {(path: string, changeTime: number) => Promise<boolean>} A lazy module is not fetched until it is next imported. */
async function isImportedAnew(path, changeTime) {
  for (const versions of appFiles().values()) {
    const { url, status } = versions[versions.length - 1];
    if (status >= 400 || renewalTime(url) <= changeTime) continue;
    const time = (await scriptText(url.href)).split(`import("${path}?t=`)[1];
    if (parseInt(time) > changeTime) return true;
  }
  return false;
}

/** @type {(file: string, changeTime: number) => Promise<FileProof>} */
async function prove(file, changeTime) {
  const versions = appFiles().get(file) ?? [];
  const load = versions.at(-1);
  if (!load || load.status >= 400) return { isLoaded: false };
  if (renewalTime(load.url) > changeTime) return { isLoaded: true };
  if (await isImportedAnew(load.url.pathname, changeTime)) return { isLoaded: true };
  const { script, map } = await scriptAndMap(load.url);
  const text = map?.sources?.length === 1 ? map.sourcesContent?.[0] : undefined;
  // Where no compiler made a map, the server makes one of the script itself, whose imports it has rewritten.
  if (text && !load.url.searchParams.has("type") && !script.startsWith(text)) return { builtFrom: text };
  return { isLoaded: load.time > changeTime, builtFrom: text };
}

/** @type {() => Promise<DevServer | undefined>} */
export async function viteServer() {
  const files = appFiles();
  if (!base) return undefined;
  if (!folder) await findFolder(files);
  const styleTimes = [...files.values()]
    .flat()
    .filter(({ url }) => /\.(p?css|s[ac]ss|less|styl)\b/.test(url.pathname + url.search))
    .map(({ time }) => time);
  return {
    name: "Vite",
    folder,
    files: [...files.keys()],
    pageFile: pageFile(),
    styleTime: styleTimes.reduce((a, b) => Math.max(a, b), 0),
    isBusy: awaitsImporters,
    prove,
  };
}
