// Reports how an item is drawn, which `check` needs and the tree does not contain. The rules themselves are in src/inspect.

import { centreOf, intersect, isSliver } from "./boxes.js";
import { flatParent, handleOf, selfAndAncestors, treeScopeOf } from "./flat_tree.js";
import { selfAndFirstDescendants } from "./icons.js";
import { controlOfLabel, labelsOf } from "./names.js";
import { backgroundOf, decorationsOf, parseColour, seenColour, unscrollableClip } from "./painted_boxes.js";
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
 * @property {string[]} [palette] On the first node, the colours of all boxes, borders and icons.
 * @property {string[]} [style] Words for how it is drawn, such as its texts' colours and `16px`.
 * @property {boolean} [code] The text is marked up as a program's.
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

/** @type {(line: Box, ancestors: Element[]) => boolean} For a caption, which has no line and so has had no hit test. */
function isUnderFixedPanel(line, ancestors) {
  const { x, y } = centreOf(line);
  const above = selfAndAncestors(treeScopeOf(ancestors[0]).elementFromPoint(x, y)).filter(
    (one) => !ancestors.includes(one),
  );
  return (
    above.some((one) => styleOf(one).position === "fixed") && above.some((one) => backgroundAlpha(styleOf(one)) === 1)
  );
}

/** @type {(item: Item) => string[]} */
function styleWords({ element, node, texts = [] }) {
  const parents = texts.map((text) => flatParent(text) ?? element);
  if (node.value && element.matches("input, textarea, select")) parents.push(element);
  const words = parents.flatMap((parent) => {
    const { webkitTextFillColor: colour, fontSize, fontWeight } = styleOf(parent);
    return [
      [
        seenColour(colour, parent),
        `${Math.round(parseFloat(fontSize))}px`,
        ...(Number(fontWeight) >= 600 ? ["bold"] : []),
      ].join(" "),
    ];
  });
  const runs = words.filter((word, index) => word !== words[index - 1]);
  if (node.icon) runs.push("icon", seenColour(styleOf(element).color, element));
  if (element.matches("input[type=password]")) runs.push("dots");
  const icon = node.clickable ? element.querySelector("svg") : null;
  const decorations = node.clickable ? [element, ...(icon ? [icon] : [])].flatMap((part) => decorationsOf(part)) : [];
  return decorations.length > 0 ? [...runs, "with", ...new Set(decorations)] : runs;
}

/** @type {(item: Item, paint: Paint, onScreen: (box: Box) => number[], scale: number) => Drawn} */
export function appearanceOf(item, paint, onScreen, scale) {
  const { element, node, box, clip, texts = [] } = item;
  const textParent = (texts[0] && flatParent(texts[0])) ?? element;
  const ancestors = selfAndAncestors(textParent);
  /** @type {Drawn} */
  const drawn = { decorative: ancestors.some((ancestor) => ancestor.matches("[aria-hidden=true], [inert]")) };
  drawn.background = [...backgroundOf(textParent), 1];
  drawn.style = styleWords(item);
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
      style.webkitTextStrokeWidth === "0px" &&
      ancestors
        .map((ancestor) => styleOf(ancestor))
        .every((ancestor) => ancestor.filter === "none" && ancestor.mixBlendMode === "normal");
    Object.assign(drawn, {
      lines: lines.map(onScreen),
      backgroundIsPlain: isSliver(intersect(box, clip)) && paint.isOnPlainBackground(shownLines, ancestors),
      hiddenWidth: paint.hiddenWidth(shownLines, ancestors) * scale || undefined,
      code: texts.some((text) => text.parentElement?.closest("code, pre, kbd, samp")),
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
      isWatermark ||
      (!node.role && shownLines.length > 0 && isUnderFixedPanel(shownLines[0], ancestors)) ||
      (alpha > 0 && opacity === 0) ||
      controls.some((ancestor) => ancestor.matches(":disabled, [aria-disabled=true]"));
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
