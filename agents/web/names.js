// The names that elements declare. Text inside a control is left to the walk, which knows whether it is visible.

import { areaOf, boxOf } from "./boxes.js";
import { asShown } from "./bullets.js";
import { counterText } from "./counters.js";
import { flatChildren, selfAndAncestors, treeScopeOf } from "./flat_tree.js";
import { guessIcon, isIconFont, selfAndFirstDescendants } from "./icons.js";
import { inDrawnCase, languageOf } from "./letter_case.js";
import { cachedPerRead } from "./read_cache.js";
import { CONTROL_ROLES, isVisuallyHidden, roleOf } from "./roles.js";
import { PSEUDO_ELEMENTS, styleOf } from "./styles.js";

/** @import { Box } from "./boxes.js" */
/** @import { Item } from "./items.js" */

/** @type {(text: string, element: Element | null) => string} */
const drawnIn = (text, element) =>
  element ? inDrawnCase(text, styleOf(element).textTransform, languageOf(element)) : text;

/** @type {(node: Node, named: Element, asDrawn: boolean) => string} A label's text, leaving out the control that it names. */
function labelText(node, named, asDrawn) {
  if (node instanceof Text) {
    const text = node.parentElement ? asShown(node.data, styleOf(node.parentElement)) : node.data;
    return asDrawn ? drawnIn(text, node.parentElement) : text;
  }
  if (!(node instanceof Element) || node === named || node.matches("select, textarea, style, script")) return "";
  const style = styleOf(node);
  if (isIconFont(style)) return "";
  const shown = flatChildren(node).filter(
    (child) => !(child instanceof Element) || (child.ariaHidden !== "true" && styleOf(child).display !== "none"),
  );
  const text =
    node.ariaLabel ?? node.getAttribute("alt") ?? shown.map((child) => labelText(child, named, asDrawn)).join("");
  return /^(inline|contents)$/.test(style.display) ? text : ` ${text} `;
}

/** @type {(labels: Element[], named: Element, asDrawn: boolean) => string} Joins the labels' texts, without the duplicates that a repeated id causes. */
function joinLabels(labels, named, asDrawn) {
  const texts = labels.map((label) => labelText(label, named, asDrawn));
  const normalised = texts.map((text) => text.replace(/\s+/g, " ").trim());
  return texts.filter((_, index) => !normalised[index] || normalised.indexOf(normalised[index]) === index).join(" ");
}

/** @type {(element: Element, asDrawn?: boolean) => string} */
export function ariaName(element, asDrawn = false) {
  const ids = element.getAttribute("aria-labelledby")?.split(/\s+/) ?? [];
  const labels = ids.flatMap((id) => treeScopeOf(element).getElementById(id) ?? []);
  return joinLabels(labels, element, asDrawn).trim() || (element.ariaLabel ?? "").trim();
}

// The label's control, or else its only sibling if that is a checkbox or a radio button.
/** @type {(label: HTMLLabelElement) => Element | null} */
export function controlOfLabel(label) {
  const hasOneSibling = !label.hasAttribute("for") && label.parentElement?.childElementCount === 2;
  const sibling = label.previousElementSibling ?? label.nextElementSibling;
  return label.control ?? (hasOneSibling && sibling?.matches("[type=checkbox], [type=radio]") ? sibling : null);
}

/** @type {(scope: Document | ShadowRoot) => Map<Element, HTMLLabelElement[]>} */
const labelsByControl = cachedPerRead((scope) => {
  const labels = new Map();
  for (const label of scope.querySelectorAll("label")) {
    const control = controlOfLabel(label);
    if (control) labels.set(control, [...(labels.get(control) ?? []), label]);
  }
  return labels;
});

/** @type {(element: Element) => HTMLLabelElement[]} Like `element.labels`, which would search the whole page on each call. */
export const labelsOf = (element) => labelsByControl(treeScopeOf(element)).get(element) ?? [];

/** @type {(element: Element, asDrawn?: boolean) => string} With `asDrawn`, `text-transform` applies. */
export function nameFromMarkup(element, asDrawn = false) {
  const name = ariaName(element, asDrawn) || joinLabels(labelsOf(element), element, asDrawn);
  if (name.trim()) return name;
  if (element instanceof HTMLInputElement && /^(button|submit|reset)$/.test(element.type)) {
    const value = element.value || { submit: "Submit", reset: "Reset" }[element.type] || "";
    return asDrawn ? drawnIn(value, element) : value;
  }
  if (element instanceof HTMLOptionElement) return element.label;
  if (element instanceof SVGSVGElement) return element.querySelector(":scope > title")?.textContent ?? "";
  return element.getAttribute("alt") ?? "";
}

/** @type {(control: Element) => boolean} An `<output>` can have a label too, but is printed as plain text. */
const printsName = (control) =>
  CONTROL_ROLES.has(roleOf(control)) || /^(progressbar|meter)$/.test(roleOf(control)) || control.localName === "select";

/** @type {(control: Element, label: Element) => boolean} Whether it is hidden by being put far to the label's left. */
const isPutAside = (control, label) => boxOf(control).x + boxOf(control).width < boxOf(label).x - innerWidth * 2;

/** @type {(element: Element) => boolean} Whether this is a label whose text is printed as a control's name. */
export function isControlLabel(element) {
  const control = element instanceof HTMLLabelElement ? controlOfLabel(element) : null;
  if (control === null || control.ariaLabel !== null || !printsName(control)) return false;
  if (isVisuallyHidden(control) || isPutAside(control, element)) return false;
  const otherName = ariaName(control).replace(/\s/g, "");
  return otherName === "" || otherName.includes(labelText(element, control, false).replace(/\s/g, ""));
}

const TOOLTIP =
  /^(title|aria-label|(data-)?([\w-]+-)?(\w*tooltip|tip|tippy|balloon)(-content|-text|-title)?|data-([\w-]+-)?(title|label))$/;

/** @type {(element: Element) => string | undefined} */
function tooltipOf(element) {
  for (const name of element.getAttributeNames()) {
    const value = TOOLTIP.test(name) ? element.getAttribute(name) : null;
    if (value?.trim() && value !== "true") return value;
  }
  return element.localName === "title" ? (element.textContent ?? "") : undefined;
}

/** @type {(element: Element) => string | undefined} The text of `::before` and `::after`. */
export function generatedText(element) {
  const text = PSEUDO_ELEMENTS.map((pseudo) => pseudoText(element, pseudo) ?? "").join(" ");
  return /[^\s\p{C}]/u.test(text) ? text : undefined;
}

/** @type {(element: Element, pseudo: string) => string | undefined} */
export function pseudoText(element, pseudo) {
  const style = getComputedStyle(element, pseudo);
  const content = contentText(style.content, element, pseudo);
  if (!content) return undefined;
  const isDrawn =
    style.display !== "none" &&
    style.visibility === "visible" &&
    style.opacity !== "0" &&
    style.fontSize !== "0px" &&
    !style.transform.startsWith("matrix(0, 0,");
  return isDrawn && !isIconFont(style) ? asShown(content, style) : undefined;
}

/** Generated text that is more than a bullet or a divider. */
export const MEANINGFUL_TEXT = /[\p{L}\p{N}\p{Sc}✓✔✗✘★☆−+-]/u;

/** @type {(content: string, element: Element, pseudo: string) => string} The text of a CSS `content` value. */
export function contentText(content, element, pseudo) {
  if (!content.startsWith('"') && !content.startsWith("counter")) return "";
  let text = "";
  for (const [token, string] of content.matchAll(/"((?:[^"\\]|\\.)*)"|(?:counters?|url)\((?:"[^"]*"|[^)])*\)|\//g)) {
    if (token === "/") break; // Alternative text for screen readers follows.
    if (string !== undefined) text += string.replace(/\\(["\\])/g, "$1");
    else if (token.startsWith("counter")) text += counterText(token, element, pseudo);
  }
  return text;
}

/** @type {(element: Element) => string | undefined} Generated text that is more than a bullet or a divider. */
export function cssContentLabel(element) {
  const text = generatedText(element);
  return text && /[\p{L}\p{N}]/u.test(text) ? text : undefined;
}

/** @type {(element: Element, box: Box) => string | undefined} A tooltip inside the control or on its wrapper, or generated text. */
function fallbackName(element, box) {
  const wrappers = selfAndAncestors(element)
    .slice(1, 4)
    .filter((ancestor) => areaOf(boxOf(ancestor)) <= areaOf(box) * 2);
  const parts = selfAndFirstDescendants(element);
  return [...parts, ...wrappers].map(tooltipOf).find(Boolean) ?? parts.map(generatedText).find(Boolean);
}

/** @type {(item: Item) => boolean} */
const showsIcon = (item) =>
  /[^\s\p{C}]/u.test(item.node.icon ?? "") || item.children.some((child) => !child.node.clickable && showsIcon(child));

/** @type {(item: Item) => void} Finds a name or an icon for a control that has no text. */
export function nameTextlessControl(item) {
  const { element, node, box } = item;
  const holdsValue = /^(textbox|searchbox|spinbutton|combobox|slider|switch|checkbox|radio)$/.test(node.role ?? "");
  node.label = holdsValue ? tooltipOf(element) : fallbackName(element, box);
  if (!node.label && !holdsValue && !showsIcon(item)) {
    // In a ligature font, the `content` of a pseudo-element is the icon's name.
    const ligature = selfAndFirstDescendants(element)
      .flatMap((part) => PSEUDO_ELEMENTS.map((pseudo) => getComputedStyle(part, pseudo)))
      .map((style) => isIconFont(style) && /^"([a-z][\w-]+)"$/.exec(style.content)?.[1])
      .find(Boolean);
    node.icon = ligature || guessIcon(element);
  }
}

/** @type {(element: Element) => string | undefined} The id of the element's record, which survives text changes. */
export function dataItemId(element) {
  const key = element.getAttribute("data-id") ?? element.getAttribute("data-key") ?? element.getAttribute("href");
  return key === null || key === "#" ? undefined : key.slice(0, 500);
}
