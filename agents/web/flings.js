// Tracks flings. Chromium runs a fling even where touch-action forbids scrolling. Nothing moves, but a tap during the
// fling only stops it and produces no click.

import { nativeSetTimeout } from "./pending.js";

const MAX_FLING_SPEED = 8000;
const MIN_FLING_SPEED = 50;
const SPEED_WINDOW_MS = 100;

/** @type {TouchEvent[]} The latest events of a touch that the browser has not taken over. */
let recentTouches = [];
let flingEndTime = 0;
let lastLiftTime = -Infinity;
let lastFlingScrollTime = -Infinity;

/** @type {() => boolean} Whether a fling moved the page just now. A busy browser may skip several frames. */
export const isFlinging = () => performance.now() - lastFlingScrollTime < 150;

/** @type {(speed: number) => number} Android's fling curve: from pixels per second to milliseconds. */
const flingDuration = (speed) =>
  speed < MIN_FLING_SPEED ? 0 : 1000 * (Math.min(speed, MAX_FLING_SPEED) / 2224) ** 0.736;

/** @type {(event: TouchEvent) => void} */
function noteLift(event) {
  lastLiftTime = performance.now();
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
  });
  on("touchmove", (event) => {
    if (recentTouches.length > 0) recentTouches = [...recentTouches.slice(-20), event];
  });
  on("pointercancel", () => (recentTouches = []));
  on("touchend", noteLift);
  on("scroll", () => {
    const sinceLift = performance.now() - lastLiftTime;
    if (sinceLift > SPEED_WINDOW_MS && sinceLift < flingDuration(MAX_FLING_SPEED))
      lastFlingScrollTime = performance.now();
  });
}

/** @type {() => Promise<number>} Returns the milliseconds that it waited. */
export async function waitForFling() {
  const remaining = Math.max(0, flingEndTime - performance.now());
  if (remaining > 0) await new Promise((resolve) => nativeSetTimeout(resolve, remaining));
  return remaining;
}
