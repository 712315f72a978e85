// Follows a page's development server, so that the host can tell whether the page runs the files that are on disk.

import { hotState, noteThrown } from "./hot_state.js";
import { metroServer, onMetroMessage, watchBundleLoads } from "./metro.js";
import { oneWaySockets } from "./pending.js";
import { documentId } from "./read.js";
import { mapStack } from "./source_maps.js";
import { onViteMessage, viteServer, watchVite } from "./vite.js";

/**
 * The page has a file's present version if `isLoaded`, or if the host finds `builtFrom` to be the file's text.
 * @typedef {{isLoaded?: boolean, builtFrom?: string}} FileProof
 */

/**
 * @typedef {object} DevServer
 * @property {string} name
 * @property {string} folder Empty if the server does not say where it runs.
 * @property {string[]} files The app's own files that the page has asked for.
 * @property {string} [pageFile] The HTML file that the address names.
 * @property {number} [styleTime] When the page last asked for a style sheet.
 * @property {boolean} isBusy
 * @property {(file: string, changeTime: number, lastChangeTime: number) => Promise<FileProof>} prove
 */

const loadTime = Date.now() - performance.now();

/** @type {(socket: WebSocket, onMessage: (message: any) => void) => void} */
function follow(socket, onMessage) {
  oneWaySockets.add(socket);
  socket.addEventListener("close", () => (hotState.hasLostServer = true));
  socket.addEventListener("message", ({ data }) => {
    try {
      const message = JSON.parse(data);
      if (/^(update|error|full-reload|prune)/.test(message.type)) hotState.revision++;
      onMessage(message);
    } catch {
      // It is some other server's socket, and the page must not see our failure.
    }
  });
}

/** @type {() => void} */
export function watchDevServer() {
  watchVite();
  watchBundleLoads();
  window.WebSocket = WebSocket.prototype.constructor = new Proxy(WebSocket, {
    construct(constructor, parameters, newTarget) {
      const socket = Reflect.construct(constructor, parameters, newTarget);
      if (parameters[1] === "vite-hmr") follow(socket, onViteMessage);
      else if (socket.url.endsWith("/hot") && Reflect.has(window, "__r")) follow(socket, onMetroMessage);
      return socket;
    },
  });
  Reflect.get(window, "navigation")?.addEventListener("navigate", (/** @type {{navigationType: string}} */ event) => {
    hotState.isReloading ||= event.navigationType === "reload";
  });
  /** @type {(event: ErrorEvent) => void} */
  const onError = ({ error }) => {
    // Metro goes back to a module's old exports if its new code throws. Expo also throws each build error, with no stack.
    if (hotState.unfinished > 0 && error?.stack && Reflect.has(window, "__r")) noteThrown("thrown", error);
  };
  addEventListener("error", onError, true);
}

const findServer = async () => (await viteServer()) ?? metroServer();

/** @type {Record<string, (request: any) => unknown>} */
export const devServerTools = {
  mapStacks: async ({ texts }) => ({ texts: await Promise.all(texts.map(mapStack)) }),

  proveFiles: async ({ files, lastChangeTime }) => {
    const server = await findServer();
    const proofs = [];
    for (const { name, changeTime } of files) proofs.push(await server?.prove(name, changeTime, lastChangeTime));
    return { proofs };
  },

  devServer: async () => {
    if (hotState.isReloading || document.readyState !== "complete") return { isLoading: true };
    const server = await findServer();
    if (hotState.isReloading) return { isLoading: true };
    const faults = [...hotState.faults.values()].sort((a, b) => b.time - a.time);
    const fault = faults.find(({ isBuildError }) => isBuildError) ?? faults[0];
    const faultText = fault && (await mapStack(fault.text));
    return {
      ...server,
      isBusy: server?.isBusy || hotState.unfinished > 0 || hotState.isReloading,
      hasLostServer: hotState.hasLostServer,
      version: `${documentId} ${hotState.revision}`,
      loadTime,
      updateTime: hotState.updateTime,
      fault: faultText,
      faultTime: fault?.time,
    };
  },
};
