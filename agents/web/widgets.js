// Widgets that apps build from plain elements: sliders, picker wheels, and editors that hide their real field.

import { boxOf, centreOf, containsPoint, isSliver } from "./boxes.js";
import { controlsIn } from "./controls.js";
import { selfAndAncestors, treeScopeOf } from "./flat_tree.js";
import { handlersOf } from "./listeners.js";
import { ariaName, nameFromMarkup } from "./names.js";
import { isVisuallyHidden } from "./roles.js";
import { isTransformed, styleOf } from "./styles.js";

/** @import { Box } from "./boxes.js" */
/** @import { Item } from "./items.js" */
/** @import { Handlers } from "./listeners.js" */
/** @import { WireNode } from "./read.js" */
/** @import { Style } from "./styles.js" */

/** @type {(element: Element) => HTMLInputElement | null} The hidden range input that this element stands in for. */
export function hiddenRangeOf(element) {
  let input = element.firstElementChild;
  if (input && !(input instanceof HTMLInputElement)) input = element.lastElementChild;
  return input instanceof HTMLInputElement && input.type === "range" && isVisuallyHidden(input) ? input : null;
}

/** @type {(element: Element) => string | undefined} The number in a knob's bubble, even while the bubble is hidden. */
export const knobValue = (element) => /^\D{0,3}\d[\d.,]*\D{0,4}$/.exec(element.textContent?.trim() ?? "")?.[0];

// Detects a slider's knob that has no slider role.
/** @type {(element: Element, box: Box, style: Style) => boolean} */
export function isKnob(element, box, style) {
  const track = style.position === "absolute" ? element.parentElement : null;
  if (!track || Math.min(box.width, box.height) < 8) return false;
  const hasInlineOffset = /(^|[\s;])(left|right|top|bottom):/.test(element.getAttribute("style") ?? "");
  if (!(hasInlineOffset || element.hasAttribute("tabindex")) || (element.textContent?.trim() && !knobValue(element)))
    return false;
  if (Math.max(box.width, box.height) > Math.min(box.width, box.height) * 3) return false;
  const { width, height } = boxOf(track);
  const [length, thickness, size] = [Math.max(width, height), Math.min(width, height), Math.max(box.width, box.height)];
  return size <= 48 && thickness <= size * 1.5 && length >= size * 3 && handlersOf(track).presses.length > 0;
}

/** @type {(element: Element) => WireNode["range"] | undefined} A slider's limits, unless it shows its value in other units. */
export function rangeOf(element) {
  const isNative = element instanceof HTMLInputElement;
  /** @type {(name: string, fallback: number) => number} */
  const limit = (name, fallback) => Number(element.getAttribute(isNative ? name : `aria-value${name}`) || fallback);
  const valueText = element.getAttribute("aria-valuetext");
  const value = isNative ? element.value : element.getAttribute("aria-valuenow");
  return value !== null && (!valueText || parseFloat(valueText) === Number(value))
    ? { min: limit("min", 0), max: limit("max", 100), reversed: styleOf(element).direction === "rtl" }
    : undefined;
}

/** @type {(item: Item) => string} */
const itemText = (item) => item.node.label || item.children.map(itemText).join(" ");

/** @type {(item: Item) => Item[]} */
const rowsIn = (item) => (item.children.length === 1 ? rowsIn(item.children[0]) : item.children);

const MAX_WHEEL_HEIGHT = 420;
const MAX_WHEEL_ROW_LENGTH = 16;

// Makes an item a wheel if it is a short column that brings one row to its middle, by snapping or by moving its rows.
/** @type {(item: Item, style: Style, handlers: Handlers) => void} */
export function findWheel(item, style, handlers) {
  const { element, node, box } = item;
  const snaps = node.position && style.scrollSnapType.includes("mandatory");
  if (item.children.length === 0 || box.height > MAX_WHEEL_HEIGHT) return;
  if (!snaps && style.overflowY === "visible" && handlers.presses.length === 0) return;
  // One listener may serve the wheels of a whole picker.
  const hasPressListener =
    handlers.presses.length > 0 || handlersOf(element.parentElement ?? element).presses.length > 0;
  const content = hasPressListener && !node.position ? element.firstElementChild : null;
  const translatesContent = content !== null && isTransformed(styleOf(content));
  const positionsRows =
    content !== null &&
    !translatesContent &&
    element.childElementCount >= 3 &&
    styleOf(content).position === "absolute";
  if (!snaps && !translatesContent && !positionsRows) return;
  const rows = rowsIn(item).filter((row) => itemText(row).trim());
  /** @type {(row: Item) => number} */
  const distanceFromCentre = (row) => Math.abs(centreOf(row.box).y - centreOf(box).y);
  const [middle] = rows.toSorted((a, b) => distanceFromCentre(a) - distanceFromCentre(b));
  const areStacked = rows.length > 1 && rows.every((row, index) => index === 0 || row.box.y > rows[index - 1].box.y);
  if (!areStacked || middle.box.height * 2.5 > box.height) return;
  const isCertain = snaps || (translatesContent && handlers.presses.length > 0);
  if (!isCertain && (distanceFromCentre(middle) > 3 || rows.some((row) => itemText(row).length > MAX_WHEEL_ROW_LENGTH)))
    return;
  const isCentred = snaps
    ? styleOf(middle.element).scrollSnapAlign.includes("center")
    : distanceFromCentre(middle) <= middle.box.height / 2;
  if (!isCentred) return;
  for (const row of rows) {
    const [control = row] = controlsIn(row);
    Object.assign(control.node, { role: "option", clickable: true, selected: row === middle });
  }
  const scope = treeScopeOf(element);
  const label = nameFromMarkup(element) || (scope instanceof ShadowRoot ? ariaName(scope.host) : "");
  Object.assign(node, {
    role: "combobox",
    clickable: true,
    wheel: true,
    consumesDrags: true,
    label,
    value: itemText(middle),
  });
  item.evidence = undefined;
}

// Maps each element that draws an editor's text to the hidden field that takes the keys.
/** @type {() => Map<Element, HTMLElement>} */
export function findEditors() {
  const editors = new Map();
  for (const field of document.querySelectorAll("textarea:read-write, input:read-write")) {
    const isTextareaOrOneTimeCode = field.matches("textarea, [autocomplete=one-time-code]");
    if (!isTextareaOrOneTimeCode && !field.matches(":focus, [inputmode=decimal], [inputmode=numeric]")) continue;
    const ancestors = selfAndAncestors(field).slice(1, 4);
    const clipped = isSliver(boxOf(ancestors[0])) && getComputedStyle(ancestors[0]).overflow === "hidden";
    if (
      field.ariaHidden === "true" ||
      !field.checkVisibility({ visibilityProperty: true }) ||
      !(clipped || isVisuallyHidden(field))
    )
      continue;
    const host = ancestors.find(({ clientWidth, clientHeight }) => clientWidth >= 40 && clientHeight >= 16);
    const otherControls = [...(host?.querySelectorAll("a[href], button, input, select") ?? [])].filter(
      (control) => control !== field,
    );
    const isInsideHost =
      isTextareaOrOneTimeCode || (host && host.clientHeight < 120 && containsPoint(boxOf(host), boxOf(field)));
    if (host && isInsideHost && !host.matches("body, form") && otherControls.length === 0) editors.set(host, field);
  }
  return editors;
}

const GUTTER = "[class*=gutter i], [class*=linenumber i], [class*=line-number i]";

/** An editor that recycles its lines positions each line absolutely, so the DOM order is arbitrary. */
const PLACED_LINE = "div[style*=top][style*=line-height]:has(> span)";

/** @type {(element: Element) => string} What an editor draws, without its line numbers. */
export function editorText(element) {
  if (!(element instanceof HTMLElement) || element.matches(GUTTER) || !element.checkVisibility()) return "";
  // `innerText` puts two line breaks between paragraphs, and an editor has one.
  const hasOnlyParagraphs = element.firstChild && [...element.childNodes].every((child) => child.nodeName === "P");
  const children = [...element.children];
  let text = element.innerText;
  if (element.querySelector(GUTTER) || element.querySelector(PLACED_LINE)) {
    const arePlacedLines = children.every((child) => child.matches(PLACED_LINE));
    if (arePlacedLines) children.sort((a, b) => boxOf(a).y - boxOf(b).y);
    const lines = children.map(editorText);
    text = lines.filter((line) => line || (arePlacedLines && lines.some(Boolean))).join("\n");
  } else if (hasOnlyParagraphs) text = children.map(editorText).join("\n");
  return text.replace(/[\u200b\ufeff]|\n$/g, "").replaceAll("\u00a0", " ");
}
