// What the page paints besides its texts: the colours of its boxes, and which boxes lie under or over a text.

import { areaOf, boxOf, centreOf, fromEdges, intersect, overlaps } from "./boxes.js";
import { flatParent, selfAndAncestors, treeScopeOf } from "./flat_tree.js";
import { elementAt, isDrawnAbove } from "./hit_test.js";
import { cachedPerRead } from "./read_cache.js";
import { scrollPosition, viewportElement } from "./scrollers.js";
import { mayGenerateBox } from "./style_rules.js";
import { PSEUDO_ELEMENTS, backgroundAlpha, hasBackground, isTransformed, styleOf } from "./styles.js";

/** @import { Box } from "./boxes.js" */
/** @import { Style } from "./styles.js" */

const BAND_HEIGHT = 200;
const MAX_PALETTE_SIZE = 400;
const PICTURE = "img, video, canvas, iframe, svg, picture";
const CONTROL = "a, button, label, [role=switch], [role=button]";

/** What is meant to lie over the page for a while. */
const POPUP = [
  "dialog, [popover], details[open] > *, [aria-live]",
  ...["dialog", "alertdialog", "menu", "listbox", "tooltip", "alert", "status"].map((role) => `[role=${role}]`),
  ...["dropdown", "popup", "popover", "popper", "tooltip", "toast", "modal"].map((word) => `[class*=${word} i]`),
].join();

/** @type {Map<string, number[]>} */
const colourCache = new Map();

/** @type {(colour: string) => number[]} A canvas converts any colour space to sRGB. */
export function parseColour(colour) {
  if (!colourCache.has(colour)) {
    const context = /** @type {OffscreenCanvasRenderingContext2D} */ (
      new OffscreenCanvas(1, 1).getContext("2d", { willReadFrequently: true })
    );
    context.fillStyle = colour;
    context.fillRect(0, 0, 1, 1);
    const [red, green, blue, alpha] = context.getImageData(0, 0, 1, 1).data;
    colourCache.set(colour, [red, green, blue, alpha / 255]);
  }
  return colourCache.get(colour) ?? [];
}

/** @type {(colour: string, behind: number[]) => number[]} */
function blend(colour, behind) {
  const parts = parseColour(colour);
  return parts[3] === 0 ? behind : behind.map((part, i) => Math.round(parts[i] * parts[3] + part * (1 - parts[3])));
}

/** @type {(colour: number[]) => string} */
const hex = (colour) => `#${colour.map((part) => part.toString(16).padStart(2, "0")).join("")}`;

/** @type {(colour: string, element: Element) => string} How a colour looks on the element's background. */
export const seenColour = (colour, element) => hex(blend(colour, backgroundOf(element)));

/** @type {() => number[]} What the browser paints behind the page. */
function canvasColour() {
  const { colorScheme } = getComputedStyle(document.documentElement);
  const schemes = colorScheme === "normal" ? document.querySelector("meta[name=color-scheme]")?.outerHTML : colorScheme;
  const prefersDark = matchMedia("(prefers-color-scheme: dark)").matches;
  return schemes?.includes("dark") && (prefersDark || !schemes.includes("light")) ? [18, 18, 18] : [255, 255, 255];
}

/** @type {(element: Element) => number[]} The element's background colour, over those of its ancestors. */
export const backgroundOf = cachedPerRead((element) => {
  const parent = flatParent(element);
  return blend(styleOf(element).backgroundColor, parent ? backgroundOf(parent) : canvasColour());
});

/** @type {(element: Element) => boolean} Whether the element and its ancestors paint nothing but `backgroundOf`. */
const hasPlainBackground = cachedPerRead((element) => {
  const style = styleOf(element);
  /** @type {(pseudo: string) => boolean} */
  const paints = (pseudo) => {
    const pseudoStyle = getComputedStyle(element, pseudo);
    return pseudoStyle.content !== "none" && hasBackground(pseudoStyle);
  };
  if (style.backgroundImage !== "none" || style.opacity !== "1" || PSEUDO_ELEMENTS.some(paints)) return false;
  const parent = flatParent(element);
  return backgroundAlpha(style) === 1 || (parent ? hasPlainBackground(parent) : window === top);
});

/** @type {(style: Style) => boolean} Whether an ellipsis or a fade shows that content is cut off. */
const indicatesOverflow = (style) =>
  (style.textOverflow !== "clip" && style.overflowX !== "visible" && !/flex|grid/.test(style.display)) ||
  style.webkitLineClamp !== "none" ||
  style.maskImage !== "none";

/** @type {(style: Style) => boolean} Whether an animation moves it, as in a news ticker. */
const isAnimatedTrack = (style) => style.animationName !== "none" && isTransformed(style);

/** @type {(element: Element, style: Style) => boolean} Whether it moves its children, as a carousel or a wheel does. */
const isSlidingTrack = (element, style) =>
  isTransformed(style) && (element.childElementCount > 1 || element.parentElement?.childElementCount !== 1);

const FAR = 1e6;

/**
 * The clips of the ancestors below the first scroller. `shown` has all of them, and `cut` those before the first sign
 * that clipping is intended.
 * @type {(ancestors: Element[]) => {cut?: Box, isIntended: boolean, shown: Box}}
 */
export function unscrollableClip(ancestors) {
  /** @type {Box | undefined} */
  let cut;
  let shown = fromEdges(-FAR, -FAR, FAR, FAR);
  let isIntended = false;
  let escapesClip = false;
  for (const element of ancestors) {
    const style = styleOf(element);
    if (element === viewportElement() || element === document.documentElement || scrollPosition(element, style)) break;
    isIntended ||= indicatesOverflow(style);
    escapesClip &&= style.position === "static" && !isTransformed(style);
    if (!escapesClip && style.overflow !== "visible" && !/^(inline|contents)$/.test(style.display)) {
      const { x, y, width, height } = boxOf(element);
      const [left, right] = style.overflowX === "visible" ? [-FAR, FAR] : [x, x + width];
      const [top, bottom] = style.overflowY === "visible" ? [-FAR, FAR] : [y, y + height];
      shown = intersect(shown, fromEdges(left, top, right, bottom));
      if (!isIntended) cut = shown;
    }
    isIntended ||= isSlidingTrack(element, style) || isAnimatedTrack(style);
    if (style.position === "fixed") break;
    escapesClip ||= style.position === "absolute";
  }
  return { cut, isIntended, shown };
}

/** @type {(element: Element) => boolean} Whether its content stays put, or scrolls apart, as the page scrolls. */
const movesApart = (element) =>
  /fixed|sticky/.test(styleOf(element).position) || scrollPosition(element, styleOf(element)) !== undefined;

/** @type {(box: Box) => number[]} */
function bandsOf({ y, height }) {
  const first = Math.floor(y / BAND_HEIGHT);
  return Array.from({ length: Math.floor((y + Math.min(height, FAR)) / BAND_HEIGHT) - first + 1 }, (_, i) => first + i);
}

/** @type {(element: Element, style: Style) => string[]} The colours of the element's borders, or of its icon. */
function lineColours(element, style) {
  const shape = element instanceof SVGSVGElement && element.querySelector("path, circle, rect, line, polygon, use");
  if (shape || element instanceof SVGGeometryElement) {
    const { fill, stroke } = styleOf(shape || element);
    return [fill, stroke].filter((paint) => paint !== "none" && !paint.startsWith("url"));
  }
  const colours = style.borderBottomWidth === "0px" ? [] : [style.borderBottomColor];
  return style.borderLeftWidth === "0px" ? colours : [...colours, style.borderLeftColor];
}

/** @type {(element: Element) => string[]} The colours of its borders, its icon, and the boxes of `::before` and `::after`. */
export const decorationsOf = cachedPerRead((element) => {
  const pseudoColours = (mayGenerateBox(element) ? PSEUDO_ELEMENTS : [])
    .map((pseudo) => getComputedStyle(element, pseudo))
    .filter((style) => style.content !== "none" && style.display !== "none" && style.opacity !== "0")
    .map((style) => style.backgroundColor);
  return [...lineColours(element, styleOf(element)), ...pseudoColours]
    .filter((colour) => parseColour(colour)[3] > 0)
    .map((colour) => seenColour(colour, element));
});

/** @type {(cover: Element, text: Element, part: Box) => boolean} */
function hidesByMistake(cover, text, part) {
  const [coverPath, textPath] = [cover, text].map(selfAndAncestors);
  const coverBranch = coverPath.filter((element) => !textPath.includes(element));
  const textBranch = textPath.filter((element) => !coverPath.includes(element));
  const isSolid =
    (cover.matches("img") || backgroundAlpha(styleOf(cover)) >= 0.95) &&
    coverBranch.every((element) => Number(styleOf(element).opacity) >= 0.95);
  // The background of a plain block is painted before any text.
  const isLifted = coverBranch.map(styleOf).some((style) => style.position !== "static" || isTransformed(style));
  if (!isSolid || !(isLifted || cover.matches("img, button, input, select"))) return false;
  if ([...coverBranch, ...textBranch].some(movesApart) || coverBranch.some((element) => element.matches(POPUP)))
    return false;
  if (cover.closest(CONTROL)?.contains(text) || !overlaps(unscrollableClip(coverPath.slice(1)).shown, part))
    return false;
  const hit = styleOf(cover).pointerEvents === "none" ? null : elementAt(treeScopeOf(cover), centreOf(part));
  if (hit && selfAndAncestors(hit).includes(cover)) return true;
  if (hit && selfAndAncestors(hit).includes(text) && styleOf(text).pointerEvents !== "none") return false;
  return textBranch.length === 0 ? !styleOf(cover).zIndex.startsWith("-") : isDrawnAbove(cover, text);
}

/** The boxes that the elements of one read paint. */
export class Paint {
  /** @type {Map<number, Element[]>} The elements with a background or a picture, by their place down the page. */
  bands = new Map();
  /** @type {Set<string>} Each colour of a box, a border or an icon. That of an empty box, such as a bar, has its size. */
  palette = new Set();

  /** @param {Element[]} elements */
  constructor(elements) {
    for (const element of elements) {
      const style = styleOf(element);
      const box = boxOf(element);
      if (areaOf(box) === 0 || style.visibility !== "visible") continue;
      const isEmptyBox = !element.hasChildNodes() && element instanceof HTMLElement && backgroundAlpha(style) > 0;
      const hasSize = isEmptyBox && element.matches("div, span, i, b, li");
      const size = hasSize ? `:${Math.round(box.width)}x${Math.round(box.height)}` : "";
      for (const colour of [hex(backgroundOf(element)) + size, ...decorationsOf(element)]) this.addColour(colour);
      if (!hasBackground(style) && !element.matches(PICTURE)) continue;
      for (const band of bandsOf(box)) {
        if (!this.bands.get(band)?.push(element)) this.bands.set(band, [element]);
      }
    }
  }

  /** @type {(colour: string) => void} */
  addColour(colour) {
    if (this.palette.size < MAX_PALETTE_SIZE) this.palette.add(colour);
  }

  /** @type {(line: Box, ancestors: Element[]) => Element[]} The painted elements at a line that are not around it. */
  strangersAt(line, ancestors) {
    return bandsOf(line)
      .flatMap((band) => this.bands.get(band) ?? [])
      .filter((element) => overlaps(boxOf(element), line) && !ancestors.includes(element));
  }

  /** @type {(lines: Box[], ancestors: Element[]) => boolean} Whether `backgroundOf` is all that is behind a text. */
  isOnPlainBackground(lines, ancestors) {
    return lines.every((line) => this.strangersAt(line, ancestors).length === 0) && hasPlainBackground(ancestors[0]);
  }

  /** @type {(lines: Box[], ancestors: Element[]) => number} How much of a line's width something opaque hides by mistake. */
  hiddenWidth(lines, ancestors) {
    let widest = 0;
    for (const line of lines) {
      for (const cover of this.strangersAt(line, ancestors)) {
        const box = boxOf(cover);
        const part = intersect(box, line);
        if (part.height < line.height * 0.5 || part.width < line.height * 0.5) continue;
        // Content that hides a whole text is the front of a stack, as a card, a slide or a row with swipe actions is.
        const isStack =
          part.width >= line.width - 1 &&
          (cover.matches(`${PICTURE}, :has(${PICTURE})`) || /\S/.test(cover.textContent)) &&
          !cover.matches(CONTROL);
        const isScreen = areaOf(box) > (innerWidth * innerHeight) / 2;
        if (!isStack && !isScreen && hidesByMistake(cover, ancestors[0], part)) widest = Math.max(widest, part.width);
      }
    }
    return widest;
  }
}
