// Which version of each file a page has from Metro.
//
// Asking Metro for the page's own bundle, or for its map, takes the pending changes away from the page's hot reloading.
// So a running page only ever asks for single modules.

import { beginUpdate, endUpdate, hotState, noteBuildError, withoutColours } from "./hot_state.js";
import { ownFetch } from "./running_scripts.js";

/** @import { DevServer, FileProof } from "./dev_server.js" */

/** @typedef {{verboseName?: string, factory: Function, dependencyMap?: object}} Module */

/** @type {(url: string) => boolean} */
export const isMetroBundle = (url) => /\.bundle(\?|\/\/&)(.*&)?dev=true/.test(url);

/** @type {() => string | undefined} */
const bundleUrl = () => [...document.scripts].map(({ src }) => src).findLast(isMetroBundle);

/** @type {() => [unknown, Module][]} With their ids. */
export function runningModules() {
  const modules = Reflect.get(window, "__r")?.getModules?.() ?? [];
  return modules instanceof Map ? [...modules] : Object.entries(modules);
}

/** @type {Set<string>} The ids of the modules that a bundle has dropped. They stay in the page. */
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

/** @type {(folder: string, name: string) => string} As a URL has it. */
function absolutePath(folder, name) {
  const encode = (/** @type {string} */ path) => path.split("/").map(encodeURIComponent).join("/");
  return new URL(encode(name), `file://${encode(folder || "/")}`).pathname;
}

/** @type {(path: string, extension: string) => URL} */
export function singleModuleUrl(path, extension) {
  const url = new URL(/** @type {string} */ (bundleUrl()));
  url.pathname = `${path}.${extension}`;
  for (const [name, value] of Object.entries({ shallow: true, modulesOnly: true, runModule: false }))
    url.searchParams.set(name, String(value));
  return url;
}

/** @type {(path: string) => string} */
export const withoutExtension = (path) => path.replace(/(\.web)?\.\w+$/, "");

/** @type {(name: string) => Promise<string>} In a workspace, the server's paths start above the project's folder. */
export async function serverPath(name) {
  const folder = await projectFolder();
  const entry = new URL(/** @type {string} */ (bundleUrl())).pathname.replace(/\.bundle$/, "");
  const roots = runningModules()
    .map(([, { verboseName }]) => absolutePath(folder, verboseName ?? ""))
    .flatMap((path) => [path, withoutExtension(path)])
    .filter((path) => path.endsWith(entry))
    .map((path) => path.slice(0, -entry.length));
  const project = absolutePath(folder, ".");
  const root = roots.filter((one) => project.startsWith(`${one}/`)).sort((a, b) => b.length - a.length)[0];
  return absolutePath(folder, name).slice((root ?? project.slice(0, -1)).length);
}

/** @type {(key: string, error: any, time?: number) => Promise<void>} */
async function noteError(
  key,
  { message, filename, originModulePath, targetModuleName, lineNumber },
  time = Date.now(),
) {
  const folder = await projectFolder();
  const whole = withoutColours(String(message));
  const file = String(filename ?? originModulePath ?? "").replace(folder, "");
  const firstLine = whole.split("\n")[0].split(`${file}: `).at(-1) ?? "";
  const text = targetModuleName ? `Unable to resolve "${targetModuleName}"` : firstLine.replace(/ \(\d+:\d+\):?$/, "");
  noteBuildError(key, text, file ? [file, lineNumber || /^> *(\d+) \|/m.exec(whole)?.[1]] : [], time);
}

/** @type {Map<string, {changeTime: number, code?: string}>} By the module's name. `code` is empty if it does not build. */
const builds = new Map();

/** @type {unknown} The revision of the bundle that last failed. A page with lazy routes has several bundles. */
let failedRevision;

/** @type {(update: any) => void} */
function noteUpdate({ added, modified, deleted, revisionId }) {
  if (added.length + modified.length > 0) hotState.faults.delete("thrown");
  if (added.length + modified.length > 0 || !failedRevision || failedRevision === revisionId) {
    for (const key of hotState.faults.keys()) if (key !== "thrown" && key !== "load") hotState.faults.delete(key);
    for (const [name, { code }] of builds) if (code === "") builds.delete(name);
    failedRevision = undefined;
  }
  for (const id of deleted) deletedIds.add(String(id));
  for (const { module } of added) deletedIds.delete(String(module[0]));
}

/** @type {(message: any) => void} */
export function onMetroMessage({ type, body }) {
  if (type === "update-start") beginUpdate();
  if (type === "update") noteUpdate(body);
  if (type === "update-done") endUpdate();
  if (type === "bundle-registered") projectFolder(); // The server is at leisure now, and may be busy when it is needed.
  if (type === "error" && !/^(Graph|Revision)NotFound/.test(body.type)) {
    failedRevision = body.revisionId;
    noteError("build", body);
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
  const { revision } = hotState;
  const response = await ownFetch(url);
  if (!response.ok) {
    const error = await response.json();
    if (hotState.revision !== revision && !hotState.faults.has("build")) throw new Error("the server has moved on");
    // The server may not know of a new file yet, so this fault counts as older than any edit.
    await noteError(name, error, 0);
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

/** The bundle that did not build, or the page's own address if Expo sent an error in its place. */
let failedUrl = "";
let isRetrying = false;

/** A build that begins this soon after a fix may still fail without it. */
const WATCHER_LAG_MS = 500;

/** @type {(page: Document, time: number) => Promise<void>} Expo puts the error of a page that it renders in an element. */
async function noteErrorPage(page, time) {
  const json = page.getElementById("_expo-static-error")?.textContent;
  if (!json) return;
  failedUrl = location.href.split("#")[0];
  const [{ message, codeFrame }] = JSON.parse(json).logs;
  const error = { message: message.content, filename: codeFrame?.fileName, lineNumber: codeFrame?.location?.row };
  await noteError("load", error, time);
}

/** @type {(mayReload: boolean) => Promise<void>} Code that failed to load gets no hot updates, so its fix needs a reload. */
async function retryFailedLoad(mayReload) {
  if (isRetrying || hotState.isReloading) return;
  isRetrying = true;
  const time = Date.now() - WATCHER_LAG_MS;
  try {
    const response = await ownFetch(failedUrl);
    if (response.ok && mayReload) location.reload();
    else if (!response.ok && isMetroBundle(failedUrl)) await noteError("load", await response.json(), time);
    else if (!response.ok)
      await noteErrorPage(new DOMParser().parseFromString(await response.text(), "text/html"), time);
  } catch {
    hotState.hasLostServer = true;
  }
  isRetrying = false;
}

/** @type {Set<string>} The URLs of the bundles that the page has fetched and given to `eval`. */
export const lazyBundles = new Set();

/** @type {(entries: PerformanceEntry[]) => void} */
function noteBundleLoads(entries) {
  for (const { name, responseStatus, initiatorType } of /** @type {PerformanceResourceTiming[]} */ (entries)) {
    if (!isMetroBundle(name) || name.endsWith("#tapsight")) continue;
    if (responseStatus === 200 && initiatorType !== "script") lazyBundles.add(name);
    if (responseStatus !== 500 || failedUrl) continue;
    failedUrl = name;
    retryFailedLoad(false);
  }
}

const observer = new PerformanceObserver((list) => noteBundleLoads(list.getEntries()));

/** @type {() => void} */
export function watchBundleLoads() {
  observer.observe({ type: "resource" });
  addEventListener("DOMContentLoaded", () => noteErrorPage(document, 0).catch(() => {}));
}

/** @type {() => string[]} */
function appFiles() {
  const modules = runningModules();
  const kept = modules.filter(([id]) => !deletedIds.has(String(id)));
  const imported = new Set(kept.flatMap(([, { dependencyMap }]) => Object.values(dependencyMap ?? {}).map(String)));
  return modules
    .filter(([id]) => !deletedIds.has(String(id)) || imported.has(String(id)))
    .map(([, { verboseName }]) => verboseName ?? "")
    .filter((name) => name && !/node_modules\/|[\0?]/.test(name));
}

/** @type {() => Promise<DevServer | undefined>} */
export async function metroServer() {
  if (!bundleUrl()) return undefined;
  noteBundleLoads(observer.takeRecords());
  if (failedUrl) retryFailedLoad(true);
  const files = appFiles();
  const isBusy = failedUrl !== "" || runningModules().length === 0;
  return { name: "Metro", folder: await projectFolder(), files, isBusy, prove };
}
