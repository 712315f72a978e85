// Where an element was written, from what frameworks keep in their development builds.

import { selfAndAncestors } from "./flat_tree.js";

/** @typedef {{file: string, line?: number}} Place Without a line, only the component's file is known. */

const SOURCE_MAP_DIGITS = "ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789+/";

/** @type {(file: string) => boolean} */
const isOwnCode = (file) => !/node_modules|\/@vite\/|\/@react-refresh/.test(file);

/** @type {(segment: string) => number[]} A source map's variable-length numbers. */
function mapNumbers(segment) {
  const numbers = [];
  let [value, shift] = [0, 0];
  for (const digit of segment) {
    const bits = SOURCE_MAP_DIGITS.indexOf(digit);
    value += (bits & 31) << shift;
    shift += 5;
    if (bits & 32) continue;
    numbers.push(value & 1 ? -(value >> 1) : value >> 1);
    [value, shift] = [0, 0];
  }
  return numbers;
}

/** @type {(url: string, line: number, column: number) => Promise<Place | undefined>} Lines and columns count from 1. */
async function originalPlace(url, line, column) {
  const script = await (await fetch(url)).text();
  const link = [...script.matchAll(/\/\/# sourceMappingURL=(\S+)/g)].at(-1)?.[1];
  if (!link) return undefined;
  const mapUrl = new URL(link, url);
  const map = await (await fetch(mapUrl)).json();
  let [source, sourceLine] = [0, 0];
  /** @type {Place | undefined} */
  let found;
  for (const [index, segments] of String(map.mappings).split(";").slice(0, line).entries()) {
    let at = 0;
    for (const numbers of segments.split(",").map(mapNumbers)) {
      at += numbers[0] ?? 0;
      if (numbers.length < 4) continue;
      source += numbers[1];
      sourceLine += numbers[2];
      if (index === line - 1 && (at < column || !found)) {
        const { pathname } = new URL(
          (map.sourceRoot ?? "") + map.sources[source],
          link.startsWith("data:") ? url : mapUrl,
        );
        found = { file: decodeURIComponent(pathname).replace(/^\/@fs/, ""), line: sourceLine + 1 };
      }
    }
  }
  return found;
}

/** @type {(fiber: any) => Promise<Place | undefined>} A library's element is shown by the component that the app used. */
async function reactPlace(fiber) {
  for (; fiber; fiber = fiber._debugOwner ?? fiber.return) {
    const { fileName, lineNumber } = fiber._debugSource ?? {};
    if (fileName && isOwnCode(fileName)) return { file: fileName, line: lineNumber };
    // React 19 keeps a stack, whose first frame is its own.
    const [, frame] = String(fiber._debugStack?.stack).matchAll(/(https?:\/\/\S+):(\d+):(\d+)/g);
    const place = frame && isOwnCode(frame[1]) && (await originalPlace(frame[1], Number(frame[2]), Number(frame[3])));
    if (place && isOwnCode(place.file)) return place;
  }
  return undefined;
}

/** @type {(element: any) => Promise<Place | undefined>} */
async function ownPlace(element) {
  const fiber = Object.keys(element).find((key) => key.startsWith("__reactFiber$"));
  if (fiber) return reactPlace(element[fiber]);
  for (let meta = element.__svelte_meta; meta; meta = meta.parent) {
    const { file, line } = meta.loc ?? meta;
    if (file && isOwnCode(file)) return { file, line };
  }
  // An element in a slot belongs to the component whose template has it.
  for (
    let owner = element.__vnode?.ctx ?? element.__vueParentComponent;
    owner;
    owner = owner.vnode.ctx ?? owner.parent
  ) {
    if (owner.type.__file && isOwnCode(owner.type.__file)) return { file: owner.type.__file };
  }
  return undefined;
}

/** @type {(element: Element) => Promise<Place | {}>} */
export async function sourceOf(element) {
  for (const around of selfAndAncestors(element)) {
    const place = await ownPlace(around).catch(() => undefined);
    if (place) return { ...place, isAncestor: around !== element };
  }
  return {};
}
