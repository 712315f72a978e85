// Computed styles, and what they say about how an element is painted.

import { boxOf, isSliver } from "./boxes.js";
import { selfAndAncestors } from "./flat_tree.js";
import { isSemantics } from "./flutter.js";
import { cachedPerRead } from "./read_cache.js";

/** @typedef {Pick<CSSStyleDeclaration, (typeof PROPERTIES)[number] & keyof CSSStyleDeclaration>} Style */

// prettier-ignore
const PROPERTIES = /** @type {const} */ ([
  "animationName", "backdropFilter", "backfaceVisibility", "backgroundClip", "backgroundColor", "backgroundImage",
  "backgroundPosition", "borderBottomColor", "borderBottomWidth", "borderLeftColor", "borderLeftWidth",
  "borderTopLeftRadius", "clip", "clipPath", "color", "contain", "content",
  "contentVisibility", "counterIncrement", "counterReset", "counterSet", "cursor", "direction", "display", "fill",
  "filter", "flexDirection", "float", "fontFamily", "fontSize", "fontWeight", "listStyleImage", "listStylePosition",
  "listStyleType", "maskImage", "mixBlendMode", "opacity", "order", "overflow", "overflowX", "overflowY", "pointerEvents",
  "position", "rotate", "scale", "scrollSnapAlign", "scrollSnapType", "stroke", "textDecorationLine", "textOverflow", "textShadow",
  "textTransform", "touchAction", "transform", "transformStyle", "translate", "verticalAlign", "visibility",
  "webkitLineClamp", "webkitTextFillColor", "webkitTextSecurity", "webkitTextStrokeWidth", "zIndex",
]);

/** The browser serialises a computed value again on every access, so this class fetches each value only once. */
class CachedStyle {
  /** @param {Element} element */
  constructor(element) {
    this.computed = getComputedStyle(element);
    /** @type {string[]} */
    this.values = new Array(PROPERTIES.length);
  }
}

for (const [index, property] of PROPERTIES.entries()) {
  const cssName = property.replace(/^webkit|[A-Z]/g, "-$&").toLowerCase();
  Object.defineProperty(CachedStyle.prototype, property, {
    get() {
      return (this.values[index] ??= this.computed.getPropertyValue(cssName));
    },
  });
}

/** @type {(element: Element) => Style} */
export const styleOf = cachedPerRead((element) => /** @type {any} */ (new CachedStyle(element)));

export const PSEUDO_ELEMENTS = ["::before", "::after"];

/** @type {(style: Style) => boolean} */
export const isTransformed = (style) => style.transform !== "none" || style.translate !== "none";

/** @type {(style: Style) => number} */
export const blurRadius = ({ filter }) => (filter === "none" ? 0 : Number(/blur\(([\d.]+)px/.exec(filter)?.[1] ?? 0));

/** @type {(colour: string) => number} */
export const alphaOf = (colour) => Number(/(?:^rgba.*,|\/)\s*([\d.]+)\)$/.exec(colour)?.[1] ?? 1);

/** @type {(style: Style) => number} */
export const backgroundAlpha = (style) => alphaOf(style.backgroundColor);

/** @type {(style: Style) => boolean} Even a faint background counts, so that a dimming backdrop covers the page. */
export const hasBackground = (style) =>
  backgroundAlpha(style) >= 0.1 || style.backgroundImage !== "none" || style.backdropFilter !== "none";

/** @type {(element: Element, style: Style) => boolean} Hidden by a clip path or a filter, or facing away like a flipped card. */
export function isNeverPainted(element, style) {
  // A tiny clipped element holds a name for screen readers, which is still useful.
  if (/^(inset\((50%\)|.*100%)|(circle|ellipse)\(0(px|%)[ )])/.test(style.clipPath)) return !isSliver(boxOf(element));
  // Flutter hides its semantics elements with this filter, and draws what they describe on its canvas.
  if (isSemantics(element)) return false;
  if (style.backfaceVisibility !== "hidden") return /\bopacity\(0\)/.test(style.filter);
  let matrix = new DOMMatrix(style.transform);
  for (let ancestor = element.parentElement; ancestor; ancestor = ancestor.parentElement) {
    if (styleOf(ancestor).transformStyle !== "preserve-3d") break;
    matrix = new DOMMatrix(styleOf(ancestor).transform).multiply(matrix);
  }
  return matrix.m33 < 0;
}

/** @type {(style: Style) => boolean} Positioned text never counts: a PDF viewer lays transparent text over its canvas. */
export const hasTransparentText = (style) =>
  /^rgba\(.*, 0\)$/.test(style.color) &&
  style.webkitTextFillColor === style.color &&
  style.webkitTextStrokeWidth === "0px" &&
  style.textShadow === "none" &&
  style.position !== "absolute";

/** @type {(text: Text) => boolean} Such text is visible even if its colour is transparent. */
export const hasBackgroundClippedToText = (text) =>
  selfAndAncestors(text.parentElement).some((element) => styleOf(element).backgroundClip.includes("text"));
