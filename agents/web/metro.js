// Which version of each file a page has from Metro.
//
// Asking Metro for the page's own bundle, or for its map, takes the pending changes away from the page's hot reloading.
// So a running page only ever asks for single modules.

import { beginUpdate, endUpdate, hotState, noteBuildError, withoutColours } from "./hot_state.js";
import { ownFetch, scriptText } from "./running_scripts.js";

/** @import { DevServer, FileProof } from "./dev_server.js" */

/** @typedef {{verboseName?: string, factory: Function}} Module */

/** @type {(url: string) => boolean} */
export const isMetroBundle = (url) => /\.bundle(\?|\/\/&)(.*&)?dev=true/.test(url);

/** @type {() => string | undefined} */
const bundleUrl = () => [...document.scripts].map(({ src }) => src).findLast(isMetroBundle);

/** @type {() => [unknown, Module][]} With their ids. The entry point is the first. */
function runningModules() {
  const modules = Reflect.get(window, "__r")?.getModules?.() ?? [];
  return modules instanceof Map ? [...modules] : Object.entries(modules);
}

/** @type {Set<string>} The ids of the modules that nothing imports any more. They stay in the page. */
const deletedIds = new Set();

const MAX_STATUS_MS = 2000;

/** @type {Promise<string> | undefined} */
let folderRequest;

/** @type {() => Promise<string>} A module's name is its path from this folder. It ends in a slash, or is empty. */
function projectFolder() {
  folderRequest ??= ownFetch(new URL("/status", bundleUrl()), { signal: AbortSignal.timeout(MAX_STATUS_MS) }).then(
    ({ headers }) => decodeURI(headers.get("X-React-Native-Project-Root") ?? "").replace(/[^/]$/, "$&/"),
    () => {
      folderRequest = undefined;
      return "";
    },
  );
  return folderRequest;
}

/** @type {(name: string) => Promise<string>} */
async function absolutePath(name) {
  const encode = (/** @type {string} */ path) => path.split("/").map(encodeURIComponent).join("/");
  return new URL(encode(name), `file://${encode((await projectFolder()) || "/")}`).pathname;
}

/** @type {(path: string, extension: string) => URL} */
function singleModuleUrl(path, extension) {
  const url = new URL(/** @type {string} */ (bundleUrl()));
  url.pathname = `${path}.${extension}`;
  for (const [name, value] of Object.entries({ shallow: true, modulesOnly: true, runModule: false }))
    url.searchParams.set(name, String(value));
  return url;
}

/** @type {(name: string) => Promise<string>} In a workspace, the server's paths start above the project's folder. */
async function serverPath(name) {
  const entryDepth = new URL(/** @type {string} */ (bundleUrl())).pathname.split("/").length - 1;
  const entry = (await absolutePath(runningModules()[0]?.[1].verboseName ?? "")).split("/");
  return (await absolutePath(name)).slice(entry.slice(0, -entryDepth).join("/").length);
}

/** @type {Map<string, {name: string, firstLine: number, lastLine: number}[]>} By the bundle's URL. */
const layouts = new Map();

/** @type {(bundle: string) => {name: string, firstLine: number, lastLine: number}[]} */
function layoutOf(bundle) {
  const layout = [];
  let firstLine = 0;
  for (const [index, text] of bundle.split("\n").entries()) {
    if (text.startsWith("__d(function")) firstLine = index + 1;
    const name = /^\},[^,]+,[[{].*,"([^"]+)"\);$/.exec(text)?.[1];
    if (name) layout.push({ name, firstLine, lastLine: index + 1 });
  }
  return layout;
}

/** @type {(url: string, line: number) => Promise<{name: string, mapUrl: string, line: number} | undefined>} */
export async function metroPosition(url, line) {
  if (url.includes("shallow=true")) {
    // A hot update runs each module as a script of its own.
    const path = new URL(url).pathname.replace(/\.bundle(\/\/&.*)?$/, "");
    const project = await serverPath(".");
    const name = decodeURIComponent(path.slice(path.startsWith(project) ? project.length : 1));
    const modules = runningModules().map(([, module]) => module.verboseName ?? "");
    const withExtension = modules.find((one) => one === name || one.replace(/\.\w+$/, "") === name);
    return { name: withExtension ?? name, mapUrl: singleModuleUrl(path, "map").href, line };
  }
  if (!layouts.get(url)?.length) layouts.set(url, layoutOf(await scriptText(url)));
  const found = layouts.get(url)?.find(({ firstLine, lastLine }) => firstLine <= line && line <= lastLine);
  if (!found) return undefined;
  const mapUrl = singleModuleUrl(await serverPath(found.name), "map").href;
  return { name: found.name, mapUrl, line: line - found.firstLine + 1 };
}

/** @type {(key: string, error: any) => Promise<void>} */
async function noteError(key, { message, filename, originModulePath, targetModuleName, lineNumber }) {
  const folder = await projectFolder();
  const whole = withoutColours(String(message));
  const file = String(filename ?? originModulePath ?? "").replace(folder, "");
  const firstLine = whole.split("\n")[0].split(`${file}: `).at(-1) ?? "";
  const text = targetModuleName ? `Unable to resolve "${targetModuleName}"` : firstLine.replace(/ \(\d+:\d+\):?$/, "");
  noteBuildError(key, text, [file, lineNumber || /^> *(\d+) \|/m.exec(whole)?.[1]]);
}

/** @type {Map<string, {changeTime: number, code?: string}>} By the module's name. `code` is empty if it does not build. */
const builds = new Map();

/** @type {(message: any) => void} */
export function onMetroMessage({ type, body }) {
  if (type === "update-start") beginUpdate();
  if (type === "update-done") endUpdate();
  if (type === "bundle-registered") projectFolder(); // The server is at leisure now, and may be busy when it is needed.
  if (type === "error" && !/^(Graph|Revision)NotFound/.test(body.type)) noteError("build", body);
  if (type === "update") {
    for (const key of hotState.faults.keys()) if (key !== "thrown") hotState.faults.delete(key);
    for (const [name, { code }] of builds) if (code === "") builds.delete(name);
    if (body.added.length + body.modified.length > 0) hotState.faults.delete("thrown");
    for (const id of body.deleted) deletedIds.add(String(id));
    for (const { module } of body.added) deletedIds.delete(String(module[0]));
  }
}

/**
 * Builds one file as it is on disk now. An option that Metro has not seen before gets past its caches, which are only as
 * new as its watcher's last event.
 * @type {(name: string, option: number) => Promise<string>}
 */
async function buildAfresh(name, option) {
  const url = singleModuleUrl(await serverPath(name), "bundle");
  url.searchParams.set("transform.tapsight", String(option));
  const response = await ownFetch(url);
  if (!response.ok) {
    await noteError(name, await response.json());
    return "";
  }
  const code = await response.text();
  await ownFetch(url, { method: "DELETE" }); // Otherwise the server would keep this build up to date for ever.
  return code;
}

/** @type {(name: string, changeTime: number, lastChangeTime: number) => Promise<FileProof>} */
async function prove(name, changeTime, lastChangeTime) {
  if (builds.get(name)?.changeTime !== changeTime) {
    /** @type {{changeTime: number, code?: string}} */
    const build = { changeTime };
    builds.set(name, build);
    hotState.faults.delete(name);
    buildAfresh(name, lastChangeTime).then(
      (code) => (build.code = code),
      () => builds.delete(name),
    );
  }
  const running = runningModules().find(([, { verboseName }]) => verboseName === name)?.[1].factory;
  return { isLoaded: builds.get(name)?.code?.includes(`__d(${running},`) === true };
}

let isAskingForBundle = false;

/** @type {(mayReload: boolean) => Promise<void>} A page whose bundle failed has no hot reloading, and no state to lose. */
export async function retryBundle(mayReload) {
  const url = bundleUrl();
  if (!url || isAskingForBundle || hotState.isReloading) return;
  isAskingForBundle = true;
  try {
    const response = await ownFetch(url);
    if (!response.ok) await noteError("build", await response.json());
    else if (mayReload) location.reload();
  } catch {
    hotState.hasLostServer = true;
  }
  isAskingForBundle = false;
}

/** @type {() => Promise<DevServer | undefined>} */
export async function metroServer() {
  if (!bundleUrl()) return undefined;
  const modules = runningModules();
  if (modules.length === 0 && document.readyState === "complete") retryBundle(true);
  const files = modules
    .filter(([id]) => !deletedIds.has(String(id)))
    .map(([, { verboseName }]) => verboseName ?? "")
    .filter((name) => name && !/node_modules\/|[\0?]/.test(name));
  return { name: "Metro", folder: await projectFolder(), files, isBusy: modules.length === 0, prove };
}
