import assert from "node:assert/strict";
import { test } from "node:test";

import { inDrawnCase, withDrawnRanges } from "../../agents/web/letter_case.js";

test("a case follows the text's language", () => {
  assert.equal(inDrawnCase("istanbul", "uppercase", "tr"), "İSTANBUL");
  assert.equal(inDrawnCase("5 MW", "lowercase"), "5 mw");
  assert.equal(inDrawnCase("aB", "none"), "aB");
});

test("only a word's first letter is capitalized, even if the word began in an earlier text", () => {
  assert.equal(inDrawnCase("it's ann-marie's 3rd (new)", "capitalize"), "It's Ann-Marie's 3rd (New)");
  assert.equal(withDrawnRanges("unfit to go", [{ start: 2, end: 8, transform: "capitalize" }]), "unfit To go");
});

test("a range that grows does not shift the later ones", () => {
  const upper = (start, end) => ({ start, end, transform: "uppercase" });
  assert.equal(withDrawnRanges("maß und ziel", [upper(0, 3), upper(8, 12)]), "MASS und ZIEL");
});
