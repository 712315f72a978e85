// Things that have gone dark and may come back by themselves. The host watches them before it says that they have gone.

import { isPolling } from "./pending.js";
import { lastInputTime } from "./repetition.js";

/** @import { Pending } from "./settle.js" */

const MAX_DARK_MS = 1500;
const MAX_CHANGES = 50;
const MAX_TEXT_LENGTH = 300;

/** A change this soon after input is the answer to it. */
const ANSWER_MS = 100;

/** @type {Map<Node, number>} The nodes that a script has restyled or removed with no input, and when. */
const changeTimes = new Map();

/** @type {(record: MutationRecord) => void} */
export function trackBlinkMutation(record) {
  const now = performance.now();
  const isTextChange = [...record.addedNodes].some((node) => node instanceof Text && node.data.trim());
  if (now - lastInputTime < ANSWER_MS || isTextChange) return;
  for (const node of record.type === "attributes" ? [record.target] : record.removedNodes) {
    changeTimes.delete(node);
    changeTimes.set(node, now);
    if (changeTimes.size > MAX_CHANGES) changeTimes.delete(/** @type {Node} */ (changeTimes.keys().next().value));
  }
}

/** @type {(node: Node) => boolean} */
const isDark = (node) =>
  !node.isConnected ||
  (node instanceof Element && !node.checkVisibility({ opacityProperty: true, visibilityProperty: true }));

/** @type {(node: Node) => string} */
const nameOf = (node) =>
  `${node.textContent?.slice(0, MAX_TEXT_LENGTH)} ${(node instanceof Element && node.ariaLabel) || ""}`.trim();

/** @type {(animations: Animation[]) => Pending[]} */
export function pendingBlinks(animations) {
  for (const [node, time] of changeTimes) if (performance.now() - time > MAX_DARK_MS) changeTimes.delete(node);
  const repeated = animations.flatMap(({ effect }) =>
    effect instanceof KeyframeEffect && effect.target && Number(effect.getTiming().iterations) > 1
      ? [effect.target]
      : [],
  );
  const scripted = isPolling() ? [...changeTimes.keys()] : [];
  return [...repeated, ...scripted].filter(isDark).map((node) => ({ kind: "blinking", what: nameOf(node) }));
}
