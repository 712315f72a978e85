// Records toasts as they appear, since they may be gone by the next read.

const TOAST = "[role=status], [role=alert], [aria-live], .toast, .snackbar";

/** @type {Set<string>} */
const toasts = new Set();

/** @type {Set<HTMLElement>} */
const toastsToCheck = new Set();

/** @type {{element: HTMLElement, at: number} | undefined} */
let latestToast;

/** @type {() => string} The toast that the latest action has brought up, if it is still there. */
const shownToast = () =>
  latestToast && latestToast.at > actionBegan && latestToast.element.checkVisibility()
    ? latestToast.element.innerText.trim().slice(0, 200)
    : "";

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
function noteForToasts(record) {
  const isRevealed = record.attributeName === "hidden";
  for (const node of record.type === "characterData" || isRevealed ? [record.target] : record.addedNodes) {
    const toast = (node instanceof Element ? node : node.parentElement)?.closest(TOAST);
    if (toast instanceof HTMLElement && document.readyState === "complete") {
      if (toastsToCheck.size === 0) requestFrame(checkToasts);
      toastsToCheck.add(toast);
    }
  }
}

/** @type {() => string[]} */
function takeToasts() {
  checkToasts();
  const taken = [...toasts];
  toasts.clear();
  return taken;
}
