// Decides which elements are tappable although they have no control role.

import { areaOf, intersect, largestFreePart } from "./boxes.js";
import { MOST_PROBES } from "./covers.js";
import { TEXTS_PER_HANDLE, handleOf } from "./flat_tree.js";
import { handlersOf, isEmptyForwarder, listenersAreKnown, mayReadTarget } from "./listeners.js";
import { CONTROL_ROLES } from "./roles.js";

/** @import { PressStyles } from "./press_styles.js" */
/** @import { Box } from "./boxes.js" */
/** @import { Handlers } from "./listeners.js" */
/** @import { Item, Scope } from "./walk.js" */

/**
 * Why an element counts as a control. "handler" and "pointer" suffice. The others need a listener on an ancestor,
 * and are ignored inside another control.
 * @typedef {"handler" | "pointer" | "link" | "sibling" | "style" | "hint"} Evidence
 */

/**
 * How the listeners on an element's ancestors would handle a tap on the element.
 * @typedef {object} Delegation
 * @property {boolean} heard Some listener gets it.
 * @property {string} selectors The selectors that are known to be handled, as one list.
 * @property {Box} [delegate] The box of the nearest listener that may check the target, if no control is between.
 * @property {boolean} [inSibling] Inside one of a row of similar siblings. Only a grid is divided further.
 */

const ACTION_ATTRIBUTE =
  /^(data-(\w+-)?(action|toggle|dismiss|click|tap|command|cmd|do|href|route|goto|open|close|slide(-to)?)|jsaction|hx-(get|post|put|patch|delete)|(phx|ng|x-on|v-on|wire|on)[-:]click.*|@click.*)$/;
const NO_RECORD = /^data-(v-|test|cy|qa|react|astro|s-|index$|state$|slot$)/;
const SMALLEST_PART = 20;

/** @type {(outer: Delegation, handlers: Handlers) => Delegation} */
const delegationWith = (outer, { taps, selectors }) =>
  taps.length + selectors.length === 0
    ? outer
    : {
        ...outer,
        heard: outer.heard || taps.length > 0,
        selectors: [outer.selectors, ...selectors].filter(Boolean).join(),
      };

/** @type {() => Delegation} */
export const documentDelegation = () =>
  [window, document, document.documentElement]
    .map(handlersOf)
    .reduce(delegationWith, { heard: !listenersAreKnown, selectors: "" });

/** @type {(element: Element) => string} The same for all elements rendered from one template. */
const kindOf = (element) => `${element.localName}.${element.classList[0] ?? ""}`;

/** @type {(element: Element) => boolean} Whether a similar sibling differs from it in a `data-` attribute. */
function isDataItem(element) {
  const twin = [element.nextElementSibling, element.previousElementSibling].find(
    (one) => one && kindOf(one) === kindOf(element),
  );
  return [...element.attributes].some(
    ({ name, value }) =>
      name.startsWith("data-") && !NO_RECORD.test(name) && (twin?.getAttribute(name) ?? value) !== value,
  );
}

// Whether the element is one of several similar siblings that fill an ancestor with a listener.
/** @type {(element: Element, box: Box, delegation: Delegation) => boolean} */
function isDelegatedItem(element, box, { delegate, inSibling }) {
  const parent = element.parentElement;
  if (!delegate || !parent || Math.min(box.width, box.height) < (element.matches("li, td") ? 12 : SMALLEST_PART))
    return false;
  const kind = kindOf(element);
  const near = [parent.firstElementChild, parent.children[1], parent.children[2], parent.lastElementChild];
  const likes = new Set(near.filter((one) => one && kindOf(one) === kind)).size;
  const listed = element.matches("li, tr") || isDataItem(element);
  const square = box.width < box.height * 2;
  if (inSibling) return square && likes >= 3;
  const repeats = listed ? likes >= 2 : likes >= 3 && (square || element.classList.length > 0 || box.height >= 32);
  return repeats && areaOf(parent.getBoundingClientRect()) >= areaOf(delegate) * 0.6;
}

/** @type {(element: Element, style: CSSStyleDeclaration) => boolean} */
const isTabStop = (element, style) =>
  Number(element.getAttribute("tabindex") ?? -1) >= 0 &&
  !/auto|scroll/.test(style.overflow) &&
  !element.hasAttribute("role");

/**
 * @param {Element} element
 * @param {Box} box
 * @param {CSSStyleDeclaration} style
 * @param {Handlers} handlers Its own.
 * @param {Scope} outer
 * @param {PressStyles} pressStyles
 * @returns {Evidence | undefined}
 */
export function evidenceFor(element, box, style, handlers, outer, pressStyles) {
  const { delegation } = outer;
  const handles = handlers.taps.some((handler) => !isEmptyForwarder(element, handler));
  if (handles || (delegation.selectors && element.matches(delegation.selectors))) return "handler";
  if (outer.inWholeControl) return undefined;
  if (style.cursor === "pointer" && outer.style.cursor !== "pointer") return "pointer";
  if (outer.inDeclaredControl || style.pointerEvents === "none") return undefined;
  if (delegation.heard) {
    if (element.localName === "a" && !element.hasAttribute("name")) return "link";
    if (element.getAttributeNames().some((name) => ACTION_ATTRIBUTE.test(name))) return "link";
    if (isDelegatedItem(element, box, delegation)) return "sibling";
    const styled = pressStyles.of(element);
    if (styled) return styled === "hover" ? "hint" : "style";
    if (isTabStop(element, style) || (style.cursor === "pointer" && isDataItem(element))) return "hint";
  }
  return handlers.presses.length > 0 || (/^(move|grab)$/.test(style.cursor) && style.cursor !== outer.style.cursor)
    ? "hint"
    : undefined;
}

/** @type {(outer: Delegation, own: Handlers, box: Box, evidence: Evidence | undefined, view: Box) => Delegation} */
export function delegationBelow(outer, handlers, box, evidence, view) {
  const delegation = delegationWith(outer, handlers);
  if (evidence === "sibling") return { ...delegation, delegate: box, inSibling: true };
  if (!evidence) return delegation;
  const checksTarget = handlers.taps.some(mayReadTarget) || (handlers.taps.length === 0 && delegation.heard);
  const wholePage = areaOf(intersect(box, view)) > areaOf(view) * 0.9;
  return { ...delegation, delegate: checksTarget && !wholePage ? box : undefined, inSibling: false };
}

/** @type {(item: Item) => boolean} Whether it has words that belong to no control inside it. */
export const hasOwnWords = (item) =>
  item.children.some((child) => !child.node.clickable && (child.node.label || hasOwnWords(child)));

/** @type {(item: Item) => Item[]} The outermost ones. */
export const controlsIn = (item) =>
  item.children.flatMap((child) => (child.node.clickable ? [child] : controlsIn(child)));

/** @type {(item: Item) => void} */
export function demote(item) {
  const { position, handle, id, key, icon, grabs, cssMatch, wanted, role } = item.node;
  item.node = {
    position,
    handle,
    id,
    key,
    icon,
    grabs,
    cssMatch,
    wanted,
    role: CONTROL_ROLES.has(role ?? "") ? "" : role,
  };
  item.evidence = undefined;
}

// Runs after the children are added. Decides whether the item is a control or only a container of controls.
/** @type {(item: Item, view: Box) => void} */
export function weighEvidence(item, view) {
  const { evidence, box } = item;
  // React Native makes each cell of a row a touchable, and disables those that have no handler.
  for (const one of controlsIn(item)) if (one.evidence && one.node.disabled && hasOwnWords(one)) demote(one);
  const inner = controlsIn(item);
  const framesField =
    inner.length === 1 && inner[0].node.role === "textbox" && !inner[0].node.readonly && !item.pointer;
  const hasText = hasOwnWords(item);
  const firm = evidence === "handler" || evidence === "pointer";
  const parts = inner.filter((one) => one.evidence === "sibling").length;
  const serves =
    inner.length > 0 &&
    (!hasText || framesField || evidence === "hint" || parts > 1 || (inner.length >= 3 && !item.pointer));
  const tooLarge =
    (evidence === "hint" || !item.pointer) && areaOf(intersect(box, view)) > areaOf(view) * (firm ? 0.6 : 0.25);
  if (serves || tooLarge || (item.node.position && !item.pointer)) demote(item);
  else for (const one of inner) if (one.evidence === "style" || one.evidence === "hint") demote(one);
}

/** @type {(item: Item) => void} Merges a button with an unnamed radio button or checkbox that fills it. */
export function mergeCheckable(item) {
  const [choice, ...others] = item.children.filter((child) => child.node.clickable);
  if (!choice?.node.checked || choice.node.label || choice.children.length > 0 || others.length > 0) return;
  if (item.node.role !== "button" || areaOf(choice.box) < areaOf(item.box) * 0.7) return;
  Object.assign(item.node, { role: choice.node.role, checked: choice.node.checked });
  item.children = item.children.filter((child) => child !== choice);
}

/** @type {(style: CSSStyleDeclaration) => number} */
export const backgroundAlpha = (style) => Number(/(?:^rgba.*,|\/)\s*([\d.]+)\)$/.exec(style.backgroundColor)?.[1] ?? 1);

/** @type {(item: Item, style: CSSStyleDeclaration, view: Box) => boolean} It dims the page behind a sheet or a menu. */
export function isBackdrop(item, style, view) {
  if (!/fixed|absolute/.test(style.position) || areaOf(intersect(item.box, view)) < areaOf(view) * 0.7) return false;
  const alpha = backgroundAlpha(style) * Number(style.opacity);
  const catches = item.evidence === "handler" && item.children.length === 0 && style.position === "fixed";
  return style.pointerEvents !== "none" && alpha < 0.95 && (alpha > 0.05 || catches);
}

/** @type {(item: Item) => Item} The part of a backdrop that its content leaves free. */
export function backdropOf({ element, box, clip, children }) {
  /** @type {(item: Item) => Box[]} */
  const content = (item) => (areaOf(item.box) < areaOf(box) * 0.9 ? [item.box] : item.children.flatMap(content));
  const ink = largestFreePart(intersect(box, clip), children.flatMap(content).slice(0, MOST_PROBES));
  const node = { role: "backdrop", clickable: true, handle: handleOf(element) + TEXTS_PER_HANDLE - 1 };
  return { element, node, box: ink, clip, children: [] };
}
