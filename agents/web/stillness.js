// Decides when the page is idle.

const QUIET_FRAMES = 2;

/** Decoration and tickers are ignored after this long. Moving content is ignored only if it outlasts a whole wait. */
const ENDLESS_DECORATION_MS = 1000;
const ENDLESS_MOTION_MS = 4500;

const requestFrame = window.requestAnimationFrame.bind(window);

/** @type {WeakMap<Node, Rhythm>} */
const textRhythms = new WeakMap();

/** @type {WeakMap<Node, Rhythm>} */
const otherRhythms = new WeakMap();

/** @type {WeakSet<Node>} */
const watchedRoots = new WeakSet();

let activity = 0;
let activityWhenStill = -1;
let lastActivity = 0;
let lastEndlessMotion = -Infinity;

/** @type {() => void} */
function noteActivity() {
  activity++;
  lastActivity = performance.now();
}

/** @type {(element: Element | null) => boolean} */
const isTicking = (element) => element !== null && repeats(textRhythms.get(element));

/** @type {(rhythm: Rhythm, movesContent: boolean) => void} */
function noteChange(rhythm, movesContent) {
  const age = rhythm.last - rhythm.since;
  const endless = movesContent ? age > ENDLESS_MOTION_MS : age > ENDLESS_DECORATION_MS || rhythm.since < lastInput;
  if (!repeats(rhythm) || !endless) noteActivity();
  else if (movesContent) lastEndlessMotion = rhythm.last;
}

/** @type {(record: MutationRecord) => void} */
function noteMutation(record) {
  const target = record.type === "characterData" ? record.target.parentNode : record.target;
  if (!target) return;
  const changed = [...record.addedNodes, ...record.removedNodes];
  if (record.type !== "attributes" && changed.every((node) => node instanceof Text)) {
    /** @type {(nodes: NodeList) => string} */
    const joined = (nodes) => [...nodes].map((node) => node.textContent).join("");
    const rewritten = record.type === "childList" && joined(record.addedNodes) === joined(record.removedNodes);
    if (!rewritten) noteChange(beat(textRhythms, target), false);
  } else {
    const styled = record.type === "attributes" && target instanceof Element;
    const movesContent = styled && (target.children.item(2) !== null || /\S/.test(target.textContent ?? ""));
    noteChange(beat(otherRhythms, target), movesContent);
  }
  noteForLayers(record);
  noteForToasts(record);
}

const mutations = new MutationObserver((records) => records.forEach(noteMutation));

/** @type {(root: Document | ShadowRoot) => void} */
function watchRoot(root) {
  if (watchedRoots.has(root)) return;
  watchedRoots.add(root);
  if (root instanceof ShadowRoot) shadowRoots.add(new WeakRef(root));
  mutations.observe(root, { subtree: true, childList: true, attributes: true, characterData: true });
  /** @type {(event: Event) => void} */
  const noteScroll = ({ target }) => noteChange(beat(otherRhythms, /** @type {Node} */ (target)), true);
  root.addEventListener("scroll", noteScroll, { capture: true, passive: true });
}

/** @type {() => void} */
function watchActivity() {
  watchRoot(document);
  const { attachShadow } = Element.prototype;
  /** @type {typeof attachShadow} */
  Element.prototype.attachShadow = function (options) {
    const root = attachShadow.call(this, options);
    attachedRoots.set(this, root);
    watchRoot(root);
    if (!scanEverything) unscanned.add(this);
    return root;
  };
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
  if (!event.isTrusted) return;
  if (event.type === "DOMContentLoaded") lastInput = performance.now();
  else beginAction();
  noteActivity();
}

/** @type {(request: ReadRequest) => string | undefined} */
function busyCause({ drawn, thorough }) {
  if (appIsBusy()) return "the app says that it is busy";
  const loading =
    document.readyState === "loading" ||
    Reflect.get(window, "navigation")?.transition ||
    (document.readyState !== "complete" && performance.now() - lastInput < INPUT_REACH_MS);
  if (loading) return "the page is loading";
  if (awaitsSemantics()) return "Flutter has yet to describe its screen";
  if (awaitsPicture()) return "a picture is loading";
  if (isCoasting()) return "the page is scrolling";
  if (isAnimating(false, drawn)) return "an animation is running";
  return pendingCause(thorough) ?? (thorough && hasNewSpinner() ? "a spinner has appeared" : undefined);
}

/** @type {(request: ReadRequest) => boolean} Whether motion that settling ignores may be moving a target. */
const isRestless = ({ css, id, xpath }) =>
  performance.now() - lastEndlessMotion < 200 || isAnimating(true, Boolean(css || id || xpath));

/** @type {() => Promise<unknown>} A page that is not being drawn gets no frames, hence the timer. */
const nextFrame = () =>
  new Promise((resolve) => {
    requestFrame(resolve);
    realSetTimeout(resolve, 250);
  });

/**
 * @param {ReadRequest} request
 * @returns {Promise<string | undefined>} Why the page is not still, if it is not.
 */
async function settle(request) {
  const deadline = performance.now() + request.patience;
  hurry(request);
  let cause = busyCause(request);
  const rested = activity === activityWhenStill || performance.now() - lastActivity > 100;
  if (!cause && rested && !request.afterInput) return undefined;
  for (let quiet = 0; quiet < QUIET_FRAMES;) {
    if (performance.now() >= deadline) return cause ?? "the page keeps changing";
    const before = activity;
    await nextFrame();
    hurry(request);
    cause = busyCause(request);
    quiet = cause || activity !== before ? 0 : quiet + 1;
  }
  activityWhenStill = activity;
  return undefined;
}
