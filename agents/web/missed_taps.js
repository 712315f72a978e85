// Notices that a tap goes to something other than what the finger came down on. The page may move the control away, as
// when leaving a field adds a line above a button, or put another one over it, as when a menu opens on the press.

import { areaOf, containsPoint } from "./boxes.js";
import { asShown } from "./bullets.js";
import { selfAndAncestors, shadowRootOf, treeScopeOf } from "./flat_tree.js";
import { handlersOf } from "./listeners.js";
import { controlOfLabel } from "./names.js";
import { nativeSetTimeout } from "./pending.js";
import { CONTROL_ROLES, roleOf } from "./roles.js";
import { styleOf } from "./styles.js";

/** @import { Point } from "./boxes.js" */

/**
 * @typedef {object} Press
 * @property {Element[]} path What was under the finger. An event's path omits closed shadow roots, so a hit test adds those.
 * @property {Element | undefined} control The innermost control in the path.
 * @property {string} text That control's text, or else the innermost element's.
 * @property {boolean} needsClick The control does nothing unless the click reaches it.
 * @property {boolean} isDiverted The browser has given the touch to a control near the finger.
 * @property {Point} point
 * @property {boolean} hasClicked
 * @property {boolean} wasRead The host has read the page since, so it knows what a further tap will reach.
 */

/** A finger that moves further than this is dragging, or is making another tap. */
const TAP_SLOP = 4;

/** @type {Press | undefined} */
let press;

/** @type {string | undefined} The tag and the text of the element that received the last tap instead of its target. */
let missedTap;

/** @type {(element: Element) => string} */
const textOf = (element) =>
  (element.ariaLabel ?? asShown(element.textContent ?? "", getComputedStyle(element)))
    .slice(0, 1000)
    .replace(/\s+/g, " ")
    .trim()
    .slice(0, 100);

/** @type {(event: Event) => Element[]} */
const pathOf = (event) => event.composedPath().filter((element) => element instanceof Element);

/** @type {(event: MouseEvent, point: Point) => boolean} */
const isAt = ({ clientX, clientY }, { x, y }) => Math.hypot(clientX - x, clientY - y) <= TAP_SLOP;

/** @type {(element: Element) => boolean} */
const isControl = (element) =>
  CONTROL_ROLES.has(roleOf(element)) || element.localName === "label" || handlersOf(element).taps.length > 0;

/** @type {(element: Element) => boolean} It is a control by weaker evidence, such as a selector that a listener tests. */
function mayBeControl(element) {
  const { parentElement: parent } = element;
  const delegates = [...selfAndAncestors(parent), document, window];
  return (
    handlersOf(element).presses.length > 0 ||
    (styleOf(element).cursor === "pointer" && parent !== null && styleOf(parent).cursor !== "pointer") ||
    delegates.some((delegate) => handlersOf(delegate).selectors.some((selector) => element.matches(selector)))
  );
}

/** @type {(element: Element) => boolean} A tap on the layer behind a menu chooses nothing. */
const fillsScreen = (element) => areaOf(element.getBoundingClientRect()) > innerWidth * innerHeight * 0.7;

/** @type {(path: Element[], control: Element) => boolean} */
function needsClick(path, control) {
  if (/^(textbox|slider|combobox)$/.test(roleOf(control))) return false;
  const inside = path.slice(0, path.indexOf(control) + 1);
  return handlersOf(control).taps.length > 0 || inside.every((element) => handlersOf(element).presses.length === 0);
}

/** @type {(label: Element, control: Element) => boolean} */
const isLabelOf = (label, control) => label instanceof HTMLLabelElement && controlOfLabel(label) === control;

// A control and its label count as one. The box counts too, since a hit test on slotted text omits the shadow tree.
/** @type {(control: Element, point: Point, hits: Element[]) => boolean} */
const isUnder = (control, point, hits) =>
  containsPoint(control.getBoundingClientRect(), point) ||
  hits.some((element) => element === control || isLabelOf(element, control) || isLabelOf(control, element));

/** @type {(event: PointerEvent) => void} */
function notePress(event) {
  if (!event.isTrusted) return;
  const point = { x: event.clientX, y: event.clientY };
  // The second tap of a double tap is meant for the same element as the first.
  if (press?.hasClicked && !press.wasRead && isAt(event, press.point)) {
    press.hasClicked = false;
    return;
  }
  const path = pathOf(event);
  const control = path.find(isControl);
  const underFinger = pathAt(point);
  const receiver = path.find((element) => isControl(element) || mayBeControl(element));
  press = path[0] && {
    path: [...path, ...underFinger],
    isDiverted: receiver !== undefined && !isUnder(receiver, point, underFinger),
    control,
    text: textOf(control ?? path[0]),
    needsClick: Boolean(control && containsPoint(control.getBoundingClientRect(), point) && needsClick(path, control)),
    point,
    hasClicked: false,
    wasRead: false,
  };
}

/**
 * What has come between the finger and what it pressed: a control, or else any element. A new part of the pressed
 * control, such as a ripple, does not count. Nor does a copy that the page has drawn in that control's place.
 * @type {(path: Element[], press: Press) => {element: Element, isControl: boolean} | undefined}
 */
function intruderIn(path, { path: pressedPath, control, text }) {
  const added = path.filter((element) => !pressedPath.includes(element) && !fillsScreen(element));
  const staysInControl = control !== undefined && path.includes(control) && !fillsScreen(control);
  const newControl = added.find((element) => isControl(element) || (!staysInControl && mayBeControl(element)));
  if (added.length === 0 || (!newControl && staysInControl)) return undefined;
  /** @type {(element: Element) => boolean} */
  const isCopy = (element) => textOf(element).replace(/\d/g, "") === text.replace(/\d/g, "");
  const element = newControl ?? added[0];
  const original = control ?? pressedPath[0];
  const wasRedrawn = !original.isConnected && added.some(isCopy);
  return wasRedrawn ? undefined : { element, isControl: newControl !== undefined };
}

/** @type {(point: Point) => Element[]} */
function pathAt({ x, y }) {
  let hit = document.elementFromPoint(x, y);
  for (let outer; hit && hit !== outer;) {
    outer = hit;
    hit = shadowRootOf(outer)?.elementFromPoint(x, y) ?? outer;
  }
  return selfAndAncestors(hit);
}

/** @type {() => boolean} */
export function hasTargetMoved() {
  if (!press?.needsClick || !press.control?.checkVisibility()) return false;
  const { control, point } = press;
  const hit = treeScopeOf(control).elementFromPoint(point.x, point.y);
  return !containsPoint(control.getBoundingClientRect(), point) && !selfAndAncestors(hit).includes(control);
}

/** @type {TouchEvent | undefined} */
let touchStart;

/** @type {() => boolean} Whether the click would go to another element if the finger came up now. */
export function wouldTapMiss() {
  if (!press || press.hasClicked || press.wasRead) return false;
  if (press.isDiverted || hasTargetMoved()) return true;
  // No click follows a touch whose default action was prevented.
  return !touchStart?.defaultPrevented && intruderIn(pathAt(press.point), press)?.isControl === true;
}

/** @type {MutationObserver | undefined} */
let reaction;

/** @type {(onChange: () => void) => void} Calls back if the page changes while it handles the current event. */
function watchReaction(onChange) {
  const observer = new MutationObserver(onChange);
  observer.observe(document, { subtree: true, childList: true, attributes: true, characterData: true });
  nativeSetTimeout(() => observer.disconnect());
  reaction = observer;
}

/** @type {(event: MouseEvent) => void} */
function noteRelease(event) {
  reaction?.disconnect();
  if (!event.isTrusted || !press || press.hasClicked) return;
  if (event.type === "pointerup" && !isAt(event, press.point)) return;
  const isClick = event.type === "click";
  const path = pathOf(event);
  const intruder = intruderIn(path, press);
  const receiver = intruder?.element ?? path[0];
  const description = intruder ? `${receiver.localName} ${textOf(receiver)}` : receiver?.localName;
  const report = () => (missedTap = description);
  if (isClick && press.control && !path.includes(press.control) && hasTargetMoved()) {
    report();
  } else if (intruder) {
    // Most controls ignore a mouseup that comes without a click, even if they listen for it to end a ripple.
    const { taps, presses } = handlersOf(receiver);
    if (isClick ? intruder.isControl : presses.length > 0 && taps.length === 0) report();
    else watchReaction(report);
  }
  press.hasClicked = isClick;
}

/** @type {() => void} */
export function watchMissedTaps() {
  const options = { capture: true, passive: true };
  addEventListener("pointerdown", notePress, options);
  addEventListener("touchstart", (event) => (touchStart = event), options);
  for (const type of /** @type {const} */ (["pointerup", "mouseup", "click"]))
    addEventListener(type, noteRelease, options);
}

/** @type {() => string | undefined} */
export function takeMissedTap() {
  const taken = missedTap;
  missedTap = undefined;
  if (press) press.wasRead = true;
  return taken;
}
