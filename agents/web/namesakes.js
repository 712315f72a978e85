// Finds which names also occur out of view, where a read does not look. It lays out nothing but the matches.

import { shadowRootOf } from "./flat_tree.js";

const NAMING_ATTRIBUTES = ["aria-label", "title", "alt", "placeholder", "value", "id", "data-testid"];

/** @type {(text: string) => string} */
const keyOf = (text) => text.replace(/\s+/g, "").toLowerCase();

/** @type {(box: DOMRect, view: {left: number, top: number, right: number, bottom: number}) => boolean} */
const isOutside = (box, view) =>
  box.bottom <= view.top || box.top >= view.bottom || box.right <= view.left || box.left >= view.right;

/** @type {(element: Element) => boolean} Whether it is drawn, but outside the window or a scroller around it. */
function isOutOfView(element) {
  if (!element.checkVisibility({ visibilityProperty: true })) return false;
  const box = element.getBoundingClientRect();
  if (box.width <= 1 || box.height <= 1) return false;
  if (isOutside(box, { left: 0, top: 0, right: innerWidth, bottom: innerHeight })) return true;
  for (let parent = element.parentElement; parent && parent !== document.body; parent = parent.parentElement) {
    if (isOutside(box, parent.getBoundingClientRect()) && /auto|scroll/.test(getComputedStyle(parent).overflow))
      return true;
  }
  return false;
}

/** @type {(request: {names: string[]}) => {names: string[]}} The names that an element out of view has too. */
export function namesakes({ names }) {
  const unseen = new Set(names.map(keyOf));
  const maxLength = Math.max(0, ...names.map((name) => name.length));
  /** @type {(key: string, element: Element) => void} */
  const check = (key, element) => {
    if (unseen.has(key) && isOutOfView(element)) unseen.delete(key);
  };
  /** @type {(parent: Node, element: Element) => string} The key of the node's text, cut once it is too long to match. */
  function visitChildren(parent, element) {
    let key = "";
    for (let child = parent.firstChild; child; child = child.nextSibling) {
      let part = "";
      if (child instanceof Element) {
        part = visit(child);
      } else if (child instanceof Text) {
        part = keyOf(child.data);
        check(part, element);
      }
      if (key.length <= maxLength) key += part;
    }
    return key;
  }
  /** @type {(element: Element) => string} */
  function visit(element) {
    const shadow = shadowRootOf(element);
    const key = (shadow ? visitChildren(shadow, element) : "") + visitChildren(element, element);
    if (key.length <= maxLength) check(key, element);
    for (const name of element.getAttributeNames()) {
      if (NAMING_ATTRIBUTES.includes(name)) check(keyOf(element.getAttribute(name) ?? ""), element);
    }
    return key;
  }
  visit(document.body);
  return { names: names.filter((name) => !unseen.has(keyOf(name))) };
}
