// Which elements are at a point, and in what order they are painted.

import { selfAndAncestors } from "./flat_tree.js";
import { cachedPerRead } from "./read_cache.js";
import { isTransformed, styleOf } from "./styles.js";

/** @import { Point } from "./boxes.js" */

/** @typedef {Document | ShadowRoot} TreeScope */

/** @type {<Result>(test: (scope: TreeScope, point: Point) => Result) => typeof test} Caches a hit test, since nested items often share a centre. */
function cachedPerPoint(test) {
  const resultsIn = cachedPerRead(() => new Map());
  return (scope, point) => {
    const results = resultsIn(scope);
    const key = `${point.x},${point.y}`;
    if (!results.has(key)) results.set(key, test(scope, point));
    return results.get(key);
  };
}

export const elementAt = cachedPerPoint((scope, { x, y }) => scope.elementFromPoint(x, y));

/** The topmost element comes first. */
export const elementStackAt = cachedPerPoint((scope, { x, y }) => scope.elementsFromPoint(x, y));

/** @type {(element: Element) => boolean} */
const isInTopLayer = cachedPerRead((element) => element.matches(":modal, :popover-open"));

/** @type {(branch: Element[]) => number} The z-index that decides for a chain of elements, outermost first. */
function stackLevel(branch) {
  if (branch.some(isInTopLayer)) return Infinity;
  const styles = branch.map(styleOf);
  const stacking = styles.find(
    (style) => style.zIndex !== "auto" || style.position === "fixed" || isTransformed(style),
  );
  if (stacking) return Number(stacking.zIndex) || 0;
  // Content that is not positioned is painted between the z-indexes -1 and 0.
  return styles.some((style) => style.position !== "static") ? 0 : -0.5;
}

/** @type {(upper: Element, lower: Element) => boolean} Estimates paint order from styles, for elements that a hit test misses. */
export function isDrawnAbove(upper, lower) {
  const upperPath = selfAndAncestors(upper).reverse();
  const lowerPath = selfAndAncestors(lower).reverse();
  const fork = upperPath.findIndex((element, depth) => element !== lowerPath[depth]);
  if (fork < 0 || fork >= lowerPath.length) return false;
  const upperLevel = stackLevel(upperPath.slice(fork));
  const lowerLevel = stackLevel(lowerPath.slice(fork));
  if (upperLevel !== lowerLevel) return upperLevel > lowerLevel;
  return (lowerPath[fork].compareDocumentPosition(upperPath[fork]) & Node.DOCUMENT_POSITION_FOLLOWING) !== 0;
}

/**
 * The exact paint order of two elements outside shadow roots, even if they have `pointer-events: none`. An animation
 * overrides that property during the hit test. Unlike an inline style, the page's mutation observers do not see it.
 * @type {(upper: Element, lower: Element, point: Point) => boolean}
 */
export function isAboveAt(upper, lower, { x, y }) {
  const overrides = [upper, lower]
    .filter((element) => styleOf(element).pointerEvents !== "auto")
    .map((element) => element.animate({ pointerEvents: ["auto", "auto"] }, 1000));
  const stack = document.elementsFromPoint(x, y);
  for (const override of overrides) override.cancel();
  return stack.includes(upper) && stack.indexOf(lower) > stack.indexOf(upper);
}
