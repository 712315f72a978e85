// Whether a CSS mask leaves nothing of an element.

import { COLOUR, splitList } from "./paint.js";
import { alphaOf } from "./styles.js";

/** @import { Box } from "./boxes.js" */
/** @import { Style } from "./styles.js" */

/** @type {(length: string, whole: number) => number} NaN for a keyword or a formula. */
const pixels = (length, whole) => parseFloat(length) * (length.endsWith("%") ? whole / 100 : 1);

/** @type {(size: string, position: string, repeats: boolean, length: number) => boolean} Along one axis. */
function missesBox(size, position, repeats, length) {
  const extent = pixels(size, length);
  const start = pixels(position, length - extent);
  return extent === 0 || (!repeats && length > 0 && (start >= length || start + extent <= 0));
}

/** @type {(image: string) => boolean} */
const isClear = (image) =>
  image === "none" ||
  (/^[\w-]*gradient\(/.test(image) && (image.match(COLOUR)?.every((colour) => alphaOf(colour) === 0) ?? false));

/** @type {(element: Element, box: Box, style: Style) => boolean} Each layer is clear, has no size or lies outside the box. */
export function isMaskedAway(element, box, { maskImage }) {
  if (!maskImage.includes("(") || box.width === 0 || box.height === 0) return false;
  const { maskSize, maskPosition, maskRepeat } = getComputedStyle(element);
  return splitList(maskImage).every((image, layer) => {
    /** @type {(list: string) => string} A list that is too short repeats. */
    const ofLayer = (list) => splitList(list)[layer % splitList(list).length];
    if (isClear(image)) return true;
    // A reference to an SVG <mask> has no size or position.
    if (/^url\("(?!data:)[^"]*#/.test(image) || /calc/.test(maskSize + maskPosition)) return false;
    const [width, height = "auto"] = ofLayer(maskSize).split(" ");
    const [x, y = "50%"] = ofLayer(maskPosition).split(" ");
    const repeats = ofLayer(maskRepeat) !== "no-repeat";
    return missesBox(width, x, repeats, box.width) || missesBox(height, y, repeats, box.height);
  });
}
