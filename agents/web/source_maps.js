// From a position in a running script to the position in the file that it was built from.

import { FlattenMap, LEAST_UPPER_BOUND, originalPositionFor } from "@jridgewell/trace-mapping";
import { hotState } from "./hot_state.js";
import { isMetroFrame, moduleMapUrl, positionInModule } from "./metro_frames.js";
import { readSourceMap, scriptText, sourceMapLink } from "./running_scripts.js";
import { isFromVite, latestVueText } from "./vite.js";
import { movedLine } from "./vue_files.js";

/** @import { TraceMap } from "@jridgewell/trace-mapping" */

/**
 * @typedef {object} SourceLocation
 * @property {string} file Absolute, or from the server's root.
 * @property {number} [line] Missing if only the file is known.
 * @property {number} [column]
 * @property {string} [name] The path to print.
 */

/**
 * One line of a stack trace. Positions count from 1.
 * @typedef {object} Frame
 * @property {string} place The part of the line that says where it is.
 * @property {string} url Empty for code from `eval`.
 * @property {number} line
 * @property {number} column
 * @property {string} callee The function's name, if it has one.
 */

/** @type {(text: string) => Frame | undefined} */
export function parseFrame(text) {
  const found =
    /^\s*at (?:.*?([\w$]*)(?: \[as \S+\])? \()??((?:eval at .*, <anonymous>|(https?:\/\/\S+)):(\d+):(\d+))\)?$/.exec(
      text,
    );
  if (!found) return undefined;
  const [, callee = "", place, url = "", line, column] = found;
  return { place, url, line: Number(line), column: Number(column), callee: callee === "eval" ? "" : callee };
}

/** @type {(file: string) => boolean} */
export const isAppCode = (file) => !/node_modules|\/@vite\/|\/@react-refresh/.test(file);

const MAX_FRAME_LENGTH = 1000;

/** @type {Map<string, Promise<TraceMap>>} */
const maps = new Map();
let mapsRevision = 0;

/** @type {(mapUrl: string, scriptUrl: string) => Promise<TraceMap>} */
function mapAt(mapUrl, scriptUrl) {
  if (mapsRevision !== hotState.revision) maps.clear(); // Metro serves each version of a map at the same URL.
  mapsRevision = hotState.revision;
  const base = mapUrl.startsWith("data:") ? scriptUrl : mapUrl;
  const map = maps.get(base) ?? readSourceMap(mapUrl).then((json) => new FlattenMap(json, base));
  maps.set(base, map);
  return map;
}

/** @type {(url: string, line: number, column: number) => SourceLocation} */
function locationAt(url, line, column) {
  const path = decodeURIComponent(new URL(url).pathname);
  return { file: path.replace(/^\/@fs/, ""), name: path.replace(/^\/(@fs)?/, ""), line, column };
}

/** @type {(map: TraceMap, line: number, column: number) => SourceLocation | undefined} */
function lookUp(map, line, column) {
  const position = { line, column: column - 1 };
  let original = originalPositionFor(map, position);
  if (original.source === null) original = originalPositionFor(map, { ...position, bias: LEAST_UPPER_BOUND });
  return original.source === null ? undefined : locationAt(original.source, original.line, original.column + 1);
}

/** @type {(frame: Frame) => Promise<SourceLocation | undefined>} */
export async function originalLocation(frame) {
  const { url, line, column } = frame;
  if (isMetroFrame(frame)) {
    const inModule = await positionInModule(frame);
    if (!inModule) return undefined;
    const { name } = inModule;
    if (!isAppCode(name)) return { file: name, name };
    const found = lookUp(await mapAt(await moduleMapUrl(name), url), inModule.line, column);
    return found && { ...found, name };
  }
  const script = isAppCode(url) ? await scriptText(url) : "";
  const link = sourceMapLink(script);
  if (link) {
    const map = await mapAt(new URL(link, url).href, url);
    const found = lookUp(map, line, column);
    if (!found?.line || !found.name?.endsWith(".vue") || !isFromVite(url)) return found;
    const text = (await latestVueText(found.name)) ?? "";
    const moved =
      movedLine(script, line, text, found.line) ??
      movedLine(map.sourcesContent?.[0] ?? "", found.line, text, found.line);
    return { ...found, line: moved ?? found.line };
  }
  // Vite gives no map for a file that it has not changed.
  return script && isFromVite(url) ? locationAt(url, line, column) : undefined;
}

/** @type {(text: string) => Promise<string>} A frame that cannot be mapped stays as it is. */
export async function mapStack(text) {
  const lines = text.split("\n").map(async (line) => {
    const frame = line.length < MAX_FRAME_LENGTH ? parseFrame(line) : undefined;
    const found = frame && (await originalLocation(frame).catch(() => undefined));
    return found
      ? line.replace(frame.place, () => [found.name, found.line, found.column].filter(Boolean).join(":"))
      : line;
  });
  return (await Promise.all(lines)).join("\n");
}
