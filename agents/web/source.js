// Where an element was written, from what frameworks keep in their development builds.

import { selfAndAncestors } from "./flat_tree.js";
import { isAppCode, originalLocation, parseFrame } from "./source_maps.js";

/** @import { SourceLocation } from "./source_maps.js" */

/** @type {(fiber: any) => Promise<SourceLocation | undefined>} For a library's element, finds where the app uses it. */
async function reactLocation(fiber) {
  for (; fiber; fiber = fiber._debugOwner ?? fiber.return) {
    const { fileName, lineNumber } = fiber._debugSource ?? {};
    if (fileName && isAppCode(fileName)) return { file: fileName, line: lineNumber };
    // React 19 keeps a stack trace. The first frame is in React, and the second is where the element was written.
    const [, frame] = String(fiber._debugStack?.stack).split("\n").map(parseFrame).filter(Boolean);
    const found = frame && (await originalLocation(frame));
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
