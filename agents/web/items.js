// An item is an element or a text that the walk has found. read.js turns each item into a node of the answer.

import { areaOf, isSliver, union } from "./boxes.js";
import { hasOwnLabel, mergeCheckable, resolveControl } from "./controls.js";
import { drawsSomething } from "./icons.js";
import { nameTextlessControl } from "./names.js";
import { styleOf } from "./styles.js";

/** @import { Box } from "./boxes.js" */
/** @import { Delegation, Evidence } from "./controls.js" */
/** @import { CaseRange } from "./letter_case.js" */
/** @import { WireNode } from "./read.js" */
/** @import { Style } from "./styles.js" */

/**
 * @typedef {object} Item
 * @property {Element} element For a text, the block that contains the text.
 * @property {Partial<WireNode>} node
 * @property {Box} box
 * @property {Box} clip
 * @property {Item[]} children
 * @property {boolean} inControl
 * @property {Box} [paintedBox] The part of the box that is painted, if that is not the whole box.
 * @property {Item} [openTextRun] The child text that the next inline text is appended to.
 * @property {Box} [lastFragment] Set only for a text: the box of the last DOM text node that was appended.
 * @property {Text[]} [texts] The DOM text nodes of a text.
 * @property {CaseRange[]} [caseRanges] The parts of a text whose case `text-transform` changes.
 * @property {boolean} [isClippedAway] The text lies outside a small clip, like the next digit of a rolling counter.
 * @property {boolean} [isBlurred] The text is too blurred to read.
 * @property {Item[]} [captions] Texts that only label a control. They are collected only for `check`.
 * @property {Item} [marker] A list item's number. It is kept out of `children` so that it never decides what is a control.
 * @property {string} [switchState] "true" or "false" if it contains a drawn switch that no control has claimed yet.
 * @property {Box[]} [cells] The cells of a table row.
 * @property {boolean} [floats] It is positioned so that it may lie over scrolling content.
 * @property {Evidence} [evidence] Why an element with no role counts as a control.
 * @property {boolean} [setsPointerCursor] Its cursor is a pointer, and its parent's is not.
 */

/**
 * What an element passes down to its children during the walk.
 * @typedef {object} Context
 * @property {Item} item The item that the children are added to.
 * @property {Style} style The parent element's style.
 * @property {Box} clip
 * @property {Box} absoluteClip The clip for `position: absolute`.
 * @property {Box | undefined} fixedClip The clip for `position: fixed`, if an ancestor is the containing block.
 * @property {Delegation} delegation
 * @property {boolean} inVisibleRow A partly visible row is read in full, so that it stays recognisable.
 * @property {boolean} inScroller
 * @property {boolean} inControl
 * @property {boolean} inDeclaredControl In a control that has a role.
 * @property {Box} controlBox The box of the nearest control that has a role.
 * @property {string} leafControlRole That control's role, if it is one of `ATOMIC_ROLES`.
 * @property {boolean} inDiagram In an SVG whose shapes are listed one by one.
 * @property {boolean} inHeading
 * @property {boolean} isBlurred
 * @property {boolean} inControlLabel In a label whose text is printed as its control's name.
 * @property {boolean} ariaHidden
 */

/** @type {(element: Element, node: Partial<WireNode>, box: Box, clip: Box, inControl?: boolean) => Item} */
export const createItem = (element, node, box, clip, inControl = false) => ({
  element,
  node,
  box,
  clip,
  children: [],
  inControl,
  // Giving every item the same members keeps property access fast.
  paintedBox: undefined,
  openTextRun: undefined,
  lastFragment: undefined,
  texts: undefined,
  caseRanges: undefined,
  isClippedAway: false,
  isBlurred: false,
  captions: undefined,
  marker: undefined,
  switchState: undefined,
  cells: undefined,
  floats: false,
  evidence: undefined,
  setsPointerCursor: false,
});

/** @type {(item: Item) => void} Makes a plain container of a single text into that text. */
function collapseSingleText(item) {
  const { node, children } = item;
  if (children.length !== 1 || !children[0].lastFragment) return;
  if (node.role || node.clickable || node.position || item.floats || item.cells || item.marker) return;
  if (node.consumesDrags) return; // A scroll must keep clear of its whole box.
  const text = children[0];
  node.role = text.node.role;
  node.label = text.node.label;
  node.ticking = text.node.ticking;
  node.struck = text.node.struck;
  // A text can overflow an element with no height, as under `content-visibility: auto` while it is out of view.
  if (areaOf(item.box) === 0 && !item.inControl) item.box = text.box;
  item.paintedBox = text.box;
  item.clip = text.clip;
  item.texts = text.texts;
  item.caseRanges = text.caseRanges;
  item.isBlurred = text.isBlurred;
  item.children = [];
}

/** @type {(item: Item) => boolean} Whether the item is worth sending even if it has no children. */
const isInformative = ({ node, floats, switchState }) =>
  Boolean(
    node.role ||
    node.clickable ||
    node.icon ||
    node.wanted ||
    node.position ||
    node.consumesDrags ||
    floats ||
    switchState,
  );

/** @type {(item: Item) => boolean} */
const isInlineText = ({ element, children }) =>
  styleOf(element).display === "inline" &&
  children.some((child) => child.lastFragment) &&
  children.every((child) => child.children.length === 0);

/** @type {(item: Item, viewport: Box) => boolean} Runs after the children are added. Returns whether to keep the item. */
export function finishItem(item, viewport) {
  if (areaOf(item.box) === 0 && item.children.length > 0 && (item.node.clickable || item.node.role)) {
    item.box = item.children.map((child) => child.box).reduce(union);
    item.paintedBox = undefined;
  }
  if (item.evidence) resolveControl(item, viewport);
  else if (item.node.clickable) mergeCheckable(item);
  const { node } = item;
  // Words in a line of text are never a row of a list, however evenly such lines are spaced.
  if (item.evidence && !node.role && isInlineText(item)) node.role = item.element.localName === "a" ? "link" : "button";
  if (node.clickable && !node.label && !hasOwnLabel(item)) {
    // A disabled button that draws nothing is only a placeholder in a grid.
    if (node.disabled && node.role === "button" && !drawsSomething(item.element)) return false;
    nameTextlessControl(item);
  } else if (node.role === "img" || node.role === "canvas") {
    node.label ||= item.element.getAttribute("title") ?? undefined;
  }
  // The texts inside a heading carry the role.
  if (node.role === "heading") node.role = "";
  collapseSingleText(item);
  return item.children.length > 0 || (isInformative(item) && !isSliver(item.box));
}
