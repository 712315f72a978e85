// Selectors by which other tools can find an element again. Each selector matches exactly one element.

/** @typedef {{tag: string, name?: string, text?: string, ids?: string[], css?: string, xpath?: string}} Origin */

const NAMING_ATTRIBUTES = ["id", "data-testid", "name", "aria-label"];

/** The attributes that a Maestro flow's `id` matches. */
const ID_ATTRIBUTES = [...NAMING_ATTRIBUTES, "flt-semantics-identifier", "title", "for"];

/** @type {(text: string) => string} XPath has no escapes. */
const xpathLiteral = (text) => (!text.includes("'") ? `'${text}'` : `concat('${text.split("'").join(`', "'", '`)}')`);

/** @type {(xpath: string) => Set<Node | null>} The host has checked the syntax. */
export function elementsAtXpath(xpath) {
  if (!xpath) return new Set();
  const found = document.evaluate(xpath, document, null, XPathResult.ORDERED_NODE_SNAPSHOT_TYPE);
  return new Set(Array.from({ length: found.snapshotLength }, (_, index) => found.snapshotItem(index)));
}

export class Locators {
  /** @param {boolean} isTopDocument A selector cannot reach into a frame. */
  constructor(isTopDocument) {
    this.isTopDocument = isTopDocument;
    /** @type {Map<string, number>} */
    this.attributeCounts = new Map();
    /** @type {Map<Element, number>} Each element's position among its siblings, from 1. */
    this.childIndexes = new Map();
    for (const element of document.querySelectorAll("*")) {
      const previous = element.previousElementSibling;
      this.childIndexes.set(element, previous ? (this.childIndexes.get(previous) ?? 0) + 1 : 1);
      for (const name of NAMING_ATTRIBUTES) {
        const key = `${name}=${element.getAttribute(name) ?? ""}`;
        this.attributeCounts.set(key, (this.attributeCounts.get(key) ?? 0) + 1);
      }
    }
  }

  /** @type {(element: Element) => {css: string, xpath: string}} The path starts at the nearest ancestor with a unique attribute. */
  pathTo(element) {
    for (const name of NAMING_ATTRIBUTES) {
      const value = element.getAttribute(name);
      if (value && /^\P{C}{1,200}$/u.test(value) && this.attributeCounts.get(`${name}=${value}`) === 1) {
        const css = name === "id" ? `#${CSS.escape(value)}` : `[${name}=${JSON.stringify(value)}]`;
        return { css, xpath: `//*[@${name}=${xpathLiteral(value)}]` };
      }
    }
    if (!element.parentElement) return { css: ":root", xpath: "/*" };
    const { css, xpath } = this.pathTo(element.parentElement);
    const index = this.childIndexes.get(element);
    return { css: `${css} > ${CSS.escape(element.localName)}:nth-child(${index})`, xpath: `${xpath}/*[${index}]` };
  }

  /** @type {(element: Element) => Origin} */
  originOf(element) {
    const reachable = this.isTopDocument && this.childIndexes.has(element);
    return {
      tag: element.localName,
      name: element.ariaLabel ?? undefined,
      text: reachable && element instanceof HTMLAnchorElement ? element.innerText.trim().slice(0, 500) : undefined,
      ids: ID_ATTRIBUTES.flatMap((name) => element.getAttribute(name)?.slice(0, 500) || []),
      ...(reachable ? this.pathTo(element) : {}),
    };
  }
}
