// The elements that can be drawn far from their parents. The walk skips what is off screen, so it must be told where
// these are. Styles are costly to read, so only what changed is looked at again.

import { areaOf, intersect } from "./boxes.js";
import { shadowOf, trueChildren } from "./flat_tree.js";
import { watchRoot } from "./stillness.js";

/** @import { Box } from "./boxes.js" */

/** @type {Set<Element>} */
const positionedElements = new Set();

/** @type {Set<Element>} */
export const unscanned = new Set();
export let scanEverything = true;

/** @type {(record: MutationRecord) => void} */
export function noteForLayers(record) {
  if (scanEverything) return;
  for (const node of record.type === "attributes" ? [record.target] : record.addedNodes) {
    if (node instanceof Element) unscanned.add(node);
  }
  if (unscanned.size > 500 || document.head?.contains(record.target)) rescanLayers();
}

/** @type {() => void} */
export function rescanLayers() {
  scanEverything = true;
  unscanned.clear();
}

/** @type {(style: CSSStyleDeclaration) => boolean} */
export const isTransformed = (style) => style.transform !== "none" || style.translate !== "none";

/** @type {(element: Element) => void} */
function scanForLayers(element) {
  const style = getComputedStyle(element);
  const position = style.position;
  if ((position !== "static" && position !== "relative") || isTransformed(style)) positionedElements.add(element);
  else positionedElements.delete(element);
  const root = shadowOf(element);
  if (root) watchRoot(root);
  for (const parent of root ? [root, element] : [element]) {
    for (const child of trueChildren(parent)) if (child instanceof Element) scanForLayers(child);
  }
}

/** @typedef {{element: Element, box: Box}} Layer */

/** @type {(view: Box) => Layer[]} */
export function layersIn(view) {
  for (const element of scanEverything ? [document.documentElement] : unscanned) scanForLayers(element);
  scanEverything = false;
  unscanned.clear();
  const found = [];
  for (const element of positionedElements) {
    if (!element.isConnected) positionedElements.delete(element);
    const box = element.getBoundingClientRect();
    if (areaOf(intersect(box, view)) > 0) found.push({ element, box });
  }
  return found;
}
