// Selectors by which other tools can find an element again. Each selects that element alone.

/** @typedef {{tag: string, name?: string, text?: string, css?: string, xpath?: string}} Origin */

const NAMING_ATTRIBUTES = ["id", "data-testid", "name", "aria-label"];

/** @type {(text: string) => string} XPath has no escapes. */
const xpathLiteral = (text) => (!text.includes("'") ? `'${text}'` : `concat('${text.split("'").join(`', "'", '`)}')`);

/** @type {(xpath: string) => Set<Node | null>} The host has checked its syntax. */
export function elementsAt(xpath) {
  if (!xpath) return new Set();
  const found = document.evaluate(xpath, document, null, XPathResult.ORDERED_NODE_SNAPSHOT_TYPE);
  return new Set(Array.from({ length: found.snapshotLength }, (_, index) => found.snapshotItem(index)));
}

export class Locators {
  /** @param {boolean} top A selector cannot reach into a frame. */
  constructor(top) {
    this.top = top;
    /** @type {Map<string, number>} */
    this.uses = new Map();
    /** @type {Map<Element, number>} Among its parent's children, from 1. */
    this.places = new Map();
    for (const element of document.querySelectorAll("*")) {
      const before = element.previousElementSibling;
      this.places.set(element, before ? (this.places.get(before) ?? 0) + 1 : 1);
      for (const name of NAMING_ATTRIBUTES) {
        const key = `${name}=${element.getAttribute(name) ?? ""}`;
        this.uses.set(key, (this.uses.get(key) ?? 0) + 1);
      }
    }
  }

  /** @type {(element: Element) => {css: string, xpath: string}} From the nearest element that an attribute names. */
  pathTo(element) {
    for (const name of NAMING_ATTRIBUTES) {
      const value = element.getAttribute(name);
      if (value && /^\P{C}{1,200}$/u.test(value) && this.uses.get(`${name}=${value}`) === 1) {
        const css = name === "id" ? `#${CSS.escape(value)}` : `[${name}=${JSON.stringify(value)}]`;
        return { css, xpath: `//*[@${name}=${xpathLiteral(value)}]` };
      }
    }
    if (!element.parentElement) return { css: ":root", xpath: "/*" };
    const { css, xpath } = this.pathTo(element.parentElement);
    const place = this.places.get(element);
    return { css: `${css} > ${CSS.escape(element.localName)}:nth-child(${place})`, xpath: `${xpath}/*[${place}]` };
  }

  /** @type {(element: Element) => Origin} */
  originOf(element) {
    const reachable = this.top && this.places.has(element);
    return {
      tag: element.localName,
      name: element.ariaLabel ?? undefined,
      text: reachable && element instanceof HTMLAnchorElement ? element.innerText.trim().slice(0, 500) : undefined,
      ...(reachable ? this.pathTo(element) : {}),
    };
  }
}
