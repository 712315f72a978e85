// Decides which elements are tappable although they have no control role.

import { areaOf, boxOf, intersect, largestFreePart } from "./boxes.js";
import { MAX_COVERS } from "./covers.js";
import { TEXTS_PER_HANDLE, handleOf } from "./flat_tree.js";
import { createItem } from "./items.js";
import { handlersOf, isEmptyForwarder, listenersAreKnown, mayReadTarget } from "./listeners.js";
import { cachedPerRead } from "./read_cache.js";
import { CONTROL_ROLES } from "./roles.js";
import { pressStyleOf } from "./style_rules.js";
import { backgroundAlpha } from "./styles.js";

/** @import { Box } from "./boxes.js" */
/** @import { Context, Item } from "./items.js" */
/** @import { Handlers } from "./listeners.js" */
/** @import { Style } from "./styles.js" */

/**
 * Why an element counts as a control:
 * - "handler": it has a tap handler, or matches a selector that an ancestor's handler tests for.
 * - "pointer": it sets a pointer cursor.
 * - "link": it is an anchor, or has an attribute such as `data-action`.
 * - "sibling": it is one of several similar siblings that fill an ancestor with a handler.
 * - "style": a style rule gives it a pointer cursor or an `:active` look.
 * - "hint": a weak sign, such as a `:hover` rule, a tab index or a listener for presses.
 *
 * The last four are ignored inside a control that has a role. Most of them also need a listener on an ancestor.
 * @typedef {"handler" | "pointer" | "link" | "sibling" | "style" | "hint"} Evidence
 */

/**
 * How the listeners on an element's ancestors would handle a tap on the element.
 * @typedef {object} Delegation
 * @property {boolean} hasListener Some ancestor listens for taps.
 * @property {string} selectors The selectors that are known to be handled, as one list.
 * @property {Box} [delegateBox] The nearest ancestor whose listener may check the event's target, if no control is in between.
 * @property {boolean} [inSibling] Inside a control with "sibling" evidence, where only the cells of a grid count again.
 */

const ACTION_ATTRIBUTE =
  /^(data-(\w+-)?(action|toggle|dismiss|click|tap|command|cmd|do|href|route|goto|open|close|slide(-to)?)|jsaction|hx-(get|post|put|patch|delete)|(phx|ng|x-on|v-on|wire|on)[-:]click.*|@click.*)$/;
const FRAMEWORK_ATTRIBUTE = /^data-(v-|test|cy|qa|react|astro|s-|index$|state$|slot$)/;
const MIN_ITEM_SIZE = 20;

/** @type {(outer: Delegation, handlers: Handlers) => Delegation} */
const withHandlers = (outer, { taps, selectors }) =>
  taps.length + selectors.length === 0
    ? outer
    : {
        ...outer,
        hasListener: outer.hasListener || taps.length > 0,
        selectors: [outer.selectors, ...selectors].filter(Boolean).join(),
      };

/** @type {() => Delegation} */
export const documentDelegation = () =>
  [window, document, document.documentElement]
    .map(handlersOf)
    .reduce(withHandlers, { hasListener: !listenersAreKnown, selectors: "" });

/** @type {(element: Element) => string} The same for all elements rendered from one template. */
const templateKey = cachedPerRead((element) => `${element.localName}.${element.classList[0] ?? ""}`);

/** @type {(element: Element) => boolean} Whether a similar sibling differs from it in a `data-` attribute. */
function isDataItem(element) {
  const names = element
    .getAttributeNames()
    .filter((name) => name.startsWith("data-") && !FRAMEWORK_ATTRIBUTE.test(name));
  if (names.length === 0) return false;
  const key = templateKey(element);
  const sibling = [element.nextElementSibling, element.previousElementSibling].find(
    (other) => other && templateKey(other) === key,
  );
  return names.some((name) => sibling?.hasAttribute(name) && sibling.getAttribute(name) !== element.getAttribute(name));
}

// Whether the element is one of several similar siblings that fill an ancestor with a listener.
/** @type {(element: Element, box: Box, delegation: Delegation) => boolean} */
function isDelegatedItem(element, box, { delegateBox, inSibling }) {
  const parent = element.parentElement;
  if (!delegateBox || !parent) return false;
  const minSize = element.matches("li, td") ? 12 : MIN_ITEM_SIZE;
  if (Math.min(box.width, box.height) < minSize) return false;
  const isSquarish = box.width < box.height * 2;
  if (inSibling ? !isSquarish : areaOf(boxOf(parent)) < areaOf(delegateBox) * 0.6) return false;
  const samples = new Set([parent.firstElementChild, parent.children[1], parent.children[2], parent.lastElementChild]);
  const similarCount = [...samples].filter((sample) => sample && templateKey(sample) === templateKey(element)).length;
  if (inSibling) return similarCount >= 3;
  if (element.matches("li, tr") || isDataItem(element)) return similarCount >= 2;
  return similarCount >= 3 && (isSquarish || element.classList.length > 0 || box.height >= 32);
}

/** @type {(element: Element, style: Style) => boolean} */
const isTabStop = (element, style) =>
  Number(element.getAttribute("tabindex") ?? -1) >= 0 &&
  !/auto|scroll/.test(style.overflow) &&
  !element.hasAttribute("role");

/**
 * @param {Element} element
 * @param {Box} box
 * @param {Style} style
 * @param {Handlers} handlers The element's handlers.
 * @param {Context} parent
 * @returns {Evidence | undefined}
 */
export function findEvidence(element, box, style, handlers, parent) {
  const { delegation } = parent;
  const hasHandler = handlers.taps.some((handler) => !isEmptyForwarder(element, handler));
  if (hasHandler || (delegation.selectors && element.matches(delegation.selectors))) return "handler";
  if (parent.leafControlRole) return undefined;
  if (style.cursor === "pointer" && parent.style.cursor !== "pointer") return "pointer";
  if (parent.inDeclaredControl) return undefined;
  const evidence = delegation.hasListener ? findDelegatedEvidence(element, box, style, delegation) : undefined;
  const isDraggable = (style.cursor === "move" || style.cursor === "grab") && style.cursor !== parent.style.cursor;
  if (!evidence && handlers.presses.length === 0 && !isDraggable) return undefined;
  return style.pointerEvents === "none" ? undefined : (evidence ?? "hint");
}

/** @type {(element: Element, box: Box, style: Style, delegation: Delegation) => Evidence | undefined} */
function findDelegatedEvidence(element, box, style, delegation) {
  if (element.localName === "a" && !element.hasAttribute("name")) return "link";
  if (element.getAttributeNames().some((name) => ACTION_ATTRIBUTE.test(name))) return "link";
  if (isDelegatedItem(element, box, delegation)) return "sibling";
  const pressStyle = pressStyleOf(element);
  if (pressStyle) return pressStyle === "hover" ? "hint" : "style";
  return isTabStop(element, style) || (style.cursor === "pointer" && isDataItem(element)) ? "hint" : undefined;
}

/** @type {(outer: Delegation, handlers: Handlers, box: Box, evidence: Evidence | undefined, viewport: Box) => Delegation} */
export function childDelegation(outer, handlers, box, evidence, viewport) {
  const delegation = withHandlers(outer, handlers);
  if (evidence === "sibling") return { ...delegation, delegateBox: box, inSibling: true };
  if (!evidence) return delegation;
  const checksTarget = handlers.taps.some(mayReadTarget) || (handlers.taps.length === 0 && delegation.hasListener);
  const fillsViewport = areaOf(intersect(box, viewport)) > areaOf(viewport) * 0.9;
  return { ...delegation, delegateBox: checksTarget && !fillsViewport ? box : undefined, inSibling: false };
}

/** @type {(item: Item) => boolean} Whether the item has text outside the controls that it contains. */
export const hasOwnLabel = (item) =>
  item.children.some((child) => !child.node.clickable && (child.node.label || hasOwnLabel(child)));

/** @type {(item: Item) => Item[]} The outermost controls inside the item. */
export const controlsIn = (item) =>
  item.children.flatMap((child) => (child.node.clickable ? [child] : controlsIn(child)));

/** @type {(item: Item) => void} */
export function demoteToContainer(item) {
  const { position, handle, id, key, icon, consumesDrags, cssMatch, wanted, role } = item.node;
  item.node = {
    position,
    handle,
    id,
    key,
    icon,
    consumesDrags,
    cssMatch,
    wanted,
    role: CONTROL_ROLES.has(role ?? "") ? "" : role,
  };
  item.evidence = undefined;
}

// Runs after the children are added. Decides whether the item is a control or only a container of controls.
/** @type {(item: Item, viewport: Box) => void} */
export function resolveControl(item, viewport) {
  const { evidence, box, setsPointerCursor } = item;
  // React Native makes each cell of a row a touchable, and disables those that have no handler.
  for (const control of controlsIn(item)) {
    if (control.evidence && control.node.disabled && hasOwnLabel(control)) demoteToContainer(control);
  }
  const inner = controlsIn(item);
  const wrapsField =
    inner.length === 1 && inner[0].node.role === "textbox" && !inner[0].node.readonly && !setsPointerCursor;
  const hasDelegatedItems = inner.filter((control) => control.evidence === "sibling").length > 1;
  const onlyGroupsControls =
    inner.length > 0 &&
    (!hasOwnLabel(item) ||
      wrapsField ||
      evidence === "hint" ||
      hasDelegatedItems ||
      (inner.length >= 3 && !setsPointerCursor));
  const maxViewportShare = evidence === "handler" || evidence === "pointer" ? 0.6 : 0.25;
  const isTooLarge =
    (evidence === "hint" || !setsPointerCursor) &&
    areaOf(intersect(box, viewport)) > areaOf(viewport) * maxViewportShare;
  if (onlyGroupsControls || isTooLarge || (item.node.position && !setsPointerCursor)) {
    demoteToContainer(item);
    return;
  }
  for (const control of inner) {
    if (control.evidence === "style" || control.evidence === "hint") demoteToContainer(control);
  }
}

/** @type {(item: Item) => void} Merges a button with an unnamed radio button or checkbox that fills it. */
export function mergeCheckable(item) {
  const [checkable, ...others] = item.children.filter((child) => child.node.clickable);
  if (!checkable?.node.checked || checkable.node.label || checkable.children.length > 0 || others.length > 0) return;
  if (item.node.role !== "button" || areaOf(checkable.box) < areaOf(item.box) * 0.7) return;
  Object.assign(item.node, { role: checkable.node.role, checked: checkable.node.checked });
  item.children = item.children.filter((child) => child !== checkable);
}

/** @type {(item: Item, style: Style, viewport: Box) => boolean} Whether the item dims the page behind a sheet or a menu. */
export function isBackdrop(item, style, viewport) {
  if (!/fixed|absolute/.test(style.position) || areaOf(intersect(item.box, viewport)) < areaOf(viewport) * 0.7)
    return false;
  const alpha = backgroundAlpha(style) * Number(style.opacity);
  const catchesOutsideTaps = item.evidence === "handler" && item.children.length === 0 && style.position === "fixed";
  return style.pointerEvents !== "none" && alpha < 0.95 && (alpha > 0.05 || catchesOutsideTaps);
}

/** @type {(item: Item) => Item} An item for the part of a backdrop that its content leaves free. */
export function createBackdrop({ element, box, clip, children }) {
  /** @type {(item: Item) => Box[]} */
  const contentBoxes = (item) =>
    areaOf(item.box) < areaOf(box) * 0.9 ? [item.box] : item.children.flatMap(contentBoxes);
  const freePart = largestFreePart(intersect(box, clip), children.flatMap(contentBoxes).slice(0, MAX_COVERS));
  const node = { role: "backdrop", clickable: true, handle: handleOf(element) + TEXTS_PER_HANDLE - 1 };
  return createItem(element, node, freePart, clip);
}
