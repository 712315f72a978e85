// Where an element was written, from what frameworks keep in their development builds.

import { FlattenMap, LEAST_UPPER_BOUND, originalPositionFor } from "@jridgewell/trace-mapping";
import { selfAndAncestors } from "./flat_tree.js";

/** @typedef {{file: string, line?: number}} SourceLocation Without a line, only the component's file is known. */

/** @type {(file: string) => boolean} */
const isAppCode = (file) => !/node_modules|\/@vite\/|\/@react-refresh/.test(file);

/** @type {(url: string, line: number, column: number) => Promise<SourceLocation | undefined>} Applies the script's source map. Positions count from 1. */
async function originalLocation(url, line, column) {
  const script = await (await fetch(url)).text();
  const link = [...script.matchAll(/\/\/# sourceMappingURL=(\S+)/g)].at(-1)?.[1];
  if (!link) return undefined;
  const mapUrl = new URL(link, url);
  const map = new FlattenMap(await (await fetch(mapUrl)).json(), link.startsWith("data:") ? url : mapUrl.href);
  const position = { line, column: column - 1 };
  let original = originalPositionFor(map, position);
  if (original.source === null) original = originalPositionFor(map, { ...position, bias: LEAST_UPPER_BOUND });
  if (original.source === null) return undefined;
  return { file: decodeURIComponent(new URL(original.source).pathname).replace(/^\/@fs/, ""), line: original.line };
}

/** @type {(fiber: any) => Promise<SourceLocation | undefined>} For a library's element, finds where the app uses it. */
async function reactLocation(fiber) {
  for (; fiber; fiber = fiber._debugOwner ?? fiber.return) {
    const { fileName, lineNumber } = fiber._debugSource ?? {};
    if (fileName && isAppCode(fileName)) return { file: fileName, line: lineNumber };
    // React 19 keeps a stack trace. The first frame is in React, and the second is where the element was written.
    const [, frame] = String(fiber._debugStack?.stack).matchAll(/(https?:\/\/\S+):(\d+):(\d+)/g);
    const found =
      frame && isAppCode(frame[1]) && (await originalLocation(frame[1], Number(frame[2]), Number(frame[3])));
    if (found && isAppCode(found.file)) return found;
  }
  return undefined;
}

/** @type {(element: any) => Promise<SourceLocation | undefined>} */
async function elementLocation(element) {
  const fiber = Object.keys(element).find((key) => key.startsWith("__reactFiber$"));
  if (fiber) return reactLocation(element[fiber]);
  for (let meta = element.__svelte_meta; meta; meta = meta.parent) {
    const { file, line } = meta.loc ?? meta;
    if (file && isAppCode(file)) return { file, line };
  }
  // An element in a slot belongs to the component whose template has it.
  for (
    let owner = element.__vnode?.ctx ?? element.__vueParentComponent;
    owner;
    owner = owner.vnode.ctx ?? owner.parent
  ) {
    if (owner.type.__file && isAppCode(owner.type.__file)) return { file: owner.type.__file };
  }
  return undefined;
}

/** @type {(element: Element) => Promise<SourceLocation | {}>} */
export async function sourceOf(element) {
  for (const candidate of selfAndAncestors(element)) {
    const found = await elementLocation(candidate).catch(() => undefined);
    if (found) return { ...found, isAncestor: candidate !== element };
  }
  return {};
}
