// Tells background activity (a clock, a poll, a spinner) from activity that input has caused.

/** @typedef {{since: number, last: number, beats: number, rests: number}} Rhythm */

const LONGEST_REST_MS = 1500;
const BEATS_TO_REPEAT = 3;

/** When the user last did something. Loading the page counts. */
export let lastInput = performance.now();

/** @type {() => number} */
export const noteInputTime = () => (lastInput = performance.now());

/** @type {(rhythm: Rhythm | undefined) => boolean} */
export const repeats = (rhythm) =>
  rhythm !== undefined && rhythm.beats >= BEATS_TO_REPEAT && performance.now() - rhythm.last < LONGEST_REST_MS;

/**
 * Records that something has happened again.
 * @template Key
 * @param {{get(key: Key): Rhythm | undefined, set(key: Key, rhythm: Rhythm): unknown}} rhythms
 * @param {Key} key
 * @returns {Rhythm}
 */
export function beat(rhythms, key) {
  const now = performance.now();
  let rhythm = rhythms.get(key);
  // Activity that had stopped before the latest input and resumes after it was caused by that input.
  const stale = rhythm && rhythm.last < lastInput && (!repeats(rhythm) || now - rhythm.last > 3 * rhythm.rests + 100);
  if (!rhythm || stale || now - rhythm.last >= LONGEST_REST_MS) {
    rhythm = { since: now, last: now, beats: 1, rests: 0 };
    rhythms.set(key, rhythm);
  } else if (now - rhythm.last >= 8) {
    Object.assign(rhythm, { last: now, beats: rhythm.beats + 1, rests: (now - rhythm.since) / rhythm.beats });
  }
  return rhythm;
}
