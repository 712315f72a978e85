// Where to tap a label that stands in for its checkbox. Any marked-up words in it may be a link, whose listener is on
// an ancestor and cannot be found.

import { areaOf, boxOf, largestOf, toBox } from "./boxes.js";
import { flatChildren } from "./flat_tree.js";
import { styleOf } from "./styles.js";

/** @import { Box } from "./boxes.js" */
/** @import { Item } from "./items.js" */

/** @type {(node: Node) => boolean} */
const hasWords = (node) => /[\p{L}\p{N}]/u.test(node.textContent ?? "");

/** @type {(text: Node) => Box[]} */
function linesOf(text) {
  const range = new Range();
  range.selectNode(text);
  return [...range.getClientRects()].map(toBox);
}

/** @type {(element: Element) => Box | undefined} The largest run of plain words, if there are marked-up words too. */
function plainWordsIn(element) {
  const parts = flatChildren(element).filter(hasWords);
  const texts = parts.filter((part) => part instanceof Text);
  const elements = parts.filter((part) => part instanceof Element).filter((part) => areaOf(boxOf(part)) > 0);
  if (elements.length === 0) return undefined;
  if (texts.length > 0) return largestOf(texts.flatMap(linesOf));
  const first = plainWordsIn(elements[0]);
  if (first || elements.length === 1) return first;
  const hasLink = elements.some((part) => styleOf(part).display === "inline" || plainWordsIn(part));
  return hasLink ? largestOf(flatChildren(elements[0]).flatMap(linesOf)) : undefined;
}

/** @type {(item: Item) => Box | undefined} */
export const tapAreaOf = ({ element, node }) =>
  node.clickable && /^(checkbox|radio|switch)$/.test(node.role ?? "") ? plainWordsIn(element) : undefined;
