// Reports how an item is drawn, which `check` needs and the tree does not contain. The rules themselves are in src/inspect.

import { centreOf, fromEdges, intersect, isSliver } from "./boxes.js";
import { flatParent, handleOf, selfAndAncestors, treeScopeOf } from "./flat_tree.js";
import { selfAndFirstDescendants } from "./icons.js";
import { controlOfLabel, labelsOf } from "./names.js";
import { scrollPosition, viewportElement } from "./scrollers.js";
import { backgroundAlpha, isTransformed, styleOf } from "./styles.js";

/** @import { Box } from "./boxes.js" */
/** @import { Item } from "./items.js" */
/** @import { Style } from "./styles.js" */

/**
 * @typedef {object} Drawn
 * @property {number[][]} [lines] The boxes of a text's lines, before any clipping.
 * @property {string} [caption] A label's text. The label's node has none, because the text is its control's name.
 * @property {number[]} [cut] The clip of the ancestors that hide their overflow and cannot be scrolled.
 * @property {boolean} [cutIsMeant] An ellipsis, a fade or a carousel shows that the clipping is intended.
 * @property {number[]} [shown] The intersection of all clips, including those of scrollers.
 * @property {number} [fontSize]
 * @property {boolean} [bold]
 * @property {number[]} [colour] Red, green and blue, then the opacity multiplied by the ancestors' opacities.
 * @property {number} [surface] The handle of the nearest ancestor that has a background, or that moves independently of the page.
 * @property {boolean} [decorative]
 * @property {boolean} [spoken] A screen reader reads out the word that an icon font draws as a picture.
 * @property {boolean} [broken] An image that did not load.
 * @property {boolean} [reachesFurther] A touch beside the control's box, or on its label, also reaches the control.
 * @property {boolean} [inline] A link in a sentence.
 */

const MAX_LINES = 40;

/** @type {Map<string, number[]>} */
const colourCache = new Map();

/** @type {(colour: string) => number[]} A canvas converts any colour space to sRGB. */
function parseColour(colour) {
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

/** @type {(style: Style) => boolean} Whether an ellipsis or a fade shows that content is cut off. */
const indicatesOverflow = (style) =>
  (style.textOverflow !== "clip" && style.overflowX !== "visible" && !/flex|grid/.test(style.display)) ||
  style.webkitLineClamp !== "none" ||
  style.maskImage !== "none";

/** @type {(element: Element, style: Style) => boolean} Whether it moves its children, as a carousel or a wheel does. */
const isSlidingTrack = (element, style) =>
  isTransformed(style) && (element.childElementCount > 1 || element.parentElement?.childElementCount !== 1);

/** @type {(ancestors: Element[]) => {cut?: Box, isIntended?: boolean}} The clip of the ancestors below the first scroller. */
function unscrollableClip(ancestors) {
  /** @type {Box | undefined} */
  let cut;
  let escapesClip = false;
  for (const element of ancestors) {
    const style = styleOf(element);
    if (element === viewportElement() || element === document.documentElement || scrollPosition(element, style)) break;
    if (indicatesOverflow(style)) return { cut, isIntended: true };
    escapesClip &&= style.position === "static" && !isTransformed(style);
    if (!escapesClip && style.overflow !== "visible" && !/^(inline|contents)$/.test(style.display)) {
      const box = element.getBoundingClientRect();
      const [clipsX, clipsY] = [style.overflowX, style.overflowY].map((overflow) => overflow !== "visible");
      const unbounded = 1e6;
      const [left, right] = clipsX ? [box.left, box.right] : [-unbounded, unbounded];
      const [top, bottom] = clipsY ? [box.top, box.bottom] : [-unbounded, unbounded];
      const ownClip = fromEdges(left, top, right, bottom);
      cut = cut ? intersect(cut, ownClip) : ownClip;
    }
    if (isSlidingTrack(element, style)) return { cut, isIntended: true };
    if (style.position === "fixed") break;
    escapesClip ||= style.position === "absolute";
  }
  return { cut };
}

/** @type {(element: Element) => boolean} */
function isSurface(element) {
  const style = styleOf(element);
  return (
    backgroundAlpha(style) > 0.5 ||
    style.backgroundImage !== "none" ||
    /fixed|sticky/.test(style.position) ||
    /auto|scroll/.test(style.overflow)
  );
}

/** @type {(element: Element, box: Box) => boolean} */
function hasLargerHitArea(element, box) {
  const { x, y } = centreOf(box);
  // These points are just inside a target of 24 px, along the control's shorter side.
  const points = [-11, 11].map((offset) => (box.width < box.height ? [x + offset, y] : [x, y + offset]));
  return (
    labelsOf(element).length > 0 ||
    points.every(([x, y]) => selfAndAncestors(treeScopeOf(element).elementFromPoint(x, y)).includes(element))
  );
}

/** @type {(item: Item, onScreen: (box: Box) => number[], scale: number) => Drawn} */
export function appearanceOf({ element, node, box, clip, texts = [] }, onScreen, scale) {
  const textParent = (texts[0] && flatParent(texts[0])) ?? element;
  const ancestors = selfAndAncestors(textParent);
  /** @type {Drawn} */
  const drawn = { decorative: ancestors.some((ancestor) => ancestor.matches("[aria-hidden=true], [inert]")) };
  if (texts.length > 0 || (node.clickable && styleOf(element).opacity !== "0")) {
    const { cut, isIntended } = unscrollableClip(texts.length > 0 ? ancestors : ancestors.slice(1));
    Object.assign(drawn, { cut: cut && onScreen(cut), cutIsMeant: isIntended, shown: onScreen(clip) });
  }
  if (texts.length > 0 || (node.value && element.matches("input, textarea, select"))) {
    const style = styleOf(textParent);
    const range = new Range();
    const lines = texts.flatMap((text) => {
      range.selectNodeContents(text);
      return [...range.getClientRects()];
    });
    const [red, green, blue, alpha] = parseColour(style.webkitTextFillColor);
    const opacity = ancestors.reduce((product, ancestor) => product * Number(styleOf(ancestor).opacity), alpha);
    const hasPlainColour =
      alpha > 0 &&
      textParent instanceof HTMLElement &&
      style.textShadow === "none" &&
      ancestors
        .map((ancestor) => styleOf(ancestor))
        .every((ancestor) => ancestor.filter === "none" && ancestor.mixBlendMode === "normal");
    Object.assign(drawn, {
      lines: lines
        .filter((line) => !isSliver(line))
        .slice(0, MAX_LINES)
        .map(onScreen),
      caption: node.role ? undefined : texts[0]?.data,
      fontSize: parseFloat(style.fontSize) * scale,
      bold: Number(style.fontWeight) >= 700,
      colour: hasPlainColour ? [red, green, blue, opacity] : undefined,
      surface: handleOf(ancestors.find(isSurface) ?? document.documentElement),
    });
    const isWatermark = parseFloat(style.fontSize) >= 64 && style.pointerEvents === "none";
    const controls = ancestors.map(
      (ancestor) => (ancestor instanceof HTMLLabelElement && controlOfLabel(ancestor)) || ancestor,
    );
    drawn.decorative ||=
      isWatermark || controls.some((ancestor) => ancestor.matches(":disabled, [aria-disabled=true]"));
  }
  if (node.clickable && Math.min(box.width, box.height) < 24) {
    drawn.reachesFurther = hasLargerHitArea(element, box);
    drawn.inline = styleOf(element).display === "inline" && /\S/.test(element.textContent);
  }
  drawn.spoken =
    node.clickable &&
    !node.label &&
    selfAndFirstDescendants(element).some(
      (part) =>
        !part.firstElementChild &&
        /^\s*[a-z]{2}/.test(part.textContent) &&
        part.localName !== "style" &&
        !part.closest("[aria-hidden=true]"),
    );
  drawn.broken =
    element instanceof HTMLImageElement &&
    element.complete &&
    element.naturalWidth === 0 &&
    element.currentSrc + (element.getAttribute("src") ?? "") !== "";
  return drawn;
}
