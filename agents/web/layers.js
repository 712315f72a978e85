// Layers are the elements that can be drawn far from their parents. The walk skips subtrees that are off screen, so it
// needs this list to find them. Styles are costly to read, so only the subtrees that have changed are scanned again.

import { areaOf, boxOf, intersect } from "./boxes.js";
import { domChildren, shadowRootOf } from "./flat_tree.js";
import { observeMutationsIn } from "./settle.js";
import { isTransformed } from "./styles.js";

/** @import { Box } from "./boxes.js" */

/** @type {Set<Element>} */
const positionedElements = new Set();

/** @type {Set<Element>} */
const unscanned = new Set();
let scanEverything = true;

/** @type {(element: Element) => void} */
export function queueLayerScan(element) {
  if (!scanEverything) unscanned.add(element);
}

/** @type {(record: MutationRecord) => void} */
export function trackLayerMutation(record) {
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

/** @type {(element: Element) => void} */
function scanForLayers(element) {
  const style = getComputedStyle(element);
  const position = style.position;
  if ((position !== "static" && position !== "relative") || isTransformed(style)) positionedElements.add(element);
  else positionedElements.delete(element);
  const root = shadowRootOf(element);
  if (root) observeMutationsIn(root);
  for (const parent of root ? [root, element] : [element]) {
    for (const child of domChildren(parent)) if (child instanceof Element) scanForLayers(child);
  }
}

/** @typedef {{element: Element, box: Box}} Layer */

/** @type {(viewport: Box) => Layer[]} */
export function layersIn(viewport) {
  for (const element of scanEverything ? [document.documentElement] : unscanned) scanForLayers(element);
  scanEverything = false;
  unscanned.clear();
  const found = [];
  for (const element of positionedElements) {
    if (!element.isConnected) positionedElements.delete(element);
    const box = boxOf(element);
    if (areaOf(intersect(box, viewport)) > 0) found.push({ element, box });
  }
  return found;
}
