// Notices that the page has moved a control from under the finger, as when leaving a field adds a line above a button.

import { containsPoint } from "./boxes.js";
import { selfAndAncestors, treeScopeOf } from "./flat_tree.js";
import { handlersOf } from "./listeners.js";
import { CONTROL_ROLES, roleOf } from "./roles.js";

/** @import { Point } from "./boxes.js" */

/** @type {{control: Element, point: Point} | undefined} */
let pressed;

/** @type {string | undefined} The tag of the element that received the last tap instead of the pressed control. */
let missedTap;

/** @type {(event: PointerEvent) => Element | undefined} The control under the finger, unless it acts on the press and needs no click. */
function pressedControl(event) {
  const path = event.composedPath().filter((element) => element instanceof Element);
  /** @type {(element: Element) => boolean} */
  const isControl = (element) =>
    CONTROL_ROLES.has(roleOf(element)) || element.localName === "label" || handlersOf(element).taps.length > 0;
  const control = path.find(isControl);
  if (!control || /^(textbox|slider|combobox)$/.test(roleOf(control))) return undefined;
  const inside = path.slice(0, path.indexOf(control) + 1);
  const actsOnPress =
    handlersOf(control).taps.length === 0 && inside.some((element) => handlersOf(element).presses.length > 0);
  return actsOnPress ? undefined : control;
}

/** @type {() => boolean} */
export function hasTargetMoved() {
  if (!pressed?.control.checkVisibility()) return false;
  const { control, point } = pressed;
  const hit = treeScopeOf(control).elementFromPoint(point.x, point.y);
  return !containsPoint(control.getBoundingClientRect(), point) && !selfAndAncestors(hit).includes(control);
}

/** @type {() => void} */
export function watchMissedTaps() {
  const options = { capture: true, passive: true };
  /** @type {(event: PointerEvent) => void} */
  const notePress = (event) => {
    const control = event.isTrusted ? pressedControl(event) : undefined;
    const point = { x: event.clientX, y: event.clientY };
    pressed = control && containsPoint(control.getBoundingClientRect(), point) ? { control, point } : undefined;
  };
  /** @type {(event: MouseEvent) => void} */
  const noteClick = (event) => {
    if (event.isTrusted && pressed && !event.composedPath().includes(pressed.control) && hasTargetMoved())
      missedTap = /** @type {Element} */ (event.composedPath()[0]).localName;
    pressed = undefined;
  };
  addEventListener("pointerdown", notePress, options);
  addEventListener("click", noteClick, options);
}

/** @type {() => string | undefined} */
export function takeMissedTap() {
  const taken = missedTap;
  missedTap = undefined;
  return taken;
}
