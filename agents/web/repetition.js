// Distinguishes background activity (a clock, a poll, a spinner) from activity that input has caused.

/**
 * A series of occurrences of the same thing. Times are in milliseconds.
 * @typedef {{firstTime: number, lastTime: number, count: number, meanInterval: number}} Repetition
 */

/** A longer pause ends a series. */
const MAX_INTERVAL_MS = 1500;

/** Occurrences that are closer together belong to one frame, and count once. */
const MIN_INTERVAL_MS = 8;

const MIN_OCCURRENCES = 3;

/** Loading the page counts as input. */
export let lastInputTime = performance.now();

/** @type {() => void} */
export function noteInputTime() {
  lastInputTime = performance.now();
}

/** @type {(series: Repetition | undefined) => boolean} */
export const isRepeating = (series) =>
  series !== undefined && series.count >= MIN_OCCURRENCES && performance.now() - series.lastTime < MAX_INTERVAL_MS;

/** @type {(series: Repetition, now: number) => boolean} */
function hasEnded(series, now) {
  const pause = now - series.lastTime;
  if (pause >= MAX_INTERVAL_MS) return true;
  // Activity that had stopped before the latest input and resumes after it was caused by that input.
  return series.lastTime < lastInputTime && (!isRepeating(series) || pause > 3 * series.meanInterval + 100);
}

/**
 * @template Key
 * @param {{get(key: Key): Repetition | undefined, set(key: Key, series: Repetition): unknown}} repetitions
 * @param {Key} key
 * @returns {Repetition}
 */
export function recordOccurrence(repetitions, key) {
  const now = performance.now();
  let series = repetitions.get(key);
  if (!series || hasEnded(series, now)) {
    series = { firstTime: now, lastTime: now, count: 1, meanInterval: 0 };
    repetitions.set(key, series);
  } else if (now - series.lastTime >= MIN_INTERVAL_MS) {
    series.meanInterval = (now - series.firstTime) / series.count;
    series.lastTime = now;
    series.count++;
  }
  return series;
}
