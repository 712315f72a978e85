// Flutter draws on a canvas, and adds semantics elements that describe the canvas only when a screen reader asks.

import { areaOf, centreOf } from "./boxes.js";
import { recordOccurrence } from "./repetition.js";
import { noteChange, requestFrame } from "./settle.js";

/** @import { Box } from "./boxes.js" */
/** @import { Repetition } from "./repetition.js" */

export let runsFlutter = false;

/** @type {() => boolean} Requests the semantics elements if needed. Returns whether they are still pending. */
export function requestSemantics() {
  const button = document.body?.querySelector(":scope > flt-semantics-placeholder");
  if (!button) return false;
  if (!runsFlutter) watchFlutterFrames();
  runsFlutter = true;
  // On a phone, Flutter accepts only a click on the exact centre of the button.
  const { x: clientX, y: clientY } = centreOf(button.getBoundingClientRect());
  button.dispatchEvent(new MouseEvent("click", { bubbles: true, clientX, clientY }));
  return true;
}

/** @type {(element: Element | null) => boolean} Whether the element is one of Flutter's descriptions, or its text. */
export const isSemantics = (element) =>
  element?.localName === "flt-semantics" || element?.parentElement?.localName === "flt-semantics";

/** @type {(element: Element) => boolean} Flutter's canvas, if semantics elements describe its content. */
export const isDescribedCanvas = (element) =>
  element.localName === "flt-glass-pane" &&
  Boolean(element.parentElement?.querySelector("flt-semantics :is([role], span)"));

/** @type {(element: Element) => string} Flutter puts text that is beside controls in their container's label. */
export function semanticsLabel(element) {
  if (element.localName !== "flt-semantics" || !element.ariaLabel) return "";
  const inner = element.firstElementChild;
  const wraps = inner && areaOf(inner.getBoundingClientRect()) >= areaOf(element.getBoundingClientRect()) * 0.9;
  return wraps ? "" : element.ariaLabel;
}

// An empty semantics element, such as the layer for a slider's bubble. Touches pass through it to the canvas.
/** @type {(element: Element) => boolean} */
export const isEmptySemantics = (element) =>
  element.localName === "flt-semantics" && element.matches(":empty:not([role], [flt-tappable], [aria-label])");

/** @type {() => void} Counts frames as activity: Flutter draws only on a change, and updates its semantics later. */
function watchFlutterFrames() {
  /** @type {WeakMap<Node, Repetition>} */
  const repetitions = new WeakMap();
  window.requestAnimationFrame = (draw) =>
    requestFrame((time) => {
      draw(time);
      noteChange(recordOccurrence(repetitions, document), false);
    });
}

/** @type {(element: Element, box: Box) => Box | undefined} The box of a row's check mark, which alone may accept touches. */
export function checkMarkBox(element, box) {
  if (!element.matches("flt-semantics:is([role=checkbox], [role=radio])") || box.width < box.height * 4)
    return undefined;
  const x = element.closest("[dir=rtl]") ? box.x + box.width - box.height : box.x;
  return { x, y: box.y, width: box.height, height: box.height };
}

/** @type {(input: HTMLInputElement) => string | undefined} A slider's value by its knob's position, since its text is stale after a drag. */
export function knobPercentage(input) {
  const knob = input.parentElement?.localName === "flt-semantics" ? input.parentElement : undefined;
  const valueText = input.getAttribute("aria-valuetext") ?? "";
  if (!knob?.parentElement || !valueText.endsWith("%")) return undefined;
  const [knobBox, trackBox] = [knob.getBoundingClientRect(), knob.parentElement.getBoundingClientRect()];
  const inset = 2;
  const percentage = (100 * (knobBox.x - trackBox.x - inset)) / (trackBox.width - knobBox.width - 2 * inset);
  return percentage > -2 && percentage < 102 && Math.abs(percentage - parseFloat(valueText)) > 1
    ? `${Math.round(percentage)}%`
    : undefined;
}
