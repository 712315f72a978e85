// The numbers of an ordered list's items. The DOM does not expose a `::marker`'s text or box, so both are computed here.
// A marker that cannot be computed with certainty is left out.

import { hasOwnLabel } from "./controls.js";
import { createItem } from "./items.js";
import { cachedPerRead } from "./read_cache.js";
import { hasTransparentText, styleOf } from "./styles.js";

/** @import { Box } from "./boxes.js" */
/** @import { Item } from "./items.js" */

/** @type {[number, string][]} */
// prettier-ignore
const ROMAN_DIGITS = [
  [1000, "m"], [900, "cm"], [500, "d"], [400, "cd"], [100, "c"], [90, "xc"], [50, "l"], [40, "xl"], [10, "x"], [9, "ix"],
  [5, "v"], [4, "iv"], [1, "i"],
];

const NUMBERED_STYLE = /^(decimal(-leading-zero)?|(lower|upper)-(alpha|latin|roman))$/;
const LIST = "ol, ul, menu";

/** @type {(number: number) => string} */
function toRoman(number) {
  const digit = ROMAN_DIGITS.find(([value]) => value <= number);
  return digit ? digit[1] + toRoman(number - digit[0]) : "";
}

/** @type {(number: number) => string} Counts "a" to "z", then "aa" and so on. */
const toLetters = (number) =>
  number > 0 ? toLetters(Math.floor((number - 1) / 26)) + String.fromCharCode(97 + ((number - 1) % 26)) : "";

/** @type {(number: number, listStyle: string) => string} As in CSS, a number outside a style's range is decimal. */
function formatOrdinal(number, listStyle) {
  let text = String(number);
  if (listStyle === "decimal-leading-zero") text = text.padStart(2, "0");
  else if (/alpha|latin/.test(listStyle) && number > 0) text = toLetters(number);
  else if (/roman/.test(listStyle) && number > 0 && number < 4000) text = toRoman(number);
  return listStyle.startsWith("upper") ? text.toUpperCase() : text;
}

/** @type {(element: Element) => boolean} */
function overridesCounter(element) {
  const { counterIncrement, counterReset, counterSet } = styleOf(element);
  return [counterIncrement, counterReset, counterSet].some((value) => value.includes("list-item"));
}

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

/** @type {(item: Item) => Item[]} The item, its first child, that child's first child, and so on. */
const firstDescendants = (item) => [item, ...(item.children[0] ? firstDescendants(item.children[0]) : [])];

/** @type {(item: Item, clip: Box) => void} Adds the item's number, once its children are added. `clip` clips its content. */
export function addListMarker(item, clip) {
  const { element, box, children } = item;
  const style = styleOf(element);
  if (!NUMBERED_STYLE.test(style.listStyleType) || style.listStyleImage !== "none" || children.length === 0) return;
  const list = element.parentElement?.closest(LIST);
  const ordinal = list ? ordinalsIn(list).get(element) : undefined;
  const marker = getComputedStyle(element, "::marker");
  if (
    ordinal === undefined ||
    marker.content !== "normal" ||
    marker.visibility !== "visible" ||
    hasTransparentText(marker)
  )
    return;

  const label = `${formatOrdinal(ordinal, style.listStyleType)}.`;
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
