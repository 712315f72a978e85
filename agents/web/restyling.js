// Notices that a tap has changed only how something is drawn, as when it strikes an item through or swaps a picture.

import { isRepeating } from "./repetition.js";
import { nonTextRepetitions } from "./settle.js";

/** @typedef {{element: Element, markup: string, appearance: string}} StyleSnapshot */

const MAX_SNAPSHOTS = 500;
const MAX_SVG_LENGTH = 2000;
const MARKUP = ["class", "style", "fill", "stroke"];
// prettier-ignore
const APPEARANCE = [
  "color", "background-color", "border-bottom-color", "text-decoration-line", "fill", "font-weight", "opacity", "width",
  "transform", "text-transform",
];

/** @type {Element[]} The elements that the last read found in view. */
let elementsInView = [];

/** @type {StyleSnapshot[]} Those elements and the last touch's target, as they were before the touch. */
let snapshots = [];

/** @type {(elements: Element[]) => void} */
export function noteElementsInView(elements) {
  elementsInView = elements.slice(0, MAX_SNAPSHOTS);
}

/** @type {(element: Element) => string} What decides the element's look apart from its style. */
function pictureOf(element) {
  if (element instanceof HTMLImageElement) return element.src + element.srcset;
  if (element instanceof HTMLInputElement) return element.type;
  return element.querySelector(":scope > svg")?.innerHTML.slice(0, MAX_SVG_LENGTH) ?? "";
}

/** @type {(element: Element) => string} */
const markupOf = (element) => MARKUP.map((name) => element.getAttribute(name) ?? "").join() + pictureOf(element);

/** @type {(element: Element) => string} */
function appearanceOf(element) {
  const style = getComputedStyle(element);
  return APPEARANCE.map((name) => style.getPropertyValue(name)).join() + pictureOf(element);
}

/** @type {() => boolean} Requires a change of markup too, because hover and focus also change the appearance. */
export function wasRestyled() {
  const remaining = snapshots.filter(({ element }) => element.isConnected);
  const edited = remaining
    .filter(({ element, markup }) => markupOf(element) !== markup && !isRepeating(nonTextRepetitions.get(element)))
    .map(({ element }) => element);
  return remaining.some(
    ({ element, appearance }) =>
      edited.some((other) => other.contains(element)) && appearanceOf(element) !== appearance,
  );
}

/** @type {() => void} */
export function watchRestyling() {
  /** @type {(event: Event) => void} */
  const takeSnapshots = (event) => {
    const touched = event
      .composedPath()
      .slice(0, 2)
      .filter((node) => node instanceof Element);
    const shapes = elementsInView.flatMap((element) =>
      element instanceof SVGSVGElement && element.lastElementChild ? [element.lastElementChild] : [],
    );
    snapshots = [...touched, ...elementsInView, ...shapes].map((element) => ({
      element,
      markup: markupOf(element),
      appearance: appearanceOf(element),
    }));
  };
  addEventListener("pointerdown", takeSnapshots, { capture: true, passive: true });
}
