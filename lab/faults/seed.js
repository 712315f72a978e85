// Puts one fault into whatever page is open, and asks axe-core about contrast. It knows nothing of the product's rules.

const deepElements = (root) =>
  [...root.querySelectorAll("*")].flatMap((element) => [
    element,
    ...(element.shadowRoot ? deepElements(element.shadowRoot) : []),
  ]);

const ownText = (element) => [...element.childNodes].find((node) => node.nodeType === 3 && /\w{3}/.test(node.data));

function inkOf(node) {
  const range = new Range();
  range.selectNodeContents(node);
  return range.getBoundingClientRect();
}

const isOnlyForScreenReaders = (element) =>
  element !== null &&
  ((element.clientWidth <= 1 && getComputedStyle(element).overflow === "hidden") ||
    isOnlyForScreenReaders(element.parentElement));

/** Whether a user can see the box of this element: it is well inside the screen, and nothing lies on it. */
function isInView(element, box) {
  const top = element.getRootNode().elementFromPoint(box.x + box.width / 2, box.y + box.height / 2);
  return (
    box.width > 1 &&
    !isOnlyForScreenReaders(element) &&
    box.top > 0 &&
    box.bottom < innerHeight &&
    box.left >= 0 &&
    box.right <= innerWidth &&
    element.checkVisibility({ opacityProperty: true, visibilityProperty: true }) &&
    (element.contains(top) || top?.contains(element))
  );
}

const textsInView = () =>
  deepElements(document.body)
    .filter((element) => !element.closest(":disabled, [aria-disabled=true], [aria-hidden=true], option, i, svg"))
    .map(ownText)
    .filter((text) => text && !/icon/i.test(getComputedStyle(text.parentElement).fontFamily))
    .filter((text) => isInView(text.parentElement, inkOf(text)));

function wrapped(text, style) {
  const span = Object.assign(document.createElement("span"), { style });
  text.replaceWith(span);
  span.append(text);
  return span;
}

function addedAfter(text, markup) {
  const holder = wrapped(text, "");
  holder.insertAdjacentHTML("afterbegin", markup);
  return holder.firstElementChild;
}

const ICON = "<svg width=100% height=100% viewBox='0 0 9 9'><circle cx=4.5 cy=4.5 r=4 /></svg>";
const BARE = "all: unset; display: inline-block; flex: none; vertical-align: middle; pointer-events: auto;";

/** For each rule, the ways to break it. Each gives the element that has the fault. */
const SEEDS = {
  contrast: [
    (text) => wrapped(text, "color: #fff; background: #fff"),
    (text) => wrapped(text, "opacity: 0.2"),
    (text) => wrapped(text, "color: #1b2430; background: #2d3748"),
  ],
  clipped: [
    (text, ink) =>
      wrapped(text, `display: inline-block; width: ${ink.width * 0.55}px; white-space: nowrap; overflow: hidden`),
    (text) => wrapped(text, "display: inline-block; height: 0.6em; line-height: 1.2; overflow: hidden"),
  ],
  overlap: [
    (text) => addedAfter(text, "<span style='position: absolute; white-space: nowrap'>Out of stock</span>"),
    (text) =>
      addedAfter(text, "<span style='display: inline-block; width: 12px; white-space: nowrap'>Only 3 left</span>"),
  ],
  overflow: [
    (text) => {
      const block = Object.assign(document.createElement("div"), { textContent: "Order " + "8".repeat(70) });
      block.style = `position: absolute; top: ${inkOf(text).top + scrollY}px; left: 0; white-space: nowrap; background: #fff; color: #000; z-index: 99999`;
      return document.body.appendChild(block);
    },
  ],
  "small-target": [
    (text) => addedAfter(text, `<button aria-label=Remove style='${BARE} width: 13px; height: 13px'>${ICON}</button>`),
  ],
  "no-name": [(text) => addedAfter(text, `<button style='${BARE} width: 28px; height: 28px'>${ICON}</button>`)],
  "broken-image": [(text) => addedAfter(text, "<img src=/missing.png width=24 height=24 alt=Photo>")],
  "leaked-value": ["undefined", "$NaN", "cart.total.label", "[object Object]", "Hi {{name}}"].map(
    (value) => (text) => ((text.data = value), wrapped(text, "")),
  ),
};

/** `luck` is any whole number. Gives where the fault is. */
window.seedFault = async (rule, luck) => {
  const texts = textsInView();
  const text = texts[luck % texts.length];
  const was = text.data.trim();
  const element = SEEDS[rule][Math.floor(luck / 97) % SEEDS[rule].length](text, inkOf(text));
  await element.decode?.().catch(() => {});
  const box = element.matches("span, div") ? inkOf(element) : element.getBoundingClientRect();
  return { was, markup: element.outerHTML.slice(0, 200), box: box.toJSON() };
};

/** Makes some of the texts fainter, by amounts on both sides of the limit. */
window.fadeTexts = () =>
  textsInView().forEach((text, at) => at % 2 || (text.parentElement.style.opacity = 0.3 + ((at * 7) % 11) / 20));

/** The texts in view that axe-core passes or fails. */
window.askAxe = async () => {
  const { passes, violations } = await axe.run(document, { runOnly: ["color-contrast"], elementRef: true });
  const decided = (results, fails) =>
    results.flatMap(({ nodes }) =>
      nodes.flatMap(({ element, any }) => {
        const text = [...element.childNodes].find((node) => node.nodeType === 3 && /\w/.test(node.data));
        const ratio = any[0]?.data?.contrastRatio;
        return text && ratio && isInView(element, inkOf(text))
          ? [{ fails, ratio, text: text.data.trim(), box: inkOf(text).toJSON() }]
          : [];
      }),
    );
  return [...decided(passes, false), ...decided(violations, true)];
};
