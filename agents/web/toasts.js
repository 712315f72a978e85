// Records toasts and other short texts as they appear, since they may be gone by the next read.

import { isSliver } from "./boxes.js";
import { asShown } from "./bullets.js";
import { actionStartTime } from "./causes.js";
import { lastInputTime } from "./repetition.js";
import { isTicking, requestFrame } from "./settle.js";

const TOAST = "[role=status], [role=alert], [aria-live], .toast, .snackbar";

/** @type {Set<string>} */
export const toasts = new Set();

/** @type {Set<HTMLElement>} */
const toastsToCheck = new Set();

/** @type {{element: HTMLElement, time: number} | undefined} */
let latestToast;

/** @type {() => string} The toast that the latest action caused, if it is still visible. */
export const shownToast = () =>
  latestToast && latestToast.time > actionStartTime && latestToast.element.checkVisibility()
    ? latestToast.element.innerText.trim().slice(0, 200)
    : "";

/** @type {Set<Node>} */
const newNodesToCheck = new Set();

/** @typedef {{node: Node, text: string, time: number}} RecentText */

/** @type {RecentText[]} The latest short texts that have appeared. */
let recentTexts = [];

/** @type {() => string[]} Texts that the latest action added, and that have since gone or are out of view. */
export function briefTexts() {
  /** @type {(entry: RecentText) => boolean} */
  const hasGone = ({ node, text }) =>
    !node.isConnected || isOutOfView(node) || (node instanceof Text ? visibleText(node) !== text : !visibleText(node));
  return recentTexts.filter((entry) => entry.time > actionStartTime && hasGone(entry)).map(({ text }) => text);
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
  return (node === element ? element.innerText : asShown(node.textContent ?? "", getComputedStyle(element))).trim();
}

/** @type {() => void} */
function checkAddedTexts() {
  for (const node of newNodesToCheck) {
    const text = (node.textContent ?? "").length <= 200 && node.childNodes.length <= 3 ? visibleText(node) : "";
    if (/\p{L}/u.test(text)) recentTexts = [...recentTexts.slice(-2), { node, text, time: performance.now() }];
  }
  newNodesToCheck.clear();
}

/** @type {() => void} */
function checkToasts() {
  for (const element of toastsToCheck) {
    const text = isSliver(element.getBoundingClientRect()) ? "" : element.innerText.trim();
    if (text && text.length <= 200 && toasts.size < 5 && !isTicking(element)) {
      toasts.add(text);
      latestToast = { element, time: performance.now() };
    }
  }
  toastsToCheck.clear();
}

/** @type {(record: MutationRecord) => void} */
export function trackToastMutation(record) {
  const isRevealed = record.attributeName === "hidden";
  for (const node of record.type === "characterData" || isRevealed ? [record.target] : record.addedNodes) {
    const element = node instanceof Element ? node : node.parentElement;
    if (element && newNodesToCheck.size < 3 && performance.now() - lastInputTime < 1000 && !isTicking(element)) {
      if (newNodesToCheck.size === 0) requestFrame(checkAddedTexts);
      newNodesToCheck.add(node);
    }
    const toast = element?.closest(TOAST);
    if (toast instanceof HTMLElement && document.readyState === "complete") {
      if (toastsToCheck.size === 0) requestFrame(checkToasts);
      toastsToCheck.add(toast);
    }
  }
}

/** @type {() => void} The browser draws a field's validation message outside the page, for the field that it focuses. */
export function watchValidation() {
  /** @type {(event: Event) => void} */
  const note = ({ target }) => {
    const field = /** @type {HTMLInputElement} */ (target);
    requestFrame(() => field.matches(":focus:user-invalid") && toasts.add(field.validationMessage));
  };
  addEventListener("invalid", note, { capture: true, passive: true });
}

/** @type {() => string[]} */
export function takeToasts() {
  checkToasts();
  const taken = [...toasts];
  toasts.clear();
  return taken;
}
