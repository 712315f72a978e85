// From a position in one of Metro's bundles to the module that is there.

import { isMetroBundle, lazyBundles, runningModules, serverPath, singleModuleUrl, withoutExtension } from "./metro.js";
import { scriptText } from "./running_scripts.js";

/** @import { Frame } from "./source_maps.js" */

/** @typedef {{name: string, firstLine: number, lines: string[]}} BundledModule */

/** Only the latest are searched for a frame, since each may have megabytes. */
const MAX_LAZY_BUNDLES = 8;

/** @type {Map<string, BundledModule[]>} By the script's URL. */
const layouts = new Map();

/** @type {(bundle: string) => BundledModule[]} */
function layoutOf(bundle) {
  const lines = bundle.split("\n");
  const modules = [];
  let start = 0;
  for (const [index, text] of lines.entries()) {
    if (text.startsWith("__d(function")) start = index;
    const name = /^\},[^,]+,[[{].*,"([^"]+)"\);$/.exec(text)?.[1];
    if (name) modules.push({ name, firstLine: start + 1, lines: lines.slice(start, index + 1) });
  }
  return modules;
}

/** @type {(url: string, line: number) => Promise<BundledModule | undefined>} */
async function moduleAt(url, line) {
  if (!layouts.get(url)?.length) layouts.set(url, layoutOf(await scriptText(url)));
  return layouts.get(url)?.find(({ firstLine, lines }) => firstLine <= line && line < firstLine + lines.length);
}

/** @type {(module: BundledModule, frame: Frame) => boolean} Whether a token starts there, in a module with that function. */
function fitsFrame({ firstLine, lines }, { line, column, callee }) {
  const startsToken = /^(.?\(|[^\w$]?[\w$])$/.test(lines[line - firstLine].slice(Math.max(0, column - 2), column));
  return startsToken && column <= lines[line - firstLine].length && lines.some((text) => text.includes(callee));
}

/** @type {(frame: Frame) => Promise<BundledModule | undefined>} A frame from `eval` names no script, so just one must fit. */
async function lazyModuleAt(frame) {
  const fitting = new Map();
  for (const url of [...lazyBundles].slice(-MAX_LAZY_BUNDLES)) {
    const module = await moduleAt(url.replace(/\.bundle\?.*/, ".map"), frame.line);
    if (module && fitsFrame(module, frame)) fitting.set(`${module.name} ${module.firstLine}`, module);
  }
  return fitting.size === 1 ? [...fitting.values()][0] : undefined;
}

/** @type {(frame: Frame) => boolean} */
export const isMetroFrame = ({ url }) => url === "" || isMetroBundle(url);

/** @type {(frame: Frame) => Promise<{name: string, line: number} | undefined>} The line counts from the module's start. */
export async function positionInModule(frame) {
  const { url, line } = frame;
  if (url.includes("shallow=true")) {
    // A hot update runs each module as a script of its own.
    const path = new URL(url).pathname.replace(/\.bundle(\/\/&.*)?$/, "");
    const project = await serverPath(".");
    const climb = project
      .split("/")
      .slice(2)
      .map(() => "..");
    const name = decodeURIComponent(path.startsWith(project) ? path.slice(project.length) : climb.join("/") + path);
    const names = runningModules().map(([, module]) => module.verboseName ?? "");
    return { name: names.find((one) => one === name || withoutExtension(one) === name) ?? name, line };
  }
  const found = url ? await moduleAt(url, line) : await lazyModuleAt(frame);
  return found && { name: found.name, line: line - found.firstLine + 1 };
}

/** @type {(name: string) => Promise<string>} */
export const moduleMapUrl = async (name) => singleModuleUrl(await serverPath(name), "map").href;
