// What a finger can scroll, and how far.

import { styleOf } from "./styles.js";

/** @import { Point } from "./boxes.js" */
/** @import { Style } from "./styles.js" */

/** @typedef {{offset: Point, limit: Point}} Position */

/** @type {(overflow: string) => boolean} */
const scrollsByTouch = (overflow) => overflow === "auto" || overflow === "scroll";

/** @type {(offset: Point, limit: Point, style: Style) => Position | undefined} */
function positionFrom(offset, limit, style) {
  if (limit.x <= 1 && limit.y <= 1) return undefined;
  // Content that starts at the right or the bottom counts its offset from there, downwards from zero.
  const reversed = style.display.includes("flex") ? style.flexDirection : "";
  const fromRight = (style.direction === "rtl") !== (reversed === "row-reverse");
  return {
    offset: {
      x: limit.x > 1 ? offset.x + (fromRight ? limit.x : 0) : 0,
      y: limit.y > 1 ? offset.y + (reversed === "column-reverse" ? limit.y : 0) : 0,
    },
    limit: { x: limit.x > 1 ? limit.x : 0, y: limit.y > 1 ? limit.y : 0 },
  };
}

/** @type {(element: Element, style: Style) => Position | undefined} */
export function scrollPosition(element, style) {
  const limit = {
    x: scrollsByTouch(style.overflowX) ? element.scrollWidth - element.clientWidth : 0,
    y: scrollsByTouch(style.overflowY) ? element.scrollHeight - element.clientHeight : 0,
  };
  return positionFrom({ x: element.scrollLeft, y: element.scrollTop }, limit, style);
}

/** @type {() => Element} The element whose `overflow` applies to the viewport instead of itself. */
export function viewportElement() {
  const root = document.documentElement;
  return styleOf(root).overflow === "visible" ? (document.body ?? root) : root;
}

/** @type {() => Position | undefined} */
export function documentPosition() {
  const content = document.scrollingElement ?? document.documentElement;
  const style = styleOf(viewportElement());
  const view = /** @type {VisualViewport} */ (visualViewport);
  /** @type {(overflow: string) => boolean} */
  const locked = (overflow) => overflow === "hidden" || overflow === "clip";
  const limit = {
    x: (locked(style.overflowX) ? content.clientWidth : content.scrollWidth) - view.width,
    y: (locked(style.overflowY) ? content.clientHeight : content.scrollHeight) - view.height,
  };
  const offset = {
    x: locked(style.overflowX) ? view.offsetLeft : view.pageLeft,
    y: locked(style.overflowY) ? view.offsetTop : view.pageTop,
  };
  return positionFrom(offset, limit, styleOf(document.documentElement));
}
