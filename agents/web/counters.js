// The values of CSS counters. The DOM does not expose them, so they are computed here, as CSS Lists 3 describes.

import { flatChildren, selfAndAncestors } from "./flat_tree.js";
import { cachedPerRead } from "./read_cache.js";
import { styleOf } from "./styles.js";

/** @typedef {{name: string, value: number, parent: Element | null}} Counter `parent` is the parent of its creator. */
/** @typedef {Pick<CSSStyleDeclaration, "counterIncrement" | "counterReset" | "counterSet">} CounterStyle */

/** @type {[number, string][]} */
// prettier-ignore
const ROMAN_DIGITS = [
  [1000, "m"], [900, "cm"], [500, "d"], [400, "cd"], [100, "c"], [90, "xc"], [50, "l"], [40, "xl"], [10, "x"], [9, "ix"],
  [5, "v"], [4, "iv"], [1, "i"],
];

export const NUMBERED_STYLE = /^(decimal(-leading-zero)?|(lower|upper)-(alpha|latin|roman))$/;

/** @type {(number: number) => string} */
function toRoman(number) {
  const digit = ROMAN_DIGITS.find(([value]) => value <= number);
  return digit ? digit[1] + toRoman(number - digit[0]) : "";
}

/** @type {(number: number) => string} Counts "a" to "z", then "aa" and so on. */
const toLetters = (number) =>
  number > 0 ? toLetters(Math.floor((number - 1) / 26)) + String.fromCharCode(97 + ((number - 1) % 26)) : "";

/** @type {(number: number, listStyle: string) => string} As in CSS, a number outside a style's range is decimal. */
export function formatOrdinal(number, listStyle) {
  let text = String(number);
  if (listStyle === "decimal-leading-zero") text = text.padStart(2, "0");
  else if (/alpha|latin/.test(listStyle) && number > 0) text = toLetters(number);
  else if (/roman/.test(listStyle) && number > 0 && number < 4000) text = toRoman(number);
  return listStyle.startsWith("upper") ? text.toUpperCase() : text;
}

/** @type {(property: string) => [string, number][]} A computed value always has a number after each name. */
const parseCounters = (property) =>
  [...property.matchAll(/(\S+) (-?\d+)/g)].map(([, name, number]) => [name, Number(number)]);

/** @type {(element: Element) => CounterStyle} With the `list-item` counter that lists have by default. */
function counterStyleOf(element) {
  let { counterIncrement, counterReset, counterSet } = styleOf(element);
  if (element.matches("ol, ul, menu") && !counterReset.includes("list-item")) {
    const list = element instanceof HTMLOListElement ? element : { reversed: false, start: 1 };
    const start = list.reversed && !element.hasAttribute("start") ? element.childElementCount : list.start;
    counterReset += ` list-item ${list.reversed ? start + 1 : start - 1}`;
  }
  if (styleOf(element).display.includes("list-item") && !counterIncrement.includes("list-item"))
    counterIncrement += ` list-item ${element.matches("ol[reversed] > *") ? -1 : 1}`;
  if (element instanceof HTMLLIElement && element.hasAttribute("value")) counterSet += ` list-item ${element.value}`;
  return { counterIncrement, counterReset, counterSet };
}

/** @type {(style: CounterStyle, parent: Element | null, ofParent: Counter[], ofSibling: Counter[]) => Counter[]} Outermost first. */
function applyStyle(style, parent, ofParent, ofSibling) {
  const counters = [...ofParent, ...ofSibling.filter(({ name }) => !ofParent.some((other) => other.name === name))];
  /** @type {(name: string, value: number) => Counter} */
  const create = (name, value) => {
    const replaced = counters.findIndex((other) => other.name === name && other.parent === parent);
    if (replaced >= 0) counters.splice(replaced, 1);
    return counters[counters.push({ name, value, parent }) - 1];
  };
  /** @type {(name: string) => Counter} */
  const innermost = (name) => counters.findLast((counter) => counter.name === name) ?? create(name, 0);
  for (const [name, value] of parseCounters(style.counterReset)) create(name, value);
  for (const [name, step] of parseCounters(style.counterIncrement)) innermost(name).value += step;
  for (const [name, value] of parseCounters(style.counterSet)) innermost(name).value = value;
  return counters;
}

/** @type {(root: Element) => Map<Element, Record<string, Counter[]>>} Each element's counters, by pseudo-element. */
const countersIn = cachedPerRead((root) => {
  const found = new Map();
  /** @type {(counters: Counter[]) => Counter[]} */
  const copy = (counters) => counters.map((counter) => ({ ...counter }));
  /** @type {(element: Element, parent: Element | null, ofParent: Counter[], ofSibling: Counter[]) => Counter[]} */
  const visit = (element, parent, ofParent, ofSibling) => {
    if (styleOf(element).display === "none") return ofSibling;
    const own = applyStyle(counterStyleOf(element), parent, ofParent, ofSibling);
    /** @type {Record<string, Counter[]>} */
    const byPseudo = { "::marker": copy(own) };
    /** @type {Counter[]} */
    let ofLastChild = [];
    for (const child of ["::before", ...flatChildren(element), "::after"]) {
      if (child instanceof Element) ofLastChild = visit(child, element, own, ofLastChild);
      if (typeof child !== "string") continue;
      const style = getComputedStyle(element, child);
      if (style.content === "none" || style.display === "none") continue;
      ofLastChild = applyStyle(style, element, own, ofLastChild);
      byPseudo[child] = copy(ofLastChild);
    }
    found.set(element, byPseudo);
    return own;
  };
  visit(root, null, [], []);
  return found;
});

/** @type {(element: Element) => boolean} Style containment gives counters a scope of their own, which is not computed here. */
const hasStyleContainment = (element) =>
  /style|strict|content/.test(styleOf(element).contain) ||
  styleOf(element).contentVisibility === "auto" ||
  /size/.test(getComputedStyle(element).containerType);

/** @type {(call: string, element: Element, pseudo: string) => string} The text of a `counter()` or `counters()` call. */
export function counterText(call, element, pseudo) {
  const [, name, separator, style = "decimal"] = /\(([^,)]+)(?:, "(.*)")?(?:, (.+))?\)/.exec(call) ?? [];
  if (!NUMBERED_STYLE.test(style) || hasStyleContainment(element)) return "{counter}";
  const counters = countersIn(document.documentElement).get(element)?.[pseudo] ?? [];
  const matching = counters.filter((counter) => counter.name === name);
  const scope = selfAndAncestors(element);
  const creatorsParent = matching.at(-1)?.parent;
  if (creatorsParent && scope.slice(0, Math.max(0, scope.indexOf(creatorsParent) - 1)).some(hasStyleContainment))
    return "{counter}";
  const texts = matching.map(({ value }) => formatOrdinal(value, style));
  return (separator === undefined ? texts.at(-1) : texts.join(separator)) || formatOrdinal(0, style);
}
