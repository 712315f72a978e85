// An index of the page's style rules that mark an element as pressable (a pointer cursor, `:active` or `:hover`), or
// that generate text or a painted box for it.

import { treeScopeOf } from "./flat_tree.js";
import { isSelector } from "./listeners.js";
import { cachedPerRead } from "./read_cache.js";

/** @typedef {"pointer" | "active" | "hover"} PressStyle */
/** @typedef {PressStyle | "text" | "box"} RuleKind */
/** @typedef {{selector: string, kind: RuleKind}} Rule */
/** @typedef {Map<string, Rule[]>} RuleIndex The key is a class, id or tag that the element must have, or `ANY_ELEMENT`. */

/** The key of rules that select by an attribute alone. */
const ANY_ELEMENT = "[";

/** @type {PressStyle[]} Strongest first. */
const PRESS_STYLES = ["pointer", "active", "hover"];

/** A comma that is not inside parentheses. */
const SELECTOR_SEPARATOR = /,(?![^(]*\))/;

const TEXT_CONTENT = /attr\(|counters?\(|^".*[\p{L}\p{N}\p{Sc}✓✔✗✘★☆−+±%‰°<>≤≥≈~()▲▼↑↓-].*"$/u;

/** @type {WeakMap<CSSStyleSheet, {ruleCount: number, index: RuleIndex}>} */
const ruleIndexes = new WeakMap();

/** @type {(index: RuleIndex, fullSelector: string, kind?: RuleKind) => void} `kind` defaults to the selector's state. */
function indexSelector(index, fullSelector, kind) {
  const selector = fullSelector.trim().replace(/::?(before|after)$/, "");
  const lastCompound =
    selector
      .replace(/\([^()]*\)|\[[^\]]*\]/g, "")
      .split(/[\s>+~]/)
      .at(-1) ?? "";
  kind ??= /** @type {PressStyle | undefined} */ (/(?<!\\):(active|hover)\b/.exec(lastCompound)?.[1]);
  const classOrId = /[.#](?:\\.|[\w-])+/.exec(lastCompound)?.[0].replaceAll("\\", "");
  const tag = /^[a-z][\w-]*/.exec(lastCompound)?.[0];
  const key = classOrId ?? tag ?? (selector.endsWith("]") ? ANY_ELEMENT : "");
  const withoutState = selector.replace(/(?<![\\(]):(active|hover)\b/g, "");
  if (key && kind && isSelector(withoutState))
    index.set(key, [...(index.get(key) ?? []), { selector: withoutState, kind }]);
}

/** @type {(index: RuleIndex, rules: CSSRuleList, parents?: string[]) => void} `parents` replace `&` in nested rules. */
function indexRules(index, rules, parents) {
  for (const rule of rules) {
    if (rule instanceof CSSStyleRule) {
      let selectors = rule.selectorText.split(SELECTOR_SEPARATOR);
      if (parents) selectors = selectors.flatMap((nested) => parents.map((parent) => nested.replaceAll("&", parent)));
      const setsPointer = rule.style.cursor === "pointer";
      const hasState = /:(active|hover)/.test(rule.selectorText);
      const generatesText = TEXT_CONTENT.test(rule.style.content);
      for (const selector of selectors) {
        if (setsPointer) indexSelector(index, selector, "pointer");
        else if (hasState) indexSelector(index, selector);
        if (generatesText) indexSelector(index, selector, "text");
        if (/:(before|after)$/.test(selector) && rule.style.cssText.includes("background"))
          indexSelector(index, selector, "box");
      }
      indexRules(index, rule.cssRules, selectors);
    } else if (rule instanceof CSSGroupingRule) {
      indexRules(index, rule.cssRules, parents);
    }
  }
}

/** @type {(sheet: CSSStyleSheet) => RuleIndex[]} Empty for a sheet from another origin, which cannot be read. */
function indexOfSheet(sheet) {
  let rules;
  try {
    rules = sheet.cssRules;
  } catch {
    return [];
  }
  let cached = ruleIndexes.get(sheet);
  if (cached?.ruleCount !== rules.length) {
    cached = { ruleCount: rules.length, index: new Map() };
    ruleIndexes.set(sheet, cached);
    indexRules(cached.index, rules);
  }
  return cached.index.size > 0 ? [cached.index] : [];
}

/** @type {(scope: Document | ShadowRoot) => RuleIndex[]} */
const indexesOf = cachedPerRead((scope) => [...scope.styleSheets, ...scope.adoptedStyleSheets].flatMap(indexOfSheet));

/** @type {(element: Element) => Rule[]} The rules that may match the element. */
const candidateRules = cachedPerRead((element) => {
  const indexes = indexesOf(treeScopeOf(element));
  if (indexes.length === 0) return [];
  const keys = [ANY_ELEMENT, element.localName, `#${element.getAttribute("id")}`];
  for (const name of element.getAttribute("class")?.split(/\s+/) ?? []) keys.push(`.${name}`);
  const rules = [];
  for (const index of indexes) {
    for (const key of keys) {
      const found = index.get(key);
      if (found) rules.push(...found);
    }
  }
  return rules;
});

/** @type {(element: Element, kind: RuleKind) => boolean} */
const hasRule = (element, kind) =>
  candidateRules(element).some((rule) => rule.kind === kind && element.matches(rule.selector));

/** @type {(element: Element) => PressStyle | undefined} */
export function pressStyleOf(element) {
  if (element.getAttribute("style")?.includes("pointer") && Reflect.get(element, "style").cursor === "pointer")
    return "pointer";
  return PRESS_STYLES.find((kind) => hasRule(element, kind));
}

/** @type {(element: Element) => boolean} This is far cheaper than computing the styles of `::before` and `::after`. */
export const mayGenerateText = (element) => hasRule(element, "text");

/** @type {(element: Element) => boolean} */
export const mayGenerateBox = (element) => hasRule(element, "box");
