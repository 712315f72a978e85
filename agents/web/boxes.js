// Rectangles, in the CSS pixels of this document's viewport.

import { selfAndAncestors } from "./flat_tree.js";

/** @typedef {{x: number, y: number, width: number, height: number}} Box */
/** @typedef {{x: number, y: number}} Spot */

/** @type {Box} */
export const NO_BOX = { x: 0, y: 0, width: 0, height: 0 };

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
export const unite = (a, b) =>
  fromEdges(
    Math.min(a.x, b.x),
    Math.min(a.y, b.y),
    Math.max(a.x + a.width, b.x + b.width),
    Math.max(a.y + a.height, b.y + b.height),
  );

/** @type {(box: Box) => number} */
export const areaOf = (box) => box.width * box.height;

/** @type {(box: Box) => boolean} */
export const isSliver = (box) => box.width < 2 || box.height < 2;

/** @type {(box: Box) => Spot} */
export const centreOf = (box) => ({ x: box.x + box.width / 2, y: box.y + box.height / 2 });

/** @type {(box: Box, spot: Spot) => boolean} */
export const hasSpot = (box, { x, y }) => x >= box.x && x <= box.x + box.width && y >= box.y && y <= box.y + box.height;

/** @type {(boxes: Iterable<Box>) => Box} */
export const largestOf = (boxes) => [...boxes].reduce((best, box) => (areaOf(box) > areaOf(best) ? box : best), NO_BOX);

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

/** @type {(element: Element, style: CSSStyleDeclaration) => boolean} Such as the far side of a card that flips. */
export function isNeverPainted(element, style) {
  // A clipped speck is a name for screen readers.
  if (/^inset\((50%\)|.*100%)/.test(style.clipPath)) return !isSliver(element.getBoundingClientRect());
  if (style.backfaceVisibility !== "hidden") return /\bopacity\(0\)/.test(style.filter);
  let turned = new DOMMatrix(style.transform);
  for (let above = element.parentElement; above; above = above.parentElement) {
    const { transform, transformStyle } = getComputedStyle(above);
    if (transformStyle !== "preserve-3d") break;
    turned = new DOMMatrix(transform).multiply(turned);
  }
  return turned.m33 < 0;
}

/** @type {(style: CSSStyleDeclaration) => boolean} Positioned text may be the layer for selecting over a drawn page. */
export const hasNoInk = (style) =>
  /^rgba\(.*, 0\)$/.test(style.color) &&
  style.webkitTextFillColor === style.color &&
  style.webkitTextStrokeWidth === "0px" &&
  style.textShadow === "none" &&
  style.position !== "absolute";

/** @type {(text: Text) => boolean} Whether a background shows through its letters. */
export const isClippedToText = (text) =>
  text.parentElement !== null &&
  selfAndAncestors(text.parentElement).some((one) => getComputedStyle(one).backgroundClip.includes("text"));
