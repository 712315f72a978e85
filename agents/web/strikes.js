// Whether a text is struck through, by `text-decoration` or by a line that the page draws over it.

import { boxOf, toBox } from "./boxes.js";
import { flatChildren, flatParent } from "./flat_tree.js";
import { cachedPerRead } from "./read_cache.js";
import { PSEUDO_ELEMENTS, backgroundAlpha, hasBackground, styleOf } from "./styles.js";

/** @import { Box } from "./boxes.js" */

/** @typedef {{left: number, right: number, y: number}} Line For a slanted line, `y` is that of its middle. */

const MAX_LINE_THICKNESS = 4;

/** A taller element is a section, whose lines are dividers. */
const MAX_STRUCK_HEIGHT = 120;

/** Clear at both ends, with a narrow stripe about halfway. This is the usual way to draw a diagonal. */
const STRIPE = /^linear-gradient\([^(]*rgba\([^)]*, 0\).*\brgb\([^)]*\) (calc\()?(4\d|50)\b.*rgba\([^)]*, 0\)[^,]*\)$/;

// A decoration is not inherited, but it is drawn over the descendants that are in the element's flow.
/** @type {(element: Element) => boolean} */
const isDecorated = cachedPerRead((element) => {
  const style = styleOf(element);
  if (style.textDecorationLine.includes("line-through")) return true;
  const parent = flatParent(element);
  if (!parent || !isDecorated(parent)) return false;
  return !style.display.startsWith("inline-") && style.float === "none" && !/absolute|fixed/.test(style.position);
});

/** @type {(box: Box) => Line} */
const middleOf = ({ x, y, width, height }) => ({ left: x, right: x + width, y: y + height / 2 });

/** @type {(element: Element) => Line[]} */
function backgroundLines(element) {
  const { backgroundImage } = styleOf(element);
  if (!backgroundImage.startsWith("linear-gradient")) return [];
  const box = boxOf(element);
  if (STRIPE.test(backgroundImage)) return [middleOf(box)];
  const { backgroundSize, backgroundPositionY, backgroundRepeat } = getComputedStyle(element);
  const thickness = Number(/^100% ([\d.]+)px$/.exec(backgroundSize)?.[1]);
  if (!(thickness > 0 && thickness <= MAX_LINE_THICKNESS) || !/^(no-repeat|repeat-x)$/.test(backgroundRepeat))
    return [];
  const offset = parseFloat(backgroundPositionY) * (backgroundPositionY.endsWith("%") ? box.height / 100 : 1);
  return [{ ...middleOf(box), y: box.y + offset }];
}

/** @type {(style: CSSStyleDeclaration, height: number) => boolean} Whether a box with this style draws a line on top. */
function drawsLine(style, height) {
  if (style.display === "none" || style.visibility !== "visible" || style.opacity === "0" || Number(style.zIndex) < 0)
    return false;
  const hasBorder = ["top", "bottom"].some(
    (side) =>
      parseFloat(style.getPropertyValue(`border-${side}-width`)) > 0 &&
      !/^rgba.*, 0\)$/.test(style.getPropertyValue(`border-${side}-color`)),
  );
  const isThin = height > 0 && height <= MAX_LINE_THICKNESS;
  return STRIPE.test(style.backgroundImage) || (isThin && (hasBorder || hasBackground(style)));
}

/** @type {(element: Element, style: CSSStyleDeclaration) => Box} The box of a positioned pseudo-element, untransformed. */
function pseudoBox(element, style) {
  /** @type {(...properties: string[]) => number} */
  const sum = (...properties) =>
    properties.reduce((total, property) => total + (parseFloat(style.getPropertyValue(property)) || 0), 0);
  /** @type {(...sides: string[]) => number} */
  const edges = (...sides) =>
    style.boxSizing === "border-box" ? 0 : sum(...sides.flatMap((side) => [`padding-${side}`, `border-${side}-width`]));
  const isStatic = element instanceof HTMLElement && styleOf(element).position === "static";
  const container = (isStatic && element.offsetParent) || element;
  const { x, y } = container.getClientRects()[0] ?? boxOf(container);
  return {
    x: x + container.clientLeft + sum("left", "margin-left"),
    y: y + container.clientTop + sum("top", "margin-top"),
    width: sum("width") + edges("left", "right"),
    height: sum("height") + edges("top", "bottom"),
  };
}

/** @type {(element: Element, pseudo: string) => Line[]} */
function pseudoLines(element, pseudo) {
  const style = getComputedStyle(element, pseudo);
  if (style.content === "none" || style.position !== "absolute") return [];
  const box = pseudoBox(element, style);
  if (!drawsLine(style, box.height)) return [];
  const [originX, originY] = style.transformOrigin.split(" ").map(parseFloat);
  const turn = style.rotate.endsWith("deg") ? parseFloat(style.rotate) || 0 : 0;
  const scale = style.scale === "none" ? 1 : parseFloat(style.scale);
  const [shiftX, shiftY] = [box.width, box.height].map((size, axis) => {
    const shift = style.translate.split(" ")[axis] ?? "";
    return (parseFloat(shift) || 0) * (shift.endsWith("%") ? size / 100 : 1);
  });
  const matrix = new DOMMatrix()
    .translate(box.x + originX + shiftX, box.y + originY + shiftY)
    .rotate(turn)
    .scale(scale, 1)
    .multiply(new DOMMatrix(style.transform));
  const [start, end] = [0, box.width].map((x) =>
    matrix.transformPoint({ x: x - originX, y: box.height / 2 - originY }),
  );
  return [{ left: Math.min(start.x, end.x), right: Math.max(start.x, end.x), y: (start.y + end.y) / 2 }];
}

/** @type {(child: Element) => Line[]} */
function childLines(child) {
  if (child.firstChild || !(child instanceof HTMLElement) || styleOf(child).position !== "absolute") return [];
  return drawsLine(getComputedStyle(child), child.offsetHeight) ? [middleOf(boxOf(child))] : [];
}

/** @type {(element: Element) => {lines: Line[], inPositioned: boolean}} The lines that may be drawn over its text. */
const linesOver = cachedPerRead((element) => {
  if (boxOf(element).height > MAX_STRUCK_HEIGHT) return { lines: [], inPositioned: false };
  const parent = flatParent(element);
  const outer = parent ? linesOver(parent) : { lines: [], inPositioned: false };
  const style = styleOf(element);
  // In a divider such as "or", the word has a background that hides the line.
  const lines = outer.lines.length > 0 && backgroundAlpha(style) < 0.9 ? [...outer.lines] : [];
  lines.push(...backgroundLines(element));
  // A line is placed against a positioned element. Elsewhere, the slow styles of pseudo-elements are not computed.
  const inPositioned = outer.inPositioned || style.position !== "static";
  if (inPositioned) {
    lines.push(...PSEUDO_ELEMENTS.flatMap((pseudo) => pseudoLines(element, pseudo)));
    lines.push(...[...element.children].flatMap(childLines));
  }
  return { lines, inPositioned };
});

/** @type {(line: Line, box: Box) => boolean} Whether the line runs through the middle of most of the box. */
const crosses = ({ left, right, y }, box) =>
  Math.abs(y - box.y - box.height / 2) < box.height / 4 &&
  Math.min(right, box.x + box.width) - Math.max(left, box.x) > box.width * 0.7;

/** @type {(text: Text) => boolean} */
export function isStruck(text) {
  const parent = flatParent(text);
  if (!parent) return false;
  if (isDecorated(parent)) return true;
  const { lines } = linesOver(parent);
  if (lines.length === 0) return false;
  const range = new Range();
  range.selectNodeContents(text);
  const boxes = [range.getBoundingClientRect(), ...range.getClientRects()].map(toBox);
  return lines.some((line) => boxes.some((box) => crosses(line, box)));
}

/** @type {(node: Node) => Text[]} */
function textsIn(node) {
  if (node instanceof Text) return /\S/.test(node.data) ? [node] : [];
  return node instanceof Element && styleOf(node).display !== "none" ? flatChildren(node).flatMap(textsIn) : [];
}

/** @type {(element: Element) => boolean} */
export const isWhollyStruck = cachedPerRead((element) => {
  const texts = textsIn(element);
  return texts.length > 0 && texts.every(isStruck);
});
