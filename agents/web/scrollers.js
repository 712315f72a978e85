// What a finger can scroll, and how far.

import { selfAndAncestors } from "./flat_tree.js";
import { styleOf } from "./styles.js";

/** @import { Point } from "./boxes.js" */
/** @import { Style } from "./styles.js" */

/** @typedef {{offset: Point, limit: Point}} Position */

/** @type {(overflow: string) => boolean} */
const scrollsByTouch = (overflow) => overflow === "auto" || overflow === "scroll";

/** @type {(offset: Point, limit: Point, style: Style) => Position | undefined} */
function positionFrom(offset, limit, style) {
  if (limit.x <= 1 && limit.y <= 1) return undefined;
  // Content that starts at the right or the bottom has negative offsets. The host counts from the top left.
  const flexDirection = style.display.includes("flex") ? style.flexDirection : "";
  const startsAtRight = (style.direction === "rtl") !== (flexDirection === "row-reverse");
  const position = { offset: { x: 0, y: 0 }, limit: { x: 0, y: 0 } };
  if (limit.x > 1) {
    position.limit.x = limit.x;
    position.offset.x = startsAtRight ? offset.x + limit.x : offset.x;
  }
  if (limit.y > 1) {
    position.limit.y = limit.y;
    position.offset.y = flexDirection === "column-reverse" ? offset.y + limit.y : offset.y;
  }
  return position;
}

/** @type {(element: Element) => ("x" | "y")[]} A chat is often drawn upside down, so that it starts at its end. */
function mirroredAxes(element) {
  const matrix = new DOMMatrix();
  for (const { transform, scale, rotate } of selfAndAncestors(element).map(styleOf)) {
    if (transform !== "none") matrix.multiplySelf(new DOMMatrix(transform));
    if (scale !== "none") matrix.scaleSelf(...scale.split(" ").map(Number));
    if (rotate === "180deg") matrix.scaleSelf(-1);
  }
  return /** @type {const} */ (["x", "y"]).filter((axis) => (axis === "x" ? matrix.a : matrix.d) < -0.01);
}

/** @type {(element: Element, style: Style) => Position | undefined} */
export function scrollPosition(element, style) {
  const limit = { x: 0, y: 0 };
  if (scrollsByTouch(style.overflowX)) limit.x = element.scrollWidth - element.clientWidth;
  if (scrollsByTouch(style.overflowY)) limit.y = element.scrollHeight - element.clientHeight;
  if (limit.x === 0 && limit.y === 0) return undefined;
  const position = positionFrom({ x: element.scrollLeft, y: element.scrollTop }, limit, style);
  if (!position) return undefined;
  for (const axis of mirroredAxes(element)) position.offset[axis] = position.limit[axis] - position.offset[axis];
  return position;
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
  const viewport = /** @type {VisualViewport} */ (visualViewport);
  /** @type {(overflow: string) => boolean} */
  const isLocked = (overflow) => overflow === "hidden" || overflow === "clip";
  const limit = { x: content.scrollWidth - viewport.width, y: content.scrollHeight - viewport.height };
  const offset = { x: viewport.pageLeft, y: viewport.pageTop };
  // A page that cannot scroll can still be panned while it is zoomed in.
  if (isLocked(style.overflowX)) {
    limit.x = content.clientWidth - viewport.width;
    offset.x = viewport.offsetLeft;
  }
  if (isLocked(style.overflowY)) {
    limit.y = content.clientHeight - viewport.height;
    offset.y = viewport.offsetTop;
  }
  return positionFrom(offset, limit, styleOf(document.documentElement));
}
