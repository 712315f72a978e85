// Notices that a tap has changed only how its target is drawn, as when it strikes an item through.

/** @type {{element: Element, markup: string, look: string}[]} The last touch's target and its parent, before it. */
let touched = [];

/** @type {(element: Element) => (typeof touched)[0]} */
function stylingOf(element) {
  const { color, backgroundColor, textDecorationLine, fill, fontWeight } = getComputedStyle(element);
  const markup = [element, element.parentElement].flatMap((one) => [
    one?.getAttribute("class"),
    one?.getAttribute("style"),
  ]);
  return {
    element,
    markup: markup.join(),
    look: [color, backgroundColor, textDecorationLine, fill, fontWeight].join(),
  };
}

/** @type {() => boolean} Hover and focus change the look too, but not the markup. */
export const wasRestyled = () =>
  touched.some(({ element, markup, look }) => {
    const now = stylingOf(element);
    return element.isConnected && now.markup !== markup && now.look !== look;
  });

/** @type {() => void} */
export function watchRestyling() {
  /** @type {(event: Event) => void} */
  const note = (event) => {
    touched = event
      .composedPath()
      .slice(0, 2)
      .filter((one) => one instanceof Element)
      .map(stylingOf);
  };
  addEventListener("pointerdown", note, { capture: true, passive: true });
}
