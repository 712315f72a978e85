// Turns the part of the document that is in view into items. covers.js then finds out what can be seen of each.

import {
  NO_BOX,
  areaOf,
  hasNoInk,
  intersect,
  isClippedToText,
  isNeverPainted,
  isSliver,
  largestOf,
  unite,
} from "./boxes.js";
import {
  backdropOf,
  delegationBelow,
  demote,
  documentDelegation,
  evidenceFor,
  hasOwnWords,
  isBackdrop,
  mergeCheckable,
  weighEvidence,
} from "./controls.js";
import { findDrawnStates, knobPosition, statusDot } from "./drawn_states.js";
import { TEXTS_PER_HANDLE, drawnChildren, focusedElement, handleOf, selfAndAncestors } from "./flat_tree.js";
import { drawnLabel, isDescribedCanvas, markOfRow, runsFlutter } from "./flutter.js";
import { drawsSomething, iconOf, isIconFont, shapeName } from "./icons.js";
import { isTransformed, layersIn } from "./layers.js";
import { handlersOf } from "./listeners.js";
import { elementsAt } from "./locators.js";
import {
  ariaName,
  declaredName,
  generatedPart,
  generatedWords,
  keyOf,
  labelled,
  labelsOf,
  nameTextlessControl,
  namesItsControl,
} from "./names.js";
import { PressStyles } from "./press_styles.js";
import { CONTROL_ROLES, WHOLE_ROLES, inputBehind, isEditor, roleOf, roleOfLabelled, statesOf } from "./roles.js";
import { documentPosition, scrollPosition, viewportElement } from "./scrollers.js";
import { editedFields, isTicking } from "./stillness.js";
import { cellsOf, headsTable } from "./tables.js";
import { drawnText, findEditors, findWheel, isKnob, knobValue, rangeBehind } from "./widgets.js";

/** @import { Box } from "./boxes.js" */
/** @import { Delegation, Evidence } from "./controls.js" */
/** @import { Handlers } from "./listeners.js" */
/** @import { ReadRequest, WireNode } from "./read.js" */

/**
 * @typedef {object} Item
 * @property {Element} element For a text, the block that it flows in.
 * @property {Partial<WireNode>} node
 * @property {Box} box
 * @property {Box} clip
 * @property {Box} [ink] Where it is drawn, if that is less than its box.
 * @property {Item[]} children
 * @property {Item} [run] The text that further inline content joins.
 * @property {Box} [lastLine] For a text: the box of its latest fragment.
 * @property {Text[]} [texts] What it draws.
 * @property {Item[]} [captions] Texts in it that only name a control. Only `check` needs them.
 * @property {string} [drawnSwitch] Whether the one switch that it draws is on, until a control takes that as its state.
 * @property {boolean} [isRolledAway]
 * @property {Box[]} [cells] Those of a table's row.
 * @property {boolean} [floats] It may be a bar over scrolling content.
 * @property {boolean} [inControl]
 * @property {Evidence} [evidence] Why an element with no role counts as a control.
 * @property {boolean} [pointer] Its cursor is a pointer, and its parent's is not.
 */

/**
 * What an element passes down to its children.
 * @typedef {object} Scope
 * @property {Item} item
 * @property {CSSStyleDeclaration} style
 * @property {Box} clip
 * @property {Box} absoluteClip
 * @property {Box} [fixedClip] Set below an element that holds its fixed descendants.
 * @property {boolean} [complete] In a partly visible row, which is read whole so that it stays recognisable.
 * @property {boolean} [scrolls]
 * @property {boolean} [inControl]
 * @property {Delegation} delegation
 * @property {boolean} [inDeclaredControl] In a control that has a role.
 * @property {string} [inWholeControl] Its role.
 * @property {Box} [wholeBox]
 * @property {boolean} [inDrawing] In a diagram, where each shape has a line.
 * @property {boolean} [inHeading]
 * @property {boolean} [decorative]
 * @property {boolean} [muted]
 */

const MOST_ITEMS = 60000;
const SCREENS_OF_A_HUGE_PAGE = 50;
const MOST_LEVELS = 1000;
const LONGEST_TEXT = 5000;
const MOST_SHAPES = 40;
const CHILDLESS =
  "img, input, textarea, select:not([size], [multiple]), option, canvas, video, iframe, progress, meter";

export class Walk {
  /**
   * @param {ReadRequest} request
   * @param {Box} view
   */
  constructor(request, view) {
    this.request = request;
    this.view = view;
    this.layers = layersIn(view);
    this.focus = focusedElement();
    this.viewportElement = viewportElement();
    this.range = new Range();
    this.pressStyles = new PressStyles();
    this.editors = findEditors();
    this.count = 0;
    this.isAfterDivider = false;
    this.sign = "";
    this.level = 0;
    this.cutShort = request.whole && document.getElementsByTagName("*").length > MOST_ITEMS;
    /** How far beyond the view it reads. */
    this.reach = this.cutShort ? view.height * SCREENS_OF_A_HUGE_PAGE : request.whole ? Infinity : 0;
    this.selected = elementsAt(request.xpath);
    /** The ancestors of elements that must be found even if those ancestors are off screen. */
    this.paths = new Set([this.focus, ...this.layers.map((layer) => layer.element)].flatMap(selfAndAncestors));
    /** @type {Item[]} The document, then the fixed layers, which do not scroll with it. */
    this.roots = [];
  }

  /** @returns {Item[]} */
  run() {
    const element = document.documentElement;
    const position = documentPosition();
    const { view } = this;
    const item = { element, node: { handle: handleOf(element), position }, box: view, clip: view, children: [] };
    this.roots.push(item);
    const style = getComputedStyle(element);
    this.visitChildren(element, {
      item,
      style,
      clip: view,
      absoluteClip: view,
      scrolls: position !== undefined,
      delegation: documentDelegation(),
    });
    return this.roots;
  }

  /** @type {(element: Element, scope: Scope) => void} */
  visitChildren(element, scope) {
    const hasWords = hasOwnText(element) && !scope.muted && this.pressStyles.mayHaveWords(element);
    if (hasWords) this.visitGenerated(element, "::before", scope);
    this.level++;
    for (const child of drawnChildren(element)) {
      if (this.count > MOST_ITEMS || this.level > MOST_LEVELS) {
        this.cutShort = true;
        break;
      }
      if (child instanceof Text) this.visitText(child, scope);
      else if (child instanceof Element) this.visit(child, scope);
    }
    this.level--;
    if (hasWords) this.visitGenerated(element, "::after", scope);
  }

  /** @type {(element: Element, part: string, scope: Scope) => void} A sign or a currency belongs to the next text. */
  visitGenerated(element, part, scope) {
    const label = generatedPart(element, part);
    if (!label || !/[\p{L}\p{N}\p{Sc}✓✔✗✘−+-]/u.test(label)) return;
    if (part === "::before" && /^[\p{Sc}−+-]+$/u.test(label)) {
      if (/^\s*\d/.test(element.textContent ?? "")) this.sign = label;
      return;
    }
    const box = element.getBoundingClientRect();
    scope.item.children.push({
      element,
      node: { role: "text", label },
      box,
      clip: scope.clip,
      children: [],
      inControl: scope.inControl,
    });
    scope.item.run = undefined;
  }

  /** @type {(text: Text, scope: Scope) => void} */
  visitText(text, scope) {
    const { item, style } = scope;
    if (!/\S/.test(text.data)) {
      if (item.run) item.run.node.label += " ";
      return;
    }
    if ((scope.muted && !this.request.appearance) || style.visibility !== "visible") return;
    if (!scope.inControl && !this.request.appearance && hasNoInk(style) && !isClippedToText(text)) return;
    this.range.selectNodeContents(text);
    const box = this.range.getBoundingClientRect();
    if (areaOf(box) === 0) return;
    this.isAfterDivider = false;
    if (scope.muted) {
      const caption = { element: item.element, node: {}, box, clip: scope.clip, children: [], texts: [text] };
      if (!isIconFont(style)) (item.captions ??= []).push({ ...caption, lastLine: box });
      return;
    }
    if (isIconFont(style) || (scope.decorative && scope.inControl && /^\s*[^\s\d]\s*$/u.test(text.data))) {
      item.children.push({ element: item.element, node: { icon: text.data }, box, clip: scope.clip, children: [] });
      return;
    }
    const struck = style.textDecorationLine.includes("line-through");
    // A ticker or a rolling digit keeps its other lines just outside a small window.
    const isRolledAway = scope.clip.height < 80 && areaOf(scope.clip) > 0 && isSliver(intersect(box, scope.clip));
    if (item.run && (item.run.node.struck !== struck || item.run.isRolledAway !== isRolledAway)) item.run = undefined;
    if (!item.run) {
      const handle = handleOf(item.element) + Math.min(item.children.length + 1, TEXTS_PER_HANDLE - 1);
      const node = { role: scope.inHeading ? "heading" : "text", label: "", handle, struck };
      item.run = {
        element: item.element,
        node,
        box,
        clip: scope.clip,
        children: [],
        inControl: scope.inControl,
        isRolledAway,
      };
      item.children.push(item.run);
    }
    const { run } = item;
    const apart = run.lastLine && box.x - run.lastLine.x - run.lastLine.width > 2;
    const isRaised = style.verticalAlign === "super" && /\d$/.test(run.node.label ?? "") && /^\d/.test(text.data);
    const words = this.sign ? this.sign + text.data.trimStart() : text.data;
    this.sign = "";
    run.node.label = `${run.node.label}${apart ? " " : ""}${isRaised ? "^" : ""}${words}`.slice(0, LONGEST_TEXT);
    run.node.ticking ||= isTicking(text.parentElement);
    run.box = unite(run.box, box);
    run.lastLine = box;
    (run.texts ??= []).push(text);
  }

  /** @type {(element: Element, box: Box, scope: Scope) => boolean} */
  mayShow(element, box, scope) {
    const { reach } = this;
    if (reach === Infinity || scope.complete || box.width === 0 || box.height === 0 || this.paths.has(element))
      return true;
    const clip = reach ? { ...this.view, y: -reach, height: reach * 2 } : scope.clip;
    if (box.y >= clip.y + clip.height || box.x >= clip.x + clip.width) return false;
    const bottom = box.y + box.height > clip.y ? Infinity : box.y + element.scrollHeight;
    return bottom > clip.y && (box.x + box.width > clip.x || box.x + element.scrollWidth > clip.x);
  }

  /** @type {(element: Element, outer: Scope) => void} */
  visit(element, outer) {
    const box = element.getBoundingClientRect();
    if (!this.mayShow(element, box, outer)) return;
    const style = getComputedStyle(element);
    const { display, position } = style;
    if (display === "none" || (style.opacity === "0" && !isInvisibleControl(element, box))) return;
    if (isDescribedCanvas(element) || (isNeverPainted(element, style) && !element.matches(":has(input), input")))
      return;
    if (element.localName === "br" && outer.item.run) outer.item.run.node.label += " ";
    if (element.localName === "hr" || element.role === "separator") this.isAfterDivider = box.width > box.height;
    const handlers = handlersOf(element);
    const { node, evidence } =
      style.visibility === "visible" ? this.describe(element, box, style, handlers, outer) : { node: {} };
    if (node.clickable) [node.afterDivider, this.isAfterDivider] = [this.isAfterDivider, false];
    const childless =
      element.matches(CHILDLESS) || isEditor(element) || this.editors.has(element) || isGlyph(element, box);
    const scope = {
      ...outer,
      style,
      decorative: outer.decorative || element.ariaHidden === "true",
      muted: !node.clickable && (outer.muted || namesItsControl(element)),
      inHeading: outer.inHeading || node.role === "heading",
      inDrawing: outer.inDrawing || (!outer.inControl && isDiagram(element, box)),
      delegation: delegationBelow(outer.delegation, handlers, box, evidence, this.view),
    };
    const plain = !node.role && !node.clickable && !node.wanted && !node.icon && !childless;
    if (plain && (display === "contents" || (display === "inline" && !/absolute|fixed/.test(position)))) {
      this.visitChildren(element, scope);
      return;
    }
    const clip =
      position === "fixed" ? (outer.fixedClip ?? this.view) : position === "absolute" ? outer.absoluteClip : outer.clip;
    /** @type {Item} */
    const item = { element, node, box, clip, children: [], inControl: outer.inControl, evidence };
    item.cells = cellsOf(element, box, this.view);
    node.headsTable = item.cells && headsTable(element);
    item.pointer = style.cursor === "pointer" && outer.style.cursor !== "pointer";
    if (display === "inline" && !childless && !(element instanceof SVGElement))
      item.ink = largestOf([...element.getClientRects()].map((line) => intersect(line, clip)));
    item.ink ??= runsFlutter ? markOfRow(element, box) : undefined;
    item.floats = position === "fixed" || position === "sticky" || (position === "absolute" && !outer.scrolls);
    const hoisted = position === "fixed" && !outer.fixedClip && outer.scrolls && !outer.inControl;
    this.count++;
    if (!childless) this.descend(item, { ...scope, item, clip, scrolls: outer.scrolls && !hoisted });
    findWheel(item, style, handlers);
    findDrawnStates(item, style);
    const unnamed = !CONTROL_ROLES.has(node.role ?? "") || (node.role === "button" && !node.label);
    if ((scope.delegation.heard || handlers.presses.length > 0) && unnamed && isBackdrop(item, style, this.view)) {
      demote(item);
      item.children.push(backdropOf(item));
    }
    if (element instanceof HTMLTextAreaElement) node.position = scrollPosition(element, style);
    if (finishItem(item, this.view)) (hoisted ? this.roots : outer.item.children).push(item);
    else if (item.captions) (outer.item.captions ??= []).push(...item.captions);
    if (!hoisted) outer.item.run = undefined;
  }

  /** @type {(item: Item, scope: Scope) => void} */
  descend(item, scope) {
    const { element, node, box } = item;
    const { style } = scope;
    if (style.contentVisibility === "hidden") return;
    const clips =
      element !== this.viewportElement &&
      (style.display !== "inline" || element instanceof SVGSVGElement) &&
      style.display !== "contents";
    if (clips && (style.overflow !== "visible" || /paint|strict|content/.test(style.contain))) {
      // A collapsed panel, or words for screen readers, which count only as the name of a control.
      const collapsed =
        (box.width < 2 && style.overflowX !== "visible") || (box.height < 2 && style.overflowY !== "visible");
      if (collapsed && !scope.inControl && !this.paths.has(element)) return;
      const across = style.overflowX === "visible" && style.overflowY === "clip" ? scope.clip : box;
      const down = style.overflowY === "visible" && style.overflowX === "clip" ? scope.clip : box;
      scope.clip = intersect(scope.clip, { x: across.x, width: across.width, y: down.y, height: down.height });
      if (style.visibility === "visible") node.position = scrollPosition(element, style);
    }
    const holdsFixed =
      isTransformed(style) || style.filter !== "none" || /layout|paint|strict|content/.test(style.contain);
    if (holdsFixed) scope.fixedClip = scope.clip;
    if (holdsFixed || style.position !== "static") scope.absoluteClip = scope.clip;
    const rowSized = areaOf(box) > 0 && box.height < this.view.height * 0.6 && box.width <= this.view.width;
    scope.complete = !node.position && (scope.complete || (rowSized && areaOf(intersect(box, item.clip)) > 0));
    scope.scrolls ||= node.position !== undefined;
    const declared = CONTROL_ROLES.has(node.role ?? "");
    scope.inControl ||= declared || (item.evidence !== undefined && rowSized && (item.pointer || box.height < 120));
    scope.inDeclaredControl ||= declared && node.role !== "treeitem";
    if (declared) scope.inWholeControl = WHOLE_ROLES.has(node.role ?? "") ? node.role : undefined;
    if (declared) scope.wholeBox = box;
    this.visitChildren(element, scope);
  }

  /**
   * @param {Element} element
   * @param {Box} box
   * @param {CSSStyleDeclaration} style
   * @param {Handlers} handlers
   * @param {Scope} outer
   * @returns {{node: Partial<WireNode>, evidence?: Evidence}}
   */
  describe(element, box, style, handlers, outer) {
    const { css, id } = this.request;
    const editor = this.editors.get(element);
    const input = outer.inWholeControl ? null : (inputBehind(element) ?? rangeBehind(element));
    const source = editor ?? input ?? element;
    let role = editor ? "textbox" : input ? roleOfLabelled(element, input) : roleOf(element);
    const shownByLabel =
      element instanceof HTMLInputElement &&
      (labelsOf(element).some(inputBehind) ||
        (element.parentElement !== null && rangeBehind(element.parentElement) === element));
    const mayAct = !shownByLabel && (!outer.inWholeControl || isNestedControl(role, box, outer));
    if (!mayAct && CONTROL_ROLES.has(role)) role = "";
    const knob = !role && mayAct && isKnob(element, box, style);
    role ||= knob ? "slider" : roleInDrawing(element, box, style, handlers, outer);
    const control = CONTROL_ROLES.has(role);
    const mayClick =
      mayAct &&
      !control &&
      role !== "canvas" &&
      !outer.muted &&
      !element.matches("body, dialog, [role$=dialog]") &&
      !isCaption(element, style);
    const evidence = mayClick ? evidenceFor(element, box, style, handlers, outer, this.pressStyles) : undefined;
    const clickable = control || evidence !== undefined;
    const ownId = source.getAttribute("id") || source.getAttribute("data-testid") || element.getAttribute("id");
    const cssMatch = [source, element].some((one) => (css ? one.matches(css) : this.selected.has(one)));
    /** @type {Partial<WireNode>} */
    const node = {
      role: role || (evidence === "link" && element.localName === "a" ? "link" : ""),
      clickable,
      handle: handleOf(element),
      id: ownId ?? undefined,
      key: keyOf(element),
      icon: outer.inControl || clickable || isSmallPicture(element, box) ? iconOf(element) : undefined,
      grabs: style.touchAction === "none",
      cssMatch,
      wanted: cssMatch || ownId === id,
    };
    if (!clickable && !element.firstChild) node.icon ??= statusDot(box, style);
    if (clickable || /^(img|image|progressbar|meter|(alert)?dialog|canvas)$/.test(role)) {
      Object.assign(node, statesOf(source, role), {
        focused: source === this.focus,
        navigates: element.closest("nav, [role=navigation]") !== null,
      });
      node.label = input ? ariaName(input) : declaredName(source);
      node.label ||= outer.inDrawing && !clickable ? shapeName(element) : undefined;
      node.value = editor ? drawnText(element) : knob ? knobValue(element) : node.value;
      node.isEditor = editor !== undefined;
      if (this.request.secrets && node.password && (node.focused || editedFields.has(source)))
        node.secret = Reflect.get(source, "value");
      node.disabled ||= control && !outer.inControl && style.pointerEvents === "none" && source === element;
      if (knob && !node.value) node.hint = knobPosition(element, box);
    } else if (element instanceof HTMLSelectElement) {
      node.label = declaredName(element);
    } else if (!role) {
      node.label = drawnLabel(element) || (element.firstChild || isSliver(box) ? undefined : generatedWords(element));
      node.role = node.label && "text";
    }
    return { node, evidence };
  }
}

/** @type {(role: string, box: Box, outer: Scope) => boolean} A tab's own close button, or a link in a checkbox's caption. */
const isNestedControl = (role, box, outer) =>
  areaOf(box) < areaOf(outer.wholeBox ?? NO_BOX) * 0.7 &&
  (role === "link" || role === "button" || (!role && /^(tab|option)$/.test(outer.inWholeControl ?? "")));

// A label whose listener only forwards a tap to a control.
/** @type {(element: Element, style: CSSStyleDeclaration) => boolean} */
const isCaption = (element, style) =>
  element instanceof HTMLLabelElement &&
  (style.cursor !== "pointer" || element.hasAttribute("for") || labelled(element) !== null);

/** @type {(element: Element, box: Box) => boolean} An SVG of a few basic shapes, not an illustration. */
const isDiagram = (element, box) =>
  element instanceof SVGSVGElement &&
  !isGlyph(element, box) &&
  Math.min(box.width, box.height) > 32 &&
  element.querySelectorAll("*").length <= MOST_SHAPES &&
  (!element.querySelector("path") || handlersOf(element).presses.length > 0);

/** @type {(element: Element) => boolean} Whether it begins or ends with a text of its own. */
const hasOwnText = ({ firstChild, lastChild }) =>
  (firstChild instanceof Text && /\S/.test(firstChild.data)) ||
  (lastChild instanceof Text && /\S/.test(lastChild.data));

/** @type {(element: Element, box: Box) => boolean} */
const isSmallPicture = (element, box) =>
  Math.max(box.width, box.height) <= 48 &&
  (element instanceof SVGSVGElement || (!element.firstChild && /^(i|span|.*-icon)$/.test(element.localName)));

/** @type {(element: Element, box: Box) => boolean} An SVG icon, whose shapes are not listed. */
const isGlyph = (element, box) =>
  element instanceof SVGSVGElement && Math.max(box.width, box.height) <= 48 && !element.querySelector("text");

/** @type {(element: Element, box: Box, style: CSSStyleDeclaration, handlers: Handlers, outer: Scope) => string} */
function roleInDrawing(element, box, style, handlers, outer) {
  if (!(element instanceof SVGElement)) return "";
  const listens = handlers.taps.length + handlers.presses.length > 0;
  if (!(element instanceof SVGSVGElement)) return outer.inDrawing && !listens && shapeName(element) ? "img" : "";
  const surface = listens && style.cursor !== "pointer" && !isGlyph(element, box) && !outer.inDeclaredControl;
  return surface ? "canvas" : declaredName(element) ? "img" : "";
}

/** @type {(element: Element, box: Box) => boolean} A transparent native control, laid over a picture of one. */
const isInvisibleControl = (element, box) =>
  element.matches("select, input, textarea, button") &&
  getComputedStyle(element).pointerEvents !== "none" &&
  box.width >= 10 &&
  box.height >= 10 &&
  element.ariaHidden !== "true";

/** @type {(item: Item, view: Box) => boolean} Runs after the children are added. False means drop the item. */
function finishItem(item, view) {
  if (areaOf(item.box) === 0 && item.children.length > 0 && (item.node.clickable || item.node.role)) {
    item.box = item.children.map((child) => child.box).reduce(unite);
    item.ink = undefined;
  }
  if (item.evidence) weighEvidence(item, view);
  else if (item.node.clickable) mergeCheckable(item);
  const { node, children } = item;
  if (node.clickable && !node.label && !hasOwnWords(item)) {
    // A disabled button that draws nothing is only a placeholder in a grid.
    if (node.disabled && node.role === "button" && !drawsSomething(item.element)) return false;
    nameTextlessControl(item);
  } else if (node.role === "img" || node.role === "canvas")
    node.label ||= item.element.getAttribute("title") ?? undefined;
  if (node.role === "heading") node.role = "";
  const [only] = children;
  if (
    children.length === 1 &&
    only.lastLine &&
    !node.role &&
    !node.clickable &&
    !node.position &&
    !item.floats &&
    !item.cells
  ) {
    Object.assign(node, {
      role: only.node.role,
      label: only.node.label,
      ticking: only.node.ticking,
      struck: only.node.struck,
    });
    Object.assign(item, { ink: only.box, clip: only.clip, texts: only.texts, children: [] });
  }
  const tells =
    node.role ||
    node.clickable ||
    node.icon ||
    node.wanted ||
    node.position ||
    node.grabs ||
    item.floats ||
    item.drawnSwitch;
  return children.length > 0 || (Boolean(tells) && !isSliver(item.box));
}
