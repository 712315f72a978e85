// Puts one regression into whatever page is open. It knows nothing of the product's rules.

const everyElement = (root) =>
  [...root.querySelectorAll("*")].flatMap((element) => [
    element,
    ...(element.shadowRoot ? everyElement(element.shadowRoot) : []),
  ]);

const parentOf = (node) => node.assignedSlot ?? node.parentElement ?? node.getRootNode().host;

function boxOfNode(node) {
  if (node instanceof Element) return node.getBoundingClientRect();
  const range = new Range();
  range.selectNodeContents(node);
  return range.getBoundingClientRect();
}

/** Whether a user can see the node, now or after scrolling up or down. */
function canBeSeen(node) {
  const element = node instanceof Element ? node : node.parentElement;
  const box = boxOfNode(node);
  const [x, y] = [box.x + box.width / 2, box.y + box.height / 2];
  if (box.width < 4 || box.height < 4 || x < 0 || x > innerWidth) return false;
  if (!element.checkVisibility({ opacityProperty: true, visibilityProperty: true })) return false;
  for (let outer = element; outer && outer !== document.body; outer = parentOf(outer)) {
    const { overflowY, position } = getComputedStyle(outer);
    const { left, right, top, bottom } = outer.getBoundingClientRect();
    if (/auto|scroll/.test(overflowY) && outer.scrollHeight > outer.clientHeight) break;
    if (overflowY !== "visible" && (x < left || x > right || y < top || y > bottom || bottom - top < 4)) return false;
    if (position === "fixed" && (y < 0 || y > innerHeight)) return false;
  }
  const hit = element.getRootNode().elementFromPoint(x, y);
  return !hit || element.contains(hit) || hit.contains(element);
}

const textsOfPage = () =>
  everyElement(document.body)
    .filter((element) => !element.closest("script, style, option, textarea, i, svg"))
    .filter((element) => !/icon/i.test(getComputedStyle(element).fontFamily))
    .flatMap((element) => [...element.childNodes].filter((node) => node instanceof Text && /\w/.test(node.data)));

const elementsLike = (selector) => everyElement(document.body).filter((element) => element.matches(selector));

function restyle(text, style) {
  const span = Object.assign(document.createElement("span"), { style });
  text.replaceWith(span);
  span.append(text);
}

/** For each kind, what it can be put into, and how. */
const REGRESSIONS = {
  text: [
    () => textsOfPage().filter((text) => /[a-z]{3}/.test(text.data)),
    (text) => (text.data = text.data.replace(/[a-z](?=[a-z]\b)/, (letter) => (letter === "n" ? "u" : "n"))),
  ],
  digits: [
    () => textsOfPage().filter((text) => /\d/.test(text.data)),
    (text) => (text.data = text.data.replace(/\d(?=\D*$)/, (digit) => (Number(digit) + 3) % 10)),
  ],
  state: [
    () => elementsLike("button:enabled, input:enabled, select:enabled"),
    (control) => (control.type === "checkbox" ? (control.checked = !control.checked) : (control.disabled = true)),
  ],
  colour: [textsOfPage, (text) => restyle(text, "color: #b0168c")],
  background: [
    () => elementsLike("*").filter((element) => /^rgb\(/.test(getComputedStyle(element).backgroundColor)),
    (element) => element.style.setProperty("background-color", "#7fe0a8", "important"),
  ],
  layout: [textsOfPage, (text) => restyle(text, "position: relative; top: 7px; left: 9px")],
  missing: [
    () => elementsLike("button, a[href], input, select, [role=button], [role=tab]"),
    (control) => control.remove(),
  ],
  error: [() => [document.body], () => setTimeout(() => null.total)],
};

/** Returns what was changed, or null if the page has no place for that kind. `luck` is from 0 to 1. */
window.seedRegression = (kind, luck, isBelowFold) => {
  const [find, change] = REGRESSIONS[kind];
  const places = find().filter(
    (node) => kind === "error" || (canBeSeen(node) && boxOfNode(node).y > innerHeight === isBelowFold),
  );
  const node = places[Math.floor(luck * places.length)];
  if (!node) return null;
  const name = `${node.nodeName} ${node.textContent.trim().slice(0, 40)}`;
  change(node);
  return name;
};

/** From now on, no touch reaches the app. */
window.seedDeadControl = () => {
  for (const type of ["pointerdown", "pointerup", "touchstart", "touchend", "mousedown", "mouseup", "click"]) {
    const swallow = (event) => {
      event.stopImmediatePropagation();
      event.preventDefault();
    };
    addEventListener(type, swallow, { capture: true, passive: false });
  }
  return "the tapped control";
};
