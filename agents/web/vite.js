// Which version of each file a page has from Vite.

import { beginUpdate, endUpdate, hotState, noteBuildError, noteThrown, withoutColours } from "./hot_state.js";
import { ownFetch, readSourceMap, scriptText, sourceMapLink } from "./running_scripts.js";
import { isWorkerStarting, needsReload, noteBrokenRun, watchViteErrors, watchVueUpdates } from "./vite_errors.js";
import { blocksOf, withoutStyles } from "./vue_files.js";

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
export function watchVite() {
  observer.observe({ type: "resource" });
  watchViteErrors((url) => {
    noteLoads(observer.takeRecords());
    return isFromVite(url);
  });
}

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

/** @type {(key: string, error: unknown) => void} */
function noteFailedImport(key, error) {
  const refusal = refusedFile(error);
  if (refusal) noteThrown(key, refusal);
  else noteBrokenRun(key, error);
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
    if (load.status < 500) await import(load.url.href).catch((error) => noteFailedImport(key, error));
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

/** @type {Map<string, {time: number, text?: Promise<string | undefined>}>} By absolute path: the last change that Vue's plugin announced. */
const vueChanges = new Map();

/** @type {(message: any) => void} */
export function onViteMessage({ type, err, path, paths, event, data }) {
  if (["update", "full-reload", "error"].includes(type)) awaitsImporters = false;
  if (type === "connected") followClient().catch(() => {});
  if (type === "error") noteError(err);
  if (event === "file-changed") vueChanges.set(data.file, { time: Date.now() });
  if (type === "update") {
    watchVueUpdates();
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

/** @type {(script: string) => Promise<any>} */
async function inlineMap(script) {
  const link = sourceMapLink(script);
  return link?.startsWith("data:") ? readSourceMap(link).catch(() => undefined) : undefined;
}

/** @type {(url: URL) => Promise<{script: string, map: any}>} */
async function scriptAndMap(url) {
  const script = await scriptText(url.href);
  return { script, map: await inlineMap(script) };
}

/** @type {(script: string) => Promise<string | undefined>} */
const sourceText = async (script) => (await inlineMap(script))?.sourcesContent?.[0];

/** @type {(versions: Load[]) => Load | undefined} The last load of a Vue or Svelte file itself, and not of one of its blocks. */
const wholeLoad = (versions) => versions.findLast(({ url }) => !url.searchParams.has("type"));

/** A request while Vue's plugin is still comparing the versions of a file would spoil its update. */
const VUE_COMPARISON_MS = 300;

/** @type {(file: string, load: Load) => Promise<string | undefined>} The server's text, if it has changed since the load. */
async function unsentText(file, load) {
  const change = vueChanges.get(file.startsWith("/") ? file : folder + file);
  if (!change || change.time < load.time || Date.now() - change.time < VUE_COMPARISON_MS) return undefined;
  change.text ??= ownFetch(load.url)
    .then(async (response) => sourceText(await response.text()))
    .catch(() => undefined);
  return change.text;
}

/** @type {(file: string) => Promise<string | undefined>} */
export async function latestVueText(file) {
  const load = wholeLoad(appFiles().get(file) ?? []);
  return load && ((await unsentText(file, load)) ?? sourceText(await scriptText(load.url.href)));
}

/** @type {(versions: Load[], text: string) => Promise<boolean>} Whether each style block runs as the server has it now. */
async function hasServedStyles(versions, text) {
  const parts = versions.filter(({ url }) => url.searchParams.get("type") === "style");
  const latest = new Map(parts.map(({ url }) => [url.searchParams.get("index"), url]));
  for (const url of latest.values()) {
    const served = await ownFetch(url).then(
      (response) => response.text(),
      () => undefined,
    );
    if (served !== (await scriptText(url.href))) return false;
  }
  return latest.size === text.match(/<style\b/g)?.length;
}

/** @type {(file: string, versions: Load[]) => Promise<string | undefined>} The text of an edit that left every block as it runs. */
async function textWithSameBlocks(file, versions) {
  const load = wholeLoad(versions);
  if (!load) return undefined;
  const [running, text] = [await sourceText(await scriptText(load.url.href)), await unsentText(file, load)];
  if (!running || !text) return undefined;
  const isInOnePiece = versions.every(({ url }) => renewalTime(url) <= load.time);
  if (isInOnePiece) return blocksOf(running) === blocksOf(text) ? text : undefined;
  const isRestSame = withoutStyles(blocksOf(running)) === withoutStyles(blocksOf(text));
  return isRestSame && (await hasServedStyles(versions, text)) ? text : undefined;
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

/** @type {(versions: Load[]) => Promise<boolean>} Svelte's plugin serves its old CSS again if it has read a half-saved file. */
async function hasStaleStyle(versions) {
  const styles = versions.filter(({ url }) => url.searchParams.has("type"));
  const css = await Promise.all(
    styles.map(async ({ url }) => /__vite__css = .*/.exec(await scriptText(url.href))?.[0]),
  );
  const first = css.findLastIndex((text) => text !== css.at(-1)) + 1;
  if (first >= styles.length - 1) return false;
  const wholes = [wholeLoad(versions.filter(({ time }) => time <= styles[first].time)), wholeLoad(versions)];
  const texts = await Promise.all(wholes.map(async (load) => load && sourceText(await scriptText(load.url.href))));
  const [oldBlock, block] = texts.map((text) => /<style[^]*<\/style>/.exec(text ?? "")?.[0]);
  return texts.every(Boolean) && block !== oldBlock;
}

/** @type {(file: string, changeTime: number) => Promise<FileProof>} */
async function prove(file, changeTime) {
  const versions = appFiles().get(file) ?? [];
  const load = versions.at(-1);
  if (!load || load.status >= 400) return { isLoaded: false };
  if (file.endsWith(".svelte") && (await hasStaleStyle(versions))) return { isLoaded: false };
  if (renewalTime(load.url) > changeTime) return { isLoaded: true };
  if (await isImportedAnew(load.url.pathname, changeTime)) return { isLoaded: true };
  const sameBlocks = file.endsWith(".vue") && (await textWithSameBlocks(file, versions));
  if (sameBlocks) return { builtFrom: sameBlocks };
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
  if (needsReload() && !hotState.hasLostServer && !hotState.isReloading) {
    hotState.isReloading = true;
    location.reload();
  }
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
    isBusy: awaitsImporters || isWorkerStarting(),
    prove,
  };
}
