// Widgets that apps build from plain elements: sliders, picker wheels, and editors that hide their real field.

import { centreOf, hasSpot, isSliver } from "./boxes.js";
import { controlsIn } from "./controls.js";
import { scopeOf, selfAndAncestors } from "./flat_tree.js";
import { isTransformed } from "./layers.js";
import { handlersOf } from "./listeners.js";
import { ariaName, declaredName } from "./names.js";
import { isOutOfSight } from "./roles.js";

/** @import { Box } from "./boxes.js" */
/** @import { Handlers } from "./listeners.js" */
/** @import { WireNode } from "./read.js" */
/** @import { Item } from "./walk.js" */

/** @type {(element: Element) => HTMLInputElement | null} The hidden range input that this element is drawn in place of. */
export function rangeBehind(element) {
  const input = [element.firstElementChild, element.lastElementChild].find((one) => one instanceof HTMLInputElement);
  return input?.type === "range" && isOutOfSight(input) ? input : null;
}

/** @type {(element: Element) => string | undefined} The number in a knob's bubble, whether that shows or not. */
export const knobValue = (element) => /^\D{0,3}\d[\d.,]*\D{0,4}$/.exec(element.textContent?.trim() ?? "")?.[0];

// Detects a slider's knob that has no slider role.
/** @type {(element: Element, box: Box, style: CSSStyleDeclaration) => boolean} */
export function isKnob(element, box, style) {
  const track = element.parentElement;
  if (style.position !== "absolute" || !track || Math.min(box.width, box.height) < 8) return false;
  const placed = /(^|[\s;])(left|right|top|bottom):/.test(element.getAttribute("style") ?? "");
  if (!(placed || element.hasAttribute("tabindex")) || (element.textContent?.trim() && !knobValue(element)))
    return false;
  if (Math.max(box.width, box.height) > Math.min(box.width, box.height) * 3) return false;
  const { width, height } = track.getBoundingClientRect();
  const [length, thickness, size] = [Math.max(width, height), Math.min(width, height), Math.max(box.width, box.height)];
  return size <= 48 && thickness <= size * 1.5 && length >= size * 3 && handlersOf(track).presses.length > 0;
}

/** @type {(element: Element) => WireNode["range"] | undefined} A slider's ends, in the units that it shows. */
export function rangeOf(element) {
  const native = element instanceof HTMLInputElement;
  /** @type {(name: string, usual: number) => number} */
  const end = (name, usual) => Number(element.getAttribute(native ? name : `aria-value${name}`) || usual);
  const shown = element.getAttribute("aria-valuetext");
  const now = native ? element.value : element.getAttribute("aria-valuenow");
  return now !== null && (!shown || parseFloat(shown) === Number(now))
    ? { min: end("min", 0), max: end("max", 100), reversed: getComputedStyle(element).direction === "rtl" }
    : undefined;
}

/** @type {(item: Item) => string} */
const wordsIn = (item) => item.node.label || item.children.map(wordsIn).join(" ");

/** @type {(item: Item) => Item[]} */
const rowsIn = (item) => (item.children.length === 1 ? rowsIn(item.children[0]) : item.children);

const MAX_WHEEL_ROW_LENGTH = 16;

// Makes an item a wheel if it is a short column that brings one row to its middle, by snapping or by moving its rows.
/** @type {(item: Item, style: CSSStyleDeclaration, handlers: Handlers) => void} */
export function findWheel(item, style, handlers) {
  const { element, node, box } = item;
  const snaps = node.position && style.scrollSnapType.includes("mandatory");
  if (box.height > 420 || !(snaps || style.overflowY !== "visible" || handlers.presses.length > 0)) return;
  // One listener may serve the wheels of a whole picker.
  const isDragged = handlers.presses.length > 0 || handlersOf(element.parentElement ?? element).presses.length > 0;
  const content = isDragged && !node.position ? element.firstElementChild : null;
  const slides = content !== null && isTransformed(getComputedStyle(content));
  const placesRows =
    content !== null && !slides && element.childElementCount >= 3 && getComputedStyle(content).position === "absolute";
  if (!snaps && !slides && !placesRows) return;
  const rows = rowsIn(item).filter((row) => wordsIn(row).trim());
  /** @type {(row: Item) => number} */
  const offCentre = (row) => Math.abs(centreOf(row.box).y - centreOf(box).y);
  const [middle] = rows.toSorted((a, b) => offCentre(a) - offCentre(b));
  const stacked = rows.length > 1 && rows.every((row, index) => index === 0 || row.box.y > rows[index - 1].box.y);
  if (!stacked || middle.box.height * 2.5 > box.height) return;
  const isCertain = snaps || (slides && handlers.presses.length > 0);
  if (!isCertain && (offCentre(middle) > 3 || rows.some((row) => wordsIn(row).length > MAX_WHEEL_ROW_LENGTH))) return;
  if (
    snaps
      ? !getComputedStyle(middle.element).scrollSnapAlign.includes("center")
      : offCentre(middle) > middle.box.height / 2
  )
    return;
  for (const row of rows) {
    const [control = row] = controlsIn(row);
    Object.assign(control.node, { role: "option", clickable: true, selected: row === middle });
  }
  const host = scopeOf(element);
  const label = declaredName(element) || (host instanceof ShadowRoot ? ariaName(host.host) : "");
  Object.assign(node, { role: "combobox", clickable: true, wheel: true, grabs: true, label, value: wordsIn(middle) });
  item.evidence = undefined;
}

// Maps each element that draws an editor's text to the hidden field that takes the keys.
/** @type {() => Map<Element, HTMLElement>} */
export function findEditors() {
  const editors = new Map();
  for (const field of document.querySelectorAll("textarea:read-write, input:read-write")) {
    const isCode = field.matches("textarea, [autocomplete=one-time-code]");
    if (!isCode && !field.matches(":focus, [inputmode=decimal], [inputmode=numeric]")) continue;
    const around = selfAndAncestors(field).slice(1, 4);
    const clipped = isSliver(around[0].getBoundingClientRect()) && getComputedStyle(around[0]).overflow === "hidden";
    if (
      field.ariaHidden === "true" ||
      !field.checkVisibility({ visibilityProperty: true }) ||
      !(clipped || isOutOfSight(field))
    )
      continue;
    const host = around.find((one) => one.clientWidth >= 40 && one.clientHeight >= 16);
    const others = [...(host?.querySelectorAll("a[href], button, input, select") ?? [])].filter((one) => one !== field);
    const isDrawnThere =
      isCode ||
      (host && host.clientHeight < 120 && hasSpot(host.getBoundingClientRect(), field.getBoundingClientRect()));
    if (host && isDrawnThere && !host.matches("body, form") && others.length === 0) editors.set(host, field);
  }
  return editors;
}

const GUTTER = "[class*=gutter i], [class*=linenumber i], [class*=line-number i]";

/** An editor that recycles its lines gives each a position, and keeps them in any order. */
const PLACED_LINE = "div[style*=top][style*=line-height]:has(> span)";

/** @type {(element: Element) => string} What an editor draws, without its line numbers. */
export function drawnText(element) {
  if (!(element instanceof HTMLElement) || element.matches(GUTTER) || !element.checkVisibility()) return "";
  // `innerText` puts two line breaks between paragraphs, and an editor has one.
  const hasOnlyParagraphs = element.firstChild && [...element.childNodes].every((child) => child.nodeName === "P");
  const children = [...element.children];
  let text = element.innerText;
  if (element.querySelector(GUTTER) || element.querySelector(PLACED_LINE)) {
    const arePlacedLines = children.every((child) => child.matches(PLACED_LINE));
    if (arePlacedLines) children.sort((a, b) => a.getBoundingClientRect().y - b.getBoundingClientRect().y);
    const lines = children.map(drawnText);
    text = lines.filter((line) => line || (arePlacedLines && lines.some(Boolean))).join("\n");
  } else if (hasOnlyParagraphs) text = children.map(drawnText).join("\n");
  return text.replace(/[\u200b\ufeff]|\n$/g, "").replaceAll("\u00a0", " ");
}
