// The page as UIKit's accessibility would describe it. presentation.py gives this idb's shape or WebDriverAgent's.

/**
 * @typedef {object} UiElement
 * @property {string} kind
 * @property {number[]} frame
 * @property {UiElement[]} children
 * @property {string} [label]
 * @property {string} [value]
 * @property {string} [placeholder]
 * @property {string} [id]
 * @property {boolean} [disabled]
 * @property {boolean} [selected]
 * @property {boolean} [editing]
 */

/** @type {(thing: Element | Range) => number[]} */
function frameOf(thing) {
  const { x, y, width, height } = thing.getBoundingClientRect();
  return [x, y, width, height];
}

/** @type {(element: Element) => string} */
function labelOf(element) {
  const label = /** @type {HTMLInputElement} */ (element).labels?.[0];
  const own = [...(label?.childNodes ?? [])].map((node) => (node instanceof Text ? node.data : "")).join("");
  const text = element.matches("input, select, textarea") ? own : element.textContent;
  return (
    element.ariaLabel ||
    text?.trim() ||
    (element.querySelector("img") ?? element).getAttribute("alt") ||
    ""
  ).trim();
}

/** @type {[string, string][]} */
const LEAF_KINDS = [
  [".switch input", "switch"],
  ["[type=checkbox], [type=radio]", "button"],
  ["[type=range]", "slider"],
  ["[type=password]", "secure"],
  ["input, textarea", "field"],
  ["select", "menu"],
  ["[role=tab]", "tab"],
  ["button, a", "button"],
  ["h1, h2", "heading"],
  ["img, svg", "image"],
  ["[role=progressbar]", "progress"],
];

/** @type {(element: Element) => UiElement | undefined} */
function leafOf(element) {
  const row = element.matches("label") && element.querySelector("[type=checkbox], [type=radio]");
  const control = /** @type {HTMLInputElement} */ (row || element);
  const kind = LEAF_KINDS.find(([selector]) => control.matches(selector))?.[1];
  if (!kind) return undefined;
  const shown = kind === "secure" ? "•".repeat([...control.value].length) : control.value;
  return {
    kind,
    frame: frameOf(element),
    children: [],
    label: labelOf(control),
    value:
      kind === "switch" ? String(Number(control.checked)) : kind === "button" || kind === "tab" ? undefined : shown,
    placeholder: control.placeholder,
    id: control.dataset.identifier,
    disabled: control.disabled,
    selected: control.ariaSelected === "true" || (kind === "button" && control.checked),
    editing: document.activeElement === control && ["field", "secure"].includes(kind),
  };
}

/** Like a table view, it has only the rows that are near the screen. @type {(node: Node) => UiElement[]} */
function describe(node) {
  if (node instanceof Text) {
    const range = new Range();
    range.selectNode(node);
    const captions = node.parentElement?.matches("label");
    return node.data.trim() && !captions
      ? [{ kind: "text", frame: frameOf(range), label: node.data.trim(), children: [] }]
      : [];
  }
  if (!(node instanceof Element) || !node.checkVisibility({ visibilityProperty: true })) return [];
  const frame = frameOf(node);
  if (node.matches("article, li, a") && (frame[1] > innerHeight + 60 || frame[1] + frame[3] < -60)) return [];
  const leaf = leafOf(node);
  if (leaf) return [leaf];
  const children = [...node.childNodes].flatMap(describe);
  const scrolls = ["auto", "scroll"].includes(getComputedStyle(node).overflowY) && !node.matches("dialog");
  const kind = node.matches("header")
    ? "navigation"
    : node.matches("nav")
      ? "tabs"
      : node.matches("#keyboard")
        ? "keyboard"
        : scrolls
          ? "scroll"
          : "";
  if (node.matches("main")) return [{ kind: "scroll", frame: [0, 0, innerWidth, innerHeight], children }];
  return kind ? [{ kind, frame, children }] : children;
}

/** What is presented over the rest, or else the page. @type {() => Element} */
function topLayer() {
  return [...document.querySelectorAll(".panel.open, dialog[open]")].at(-1) ?? document.body;
}

/** @type {() => UiElement} */
function screenElements() {
  const top = topLayer();
  const keyboard = top === document.body ? null : document.getElementById("keyboard");
  let children = describe(top);
  if (top.matches("#confirm")) children = [{ kind: "alert", frame: frameOf(top), label: children[0].label, children }];
  children.push(...(keyboard ? describe(keyboard) : []));
  return { kind: "application", label: document.title, frame: [0, 0, innerWidth, innerHeight], children };
}

/** Bars lie over what scrolls. @type {(x: number, y: number, within?: UiElement) => UiElement | undefined} */
function elementAt(x, y, within = screenElements()) {
  const hits = within.children.filter(
    ({ frame: [left, top, width, height] }) => x >= left && x < left + width && y >= top && y < top + height,
  );
  const hit = hits.filter(({ kind }) => kind !== "scroll").at(-1) ?? hits[0];
  if (!hit?.children.length) return hit?.kind === "scroll" ? undefined : hit;
  return elementAt(x, y, hit) ?? (hit.kind === "scroll" ? undefined : { ...hit, children: [] });
}

Object.assign(window, { screenElements, elementAt });
