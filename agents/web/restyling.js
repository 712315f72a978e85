// Notices that a tap has changed only how its target is drawn, as when it strikes an item through.

/** @typedef {{element: Element, markup: string, appearance: string}} StyleSnapshot */

/** @type {StyleSnapshot[]} The last touch's target and its parent, as they were before the touch. */
let touched = [];

/** @type {(element: Element) => StyleSnapshot} */
function snapshotOf(element) {
  const { color, backgroundColor, textDecorationLine, fill, fontWeight } = getComputedStyle(element);
  const markup = [element, element.parentElement].flatMap((node) => [
    node?.getAttribute("class"),
    node?.getAttribute("style"),
  ]);
  return {
    element,
    markup: markup.join(),
    appearance: [color, backgroundColor, textDecorationLine, fill, fontWeight].join(),
  };
}

/** @type {() => boolean} Requires a change of markup too, because hover and focus also change the appearance. */
export const wasRestyled = () =>
  touched.some(({ element, markup, appearance }) => {
    const current = snapshotOf(element);
    return element.isConnected && current.markup !== markup && current.appearance !== appearance;
  });

/** @type {() => void} */
export function watchRestyling() {
  /** @type {(event: Event) => void} */
  const note = (event) => {
    touched = event
      .composedPath()
      .slice(0, 2)
      .filter((node) => node instanceof Element)
      .map(snapshotOf);
  };
  addEventListener("pointerdown", note, { capture: true, passive: true });
}
