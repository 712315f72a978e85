// The names that elements declare. Text inside a control is left to the walk, which knows what can be seen of it.

import { areaOf } from "./boxes.js";
import { drawnChildren, scopeOf, selfAndAncestors } from "./flat_tree.js";
import { firstParts, guessIcon, isIconFont } from "./icons.js";
import { isOutOfSight } from "./roles.js";

/** @import { Box } from "./boxes.js" */
/** @import { Item } from "./walk.js" */

/** @type {(node: Node, named: Element) => string} A label's text, without that of the control that it names. */
function wordsOf(node, named) {
  if (node instanceof Text) return node.data;
  if (!(node instanceof Element) || node === named || node.matches("select, textarea, style, script")) return "";
  const style = getComputedStyle(node);
  if (isIconFont(style)) return "";
  const shown = [...drawnChildren(node)].filter(
    (child) =>
      !(child instanceof Element) || (child.ariaHidden !== "true" && getComputedStyle(child).display !== "none"),
  );
  const words = node.ariaLabel ?? node.getAttribute("alt") ?? shown.map((child) => wordsOf(child, named)).join("");
  return /^(inline|contents)$/.test(style.display) ? words : ` ${words} `;
}

/** @type {(element: Element) => string} */
export function ariaName(element) {
  const sources = (element.getAttribute("aria-labelledby") ?? "").split(/\s+/);
  const words = sources.map((id) => scopeOf(element).getElementById(id)).map((one) => one && wordsOf(one, element));
  return words.join(" ").trim() || (element.ariaLabel ?? "").trim();
}

// The label's control, or else its only sibling if that is a checkbox or a radio button.
/** @type {(label: HTMLLabelElement) => Element | null} */
export function labelled(label) {
  const pair = !label.hasAttribute("for") && label.parentElement?.childElementCount === 2;
  const other = label.previousElementSibling ?? label.nextElementSibling;
  return label.control ?? (pair && other?.matches("[type=checkbox], [type=radio]") ? other : null);
}

/** @type {Map<Node, Map<Element, HTMLLabelElement[]>>} A cache by scope and control, cleared when the script yields. */
const knownLabels = new Map();

/** @type {(element: Element) => HTMLLabelElement[]} Cached, since `element.labels` searches the whole page. */
export function labelsOf(element) {
  const scope = scopeOf(element);
  if (!knownLabels.has(scope)) {
    const byControl = new Map();
    for (const label of scope.querySelectorAll("label")) {
      const control = labelled(label);
      if (control) byControl.set(control, [...(byControl.get(control) ?? []), label]);
    }
    knownLabels.set(scope, byControl);
    queueMicrotask(() => knownLabels.clear());
  }
  return knownLabels.get(scope)?.get(element) ?? [];
}

/** @type {(element: Element) => string} */
export function declaredName(element) {
  const labels = labelsOf(element);
  const name = ariaName(element) || labels.map((label) => wordsOf(label, element)).join(" ");
  if (name.trim()) return name;
  if (element instanceof HTMLInputElement && /^(button|submit|reset)$/.test(element.type)) {
    return element.value || { submit: "Submit", reset: "Reset" }[element.type] || "";
  }
  if (element instanceof HTMLOptionElement) return element.label;
  if (element instanceof SVGSVGElement) return element.querySelector(":scope > title")?.textContent ?? "";
  return element.getAttribute("alt") ?? "";
}

/** @type {(element: Element) => boolean} Whether a control's own line says what this label says. */
export function namesItsControl(element) {
  const control = element instanceof HTMLLabelElement ? labelled(element) : null;
  return control !== null && control.ariaLabel === null && !isOutOfSight(control);
}

const TOOLTIP =
  /^(title|aria-label|(data-)?([\w-]+-)?(\w*tooltip|tip|tippy|balloon)(-content|-text|-title)?|data-([\w-]+-)?(title|label))$/;

/** @type {(element: Element) => string | undefined} */
function tooltipOf(element) {
  const tip = [...element.attributes].find(
    ({ name, value }) => TOOLTIP.test(name) && /\S/.test(value) && value !== "true",
  );
  return tip?.value ?? (element.localName === "title" ? (element.textContent ?? "") : undefined);
}

/** @type {(element: Element) => string | undefined} The words that its style sheet draws. */
export function generatedText(element) {
  const words = ["::before", "::after"].map((part) => generatedPart(element, part) ?? "").join(" ");
  return /[^\s\p{C}]/u.test(words) ? words : undefined;
}

/** @type {(element: Element, part: string) => string | undefined} */
export function generatedPart(element, part) {
  const style = getComputedStyle(element, part);
  const isDrawn =
    style.display !== "none" && style.visibility === "visible" && style.opacity !== "0" && style.fontSize !== "0px";
  return isDrawn && !isIconFont(style) ? /^"(.*)"$/.exec(style.content)?.[1] : undefined;
}

/** @type {(element: Element) => string | undefined} Generated text that is more than a bullet or a divider. */
export const generatedWords = (element) => [generatedText(element)].find((words) => /[\p{L}\p{N}]/u.test(words ?? ""));

/** @type {(element: Element, box: Box) => string | undefined} For a control without words: a tooltip in it or on its wrapper. */
function fallbackName(element, box) {
  const wrappers = selfAndAncestors(element)
    .slice(1, 4)
    .filter((one) => areaOf(one.getBoundingClientRect()) <= areaOf(box) * 2);
  const parts = firstParts(element);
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
    // The font's own name for the glyph is kept in the style sheet.
    const ligature = firstParts(element)
      .flatMap((part) => ["::before", "::after"].map((pseudo) => getComputedStyle(part, pseudo)))
      .map((style) => isIconFont(style) && /^"([a-z][\w-]+)"$/.exec(style.content)?.[1])
      .find(Boolean);
    node.icon = ligature || guessIcon(element);
  }
}

/** @type {(element: Element) => string | undefined} The id of the element's record, which survives text changes. */
export function keyOf(element) {
  const key = element.getAttribute("data-id") ?? element.getAttribute("data-key") ?? element.getAttribute("href");
  return key === null || key === "#" ? undefined : key.slice(0, 500);
}
