// Works out one element's role, name and state, before the walk visits its children.

import { areaOf, isSliver } from "./boxes.js";
import { findEvidence } from "./controls.js";
import { knobPosition, statusDot } from "./drawn_states.js";
import { focusedElement, handleOf } from "./flat_tree.js";
import { semanticsLabel } from "./flutter.js";
import { iconOf, isIconSized, isSvgIcon, shapeName } from "./icons.js";
import { elementsAtXpath } from "./locators.js";
import {
  ariaName,
  controlOfLabel,
  nameFromMarkup,
  cssContentLabel,
  dataItemId,
  isControlLabel,
  labelsOf,
} from "./names.js";
import { CONTROL_ROLES, hiddenInputOf, roleOf, roleOfHiddenInput } from "./roles.js";
import { userEditedFields } from "./settle.js";
import { addStates, isPlaceholderPassword } from "./states.js";
import { isWhollyStruck } from "./strikes.js";
import { editorText, findEditors, hiddenRangeOf, isKnob, knobValue } from "./widgets.js";

/** @import { Box } from "./boxes.js" */
/** @import { Evidence } from "./controls.js" */
/** @import { Context } from "./items.js" */
/** @import { Handlers } from "./listeners.js" */
/** @import { ReadRequest, WireNode } from "./read.js" */
/** @import { Style } from "./styles.js" */

/** The roles that have a name and a state although they are not controls. */
const NAMED_ROLES = new Set(["img", "image", "progressbar", "meter", "dialog", "alertdialog", "canvas"]);

/** @type {(role: string, box: Box, context: Context) => boolean} Whether it is a control inside another, like a tab's close button. */
const isNestedControl = (role, box, { controlBox, leafControlRole }) =>
  areaOf(box) < areaOf(controlBox) * 0.7 &&
  (role === "link" || role === "button" || (!role && (leafControlRole === "tab" || leafControlRole === "option")));

/** @type {(element: Element, style: Style, handlers: Handlers) => boolean} Words of a label with their own listener, such as "terms". */
const isLinkInLabel = (element, style, handlers) =>
  handlers.taps.length > 0 &&
  style.display === "inline" &&
  /\S/.test(element.textContent ?? "") &&
  element.textContent?.trim() !== (element.closest("label") ?? element).textContent?.trim();

/** @type {(element: Element) => boolean} Whether this is a hidden input that its label or its parent stands in for. */
const hasStandIn = (element) =>
  element instanceof HTMLInputElement &&
  (labelsOf(element).some(hiddenInputOf) ||
    (element.parentElement !== null && hiddenRangeOf(element.parentElement) === element));

/** @type {(element: Element, style: Style) => boolean} Whether any listener on this label only forwards taps to a control. */
const isForwardingLabel = (element, style) =>
  element instanceof HTMLLabelElement &&
  (style.cursor !== "pointer" || element.hasAttribute("for") || controlOfLabel(element) !== null);

/** @type {(element: Element) => boolean} These are never controls: their listeners serve their content, or close them. */
const isPageOrDialog = (element) =>
  element.localName === "body" || element.localName === "dialog" || /dialog$/.test(element.getAttribute("role") ?? "");

/** @type {(element: Element, box: Box) => boolean} */
const mayBeIcon = (element, box) =>
  isIconSized(box) &&
  (element instanceof SVGSVGElement || (!element.firstChild && /^(i|span|.*-icon)$/.test(element.localName)));

/** @type {(element: Element, box: Box, style: Style, handlers: Handlers, context: Context) => string} */
function svgRole(element, box, style, handlers, context) {
  if (!(element instanceof SVGElement)) return "";
  const hasListener = handlers.taps.length + handlers.presses.length > 0;
  if (!(element instanceof SVGSVGElement)) return context.inDiagram && !hasListener && shapeName(element) ? "img" : "";
  if (hasListener && style.cursor !== "pointer" && !isSvgIcon(element, box) && !context.inDeclaredControl)
    return "canvas";
  return nameFromMarkup(element) ? "img" : "";
}

/** Describes the elements of one read. */
export class Describer {
  focus = focusedElement();
  editors = findEditors();

  /** @param {ReadRequest} request */
  constructor(request) {
    this.request = request;
    this.xpathMatches = elementsAtXpath(request.xpath);
  }

  /** @type {(element: Element) => boolean} */
  matchesSelector(element) {
    return this.request.css ? element.matches(this.request.css) : this.xpathMatches.has(element);
  }

  /**
   * @param {Element} element
   * @param {Box} box
   * @param {Style} style
   * @param {Handlers} handlers
   * @param {Context} context
   * @returns {{node: Partial<WireNode>, evidence?: Evidence}}
   */
  describe(element, box, style, handlers, context) {
    const editorField = this.editors.get(element);
    const hiddenInput = context.leafControlRole ? null : (hiddenInputOf(element) ?? hiddenRangeOf(element));
    // An element that stands in for a hidden field gets its name and state from that field.
    const source = editorField ?? hiddenInput ?? element;

    let role = "textbox";
    if (!editorField) role = hiddenInput ? roleOfHiddenInput(element, hiddenInput) : roleOf(element);
    const mayBeControl =
      !hasStandIn(element) &&
      (!context.leafControlRole || isNestedControl(role, box, context) || isLinkInLabel(element, style, handlers));
    if (!mayBeControl && CONTROL_ROLES.has(role)) role = "";
    const isSliderKnob = !role && mayBeControl && isKnob(element, box, style);
    role ||= isSliderKnob ? "slider" : svgRole(element, box, style, handlers, context);
    const hasControlRole = CONTROL_ROLES.has(role);

    let evidence;
    if (mayBeControl && !hasControlRole && role !== "canvas" && !context.inControlLabel) {
      evidence = findEvidence(element, box, style, handlers, context);
      if (evidence && (isPageOrDialog(element) || isForwardingLabel(element, style))) evidence = undefined;
    }
    const clickable = hasControlRole || evidence !== undefined;

    const id = source.getAttribute("id") || source.getAttribute("data-testid") || element.getAttribute("id");
    const cssMatch = this.matchesSelector(source) || this.matchesSelector(element);
    /** @type {Partial<WireNode>} */
    const node = {
      role: role || (evidence === "link" && element.localName === "a" ? "link" : ""),
      clickable,
      handle: handleOf(element),
      id: id ?? undefined,
      key: dataItemId(element),
      link: this.request.whole && element instanceof HTMLAnchorElement ? element.href.slice(0, 2000) : undefined,
      icon: context.inControl || clickable || mayBeIcon(element, box) ? iconOf(element) : undefined,
      consumesDrags: style.touchAction === "none",
      cssMatch,
      wanted: cssMatch || id === this.request.id,
    };
    if (!clickable && !element.firstChild) node.icon ??= statusDot(box, style);

    if (clickable || NAMED_ROLES.has(role)) {
      addStates(node, source, role);
      node.focused = source === this.focus;
      node.inNavigation = element.closest("nav, [role=navigation]") !== null;
      node.label = hiddenInput ? ariaName(hiddenInput) : nameFromMarkup(source);
      if (node.label && !hiddenInput) {
        node.drawnLabel = nameFromMarkup(source, true);
        node.struck = labelsOf(source).some((label) => isControlLabel(label) && isWhollyStruck(label));
      }
      node.label ||= context.inDiagram && !clickable ? shapeName(element) : undefined;
      // An input button draws its value, whatever its accessible name is.
      if (
        source instanceof HTMLInputElement &&
        /^(button|submit|reset)$/.test(source.type) &&
        source.value !== node.label
      )
        node.text = source.value;
      if (editorField) node.value = editorText(element);
      else if (isSliderKnob) node.value = knobValue(element);
      node.isEditor = editorField !== undefined;
      if (this.request.secrets && node.password) {
        const value = Reflect.get(source, "value");
        if (node.focused || userEditedFields.has(source) || !isPlaceholderPassword(value)) node.secret = value;
      }
      node.disabled ||= hasControlRole && !context.inControl && style.pointerEvents === "none" && source === element;
      if (isSliderKnob && !node.value) node.hint = knobPosition(element, box);
    } else if (element instanceof HTMLSelectElement) {
      node.label = nameFromMarkup(element);
    } else if (!role) {
      node.label =
        semanticsLabel(element) || (element.firstChild || isSliver(box) ? undefined : cssContentLabel(element));
      node.role = node.label && "text";
    }
    return { node, evidence };
  }
}
