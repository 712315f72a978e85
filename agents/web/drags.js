// On a phone, a long press picks up a draggable element. A desktop browser does that only for a mouse.

/** @type {{event: TouchEvent, isOnDraggable: boolean} | undefined} */
let lastPress;

/** @type {() => void} */
export function watchPresses() {
  /** @type {(target: EventTarget) => boolean} */
  const isDraggable = (target) => target instanceof Element && target.getAttribute("draggable") === "true";
  /** @type {(event: TouchEvent) => void} */
  const onPress = (event) => {
    lastPress = { event, isOnDraggable: event.composedPath().some(isDraggable) };
  };
  addEventListener("touchstart", onPress, { capture: true, passive: true });
}

/** @type {() => boolean} Whether the finger that is down would pick its element up. */
export const holdsDraggable = () =>
  lastPress !== undefined && lastPress.isOnDraggable && !lastPress.event.defaultPrevented;
