// How far the page has got with what its development server has sent.

import { nativeSetTimeout } from "./pending.js";
import { noteInputTime } from "./repetition.js";
import { noteActivity } from "./settle.js";

/**
 * Why the page does not run an edit. Times here are as `Date.now` gives them, so that they compare with a file's.
 * @typedef {{text: string, time: number, isBuildError?: boolean}} Fault
 */

/** React Refresh renders from a timer, of 16 ms under Vite and 30 ms under Metro. A longer timer must fire after it. */
const REFRESH_TIMER_MS = 40;

export const hotState = {
  /** Counts the server's messages. */
  revision: 0,
  updateTime: 0,
  /** The updates that have been announced, and have yet to be rendered. */
  unfinished: 0,
  isReloading: false,
  hasLostServer: false,
  /** @type {Map<string, Fault>} By the file, or by the kind of fault. */
  faults: new Map(),
};

/** @type {() => string[]} Those that have yet to be fixed. */
export const buildErrors = () =>
  [...hotState.faults.values()].filter(({ isBuildError }) => isBuildError).map(({ text }) => text);

/** @type {() => void} */
export function beginUpdate() {
  hotState.unfinished++;
  hotState.updateTime = Date.now();
}

/** @type {() => void} Called once the new code has run. What it then starts is awaited, as it is after input. */
export function endUpdate() {
  noteInputTime();
  nativeSetTimeout(() => {
    hotState.unfinished = Math.max(0, hotState.unfinished - 1);
    noteActivity();
  }, REFRESH_TIMER_MS);
}

/** @type {(key: string, error: any) => void} */
export function noteThrown(key, error) {
  hotState.faults.set(key, { text: String(error?.stack || error), time: Date.now() });
}

/** @type {(text: string) => string} */
// eslint-disable-next-line no-control-regex
export const withoutColours = (text) => text.replace(/\x1b\[[\d;]*m/g, "");

/**
 * Records a build error, in the form of a stack trace with one frame.
 * @type {(key: string, message: string, place: (string | number | undefined)[], time?: number) => void}
 */
export function noteBuildError(key, message, place, time = Date.now()) {
  const frame = place.filter(Boolean).join(":");
  const text = frame ? `${message}\n    at ${frame}` : message;
  hotState.faults.set(key, { text, time, isBuildError: true });
}
