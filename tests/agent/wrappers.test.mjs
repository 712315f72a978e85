import assert from "node:assert/strict";
import { test } from "node:test";

import { afterMethod, observePromise } from "../../agents/web/wrappers.js";

test("a wrapped method keeps its receiver, its length and its errors", () => {
  const seen = [];
  const owner = {
    base: 1,
    add(amount) {
      if (amount < 0) throw new RangeError("negative");
      return this.base + amount;
    },
  };
  afterMethod(owner, "add", (result) => seen.push(result));
  assert.equal(owner.add.call({ base: 10 }, 2), 12);
  assert.throws(() => owner.add(-1), RangeError);
  assert.deepEqual([seen, owner.add.length, owner.add.name], [[12], 1, "add"]);
});

test("an observer runs just before the page's own callback", async () => {
  const order = [];
  const promise = Promise.reject(new Error("offline"));
  observePromise(promise, () => order.push("observer"));
  await promise.catch(({ message }) => order.push(message));
  assert.deepEqual(order, ["observer", "offline"]);
});
