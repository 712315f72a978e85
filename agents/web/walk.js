// Walks the part of the document that is in the viewport, and builds a tree of items. covers.js then finds out how much
// of each item is visible.

import { EMPTY_BOX, areaOf, boxOf, intersect, largestOf, lineBoxesOf, overlaps } from "./boxes.js";
import { childDelegation, createBackdrop, demoteToContainer, documentDelegation, isBackdrop } from "./controls.js";
import { Describer } from "./describe.js";
import { sortChildren } from "./drawn_order.js";
import { findDrawnStates } from "./drawn_states.js";
import { flatChildren, handleOf, selfAndAncestors } from "./flat_tree.js";
import { checkMarkBox, isDescribedCanvas, runsFlutter } from "./flutter.js";
import { isDiagram, isSvgIcon } from "./icons.js";
import { addFileInputTexts, addImpliedText } from "./implied_texts.js";
import { createItem, finishItem } from "./items.js";
import { layersIn } from "./layers.js";
import { addListMarker } from "./list_markers.js";
import { handlersOf } from "./listeners.js";
import { isMaskedAway } from "./masks.js";
import { isControlLabel, labelsOf } from "./names.js";
import { ATOMIC_ROLES, CONTROL_ROLES, isEditor } from "./roles.js";
import { documentPosition, scrollPosition, viewportElement } from "./scrollers.js";
import { mayGenerateText } from "./style_rules.js";
import { blurRadius, isNeverPainted, isTransformed, styleOf } from "./styles.js";
import { cellsOf, hasSpanningCell, isHeaderRow } from "./tables.js";
import { TextCollector, appendSpace } from "./texts.js";
import { findWheel } from "./widgets.js";

/** @import { Box } from "./boxes.js" */
/** @import { Context, Item } from "./items.js" */
/** @import { ReadRequest } from "./read.js" */
/** @import { Style } from "./styles.js" */

const MAX_ITEMS = 60000;
const MAX_DEPTH = 1000;
const UNREADABLE_BLUR = 4;

/** How many screens above and below the viewport are read of a page that has more than `MAX_ITEMS` elements. */
const MAX_SCREENS = 50;

const LEAF_TAGS = new Set("img input textarea option canvas video iframe progress meter".split(" "));

/** @type {(element: Element, tag: string, box: Box) => boolean} Whether the element's children are not listed. */
const isLeaf = (element, tag, box) =>
  LEAF_TAGS.has(tag) ||
  (tag === "select" && !element.matches("[size], [multiple]")) ||
  isEditor(element) ||
  isSvgIcon(element, box);

/** @type {(element: Element, box: Box) => boolean} Whether it is a native control that may be laid over a picture of one. */
const isTransparentControl = (element, box) =>
  element.matches("select, input, textarea, button") &&
  styleOf(element).pointerEvents !== "none" &&
  box.width >= 10 &&
  box.height >= 10 &&
  element.ariaHidden !== "true";

/** @type {(element: Element, box: Box, style: Style) => boolean} Whether to skip the element and its descendants. */
const isHidden = (element, box, style) =>
  style.display === "none" ||
  ((style.opacity === "0" || isMaskedAway(element, box, style)) && !isTransparentControl(element, box)) ||
  isDescribedCanvas(element) ||
  (isNeverPainted(element, style) && !element.matches(":has(input), input"));

/** @type {(style: Style) => boolean} Whether `position: fixed` inside the element is relative to the element. */
const containsFixed = (style) =>
  isTransformed(style) || style.filter !== "none" || /layout|paint|strict|content/.test(style.contain);

/** @type {(element: Element, style: Style) => boolean} */
const clipsChildren = (element, style) =>
  (style.display !== "inline" || element instanceof SVGSVGElement) &&
  style.display !== "contents" &&
  (style.overflowX !== "visible" || style.overflowY !== "visible" || /paint|strict|content/.test(style.contain));

/** @type {(clip: Box, box: Box, style: Style) => Box} `overflow: clip` can apply to one axis only. */
function narrowClip(clip, box, { overflowX, overflowY }) {
  const { x, width } = overflowX === "visible" && overflowY === "clip" ? clip : box;
  const { y, height } = overflowY === "visible" && overflowX === "clip" ? clip : box;
  return intersect(clip, { x, y, width, height });
}

export class Walk {
  /** @type {Item[]} The document, then the fixed layers, which do not scroll with the document. */
  roots = [];
  /** @type {Element[]} */
  elementsInView = [];
  /** @type {Element[]} All that were visited, if the request is for their appearance. */
  drawnElements = [];
  itemCount = 0;
  depth = 0;
  isAfterDivider = false;
  viewportElement = viewportElement();

  /**
   * @param {ReadRequest} request
   * @param {Box} viewport
   */
  constructor(request, viewport) {
    this.viewport = viewport;
    this.layers = layersIn(viewport);
    this.describer = new Describer(request);
    this.texts = new TextCollector(request.appearance);
    this.cutShort = request.whole && document.getElementsByTagName("*").length > MAX_ITEMS;
    /** How far above and below the top of the viewport to read. Zero means only what is in view. */
    this.readDistance = request.whole ? Infinity : 0;
    if (this.cutShort) this.readDistance = viewport.height * MAX_SCREENS;
    const required = [this.describer.focus, ...this.layers.map((layer) => layer.element)];
    /** The walk must reach the focus and the layers, even through ancestors that are off screen. */
    this.alwaysVisited = new Set(required.flatMap(selfAndAncestors));
  }

  /** @returns {Item[]} */
  run() {
    const element = document.documentElement;
    const position = documentPosition();
    const { viewport } = this;
    const item = createItem(element, { handle: handleOf(element), position }, viewport, viewport);
    this.roots.push(item);
    this.visitChildren(element, flatChildren(element), {
      item,
      style: styleOf(element),
      clip: viewport,
      absoluteClip: viewport,
      fixedClip: undefined,
      delegation: documentDelegation(),
      inVisibleRow: false,
      inScroller: position !== undefined,
      inControl: false,
      inDeclaredControl: false,
      controlBox: EMPTY_BOX,
      leafControlRole: "",
      inDiagram: false,
      inHeading: false,
      isBlurred: false,
      inControlLabel: false,
      ariaHidden: false,
    });
    return this.roots;
  }

  /** @type {(element: Element, children: Node[], context: Context) => void} */
  visitChildren(element, children, context) {
    const hasPseudoText =
      !context.inControlLabel &&
      children.length > 0 &&
      mayGenerateText(element) &&
      /\S/.test(element.textContent ?? "");
    if (hasPseudoText) this.texts.addPseudoText(element, "::before", context);
    addImpliedText(element, context);
    if (element.localName === "math") return;
    this.depth++;
    for (const child of children) {
      if (this.itemCount > MAX_ITEMS || this.depth > MAX_DEPTH) {
        this.cutShort = true;
        break;
      }
      if (child instanceof Element) this.visit(child, context);
      else if (child instanceof Text && this.texts.addText(child, context)) this.isAfterDivider = false;
    }
    this.depth--;
    if (hasPseudoText) this.texts.addPseudoText(element, "::after", context);
  }

  /** @type {(element: Element, box: Box, context: Context) => boolean} Whether the element, or content that overflows it, may be in view. */
  mayBeInView(element, box, context) {
    const distance = this.readDistance;
    if (distance === Infinity || context.inVisibleRow || areaOf(box) === 0 || this.alwaysVisited.has(element))
      return true;
    const clip = distance ? { ...this.viewport, y: -distance, height: distance * 2 } : context.clip;
    if (box.y >= clip.y + clip.height || box.x >= clip.x + clip.width) return false;
    return (
      (box.y + box.height > clip.y || box.y + element.scrollHeight > clip.y) &&
      (box.x + box.width > clip.x || box.x + element.scrollWidth > clip.x)
    );
  }

  /** @type {(position: string, context: Context) => Box} */
  clipFor(position, context) {
    if (position === "fixed") return context.fixedClip ?? this.viewport;
    return position === "absolute" ? context.absoluteClip : context.clip;
  }

  /** @type {(box: Box, style: Style) => boolean} A check covers a section below the fold that fades in once it is reached. */
  mayFadeIn(box, style) {
    const isInFlow = style.position === "static" || style.position === "relative";
    return this.texts.forCheck && isInFlow && style.opacity === "0" && box.y >= this.viewport.y + this.viewport.height;
  }

  /** @type {(element: Element, parent: Context) => void} */
  visit(element, parent) {
    const box = boxOf(element);
    if (!this.mayBeInView(element, box, parent)) return;
    const style = styleOf(element);
    if (isHidden(element, box, style) && !this.mayFadeIn(box, style)) return;
    if (overlaps(box, parent.clip)) this.elementsInView.push(element);
    if (this.texts.forCheck) this.drawnElements.push(element);
    const { display, position } = style;
    const tag = element.localName;
    if (tag === "br") appendSpace(parent.item);
    if (tag === "hr" || element.role === "separator") this.isAfterDivider = box.width > box.height;

    const handlers = handlersOf(element);
    const { node, evidence } =
      style.visibility === "visible" ? this.describer.describe(element, box, style, handlers, parent) : { node: {} };
    if (node.clickable) {
      node.afterDivider = this.isAfterDivider;
      this.isAfterDivider = false;
    }
    const context = { ...parent };
    context.style = style;
    context.ariaHidden ||= element.ariaHidden === "true";
    context.inControlLabel = !node.clickable && (parent.inControlLabel || isControlLabel(element));
    context.isBlurred ||= blurRadius(style) >= UNREADABLE_BLUR;
    context.inHeading ||= node.role === "heading";
    context.inDiagram ||= !parent.inControl && isDiagram(element, box);
    context.delegation = childDelegation(parent.delegation, handlers, box, evidence, this.viewport);

    const leaf = isLeaf(element, tag, box) || this.describer.editors.has(element);
    const flowsInParent = display === "contents" || (display === "inline" && !/absolute|fixed/.test(position));
    // A labelled result is a text of its own, so that a target can name it.
    const isResult = tag === "output" && labelsOf(element).length > 0;
    if (flowsInParent && !leaf && !isResult && !node.role && !node.clickable && !node.wanted && !node.icon) {
      this.visitChildren(element, flatChildren(element), context);
      return;
    }

    const item = createItem(element, node, box, this.clipFor(position, parent), parent.inControl);
    this.itemCount++;
    item.evidence = evidence;
    item.cells = cellsOf(element, box, this.viewport);
    if (item.cells) {
      node.isHeaderRow = isHeaderRow(element);
      node.hasSpanningCell = hasSpanningCell(element);
    }
    item.setsPointerCursor = evidence !== undefined && style.cursor === "pointer" && parent.style.cursor !== "pointer";
    if (display === "inline" && !leaf && !(element instanceof SVGElement))
      item.paintedBox = largestOf(lineBoxesOf(element).map((line) => intersect(line, item.clip)));
    else if (runsFlutter) item.paintedBox = checkMarkBox(element, box);
    item.floats = position === "fixed" || position === "sticky" || (position === "absolute" && !parent.inScroller);
    const isRoot = position === "fixed" && !parent.fixedClip && parent.inScroller && !parent.inControl;

    context.item = item;
    context.clip = item.clip;
    context.inScroller &&= !isRoot;
    if (!leaf) this.descend(item, context);

    sortChildren(item, style);
    findWheel(item, style, handlers);
    findDrawnStates(item, style);
    if (tag === "li") addListMarker(item, context.clip);
    const isNamedControl = CONTROL_ROLES.has(node.role ?? "") && (node.role !== "button" || node.label);
    const hasListener = context.delegation.hasListener || handlers.presses.length > 0;
    if (hasListener && !isNamedControl && isBackdrop(item, style, this.viewport)) {
      demoteToContainer(item);
      item.children.push(createBackdrop(item));
    }
    if (tag === "textarea") node.position = scrollPosition(element, style);

    const siblings = isRoot ? this.roots : parent.item.children;
    if (finishItem(item, this.viewport)) siblings.push(item);
    else if (item.captions) (parent.item.captions ??= []).push(...item.captions);
    // `check` judges the page's own texts, and not the browser's.
    if (node.isFileInput && !this.texts.forCheck) addFileInputTexts(item);
    if (!isRoot) parent.item.openTextRun = undefined;
  }

  /** @type {(item: Item, context: Context) => void} Completes the context for the item's children, and visits them. */
  descend(item, context) {
    const { element, node, box } = item;
    const { style } = context;
    if (style.contentVisibility === "hidden") return;
    if (element !== this.viewportElement && clipsChildren(element, style)) {
      // This is a collapsed panel, or text for screen readers. Such text counts only as the name of a control.
      const isCollapsed =
        (box.width < 2 && style.overflowX !== "visible") || (box.height < 2 && style.overflowY !== "visible");
      if (isCollapsed && !context.inControl && !this.alwaysVisited.has(element)) return;
      context.clip = narrowClip(context.clip, box, style);
      if (style.visibility === "visible") node.position = scrollPosition(element, style);
    }
    const children = flatChildren(element);
    if (children.some((child) => child instanceof Element)) {
      if (containsFixed(style)) context.fixedClip = context.absoluteClip = context.clip;
      if (style.position !== "static") context.absoluteClip = context.clip;
    }
    const isRowSized = areaOf(box) > 0 && box.height < this.viewport.height * 0.6 && box.width <= this.viewport.width;
    context.inVisibleRow ||= isRowSized && areaOf(intersect(box, item.clip)) > 0;
    if (node.position) {
      context.inVisibleRow = false;
      context.inScroller = true;
    }
    const role = node.role ?? "";
    if (CONTROL_ROLES.has(role)) {
      context.inControl = true;
      context.inDeclaredControl ||= role !== "treeitem";
      context.leafControlRole = ATOMIC_ROLES.has(role) ? role : "";
      context.controlBox = box;
    } else if (item.evidence && isRowSized && (item.setsPointerCursor || box.height < 120)) {
      context.inControl = true;
    }
    this.visitChildren(element, children, context);
  }
}
