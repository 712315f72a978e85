// Tells background activity (a clock, a poll, a spinner) from activity that input has caused.

/** @typedef {{since: number, last: number, beats: number, rests: number}} Repetition */

const MAX_INTERVAL_MS = 1500;
const MIN_OCCURRENCES = 3;

/** When the user last did something. Loading the page counts. */
export let lastInputTime = performance.now();

/** @type {() => number} */
export const noteInputTime = () => (lastInputTime = performance.now());

/** @type {(repetition: Repetition | undefined) => boolean} */
export const isRepeating = (repetition) =>
  repetition !== undefined &&
  repetition.beats >= MIN_OCCURRENCES &&
  performance.now() - repetition.last < MAX_INTERVAL_MS;

/**
 * Records that something has happened again.
 * @template Key
 * @param {{get(key: Key): Repetition | undefined, set(key: Key, repetition: Repetition): unknown}} repetitions
 * @param {Key} key
 * @returns {Repetition}
 */
export function recordOccurrence(repetitions, key) {
  const now = performance.now();
  let repetition = repetitions.get(key);
  // Activity that had stopped before the latest input and resumes after it was caused by that input.
  const stale =
    repetition &&
    repetition.last < lastInputTime &&
    (!isRepeating(repetition) || now - repetition.last > 3 * repetition.rests + 100);
  if (!repetition || stale || now - repetition.last >= MAX_INTERVAL_MS) {
    repetition = { since: now, last: now, beats: 1, rests: 0 };
    repetitions.set(key, repetition);
  } else if (now - repetition.last >= 8) {
    Object.assign(repetition, {
      last: now,
      beats: repetition.beats + 1,
      rests: (now - repetition.since) / repetition.beats,
    });
  }
  return repetition;
}
