// Reports how an item is drawn, which `check` needs and the tree does not contain. The rules themselves are in src/inspect.

import { centreOf, intersect, isSliver } from "./boxes.js";
import { flatParent, handleOf, selfAndAncestors, treeScopeOf } from "./flat_tree.js";
import { selfAndFirstDescendants } from "./icons.js";
import { controlOfLabel, labelsOf } from "./names.js";
import { backgroundOf, parseColour, unscrollableClip } from "./painted_boxes.js";
import { backgroundAlpha, styleOf } from "./styles.js";

/** @import { Box } from "./boxes.js" */
/** @import { Item } from "./items.js" */
/** @import { Paint } from "./painted_boxes.js" */

/**
 * @typedef {object} Drawn
 * @property {number[][]} [lines] The boxes of a text's lines, before any clipping.
 * @property {string} [caption] A label's text. The label's node has none, because the text is its control's name.
 * @property {number[]} [cut] The clip of the ancestors that hide their overflow and cannot be scrolled.
 * @property {boolean} [cutIsMeant] An ellipsis, a fade or a carousel shows that the clipping is intended.
 * @property {number[]} [shown] The same as `cut`, with the intended clipping too.
 * @property {number} [fontSize]
 * @property {boolean} [bold]
 * @property {number[]} [colour] Red, green and blue, then the opacity multiplied by the ancestors' opacities.
 * @property {number[]} [background] The colour behind the text, as the ancestors give it.
 * @property {boolean} [backgroundIsPlain] Nothing else is behind the text. It is set only for a text that is out of view.
 * @property {number} [hiddenWidth] How much of a line something opaque hides.
 * @property {number[][]} [palette] On the first node, the colours of all boxes, borders and icons.
 * @property {number} [surface] The handle of the nearest ancestor that has a background, or that moves independently of the page.
 * @property {boolean} [decorative]
 * @property {boolean} [spoken] A screen reader reads out the word that an icon font draws as a picture.
 * @property {boolean} [broken] An image that did not load.
 * @property {boolean} [reachesFurther] A touch beside the control's box, or on its label, also reaches the control.
 * @property {boolean} [inline] A link in a sentence.
 */

const MAX_LINES = 40;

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

/** @type {(item: Item, paint: Paint, onScreen: (box: Box) => number[], scale: number) => Drawn} */
export function appearanceOf({ element, node, box, clip, texts = [] }, paint, onScreen, scale) {
  const textParent = (texts[0] && flatParent(texts[0])) ?? element;
  const ancestors = selfAndAncestors(textParent);
  /** @type {Drawn} */
  const drawn = { decorative: ancestors.some((ancestor) => ancestor.matches("[aria-hidden=true], [inert]")) };
  drawn.background = [...backgroundOf(textParent), 1];
  if (node.icon) paint.addColour(parseColour(styleOf(element).color));
  const hasClip = texts.length > 0 || (node.clickable && styleOf(element).opacity !== "0");
  const { cut, isIntended, shown } = unscrollableClip(hasClip ? ancestors.slice(texts.length > 0 ? 0 : 1) : []);
  if (hasClip) Object.assign(drawn, { cut: cut && onScreen(cut), cutIsMeant: isIntended, shown: onScreen(shown) });
  if (texts.length > 0 || (node.value && element.matches("input, textarea, select"))) {
    const style = styleOf(textParent);
    const range = new Range();
    const lines = texts
      .flatMap((text) => {
        range.selectNodeContents(text);
        return [...range.getClientRects()];
      })
      .filter((line) => !isSliver(line))
      .slice(0, MAX_LINES);
    const shownLines = lines.map((line) => intersect(line, shown)).filter((line) => !isSliver(line));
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
      lines: lines.map(onScreen),
      backgroundIsPlain: isSliver(intersect(box, clip)) && paint.isOnPlainBackground(shownLines, ancestors),
      hiddenWidth: paint.hiddenWidth(shownLines, ancestors) * scale || undefined,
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
