// Puts an item's children in the order in which they are drawn, where CSS has made that differ from the DOM's order.

import { styleOf } from "./styles.js";

/** @import { Item } from "./items.js" */
/** @import { Style } from "./styles.js" */

/** @type {(a: Item, b: Item, style: Style) => boolean} Whether `a` is wholly above `b`, or before it on the same line. */
function isDrawnBefore({ box: a }, { box: b }, style) {
  if (a.y + a.height <= b.y + 1) return a.y < b.y;
  if (b.y + b.height <= a.y + 1) return false;
  return style.direction === "rtl" ? b.x + b.width <= a.x + 1 : a.x + a.width <= b.x + 1;
}

/** @type {(item: Item, style: Style) => void} */
export function sortChildren(item, style) {
  const { children, element } = item;
  if (!children.some((child, index) => index > 0 && isDrawnBefore(child, children[index - 1], style))) return;
  /** @type {(child: Item) => Style | undefined} A text that is directly in the element has no style of its own. */
  const ownStyle = (child) => (child.element === element ? undefined : styleOf(child.element));
  if (style.display.includes("grid") && getComputedStyle(element).gridAutoFlow.includes("column")) {
    children.sort((a, b) => Number(isDrawnBefore(b, a, style)) - Number(isDrawnBefore(a, b, style)));
    return;
  }
  if (/flex|grid/.test(style.display)) {
    children.sort((a, b) => Number(ownStyle(a)?.order ?? 0) - Number(ownStyle(b)?.order ?? 0));
    const isReversed = style.display.includes("flex") && style.flexDirection.endsWith("-reverse");
    if (isReversed && isDrawnBefore(children[children.length - 1], children[0], style)) children.reverse();
    return;
  }
  // A float at the end of a line comes in the DOM before the texts that it is drawn after.
  const lineEnd = style.direction === "rtl" ? "left" : "right";
  for (let index = children.length - 2; index >= 0; index--) {
    if (ownStyle(children[index])?.float !== lineEnd) continue;
    const float = children[index];
    /** @type {(next: Item | undefined) => boolean} */
    const isPassed = (next) =>
      next !== undefined &&
      next.box.y < float.box.y + float.box.height &&
      isDrawnBefore({ ...next, box: next.paintedBox ?? next.box }, float, style);
    for (let place = index; isPassed(children[place + 1]); place++)
      [children[place], children[place + 1]] = [children[place + 1], float];
  }
}
