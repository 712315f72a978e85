// How an item is drawn, which `check` needs and a tree does not say. The rules themselves are in src/inspect.

import { centreOf, fromEdges, intersect, isSliver } from "./boxes.js";
import { flatParent, handleOf, selfAndAncestors, treeScopeOf } from "./flat_tree.js";
import { leadingElements } from "./icons.js";
import { controlOfLabel, labelsOf } from "./names.js";
import { scrollPosition, viewportElement } from "./scrollers.js";
import { backgroundAlpha, isTransformed, styleOf } from "./styles.js";

/** @import { Box } from "./boxes.js" */
/** @import { Item } from "./items.js" */
/** @import { Style } from "./styles.js" */

/**
 * @typedef {object} Drawn
 * @property {number[][]} [lines] The boxes of a text's lines, before any clipping.
 * @property {string} [caption] The words of a label, whose node has none because its control has them.
 * @property {number[]} [cut] What is left to it by ancestors that clip and give no way to see the rest.
 * @property {boolean} [cutIsMeant]
 * @property {number[]} [shown] What is inside every clip.
 * @property {number} [fontSize]
 * @property {boolean} [bold]
 * @property {number[]} [colour] Red, green and blue, and its opacity with that of its ancestors.
 * @property {number} [surface] The handle of the nearest ancestor that hides or leaves what is behind it.
 * @property {boolean} [decorative]
 * @property {boolean} [spoken] A screen reader reads the word that its icon font draws as a picture.
 * @property {boolean} [broken] An image that did not load.
 * @property {boolean} [reachesFurther] A touch beside it, or on its label, reaches it too.
 * @property {boolean} [inline] A link in a sentence.
 */

const MAX_LINES = 40;

/** @type {Map<string, number[]>} */
const colourCache = new Map();

/** @type {(colour: string) => number[]} A canvas reads every colour space. */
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

/** @type {(style: Style) => boolean} An ellipsis or a fade says that there is more. */
const indicatesOverflow = (style) =>
  (style.textOverflow !== "clip" && style.overflowX !== "visible" && !/flex|grid/.test(style.display)) ||
  style.webkitLineClamp !== "none" ||
  style.maskImage !== "none";

/** @type {(element: Element, style: Style) => boolean} As the track of a carousel or a wheel is. */
const isSlidingTrack = (element, style) =>
  isTransformed(style) && (element.childElementCount > 1 || element.parentElement?.childElementCount !== 1);

/** @type {(around: Element[]) => {cut?: Box, meant?: boolean}} A cut that can be scrolled past is none. */
function hardClip(around) {
  /** @type {Box | undefined} */
  let cut;
  let escapes = false;
  for (const element of around) {
    const style = styleOf(element);
    if (element === viewportElement() || element === document.documentElement || scrollPosition(element, style)) break;
    if (indicatesOverflow(style)) return { cut, meant: true };
    escapes &&= style.position === "static" && !isTransformed(style);
    if (!escapes && style.overflow !== "visible" && !/^(inline|contents)$/.test(style.display)) {
      const box = element.getBoundingClientRect();
      const [across, down] = [style.overflowX, style.overflowY].map((overflow) => overflow !== "visible");
      const far = 1e6;
      const own = fromEdges(
        across ? box.left : -far,
        down ? box.top : -far,
        across ? box.right : far,
        down ? box.bottom : far,
      );
      cut = cut ? intersect(cut, own) : own;
    }
    if (isSlidingTrack(element, style)) return { cut, meant: true };
    if (style.position === "fixed") break;
    escapes ||= style.position === "absolute";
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
function reachesFurther(element, box) {
  const { x, y } = centreOf(box);
  const points =
    box.width < box.height
      ? [
          [x - 11, y],
          [x + 11, y],
        ]
      : [
          [x, y - 11],
          [x, y + 11],
        ];
  return (
    labelsOf(element).length > 0 ||
    points.every(([x, y]) => selfAndAncestors(treeScopeOf(element).elementFromPoint(x, y)).includes(element))
  );
}

/** @type {(item: Item, onScreen: (box: Box) => number[], scale: number) => Drawn} */
export function appearanceOf({ element, node, box, clip, texts = [] }, onScreen, scale) {
  const holder = (texts[0] && flatParent(texts[0])) ?? element;
  const around = selfAndAncestors(holder);
  /** @type {Drawn} */
  const drawn = { decorative: around.some((outer) => outer.matches("[aria-hidden=true], [inert]")) };
  if (texts.length > 0 || (node.clickable && styleOf(element).opacity !== "0")) {
    const { cut, meant } = hardClip(texts.length > 0 ? around : around.slice(1));
    Object.assign(drawn, { cut: cut && onScreen(cut), cutIsMeant: meant, shown: onScreen(clip) });
  }
  if (texts.length > 0 || (node.value && element.matches("input, textarea, select"))) {
    const style = styleOf(holder);
    const range = new Range();
    const lines = texts.flatMap((text) => (range.selectNodeContents(text), [...range.getClientRects()]));
    const [red, green, blue, alpha] = parseColour(style.webkitTextFillColor);
    const opacity = around.reduce((product, outer) => product * Number(styleOf(outer).opacity), alpha);
    const isPlain =
      alpha > 0 &&
      holder instanceof HTMLElement &&
      style.textShadow === "none" &&
      around
        .map((outer) => styleOf(outer))
        .every((outer) => outer.filter === "none" && outer.mixBlendMode === "normal");
    Object.assign(drawn, {
      lines: lines
        .filter((line) => !isSliver(line))
        .slice(0, MAX_LINES)
        .map(onScreen),
      caption: node.role ? undefined : texts[0]?.data,
      fontSize: parseFloat(style.fontSize) * scale,
      bold: Number(style.fontWeight) >= 700,
      colour: isPlain ? [red, green, blue, opacity] : undefined,
      surface: handleOf(around.find(isSurface) ?? document.documentElement),
    });
    const isWatermark = parseFloat(style.fontSize) >= 64 && style.pointerEvents === "none";
    const controls = around.map((outer) => (outer instanceof HTMLLabelElement && controlOfLabel(outer)) || outer);
    drawn.decorative ||= isWatermark || controls.some((outer) => outer.matches(":disabled, [aria-disabled=true]"));
  }
  if (node.clickable && Math.min(box.width, box.height) < 24) {
    drawn.reachesFurther = reachesFurther(element, box);
    drawn.inline = styleOf(element).display === "inline" && /\S/.test(element.textContent);
  }
  drawn.spoken =
    node.clickable &&
    !node.label &&
    leadingElements(element).some(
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
