// Records toasts as they appear, since they may be gone by the next read.

const TOAST = "[role=status], [role=alert], [aria-live], .toast, .snackbar";

/** @type {Set<string>} */
const toasts = new Set();

/** @type {Set<HTMLElement>} */
const toastsToCheck = new Set();

/** @type {() => void} */
function checkToasts() {
  for (const element of toastsToCheck) {
    const words = isSliver(element.getBoundingClientRect()) ? "" : element.innerText.trim();
    if (words && words.length <= 200 && toasts.size < 5 && !isTicking(element)) toasts.add(words);
  }
  toastsToCheck.clear();
}

/** @type {(record: MutationRecord) => void} */
function noteForToasts(record) {
  for (const node of record.type === "characterData" ? [record.target] : record.addedNodes) {
    const toast = (node instanceof Element ? node : node.parentElement)?.closest(TOAST);
    if (toast instanceof HTMLElement && document.readyState === "complete") {
      if (toastsToCheck.size === 0) requestFrame(checkToasts);
      toastsToCheck.add(toast);
    }
  }
}

/** @type {() => string[]} */
function takeToasts() {
  const taken = [...toasts];
  toasts.clear();
  return taken;
}
