// Runs short animations to their end at once, and the timers that only wait for them.

/** A longer one may be a clock that the user is meant to beat, as the bar of a toast with an Undo button is. */
const LONGEST_TRANSITION_MS = 1000;

/** A toolkit that ends a transition by a timer may give it a little longer than the animation. */
const TIMER_MARGIN_MS = 60;

/** @type {{length: number, at: number}[]} */
let finishedTransitions = [];

/** @type {() => void} Their events fire and their promises resolve, as if they had played. */
function finishTransitions() {
  finishedTransitions = finishedTransitions.filter(({ at }) => at >= actionBegan).slice(-200);
  for (const animation of runningAnimations()) {
    const length = Number(animation.effect?.getComputedTiming().endTime) / Math.abs(animation.playbackRate);
    if (length <= LONGEST_TRANSITION_MS) {
      checkToasts(); // The end of its animation may remove a toast before the next frame.
      animation.finish();
      finishedTransitions.push({ length, at: performance.now() });
      noteActivity();
    }
  }
}

/**
 * Fires the next timer that the action waits for, if it is as long as a transition that has been finished. Work keeps its
 * order, so nothing is fired while a request is open or a loop runs.
 * @param {boolean} thorough
 */
function finishTransitionTimer(thorough) {
  const awaited = [...pendingWork.values()].filter(({ until }) => until > performance.now());
  const [{ timer, slow, cause } = {}] = awaited.sort((a, b) => (a.timer?.due ?? 0) - (b.timer?.due ?? 0));
  if (!timer || !cause || cause.load || (slow && !thorough)) return;
  const isRepeat = new Set(cause.chain).size < cause.chain.length; // As a debounce is, when it finds itself early.
  const fits = finishedTransitions.some(
    ({ length }) => length > TIMER_MARGIN_MS && timer.delay > length - 1 && timer.delay <= length + TIMER_MARGIN_MS,
  );
  if (fits && !isRepeat) realSetTimeout(timer.fire);
}

/** @type {(request: ReadRequest) => void} */
function hurry({ hurried, thorough }) {
  if (!hurried) return;
  finishTransitions();
  finishTransitionTimer(thorough);
}
