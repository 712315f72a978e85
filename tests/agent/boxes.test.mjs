import assert from "node:assert/strict";
import { test } from "node:test";

import { areaOf, intersect, largestFreePart, union } from "../../agents/web/boxes.js";

const box = (x, y, width, height) => ({ x, y, width, height });

test("boxes that are apart have no common area", () => {
  assert.equal(areaOf(intersect(box(0, 0, 10, 10), box(20, 20, 10, 10))), 0);
  assert.deepEqual(union(box(0, 0, 10, 10), box(20, 20, 10, 10)), box(0, 0, 30, 30));
});

test("the free part is the largest strip that touches no hole", () => {
  const area = box(0, 0, 100, 100);
  assert.deepEqual(largestFreePart(area, [box(0, 0, 100, 30), box(0, 90, 100, 10)]), box(0, 30, 100, 60));
  assert.equal(areaOf(largestFreePart(area, [area])), 0);
});
