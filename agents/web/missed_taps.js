// Notices that the page has moved a control from under the finger, as when leaving a field adds a line above a button.

import { containsPoint } from "./boxes.js";
import { selfAndAncestors, treeScopeOf } from "./flat_tree.js";
import { handlersOf } from "./listeners.js";
import { CONTROL_ROLES, roleOf } from "./roles.js";

/** @import { Point } from "./boxes.js" */

/** @type {{control: Element, point: Point} | undefined} */
let pressed;

/** @type {string | undefined} The tag of what took the last tap in place of its target. */
let missedTap;

/** @type {(event: PointerEvent) => Element | undefined} Not a field or a control that acts as the finger lands. */
function pressedControl(event) {
  const path = event.composedPath().filter((one) => one instanceof Element);
  /** @type {(one: Element) => boolean} */
  const isControl = (one) =>
    CONTROL_ROLES.has(roleOf(one)) || one.localName === "label" || handlersOf(one).taps.length > 0;
  const control = path.find(isControl);
  if (!control || /^(textbox|slider|combobox)$/.test(roleOf(control))) return undefined;
  const inside = path.slice(0, path.indexOf(control) + 1);
  const actsAtOnce = handlersOf(control).taps.length === 0 && inside.some((one) => handlersOf(one).presses.length > 0);
  return actsAtOnce ? undefined : control;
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
