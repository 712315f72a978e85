// The numbers and other markers of a list's items. The DOM exposes neither a `::marker`'s text nor its box.

import { hasOwnLabel } from "./controls.js";
import { NUMBERED_STYLE, counterText, formatOrdinal } from "./counters.js";
import { createItem } from "./items.js";
import { MEANINGFUL_TEXT, contentText } from "./names.js";
import { cachedPerRead } from "./read_cache.js";
import { hasTransparentText, styleOf } from "./styles.js";

/** @import { Box } from "./boxes.js" */
/** @import { Item } from "./items.js" */

const LIST = "ol, ul, menu";

/** @type {(element: Element) => boolean} */
function overridesCounter(element) {
  const { counterIncrement, counterReset, counterSet } = styleOf(element);
  return [counterIncrement, counterReset, counterSet].some((value) => value.includes("list-item"));
}

// This reads only the list, whereas computing a counter reads the whole document.
/** @type {(list: Element) => Map<Element, number>} Each row's number. Empty if a style sheet changes the numbering. */
const ordinalsIn = cachedPerRead((list) => {
  const ordinals = new Map();
  const rows = [...list.querySelectorAll("li")].filter(
    (row) =>
      row.parentElement?.closest(LIST) === list && row.checkVisibility() && styleOf(row).display.includes("list-item"),
  );
  if (overridesCounter(list) || rows.some(overridesCounter)) return ordinals;
  const isReversed = list.matches("ol[reversed]");
  let next = isReversed ? rows.length : 1;
  if (list instanceof HTMLOListElement && list.hasAttribute("start")) next = list.start;
  for (const row of rows) {
    const ordinal = row.hasAttribute("value") ? row.value : next;
    ordinals.set(row, ordinal);
    next = isReversed ? ordinal - 1 : ordinal + 1;
  }
  return ordinals;
});

/** @type {(row: Element, marker: CSSStyleDeclaration) => string} */
function markerText(row, marker) {
  const { listStyleType } = styleOf(row);
  if (marker.content !== "normal") return contentText(marker.content, row, "::marker");
  if (!NUMBERED_STYLE.test(listStyleType)) return contentText(listStyleType, row, "::marker");
  const list = row.parentElement?.closest(LIST);
  const ordinal = list ? ordinalsIn(list).get(row) : undefined;
  return ordinal === undefined
    ? `${counterText(`counter(list-item, ${listStyleType})`, row, "::marker")}.`
    : `${formatOrdinal(ordinal, listStyleType)}.`;
}

/** @type {(item: Item) => Item[]} The item, its first child, that child's first child, and so on. */
const firstDescendants = (item) => [item, ...(item.children[0] ? firstDescendants(item.children[0]) : [])];

/** @type {(item: Item, clip: Box) => void} Adds the item's number, once its children are added. `clip` clips its content. */
export function addListMarker(item, clip) {
  const { element, box, children } = item;
  const style = styleOf(element);
  if (!style.display.includes("list-item") || style.listStyleImage !== "none" || children.length === 0) return;
  const marker = getComputedStyle(element, "::marker");
  const label = markerText(element, marker).trim();
  if (!MEANINGFUL_TEXT.test(label) || marker.visibility !== "visible" || hasTransparentText(marker)) return;

  const fontSize = parseFloat(marker.fontSize);
  const [width, gap] = [(label.length * fontSize) / 2, fontSize / 4];
  const firstChildChain = firstDescendants(item);
  const firstLeaf = firstChildChain[firstChildChain.length - 1];
  const content = firstLeaf.paintedBox ?? firstLeaf.box;
  // An outside marker ends where the list item begins. An inside marker ends where the content begins.
  const anchor = style.listStylePosition === "outside" ? box : content;
  const x = style.direction === "rtl" ? anchor.x + anchor.width + gap : anchor.x - gap - width;
  // A list with no padding pushes its markers off the screen or out of a clip.
  if (x + width <= clip.x || x >= clip.x + clip.width) return;
  const markerBox = { x, y: content.y, width, height: Math.min(content.height, fontSize * 1.2) };
  // A row's number, as in `tap #2`, means the row's first line. That line must still be the control that starts the row.
  const owner = firstChildChain.find(({ node }) => node.clickable) ?? item;
  // The number must not become the name of a control that has no name.
  if (owner.node.clickable && !owner.node.label && !hasOwnLabel(owner)) return;
  owner.marker = createItem(
    owner.element,
    { role: "text", label },
    markerBox,
    clip,
    owner.inControl || owner.node.clickable,
  );
}
