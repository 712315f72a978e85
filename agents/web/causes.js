// Follows work back to the input that began it, through timers, requests and promises.

import { awaitedFrames } from "./pending.js";
import { isRepeating, lastInputTime, noteInputTime, recordOccurrence } from "./repetition.js";

/** @import { Repetition } from "./repetition.js" */

/**
 * @typedef {object} Cause
 * @property {number} at When the input came.
 * @property {boolean} load The cause is the page load, not input.
 * @property {string[]} chain The signatures of the work that has led here, the latest last.
 * @property {boolean} [loops] The same work has repeated, as in polling.
 */

export const INPUT_WINDOW_MS = 2000;
const MAX_CAUSE_AGE_MS = 5000;
const MAX_CHAIN_LENGTH = 12;
const PROMISE_HOPS = 30;

const queueHop = window.queueMicrotask.bind(window);

/** When the first input since the last read came. Work that ran earlier was not caused by the action. */
export let actionStartTime = -1;
let readSinceInput = true;

/** @type {Cause | null | undefined} The running code's cause: null if not input, undefined if unknown. */
let runningCause;
let turns = 0;

/** @type {WeakMap<EventTarget, Cause | null>} */
export const requestCauses = new WeakMap();

/** @type {Map<string, Repetition>} */
export const workRepetitions = new Map();

/** @type {() => void} */
export function beginAction() {
  noteInputTime();
  awaitedFrames.clear();
  if (readSinceInput) actionStartTime = lastInputTime;
  readSinceInput = false;
}

/** @type {() => void} The next input begins another action. */
export function endAction() {
  readSinceInput = true;
}

/** @type {(cause: Cause | null) => void} Sets the cause for the caller and the promise callbacks that follow. */
export function setRunningCause(cause) {
  runningCause = cause;
  const turn = ++turns;
  /** @type {(left: number) => void} */
  const hop = (left) => {
    if (turn !== turns) return;
    if (left > 0) queueHop(() => hop(left - 1));
    else runningCause = undefined;
  };
  hop(PROMISE_HOPS);
}

// If the cause cannot be traced, it is guessed from timing and from whether the work repeats.
/** @type {(signature: string, quick: boolean) => Cause | null} */
export function causeOfRunningCode(signature, quick) {
  if (workRepetitions.size > 500) workRepetitions.clear();
  const now = performance.now();
  const isNew = !workRepetitions.has(signature);
  const repetition = recordOccurrence(workRepetitions, signature);
  const target = window.event?.target;
  const known = runningCause === undefined && target ? requestCauses.get(target) : runningCause;
  if (known && now - known.at < MAX_CAUSE_AGE_MS) return known;
  const load = actionStartTime < 0;
  const habitual = isRepeating(repetition) && (load || repetition.since < actionStartTime);
  // A loop that was already running may pick up work that input has queued for it.
  const likely = known === undefined ? !habitual : isNew && quick;
  return likely && now - lastInputTime < INPUT_WINDOW_MS ? { at: lastInputTime, load, chain: [] } : null;
}

/**
 * @param {string} signature The same for each round of a poll.
 * @param {boolean} quick
 * @returns {Cause | null} The cause of work that begins now. A loop that loading began has none.
 */
export function causeOfWork(signature, quick) {
  const cause = causeOfRunningCode(signature, quick);
  if (!cause) return null;
  const loops = cause.loops || cause.chain.filter((one) => one === signature).length >= (quick ? 2 : 1);
  return loops && cause.load
    ? null
    : { ...cause, loops, chain: [...cause.chain.slice(1 - MAX_CHAIN_LENGTH), signature] };
}
