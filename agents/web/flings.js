// Tracks flings. Chromium runs a fling even where touch-action forbids scrolling. Nothing moves, but a tap during the
// fling only stops it and produces no click.

import { nativeSetTimeout } from "./pending.js";

const MAX_FLING_SPEED = 8000;
const MIN_FLING_SPEED = 50;
const SPEED_WINDOW_MS = 100;

/** A scroller that is removed in mid-fling never reports an end, nor does one in a browser that lacks `scrollend`. */
const MAX_SCROLL_PAUSE_MS = "onscrollend" in window ? 1000 : 150;

/** @type {TouchEvent[]} The latest events of a touch that the browser has not taken over. */
let recentTouches = [];
let flingEndTime = 0;
let lastLiftTime = -Infinity;
let lastScrollTime = -Infinity;

/** @type {Set<EventTarget | null>} What a finger has scrolled, until the browser reports that the scroll has ended. */
const scrolling = new Set();
let isTouching = false;

/** @type {() => boolean} Whether a fling is moving the page. Scroll events cannot tell, since a busy browser skips many frames. */
export const isFlinging = () =>
  !isTouching && scrolling.size > 0 && performance.now() - lastScrollTime < MAX_SCROLL_PAUSE_MS;

/** @type {(speed: number) => number} Android's fling curve: from pixels per second to milliseconds. */
const flingDuration = (speed) =>
  speed < MIN_FLING_SPEED ? 0 : 1000 * (Math.min(speed, MAX_FLING_SPEED) / 2224) ** 0.736;

/** @type {(event: TouchEvent) => void} */
function noteLift(event) {
  lastLiftTime = performance.now();
  isTouching = event.touches.length > 0;
  const recent = recentTouches.filter((move) => event.timeStamp - move.timeStamp <= SPEED_WINDOW_MS);
  // A busy browser merges moves, and may leave only one.
  const [first, last] = [recent.length > 1 ? recent[0] : recentTouches.at(-2), recent.at(-1)];
  if (!first || !last || last.defaultPrevented) return;
  const [from, to] = [first.changedTouches[0], last.changedTouches[0]];
  const distance = Math.hypot(to.screenX - from.screenX, to.screenY - from.screenY);
  flingEndTime = performance.now() + flingDuration((1000 * distance) / Math.max(1, last.timeStamp - first.timeStamp));
}

/** @type {() => void} */
export function watchFlings() {
  /** @type {(type: string, listener: (event: TouchEvent) => unknown) => void} */
  const on = (type, listener) =>
    addEventListener(type, (event) => event.isTrusted && listener(/** @type {TouchEvent} */ (event)), {
      capture: true,
      passive: true,
    });
  on("touchstart", (event) => {
    recentTouches = [event];
    flingEndTime = 0;
    isTouching = true;
    scrolling.clear();
  });
  on("touchmove", (event) => {
    if (recentTouches.length > 0) recentTouches = [...recentTouches.slice(-20), event];
  });
  on("pointercancel", () => (recentTouches = []));
  on("touchend", noteLift);
  on("touchcancel", () => (isTouching = false));
}

/** @type {(root: Document | ShadowRoot) => void} Scroll events do not leave a shadow root. */
export function watchScrollsIn(root) {
  /** @type {(event: Event) => void} */
  const noteScroll = ({ target }) => {
    if (!isTouching && performance.now() - lastLiftTime > flingDuration(MAX_FLING_SPEED) && !scrolling.has(target))
      return;
    lastScrollTime = performance.now();
    scrolling.add(target);
  };
  root.addEventListener("scroll", noteScroll, { capture: true, passive: true });
  root.addEventListener("scrollend", ({ target }) => scrolling.delete(target), { capture: true, passive: true });
}

/** @type {() => Promise<number>} Returns the milliseconds that it waited. */
export async function waitForFling() {
  const remaining = Math.max(0, flingEndTime - performance.now());
  if (remaining > 0) await new Promise((resolve) => nativeSetTimeout(resolve, remaining));
  return remaining;
}
