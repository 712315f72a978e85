// The style rules that treat an element as something to press (a pointer cursor of its own, `:active` or `:hover`),
// and those that give it words.

import { scopeOf } from "./flat_tree.js";
import { isSelector } from "./listeners.js";

/** @typedef {"pointer" | "active" | "hover"} PressStyle */
/** @typedef {PressStyle | "words"} RuleKind */
/** @typedef {Map<string, {selector: string, kind: RuleKind}[]>} RuleIndex By a class, id or tag that must match. */

const GIVES_WORDS = /attr\(|^".*[\p{L}\p{N}\p{Sc}✓✔✗✘−+-].*"$/u;

/** @type {WeakMap<CSSStyleSheet, {rules: number, index: RuleIndex}>} */
const ruleIndexes = new WeakMap();

/** @type {(index: RuleIndex, selector: string, given?: RuleKind) => void} */
function indexSelector(index, selector, given) {
  const whole = selector.trim().replace(/::?(before|after)$/, "");
  const subject =
    whole
      .replace(/\([^()]*\)|\[[^\]]*\]/g, "")
      .split(/[\s>+~]/)
      .at(-1) ?? "";
  const state = /(?<!\\):(active|hover)\b/.exec(subject)?.[1];
  const key =
    /[.#](?:\\.|[\w-])+/.exec(subject)?.[0] ?? /^[a-z][\w-]*/.exec(subject)?.[0] ?? (/\]$/.test(whole) ? "[" : "");
  const atRest = whole.replace(/(?<![\\(]):(active|hover)\b/g, "");
  if (key && (given || state) && isSelector(atRest)) {
    const kind = given ?? /** @type {PressStyle} */ (state);
    const name = key.replaceAll("\\", "");
    index.set(name, [...(index.get(name) ?? []), { selector: atRest, kind }]);
  }
}

/** @type {(index: RuleIndex, rules: CSSRuleList, outer?: string) => void} */
function indexRules(index, rules, outer) {
  for (const rule of rules) {
    let selectors = outer;
    if (rule instanceof CSSStyleRule) {
      const own = rule.selectorText;
      const list = own.split(/,(?![^(]*\))/);
      const parents = outer?.split(/,(?![^(]*\))/) ?? [];
      const resolved = outer ? list.flatMap((one) => parents.map((parent) => one.replaceAll("&", parent))) : list;
      const pointer = rule.style.cursor === "pointer";
      if (pointer || /:(active|hover)/.test(own))
        for (const one of resolved) indexSelector(index, one, pointer ? "pointer" : undefined);
      if (GIVES_WORDS.test(rule.style.content)) for (const one of resolved) indexSelector(index, one, "words");
      selectors = resolved.join();
    }
    if (rule instanceof CSSGroupingRule || rule instanceof CSSStyleRule) indexRules(index, rule.cssRules, selectors);
  }
}

/** @type {(sheet: CSSStyleSheet) => RuleIndex[]} None for a sheet from another origin, which cannot be read. */
function indexOfSheet(sheet) {
  let rules;
  try {
    rules = sheet.cssRules;
  } catch {
    return [];
  }
  let known = ruleIndexes.get(sheet);
  if (known?.rules !== rules.length) {
    ruleIndexes.set(sheet, (known = { rules: rules.length, index: new Map() }));
    indexRules(known.index, rules);
  }
  return known.index.size > 0 ? [known.index] : [];
}

/** Lasts for one read. */
export class PressStyles {
  /** @type {Map<Node, RuleIndex[]>} */
  indexes = new Map();

  /** @type {(element: Element) => PressStyle | undefined} The strongest of the styles that match. */
  of(element) {
    if (element.getAttribute("style")?.includes("pointer") && Reflect.get(element, "style").cursor === "pointer")
      return "pointer";
    const rules = this.rulesFor(element);
    return /** @type {PressStyle[]} */ (["pointer", "active", "hover"]).find((kind) =>
      rules.some((rule) => rule.kind === kind && element.matches(rule.selector)),
    );
  }

  /** @type {(element: Element) => boolean} Far cheaper than to ask for the style of its `::before` and `::after`. */
  mayHaveWords(element) {
    return this.rulesFor(element).some((rule) => rule.kind === "words" && element.matches(rule.selector));
  }

  /** @type {(element: Element) => {selector: string, kind: RuleKind}[]} Those that may match. */
  rulesFor(element) {
    const scope = scopeOf(element);
    if (!this.indexes.has(scope)) {
      this.indexes.set(scope, [...scope.styleSheets, ...scope.adoptedStyleSheets].flatMap(indexOfSheet));
    }
    if (this.indexes.get(scope)?.length === 0) return [];
    const keys = [
      "[",
      element.localName,
      `#${element.getAttribute("id")}`,
      ...[...element.classList].map((name) => `.${name}`),
    ];
    return this.indexes.get(scope)?.flatMap((index) => keys.flatMap((key) => index.get(key) ?? [])) ?? [];
  }
}
