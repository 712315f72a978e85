// Whether an element that lies over an item paints enough to hide it. In doubt it does not, so that no text is lost.

import { areaOf, boxOf, containsPoint, intersect } from "./boxes.js";
import { selfAndAncestors, shadowRootOf, treeScopeOf } from "./flat_tree.js";
import { elementStackAt } from "./hit_test.js";
import { PSEUDO_ELEMENTS, alphaOf, backgroundAlpha, hasBackground, styleOf } from "./styles.js";

/** @import { Box, Point } from "./boxes.js" */

const MIN_HIDING_ALPHA = 0.8;

/** A backdrop over most of the screen only dims the page, but says that the page is out of use. */
const MIN_BACKDROP_ALPHA = 0.1;
const MIN_BACKDROP_SHARE = 0.5;

/** The only common format that has no transparency. */
const JPEG = /\.jpe?g\b|image\/jpeg/i;
export const COLOUR = /(?:rgba?|color|(?:ok)?l(?:ab|ch))\([^)]*\)/g;
const DIRECTION = /^linear-gradient\((?:to (top|right|bottom|left)|(0|90|180|270)deg|(?=rgb))(?:,|(?=rgb))/;
const SAMPLES = 8;

/** @type {(list: string) => string[]} Splits at the commas that are outside brackets. */
export function splitList(list) {
  const parts = [""];
  let depth = 0;
  for (const piece of list.split(/([(),])/)) {
    depth += Number(piece === "(") - Number(piece === ")");
    if (piece === "," && depth === 0) parts.push("");
    else parts[parts.length - 1] += piece;
  }
  return parts.map((part) => part.trim());
}

/** @type {(gradient: string, length: number) => {alpha: number, at: number}[]} `at` is from 0 to 1. */
function stopsOf(gradient, length) {
  const stops = splitList(gradient.slice(gradient.indexOf("(") + 1, -1)).flatMap((stop) => {
    const [colour] = stop.match(COLOUR) ?? [];
    const position = stop.replace(COLOUR, "").trim();
    return colour
      ? [{ alpha: alphaOf(colour), at: parseFloat(position) / (position.endsWith("%") ? 100 : length) }]
      : [];
  });
  for (const [index, stop] of stops.entries()) {
    if (Number.isNaN(stop.at)) stop.at = index / (stops.length - 1);
    stop.at = Math.max(stop.at, stops[index - 1]?.at ?? 0);
  }
  return stops;
}

/** @type {(gradient: string, box: Box, area: Box) => number} The lowest alpha in the area, or a lower bound for it. */
function gradientAlpha(gradient, box, area) {
  const direction = DIRECTION.exec(gradient);
  if (!direction) return Math.min(...(gradient.match(COLOUR)?.map(alphaOf) ?? [0]));
  const towards = direction[1] ?? direction[2] ?? "bottom";
  const isHorizontal = /^(left|right|90|270)$/.test(towards);
  const [start, size, length] = isHorizontal
    ? [area.x - box.x, area.width, box.width]
    : [area.y - box.y, area.height, box.height];
  const from = (/^(top|left|0|270)$/.test(towards) ? length - start - size : start) / length;
  const to = from + size / length;
  const stops = stopsOf(gradient, length);
  /** @type {(at: number) => number} */
  const alphaAt = (at) => {
    const [before, after] = [stops.findLast((stop) => stop.at <= at), stops.find((stop) => stop.at > at)];
    if (!before || !after) return (before ?? after)?.alpha ?? 0;
    return before.alpha + ((after.alpha - before.alpha) * (at - before.at)) / (after.at - before.at);
  };
  const inside = stops.filter(({ at }) => at > from && at < to).map(({ alpha }) => alpha);
  return Math.min(alphaAt(from), alphaAt(to), ...inside);
}

/** @type {(element: Element, area: Box) => number} */
function backgroundImageAlpha(element, area) {
  const { backgroundImage } = styleOf(element);
  if (backgroundImage === "none") return 0;
  const { backgroundSize, backgroundRepeat } = getComputedStyle(element);
  const fillsBox = /^(auto|cover|100% 100%)(,|$)/.test(backgroundSize);
  /** @type {(layer: string) => number} */
  const layerAlpha = (layer) => {
    if (layer.includes("gradient(")) return fillsBox ? gradientAlpha(layer, boxOf(element), area) : 0;
    return Number(JPEG.test(layer) && (backgroundSize === "cover" || backgroundRepeat === "repeat"));
  };
  return Math.max(...splitList(backgroundImage).map(layerAlpha));
}

/** @type {(picture: HTMLImageElement | HTMLCanvasElement, area: Box) => number} The mean alpha of its pixels in the area. */
function pictureAlpha(picture, area) {
  if (picture instanceof HTMLImageElement && JPEG.test(picture.currentSrc)) return Number(picture.naturalWidth > 0);
  const box = boxOf(picture);
  const context = /** @type {OffscreenCanvasRenderingContext2D} */ (
    new OffscreenCanvas(SAMPLES, SAMPLES).getContext("2d", { willReadFrequently: true })
  );
  try {
    context.scale(SAMPLES / area.width, SAMPLES / area.height);
    context.drawImage(picture, box.x - area.x, box.y - area.y, box.width, box.height);
    const alphas = context.getImageData(0, 0, SAMPLES, SAMPLES).data.filter((_, index) => index % 4 === 3);
    return alphas.reduce((sum, alpha) => sum + alpha, 0) / alphas.length / 255;
  } catch {
    return 0; // It is broken, or is from another origin.
  }
}

/** @type {(element: Element, area: Box) => boolean} */
function hidesArea(element, area) {
  const style = styleOf(element);
  if (element.matches("video, iframe") || style.backdropFilter !== "none") return true;
  const onScreen = intersect(boxOf(element), { x: 0, y: 0, width: innerWidth, height: innerHeight });
  const isBackdrop = areaOf(onScreen) >= innerWidth * innerHeight * MIN_BACKDROP_SHARE;
  const opacity = selfAndAncestors(element).reduce((product, part) => product * Number(styleOf(part).opacity), 1);
  /** @type {(alpha: number) => boolean} */
  const hides = (alpha) => alpha * opacity >= MIN_HIDING_ALPHA;
  if (hides(backgroundAlpha(style)) || (isBackdrop && backgroundAlpha(style) >= MIN_BACKDROP_ALPHA)) return true;
  const isPicture = element instanceof HTMLImageElement || element instanceof HTMLCanvasElement;
  return hides(backgroundImageAlpha(element, area)) || (isPicture && hides(pictureAlpha(element, area)));
}

/** @type {(element: Element, point: Point, area: Box) => boolean} Whether it hides its part of the area, which has the point. */
export function hidesAt(element, point, area) {
  if (!element.checkVisibility({ opacityProperty: true })) return false;
  const isInBox = containsPoint(boxOf(element), point);
  if (isInBox && hidesArea(element, intersect(area, boxOf(element)))) return true;
  const root = shadowRootOf(element);
  if (root && elementStackAt(root, point).some((part) => treeScopeOf(part) === root && hidesAt(part, point, area)))
    return true;
  if (isInBox) return false;
  // A hit outside the box is on a dialog's backdrop or on a pseudo-element.
  return (
    element.matches(":modal") || PSEUDO_ELEMENTS.some((pseudo) => hasBackground(getComputedStyle(element, pseudo)))
  );
}
