// States that a control only draws: a switch's knob, a slider's position, a row that stands out from the others.

import { boxOf } from "./boxes.js";
import { colourName } from "./icons.js";
import { PSEUDO_ELEMENTS, styleOf } from "./styles.js";

/** @import { Box } from "./boxes.js" */
/** @import { Item } from "./items.js" */
/** @import { Style } from "./styles.js" */

/** @type {(colour: string) => boolean} */
const isGrey = (colour) => /^(black|grey|white)$/.test(colour);

/** @type {(box: Box, style: Style) => boolean} */
const isPill = ({ width, height }, style) =>
  height >= 12 &&
  height <= 44 &&
  width >= height * 1.4 &&
  width <= height * 2.8 &&
  parseFloat(style.borderTopLeftRadius) >= height / 3;

/** @type {(track: Element, box: Box) => number | undefined} The position of the knob's centre, from 0 (left) to 1. */
function knobFraction(track, box) {
  /** @type {(width: number, height: number, style: Style) => boolean} */
  const isRound = (width, height, style) =>
    height >= box.height / 2 &&
    width <= box.width * 0.7 &&
    width <= height * 1.3 &&
    parseFloat(style.borderTopLeftRadius) >= height / 3;
  const knob = track.childElementCount === 1 ? track.children[0] : null;
  if (knob) {
    const { x, width, height } = boxOf(knob);
    return isRound(width, height, styleOf(knob)) ? (x + width / 2 - box.x) / box.width : undefined;
  }
  for (const style of PSEUDO_ELEMENTS.map((pseudo) => getComputedStyle(track, pseudo))) {
    const [left, width, height] = [style.left, style.width, style.height].map(parseFloat);
    if (style.content !== "none" && style.position === "absolute" && isRound(width, height, style))
      return (left + new DOMMatrix(style.transform).e + (parseFloat(style.translate) || 0) + width / 2) / box.width;
  }
  return undefined;
}

/** @type {(element: Element, box: Box, style: Style) => string | undefined} */
function drawnSwitchState(element, box, style) {
  const fraction = isPill(box, style) && !element.textContent?.trim() ? knobFraction(element, box) : undefined;
  if (fraction === undefined || Math.abs(fraction - 0.5) < 0.1) return undefined;
  if (style.direction !== "rtl") return String(fraction > 0.5);
  // Only some apps mirror their switches, so use the track's colour instead.
  const colour = colourName(style.backgroundColor);
  return colour && colour !== "black" ? String(!isGrey(colour)) : undefined;
}

/** @type {(box: Box, style: Style) => string | undefined} The icon name of a small coloured circle, such as "green-dot". */
export function statusDot({ width, height }, style) {
  const isDot =
    width >= 5 && width <= 16 && Math.abs(width - height) < 1 && parseFloat(style.borderTopLeftRadius) >= width / 2;
  const colour = isDot && style.animationName === "none" ? colourName(style.backgroundColor) : undefined;
  return colour && !isGrey(colour) ? `${colour}-dot` : undefined;
}

/** @type {(knob: Element, box: Box) => string | undefined} Describes where the knob is, for a slider that shows no value. */
export function knobPosition(knob, box) {
  const track = knob.parentElement?.getBoundingClientRect();
  if (!track || track.width < track.height) return undefined;
  const fraction = (box.x + box.width / 2 - track.x) / track.width;
  return `knob at ${Math.round(Math.min(1, Math.max(0, fraction)) * 100)}%`;
}

/** @type {(item: Item) => string} */
function styleSignature({ element }) {
  const { backgroundColor, color, fontWeight, borderBottomColor } = styleOf(element);
  return [backgroundColor, color, fontWeight, borderBottomColor].join();
}

/** @type {(item: Item) => boolean} */
const submitsForm = ({ element }) =>
  (element instanceof HTMLButtonElement || element instanceof HTMLInputElement) &&
  element.type === "submit" &&
  element.form !== null;

/** @type {(items: Item[]) => boolean} Whether the items show one symbol in two colours, as the stars of a rating do. */
const isRating = (items) =>
  /^\p{S}$/u.test(items[0].element.textContent?.trim() ?? "") &&
  items.every(({ element }) => element.textContent === items[0].element.textContent) &&
  new Set(items.map(({ element }) => styleOf(element).color)).size === 2;

/** @type {(items: Item[]) => void} Marks the only sibling control that differs from the rest in markup and style. */
function markHighlighted(items) {
  const tag = items[0].element.localName;
  /** @type {(item: Item) => boolean} */
  const isStateless = ({ node, element }) =>
    element.localName === tag && !node.selected && !node.checked && !node.disabled;
  /** @type {(item: Item) => string} */
  const markupOf = ({ element }) =>
    `${element.getAttribute("class") ?? ""} ${element.getAttribute("style") ?? ""}`.trim();
  if (!items.every(isStateless) || items.some(({ node }) => /^(textbox|combobox|slider)$/.test(node.role ?? "")))
    return;
  if (isRating(items)) {
    for (const { node, element } of items) node.highlighted = !isGrey(colourName(styleOf(element).color) ?? "grey");
    return;
  }
  /** @type {(describe: (item: Item) => string) => Item | undefined} */
  const findOutlier = (describe) => {
    const signatures = items.map(describe);
    const index = signatures.findIndex(
      (signature) => signatures.indexOf(signature) === signatures.lastIndexOf(signature),
    );
    return new Set(signatures).size === 2 ? items[index] : undefined;
  };
  const outlier = findOutlier(markupOf);
  if (!outlier || findOutlier(styleSignature) !== outlier) return;
  // A submit button stands out as the form's primary action. If all the buttons submit, the outlier may be a choice.
  outlier.node.highlighted = !submitsForm(outlier) || items.every(submitsForm);
}

/** @type {(item: Item, style: Style) => void} Marks a drawn switch or a highlighted child, once the children are added. */
export function findDrawnStates(item, style) {
  const { element, node, box } = item;
  const mayBeSwitch = !node.checked && /^(button|switch|checkbox|)$/.test(node.role ?? "");
  if (mayBeSwitch) item.switchState = drawnSwitchState(element, box, style);
  const switches = item.children.filter((child) => child.switchState);
  if (switches.length === 1) item.switchState ??= switches[0].switchState;
  if (item.switchState && node.clickable) {
    if (mayBeSwitch)
      Object.assign(node, {
        role: node.role === "checkbox" ? node.role : "switch",
        checked: item.switchState,
        icon: undefined,
      });
    item.switchState = undefined;
  }
  if (item.children.length < 3) return;
  const controls = item.children.filter((child) => child.node.clickable && child.element.parentElement === element);
  if (controls.length >= 3 && controls.length <= 50) markHighlighted(controls);
}
