import assert from "node:assert/strict";
import { test } from "node:test";

import { recordOccurrence, lastInputTime, noteInputTime, isRepeating } from "../../agents/web/repetition.js";

/** Returns a function that records one more occurrence, that many milliseconds later. */
function recorder(context) {
  const repetitions = new Map();
  let now = lastInputTime;
  context.mock.method(performance, "now", () => now);
  context.tick = (later) => (now += later);
  return (later) => {
    context.tick(later);
    return recordOccurrence(repetitions, "clock");
  };
}

test("activity is background from its third occurrence, until it pauses", (context) => {
  const next = recorder(context);
  assert.deepEqual(
    [100, 100, 100, 5000].map((later) => isRepeating(next(later))),
    [false, false, true, false],
  );
});

test("the changes of one frame are one occurrence", (context) => {
  const next = recorder(context);
  assert.equal([100, 1, 1, 1].map(next).at(-1).count, 1);
});

test("activity that each input causes is never background", (context) => {
  const next = recorder(context);
  for (let taps = 0; taps < 5; taps++) {
    assert.equal(isRepeating(next(100)), false);
    context.tick(50);
    noteInputTime();
  }
});
