// Records toasts and other short texts as they appear, since they may be gone by the next read.

import { isSliver } from "./boxes.js";
import { actionStartTime } from "./causes.js";
import { lastInputTime } from "./repetition.js";
import { isTicking, requestFrame } from "./settle.js";

const TOAST = "[role=status], [role=alert], [aria-live], .toast, .snackbar";

/** @type {Set<string>} */
export const toasts = new Set();

/** @type {Set<HTMLElement>} */
const toastsToCheck = new Set();

/** @type {{element: HTMLElement, at: number} | undefined} */
let latestToast;

/** @type {() => string} The toast that the latest action has brought up, if it is still there. */
export const shownToast = () =>
  latestToast && latestToast.at > actionStartTime && latestToast.element.checkVisibility()
    ? latestToast.element.innerText.trim().slice(0, 200)
    : "";

/** @type {Set<Node>} */
const addedToCheck = new Set();

/** @type {{node: Node, words: string, at: number}[]} The latest short texts that have been drawn. */
let drawnTexts = [];

/** @type {() => string[]} Texts that the latest action has brought up, and that have gone again or are out of view. */
export function briefTexts() {
  /** @type {(one: typeof drawnTexts[0]) => boolean} */
  const hasGone = ({ node, words }) =>
    !node.isConnected || isOutOfView(node) || (node instanceof Text ? visibleText(node) !== words : !visibleText(node));
  return drawnTexts.filter((one) => one.at > actionStartTime && hasGone(one)).map(({ words }) => words);
}

/** @type {(node: Node) => boolean} */
function isOutOfView(node) {
  const box = (node instanceof Element ? node : node.parentElement)?.getBoundingClientRect();
  return box !== undefined && !isSliver(box) && (box.bottom < 0 || box.top > innerHeight);
}

/** @type {(node: Node) => string} */
export function visibleText(node) {
  const element = node instanceof Element ? node : node.parentElement;
  if (!(element instanceof HTMLElement) || !element.checkVisibility({ visibilityProperty: true })) return "";
  return (node === element ? element.innerText : (node.textContent ?? "")).trim();
}

/** @type {() => void} */
function checkAddedTexts() {
  for (const node of addedToCheck) {
    const words = (node.textContent ?? "").length <= 200 && node.childNodes.length <= 3 ? visibleText(node) : "";
    if (/\p{L}/u.test(words)) drawnTexts = [...drawnTexts.slice(-2), { node, words, at: performance.now() }];
  }
  addedToCheck.clear();
}

/** @type {() => void} */
function checkToasts() {
  for (const element of toastsToCheck) {
    const words = isSliver(element.getBoundingClientRect()) ? "" : element.innerText.trim();
    if (words && words.length <= 200 && toasts.size < 5 && !isTicking(element)) {
      toasts.add(words);
      latestToast = { element, at: performance.now() };
    }
  }
  toastsToCheck.clear();
}

/** @type {(record: MutationRecord) => void} */
export function trackToastMutation(record) {
  const isRevealed = record.attributeName === "hidden";
  for (const node of record.type === "characterData" || isRevealed ? [record.target] : record.addedNodes) {
    const element = node instanceof Element ? node : node.parentElement;
    if (element && addedToCheck.size < 3 && performance.now() - lastInputTime < 1000 && !isTicking(element)) {
      if (addedToCheck.size === 0) requestFrame(checkAddedTexts);
      addedToCheck.add(node);
    }
    const toast = element?.closest(TOAST);
    if (toast instanceof HTMLElement && document.readyState === "complete") {
      if (toastsToCheck.size === 0) requestFrame(checkToasts);
      toastsToCheck.add(toast);
    }
  }
}

/** @type {() => string[]} */
export function takeToasts() {
  checkToasts();
  const taken = [...toasts];
  toasts.clear();
  return taken;
}
