// Rectangles, in the CSS pixels of this document's viewport.

import { cachedPerRead } from "./read_cache.js";

/** @typedef {{x: number, y: number, width: number, height: number}} Box */
/** @typedef {{x: number, y: number}} Point */

/** @type {Box} */
export const EMPTY_BOX = { x: 0, y: 0, width: 0, height: 0 };

/** @type {(rect: DOMRect) => Box} Each access to a DOMRect is a call into the browser, so copy it once. */
export const toBox = ({ x, y, width, height }) => ({ x, y, width, height });

/** @type {(element: Element) => Box} */
export const boxOf = cachedPerRead((element) => toBox(element.getBoundingClientRect()));

/** @type {(left: number, top: number, right: number, bottom: number) => Box} */
export const fromEdges = (left, top, right, bottom) => ({
  x: left,
  y: top,
  width: Math.max(0, right - left),
  height: Math.max(0, bottom - top),
});

/** @type {(a: Box, b: Box) => Box} */
export const intersect = (a, b) =>
  fromEdges(
    Math.max(a.x, b.x),
    Math.max(a.y, b.y),
    Math.min(a.x + a.width, b.x + b.width),
    Math.min(a.y + a.height, b.y + b.height),
  );

/** @type {(a: Box, b: Box) => Box} */
export const union = (a, b) =>
  fromEdges(
    Math.min(a.x, b.x),
    Math.min(a.y, b.y),
    Math.max(a.x + a.width, b.x + b.width),
    Math.max(a.y + a.height, b.y + b.height),
  );

/** @type {(box: Box) => number} */
export const areaOf = (box) => box.width * box.height;

/** @type {(box: Box) => boolean} Whether the box is too thin to see or to touch. */
export const isSliver = (box) => box.width < 2 || box.height < 2;

/** @type {(a: Box, b: Box) => boolean} Whether the two share more than a sliver. */
export const overlaps = (a, b) => a.y < b.y + b.height && b.y < a.y + a.height && !isSliver(intersect(a, b));

/** @type {(box: Box) => Point} */
export const centreOf = (box) => ({ x: box.x + box.width / 2, y: box.y + box.height / 2 });

/** @type {(box: Box, point: Point) => boolean} */
export const containsPoint = (box, { x, y }) =>
  x >= box.x && x <= box.x + box.width && y >= box.y && y <= box.y + box.height;

/** @type {(boxes: Iterable<Box>) => Box} */
export const largestOf = (boxes) =>
  [...boxes].reduce((best, box) => (areaOf(box) > areaOf(best) ? box : best), EMPTY_BOX);

/**
 * The largest rectangle inside `area` that touches none of `holes`.
 * @param {Box} area
 * @param {Box[]} holes
 * @returns {Box}
 */
export function largestFreePart(area, holes) {
  const hole = holes.find((box) => areaOf(intersect(area, box)) > 0);
  if (!hole) return area;
  const [right, bottom] = [area.x + area.width, area.y + area.height];
  const sides = [
    fromEdges(area.x, area.y, right, hole.y),
    fromEdges(area.x, hole.y + hole.height, right, bottom),
    fromEdges(area.x, area.y, hole.x, bottom),
    fromEdges(hole.x + hole.width, area.y, right, bottom),
  ];
  const others = holes.filter((box) => box !== hole);
  return largestOf(sides.filter((side) => !isSliver(side)).map((side) => largestFreePart(side, others)));
}

/** @type {(element: Element) => Box[]} One box for each line of an inline element. The browser gives one for each child. */
export function lineBoxesOf(element) {
  /** @type {Box[]} */
  const lines = [];
  for (const fragment of [...element.getClientRects()].map(toBox)) {
    const last = lines.at(-1);
    if (last && Math.abs(centreOf(last).y - centreOf(fragment).y) < last.height / 2)
      lines[lines.length - 1] = union(last, fragment);
    else lines.push(fragment);
  }
  return lines;
}
