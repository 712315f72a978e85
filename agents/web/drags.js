// On a phone, a long press picks up a draggable element. A desktop browser does that only for a mouse.

import { selfAndAncestors } from "./flat_tree.js";

/** @import { Point } from "./boxes.js" */

/** @type {{event: TouchEvent, isOnDraggable: boolean} | undefined} */
let lastPress;

/**
 * What a drag is to end on. `box` is where it was when `point` was chosen.
 * @type {{target: Element, text: string, box: DOMRect, point: Point, dragged?: Element, isReached?: boolean} | undefined}
 */
let drop;

/** @type {() => void} */
export function watchPresses() {
  /** @type {(target: EventTarget) => boolean} */
  const isDraggable = (target) => target instanceof Element && target.getAttribute("draggable") === "true";
  /** @type {(event: TouchEvent) => void} */
  const onPress = (event) => {
    lastPress = { event, isOnDraggable: event.composedPath().some(isDraggable) };
  };
  addEventListener("touchstart", onPress, { capture: true, passive: true });
  /** @type {(event: DragEvent) => void} */
  const onDrag = (event) => {
    const path = event.composedPath();
    if (drop && event.type === "dragstart" && path[0] instanceof Element) drop.dragged = path[0];
    if (drop && event.type === "dragenter" && isOnBox(drop.target, event)) drop.isReached = true;
  };
  addEventListener("dragstart", onDrag, true);
  addEventListener("dragenter", onDrag, true);
}

/** @type {() => boolean} Whether the finger that is down would pick its element up. */
export const holdsDraggable = () =>
  lastPress !== undefined && lastPress.isOnDraggable && !lastPress.event.defaultPrevented;

/** @type {(element: Element, point: Point) => boolean} */
function isOnBox(element, { x, y }) {
  const { left, right, top, bottom } = element.getBoundingClientRect();
  return x >= left - 1 && x <= right + 1 && y >= top - 1 && y <= bottom + 1;
}

/** @type {(point: Point, scope?: Document | ShadowRoot) => Element | null} */
function innermostAt(point, scope = document) {
  const hit = scope.elementFromPoint(point.x, point.y);
  return (hit?.shadowRoot && hit.shadowRoot !== scope && innermostAt(point, hit.shadowRoot)) || hit;
}

/** @type {(outer: Element | null | undefined, inner: Element) => boolean} */
const holds = (outer, inner) => selfAndAncestors(inner).some((element) => element === outer);

/** @type {(element: Element) => string} */
const textOf = (element) => element.textContent?.trim() ?? "";

/** @type {(point: Point, sign: number) => Point} The host's points are in the visual viewport. */
const withPan = ({ x, y }, sign) => ({
  x: x + sign * (visualViewport?.offsetLeft ?? 0),
  y: y + sign * (visualViewport?.offsetTop ?? 0),
});

/** @type {(x: number, y: number) => void} Called before the pickup, which may change the layout. */
export function aimDrop(x, y) {
  const point = withPan({ x, y }, 1);
  const target = innermostAt(point);
  drop = target ? { target, text: textOf(target), box: target.getBoundingClientRect(), point } : undefined;
}

/** @type {(hit: Element, target: Element) => boolean} Whether it is a layer that the target's own zone has laid over it. */
const isLayerOf = (hit, target) =>
  selfAndAncestors(hit).some(
    (layer) =>
      layer instanceof HTMLElement &&
      getComputedStyle(layer).position === "absolute" &&
      layer.offsetParent !== document.body &&
      holds(layer.offsetParent, target),
  );

/** @type {(hit: Element, target: Element, dragged?: Element) => boolean} As a sortable list shows where its item would land. */
const isRoomMade = (hit, target, dragged) =>
  holds(dragged, hit) ||
  holds(hit, target) ||
  (hit instanceof HTMLElement && ["", dragged && textOf(dragged)].includes(textOf(hit)));

/** @type {() => Point | null} Where the drag must end now. Null if its target has gone, or is covered. */
export function dropPoint() {
  if (!drop) return null;
  const { target, text, box, point, dragged, isReached } = drop;
  const hit = innermostAt(point);
  if (hit && (hit === target || (isReached && isRoomMade(hit, target, dragged)))) return withPan(point, -1);
  // A page may draw the target anew, or change it as the drag comes over it.
  if (target.getClientRects().length === 0)
    return hit && (isReached || textOf(hit) === text) ? withPan(point, -1) : null;
  const now = target.getBoundingClientRect();
  const moved = {
    x: now.x + ((point.x - box.x) * now.width) / (box.width || 1),
    y: now.y + ((point.y - box.y) * now.height) / (box.height || 1),
  };
  const top = innermostAt(moved);
  if (!top || !(holds(target, top) || holds(top, target) || holds(dragged, top) || isLayerOf(top, target))) return null;
  Object.assign(drop, { box: now, point: moved });
  return withPan(moved, -1);
}
