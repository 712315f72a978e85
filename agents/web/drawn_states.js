// States that a control only draws: a switch's knob, a slider's position, a row that stands out from the others.

import { colourName } from "./icons.js";

/** @import { Box } from "./boxes.js" */
/** @import { Item } from "./walk.js" */

/** @type {(colour: string) => boolean} */
const isGrey = (colour) => /^(black|grey|white)$/.test(colour);

/** @type {(box: Box, style: CSSStyleDeclaration) => boolean} */
const isPill = ({ width, height }, style) =>
  height >= 12 &&
  height <= 44 &&
  width >= height * 1.4 &&
  width <= height * 2.8 &&
  parseFloat(style.borderTopLeftRadius) >= height / 3;

/** @type {(track: Element, box: Box) => number | undefined} Where its knob's middle is, from 0 at the left to 1. */
function knobShare(track, box) {
  /** @type {(width: number, height: number, style: CSSStyleDeclaration) => boolean} */
  const isRound = (width, height, style) =>
    height >= box.height / 2 &&
    width <= box.width * 0.7 &&
    width <= height * 1.3 &&
    parseFloat(style.borderTopLeftRadius) >= height / 3;
  const knob = track.childElementCount === 1 ? track.children[0] : null;
  if (knob) {
    const { x, width, height } = knob.getBoundingClientRect();
    return isRound(width, height, getComputedStyle(knob)) ? (x + width / 2 - box.x) / box.width : undefined;
  }
  for (const style of ["::before", "::after"].map((part) => getComputedStyle(track, part))) {
    const [left, width, height] = [style.left, style.width, style.height].map(parseFloat);
    if (style.content !== "none" && style.position === "absolute" && isRound(width, height, style))
      return (left + new DOMMatrix(style.transform).e + (parseFloat(style.translate) || 0) + width / 2) / box.width;
  }
  return undefined;
}

/** @type {(element: Element, box: Box, style: CSSStyleDeclaration) => string | undefined} */
function drawnSwitch(element, box, style) {
  const share = isPill(box, style) && !element.textContent?.trim() ? knobShare(element, box) : undefined;
  if (share === undefined || Math.abs(share - 0.5) < 0.1) return undefined;
  if (style.direction !== "rtl") return String(share > 0.5);
  // Only some apps mirror their switches, so the track's colour must tell.
  const colour = colourName(style.backgroundColor);
  return colour && colour !== "black" ? String(!isGrey(colour)) : undefined;
}

/** @type {(box: Box, style: CSSStyleDeclaration) => string | undefined} Such as "green-dot". */
export function statusDot({ width, height }, style) {
  const isDot =
    width >= 5 && width <= 16 && Math.abs(width - height) < 1 && parseFloat(style.borderTopLeftRadius) >= width / 2;
  const colour = isDot && style.animationName === "none" ? colourName(style.backgroundColor) : undefined;
  return colour && !isGrey(colour) ? `${colour}-dot` : undefined;
}

/** @type {(knob: Element, box: Box) => string | undefined} For a slider that shows no value. */
export function knobPosition(knob, box) {
  const track = knob.parentElement?.getBoundingClientRect();
  if (!track || track.width < track.height) return undefined;
  const share = (box.x + box.width / 2 - track.x) / track.width;
  return `knob at ${Math.round(Math.min(1, Math.max(0, share)) * 100)}%`;
}

/** @type {(item: Item) => string} */
function lookOf({ element }) {
  const { backgroundColor, color, fontWeight, borderBottomColor } = getComputedStyle(element);
  return [backgroundColor, color, fontWeight, borderBottomColor].join();
}

/** @type {(items: Item[]) => void} Marks the one of several like controls whose markup makes it look otherwise. */
function markHighlighted(items) {
  const kind = items[0].element.localName;
  /** @type {(item: Item) => boolean} */
  const isStateless = ({ node, element }) =>
    element.localName === kind && !node.selected && !node.checked && !node.disabled;
  /** @type {(item: Item) => string} */
  const markupOf = ({ element }) => `${element.getAttribute("class")} ${element.getAttribute("style")}`;
  if (!items.every(isStateless) || items.some(({ node }) => /^(textbox|combobox|slider)$/.test(node.role ?? "")))
    return;
  /** @type {(describe: (item: Item) => string) => Item | undefined} */
  const oddOne = (describe) => {
    const looks = items.map(describe);
    const index = looks.findIndex((look) => looks.indexOf(look) === looks.lastIndexOf(look));
    return new Set(looks).size === 2 ? items[index] : undefined;
  };
  const odd = oddOne(markupOf);
  if (odd && oddOne(lookOf) === odd) odd.node.highlighted = true;
}

/** @type {(item: Item, style: CSSStyleDeclaration) => void} Runs after the children are added. */
export function findDrawnStates(item, style) {
  const { element, node, box } = item;
  const checked = node.checked || !/^(button|)$/.test(node.role ?? "") ? undefined : drawnSwitch(element, box, style);
  const inner = item.children.filter((child) => child.drawnSwitch);
  item.drawnSwitch = checked ?? (inner.length === 1 ? inner[0].drawnSwitch : undefined);
  if (item.drawnSwitch && node.clickable) {
    if (!node.checked && /^(button|)$/.test(node.role ?? ""))
      Object.assign(node, { role: "switch", checked: item.drawnSwitch, icon: undefined });
    item.drawnSwitch = undefined;
  }
  if (item.children.length < 3) return;
  const controls = item.children.filter((child) => child.node.clickable && child.element.parentElement === element);
  if (controls.length >= 3 && controls.length <= 50) markHighlighted(controls);
}
