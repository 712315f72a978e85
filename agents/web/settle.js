// Reports the work that is pending in the page, and waits for the kinds of work that the host asks it to.

import { hasNewSpinner, pendingAnimations, shadowRoots } from "./animations.js";
import { appIsBusy } from "./app_state.js";
import { trackBlinkMutation } from "./blinking.js";
import { INPUT_WINDOW_MS, beginAction } from "./causes.js";
import { attachedRoots } from "./flat_tree.js";
import { isFlinging, watchScrollsIn } from "./flings.js";
import { requestSemantics } from "./flutter.js";
import { isImageLoading } from "./images.js";
import { queueLayerScan, rescanLayers, trackLayerMutation } from "./layers.js";
import { isPolling, nativeSetTimeout, pendingFromInput } from "./pending.js";
import { isRepeating, lastInputTime, noteInputTime, recordOccurrence } from "./repetition.js";
import { trackToastMutation } from "./toasts.js";
import { noteTextChangeAfterBlur } from "./typing.js";
import { afterMethod } from "./wrappers.js";

/** @import { ReadRequest } from "./read.js" */
/** @import { Repetition } from "./repetition.js" */

/** @typedef {{kind: string, what?: string}} Pending The kinds are those of src/device/pending.hpp. */

const QUIET_FRAMES = 2;

/** Decoration and tickers are ignored after this long. Moving content is ignored only if it outlasts a whole wait. */
const ENDLESS_DECORATION_MS = 1000;
const ENDLESS_MOTION_MS = 4500;

export const requestFrame = window.requestAnimationFrame.bind(window);

/** @type {WeakMap<Node, Repetition>} */
const textRepetitions = new WeakMap();

/** @type {WeakMap<object, Repetition>} */
export const nonTextRepetitions = new WeakMap();

/** @type {WeakSet<Node>} */
const watchedRoots = new WeakSet();

/** @type {WeakSet<EventTarget>} */
export const userEditedFields = new WeakSet();

let activityCount = 0;
let activityWhenIdle = -1;
let lastActivityTime = 0;
let lastLoopingMotionTime = -Infinity;

/** @type {() => void} */
export function noteActivity() {
  activityCount++;
  lastActivityTime = performance.now();
}

/** @type {(element: Element | null) => boolean} Whether the element's text keeps changing, as a clock's does. */
export const isTicking = (element) => element !== null && isRepeating(textRepetitions.get(element));

/** @type {(repetition: Repetition, movesContent: boolean) => void} Counts a change as activity, unless it never stops. */
export function noteChange(repetition, movesContent) {
  const age = repetition.lastTime - repetition.firstTime;
  const isEndless = movesContent
    ? age > ENDLESS_MOTION_MS
    : age > ENDLESS_DECORATION_MS || repetition.firstTime < lastInputTime;
  if (!isRepeating(repetition) || !isEndless) noteActivity();
  else if (movesContent) lastLoopingMotionTime = repetition.lastTime;
}

/** @type {(record: MutationRecord) => void} */
function noteMutation(record) {
  const target = record.type === "characterData" ? record.target.parentNode : record.target;
  if (!target) return;
  const changed = [...record.addedNodes, ...record.removedNodes];
  if (record.type !== "attributes" && changed.every((node) => node instanceof Text)) {
    /** @type {(nodes: NodeList) => string} */
    const joinText = (nodes) => [...nodes].map((node) => node.textContent).join("");
    const isSameText = record.type === "childList" && joinText(record.addedNodes) === joinText(record.removedNodes);
    if (!isSameText) {
      const repetition = recordOccurrence(textRepetitions, target);
      noteChange(repetition, false);
      if (!isRepeating(repetition)) noteTextChangeAfterBlur(target);
    }
  } else {
    const isAttributeChange = record.type === "attributes" && target instanceof Element;
    const movesContent = isAttributeChange && (target.children.item(2) !== null || /\S/.test(target.textContent ?? ""));
    noteChange(recordOccurrence(nonTextRepetitions, target), movesContent);
  }
  trackBlinkMutation(record);
  trackLayerMutation(record);
  trackToastMutation(record);
}

const mutations = new MutationObserver((records) => records.forEach(noteMutation));

/** @type {(root: Document | ShadowRoot) => void} */
export function observeMutationsIn(root) {
  if (watchedRoots.has(root)) return;
  watchedRoots.add(root);
  if (root instanceof ShadowRoot) shadowRoots.add(new WeakRef(root));
  mutations.observe(root, { subtree: true, childList: true, attributes: true, characterData: true });
  /** @type {(event: Event) => void} */
  const noteScroll = ({ target }) =>
    noteChange(recordOccurrence(nonTextRepetitions, /** @type {Node} */ (target)), true);
  root.addEventListener("scroll", noteScroll, { capture: true, passive: true });
  watchScrollsIn(root);
}

/** @type {() => void} */
export function watchActivity() {
  observeMutationsIn(document);
  afterMethod(Element.prototype, "attachShadow", (root, host) => {
    attachedRoots.set(host, root);
    observeMutationsIn(root);
    queueLayerScan(host);
  });
  for (const type of [
    "pointerdown",
    "mousemove",
    "pointerup",
    "pointercancel",
    "click",
    "keydown",
    "input",
    "popstate",
    "DOMContentLoaded",
  ]) {
    addEventListener(type, noteInput, { capture: true, passive: true });
  }
  for (const type of ["scroll", "resize"]) visualViewport?.addEventListener(type, noteActivity);
  for (const type of ["load", "resize"]) addEventListener(type, rescanLayers);
}

/** @type {(event: Event) => void} */
function noteInput(event) {
  // The headless shell tells each new page that the mouse is in its corner.
  if (
    !event.isTrusted ||
    (event.type === "mousemove" && event instanceof MouseEvent && !event.screenX && !event.screenY)
  )
    return;
  if (event.type === "input") userEditedFields.add(event.composedPath()[0]);
  if (event.type === "DOMContentLoaded") noteInputTime();
  else beginAction();
  noteActivity();
}

/** @type {(request: ReadRequest) => Pending[]} */
function pendingNow({ afterInput, css, id, xpath }) {
  const loading =
    document.readyState === "loading" ||
    Reflect.get(window, "navigation")?.transition ||
    (document.readyState !== "complete" && performance.now() - lastInputTime < INPUT_WINDOW_MS);
  /** @type {[unknown, string, string?][]} A condition, the kind of pending work, and its description. */
  const checks = [
    [appIsBusy(), "busy", "the app says that it is busy"],
    [loading, "loading", "the page is loading"],
    [requestSemantics(), "loading", "Flutter has yet to describe its screen"],
    [isImageLoading(), "loading", "a picture is loading"],
    [isFlinging(), "motion", "the page is scrolling"],
    [afterInput && hasNewSpinner(), "spinner", "a spinner has appeared"],
    [afterInput && isPolling(), "unseen"],
    [performance.now() - lastLoopingMotionTime < 200, "looping"],
  ];
  return [
    ...checks.filter(([applies]) => applies).map(([, kind, what]) => ({ kind, what })),
    ...pendingAnimations(Boolean(css || id || xpath)),
    ...pendingFromInput(),
  ];
}

/** @type {() => Promise<unknown>} Waits for a frame, or for a timer, since a hidden page gets no frames. */
const nextFrame = () =>
  new Promise((resolve) => {
    requestFrame(resolve);
    nativeSetTimeout(resolve, 250);
  });

/** @type {(request: ReadRequest) => Promise<Pending[]>} */
export async function settle(request) {
  const deadline = performance.now() + request.timeout;
  let pending = pendingNow(request);
  const isAwaited = () => pending.some(({ kind }) => request.awaited.includes(kind));
  const isIdle = activityCount === activityWhenIdle || performance.now() - lastActivityTime > 100;
  // In a frame that is sandboxed without scripts, no timer or frame callback would ever run.
  if (request.timeout <= 0 || matchMedia("(scripting: none)").matches) return pending;
  if (!isAwaited() && isIdle && !request.afterInput) return pending;
  for (let quietFrames = 0; quietFrames < QUIET_FRAMES;) {
    if (performance.now() >= deadline) {
      return isAwaited() || quietFrames > 0
        ? pending
        : [...pending, { kind: "motion", what: "the page keeps changing" }];
    }
    const before = activityCount;
    await nextFrame();
    pending = pendingNow(request);
    quietFrames = isAwaited() || activityCount !== before ? 0 : quietFrames + 1;
  }
  activityWhenIdle = activityCount;
  return pending;
}
