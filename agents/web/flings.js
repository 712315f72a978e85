// Flings. Where touch-action forbids scrolling, Chromium still runs one, unseen. The tap that stops it gets no click.

import { realSetTimeout } from "./pending.js";

const MAX_FLING_SPEED = 8000;
const MIN_FLING_SPEED = 50;
const SPEED_WINDOW_MS = 100;

/** @type {TouchEvent[]} The latest events of a touch that the browser has not taken over. */
let fingerTrail = [];
let flingEnds = 0;
let lastLift = -Infinity;
let lastCoasting = -Infinity;

/** @type {() => boolean} A busy browser can leave several frames between two steps of a fling. */
export const isCoasting = () => performance.now() - lastCoasting < 150;

/** @type {(speed: number) => number} Milliseconds, from pixels a second, on Android's curve. */
const flingTime = (speed) => (speed < MIN_FLING_SPEED ? 0 : 1000 * (Math.min(speed, MAX_FLING_SPEED) / 2224) ** 0.736);

/** @type {(event: TouchEvent) => void} */
function noteLift(event) {
  lastLift = performance.now();
  const recent = fingerTrail.filter((move) => event.timeStamp - move.timeStamp <= SPEED_WINDOW_MS);
  // A busy browser merges moves, and may leave only one.
  const [first, last] = [recent.length > 1 ? recent[0] : fingerTrail.at(-2), recent.at(-1)];
  if (!first || !last || last.defaultPrevented) return;
  const [from, to] = [first.changedTouches[0], last.changedTouches[0]];
  const distance = Math.hypot(to.screenX - from.screenX, to.screenY - from.screenY);
  flingEnds = performance.now() + flingTime((1000 * distance) / Math.max(1, last.timeStamp - first.timeStamp));
}

/** @type {() => void} */
export function watchFlings() {
  /** @type {(type: string, listener: (event: TouchEvent) => unknown) => void} */
  const on = (type, listener) =>
    addEventListener(type, (event) => event.isTrusted && listener(/** @type {TouchEvent} */ (event)), {
      capture: true,
      passive: true,
    });
  on("touchstart", (event) => ([fingerTrail, flingEnds] = [[event], 0]));
  on("touchmove", (event) => (fingerTrail = fingerTrail.length > 0 ? [...fingerTrail.slice(-20), event] : []));
  on("pointercancel", () => (fingerTrail = []));
  on("touchend", noteLift);
  on("scroll", () => {
    const sinceLift = performance.now() - lastLift;
    if (sinceLift > SPEED_WINDOW_MS && sinceLift < flingTime(MAX_FLING_SPEED)) lastCoasting = performance.now();
  });
}

/** @type {() => Promise<number>} Gives how long it has waited. */
export async function waitForFling() {
  const left = Math.max(0, flingEnds - performance.now());
  if (left > 0) await new Promise((resolve) => realSetTimeout(resolve, left));
  return left;
}
