// Notices that a tap has changed only how something is drawn, as when it strikes an item through or swaps a picture.

/** @typedef {{element: Element, markup: string, appearance: string}} StyleSnapshot */

/** @type {StyleSnapshot[]} The last touch's target and its parent, as they were before the touch. */
let touched = [];

let hasSwappedPicture = false;

/** @type {(record: MutationRecord) => void} */
export function trackPictureMutation({ target, attributeName }) {
  if (touched.length > 0 && target instanceof HTMLImageElement && /^src(set)?$/.test(attributeName ?? ""))
    hasSwappedPicture = true;
}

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
  hasSwappedPicture ||
  touched.some(({ element, markup, appearance }) => {
    const current = snapshotOf(element);
    return element.isConnected && current.markup !== markup && current.appearance !== appearance;
  });

/** @type {() => void} */
export function watchRestyling() {
  /** @type {(event: Event) => void} */
  const note = (event) => {
    hasSwappedPicture = false;
    touched = event
      .composedPath()
      .slice(0, 2)
      .filter((node) => node instanceof Element)
      .map(snapshotOf);
  };
  addEventListener("pointerdown", note, { capture: true, passive: true });
}
