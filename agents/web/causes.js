// Traces work back to the input that started it, through timers, requests and promises.

import { awaitedFrames } from "./pending.js";
import { isRepeating, lastInputTime, noteInputTime, recordOccurrence } from "./repetition.js";
import { isLeavingField, noteRunningWork } from "./typing.js";

/** @import { Repetition } from "./repetition.js" */

/**
 * @typedef {object} Cause
 * @property {number} inputTime
 * @property {boolean} isPageLoad The cause is the page load, not input.
 * @property {string[]} chain The work that has led here, oldest first. Each signature names a timer's callback or a URL.
 * @property {boolean} [isFromBlur] A field's own handler began the work, as the field lost the focus.
 * @property {boolean} [loops] The same work has repeated, as in polling.
 */

export const INPUT_WINDOW_MS = 2000;
export const MAX_CAUSE_AGE_MS = 5000;
const MAX_CHAIN_LENGTH = 12;
const CAUSE_LIFETIME_MICROTASKS = 30;

const nativeQueueMicrotask = window.queueMicrotask.bind(window);

/** The time of the first input since the last read. Work that ran earlier was not caused by the action. */
export let actionStartTime = -1;
let hasReadSinceInput = true;

/** @type {Cause | null | undefined} The running code's cause: null if not input, undefined if unknown. */
let runningCause;
let generation = 0;

/** @type {WeakMap<EventTarget, Cause | null>} */
export const requestCauses = new WeakMap();

/** @type {Map<string, Repetition>} */
export const workRepetitions = new Map();

/** @type {() => void} */
export function beginAction() {
  noteInputTime();
  awaitedFrames.clear();
  if (hasReadSinceInput) actionStartTime = lastInputTime;
  hasReadSinceInput = false;
}

/** @type {() => void} After this call, the next input begins a new action. */
export function endAction() {
  hasReadSinceInput = true;
}

/** @type {(cause: Cause | null) => void} Sets the cause for the caller and the promise callbacks that follow. */
export function setRunningCause(cause) {
  runningCause = cause;
  if (cause) noteRunningWork(cause.isFromBlur === true);
  const ownGeneration = ++generation;
  /** @type {(microtasks: number) => void} */
  const clearAfter = (microtasks) => {
    if (ownGeneration !== generation) return;
    if (microtasks > 0) nativeQueueMicrotask(() => clearAfter(microtasks - 1));
    else runningCause = undefined;
  };
  clearAfter(CAUSE_LIFETIME_MICROTASKS);
}

// Returns the input that led to the running code. If it cannot be traced, it is guessed from timing and repetition.
/** @type {(signature: string, isQuick: boolean) => Cause | null} */
export function causeOfRunningCode(signature, isQuick) {
  if (workRepetitions.size > 500) workRepetitions.clear();
  const now = performance.now();
  const isNew = !workRepetitions.has(signature);
  const repetition = recordOccurrence(workRepetitions, signature);
  const target = window.event?.target;
  const traced = runningCause === undefined && target ? requestCauses.get(target) : runningCause;
  if (traced && now - traced.inputTime < MAX_CAUSE_AGE_MS) return traced;
  const isPageLoad = actionStartTime < 0;
  const isBackground = isRepeating(repetition) && (isPageLoad || repetition.firstTime < actionStartTime);
  // A loop that was already running may pick up work that input has queued for it.
  const isLikelyFromInput = traced === undefined ? !isBackground : isNew && isQuick;
  return isLikelyFromInput && now - lastInputTime < INPUT_WINDOW_MS
    ? { inputTime: lastInputTime, isPageLoad, isFromBlur: isLeavingField(), chain: [] }
    : null;
}

/**
 * @param {string} signature The same for each round of a poll.
 * @param {boolean} isQuick
 * @returns {Cause | null} The cause of work that begins now. Null for a loop that the page load started.
 */
export function causeOfWork(signature, isQuick) {
  const cause = causeOfRunningCode(signature, isQuick);
  if (!cause) return null;
  const loops = cause.loops || cause.chain.filter((earlier) => earlier === signature).length >= (isQuick ? 2 : 1);
  return loops && cause.isPageLoad
    ? null
    : { ...cause, loops, chain: [...cause.chain.slice(1 - MAX_CHAIN_LENGTH), signature] };
}
