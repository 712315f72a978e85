// Which animations are running, and which of them are cosmetic, meaning that they cannot change the outline.

import { pendingBlinks } from "./blinking.js";
import { areaOf, intersect } from "./boxes.js";
import { actionStartTime } from "./causes.js";
import { selfAndAncestors } from "./flat_tree.js";
import { handlersOf, hasAnimationEndListener } from "./listeners.js";
import { MAX_WORK_MS, QUICK_TIMER_MS } from "./pending.js";
import { roleOf } from "./roles.js";
import { noteActivity } from "./settle.js";

/** @import { Pending } from "./settle.js" */

const MAX_FINITE_ANIMATION_MS = 60000;
const MAX_DECORATION_HEIGHT = 100;
const KEYFRAME_METADATA = /^(offset|computedOffset|easing|composite)$/;
const PAINT_PROPERTY = /^(color|fill|stroke.*|outline.*|background.*|.*Color|.*Shadow)$/;
const COMPOSITOR_PROPERTY = /^(transform|translate|rotate|scale|opacity)$/;

/** @type {Set<WeakRef<ShadowRoot>>} */
export const shadowRoots = new Set();

/** @type {(animation: Animation) => boolean} */
const isEndless = (animation) => Number(animation.effect?.getComputedTiming().endTime) > MAX_FINITE_ANIMATION_MS;

/** @type {WeakMap<Animation, number>} On a busy machine, an animation gets its start time long after it was created. */
const firstSeenTimes = new WeakMap();

/** @type {(animation: Animation) => boolean} */
const isFromAction = (animation) =>
  Number(firstSeenTimes.get(animation)) > actionStartTime &&
  Number(animation.startTime ?? Infinity) > actionStartTime - 20;

/** @type {() => Animation[]} */
function runningAnimations() {
  const animations = document.getAnimations();
  for (const reference of shadowRoots) {
    const root = reference.deref();
    if (!root) shadowRoots.delete(reference);
    else if (root.isConnected) animations.push(...root.getAnimations());
  }
  for (const animation of animations) {
    if (!firstSeenTimes.has(animation)) firstSeenTimes.set(animation, performance.now());
  }
  return animations.filter(
    (animation) => animation.playState === "running" && animation.timeline instanceof DocumentTimeline,
  );
}

// Whether the animated element is only a decoration, such as a switch's thumb, a ripple or a spinner.
/** @type {(target: Element, pseudo: string | null, loopsForever: boolean) => boolean} */
function isDecoration(target, pseudo, loopsForever) {
  const isSmall = target.getBoundingClientRect().height <= MAX_DECORATION_HEIGHT;
  if (pseudo) return isSmall && /before|after/.test(pseudo);
  const role = roleOf(target);
  const { pointerEvents, cursor } = getComputedStyle(target);
  const takesNoTaps =
    pointerEvents === "none" || (isSmall && cursor !== "pointer" && handlersOf(target).taps.length === 0);
  return takesNoTaps && !target.firstChild && (!role || (loopsForever && role === "progressbar"));
}

/** @type {(animation: Animation) => boolean} A finite animation is never cosmetic if a script started it or listens for its end. */
function isCosmetic(animation) {
  const { effect } = animation;
  if (!(effect instanceof KeyframeEffect) || !effect.target) return false;
  const loopsForever = isEndless(animation);
  const isFromCss = animation instanceof CSSTransition || animation instanceof CSSAnimation;
  if (!loopsForever && (!isFromCss || hasAnimationEndListener(effect.target))) return false;
  const properties = effect
    .getKeyframes()
    .flatMap(Object.keys)
    .filter((name) => !KEYFRAME_METADATA.test(name) && !PAINT_PROPERTY.test(name));
  return (
    properties.length === 0 ||
    (properties.every((name) => COMPOSITOR_PROPERTY.test(name)) &&
      isDecoration(effect.target, effect.pseudoElement, loopsForever))
  );
}

/** @type {WeakMap<Animation, {time: number, appearance: string, unchanged: boolean}>} */
const animationSamples = new WeakMap();

/** @type {(animation: Animation, target: Element) => boolean} Whether the target looks as it did in the last frame. */
function isUnchanged(animation, target) {
  const time = Number(animation.currentTime);
  const previous = animationSamples.get(animation);
  if (previous?.time === time) return previous.unchanged;
  const { x, y, width, height } = target.getBoundingClientRect();
  const { opacity, clipPath, visibility } = getComputedStyle(target);
  const appearance = [x, y, width, height, opacity, clipPath, visibility].join();
  const unchanged = previous?.appearance === appearance;
  animationSamples.set(animation, { time, appearance, unchanged });
  return unchanged;
}

const TAPPABLE = "a[href], button, [onclick]";
const MIN_COUNTDOWN_MS = 1000;

let previousFiniteCount = 0;

// A long animation may only measure time: the bar of a toast, a countdown's digit, or the delay before a fade.
/** @type {(animation: Animation) => boolean} */
function actsAsTimer(animation) {
  const { effect } = animation;
  if (!(effect instanceof KeyframeEffect) || !effect.target) return false;
  const { target } = effect;
  const { endTime, progress, delay = 0 } = effect.getComputedTiming();
  if (Number(endTime) < MIN_COUNTDOWN_MS) return false;
  const isDelayed = !progress && delay - Number(animation.currentTime) > QUICK_TIMER_MS;
  const isSmall = !target.firstElementChild && target.getBoundingClientRect().height <= MAX_DECORATION_HEIGHT;
  const isBar = isSmall && !target.firstChild && (!roleOf(target) || roleOf(target) === "progressbar");
  const isDigit = isSmall && /^\s*[\d:]+\s*$/.test(target.textContent ?? "") && !target.closest(TAPPABLE);
  return isDelayed || isBar || isDigit || (!effect.pseudoElement && isUnchanged(animation, target));
}

/** @type {(animation: Animation) => Pending} */
function pendingAnimation(animation) {
  const what = "an animation is running";
  if (isCosmetic(animation)) return { kind: "cosmetic", what };
  if (!actsAsTimer(animation)) return { kind: "motion", what };
  if (!isFromAction(animation)) return { kind: "cosmetic", what };
  const remaining = Number(animation.effect?.getComputedTiming().endTime) - Number(animation.currentTime);
  return { kind: remaining > MAX_WORK_MS ? "lingering" : "slowTimer", what };
}

/** How long the browser shows its tap highlight, which is no animation of the page. */
const TAP_HIGHLIGHT_MS = 300;

let highlightEnd = 0;
addEventListener(
  "click",
  ({ target, isTrusted }) => {
    if (!isTrusted || !(target instanceof Element)) return;
    const style = getComputedStyle(target);
    const isTransparent = style.getPropertyValue("-webkit-tap-highlight-color").endsWith(", 0)");
    if (style.cursor === "pointer" && !isTransparent) highlightEnd = performance.now() + TAP_HIGHLIGHT_MS;
  },
  true,
);

/** @type {() => Pending[]} */
const pendingHighlight = () =>
  performance.now() < highlightEnd ? [{ kind: "cosmetic", what: "a tap is highlighted" }] : [];

/** @type {(hasSelector: boolean) => Pending[]} A selector can match a decoration, so with a selector every loop counts. */
export function pendingAnimations(hasSelector) {
  const running = runningAnimations();
  const finite = running.filter((animation) => !isEndless(animation));
  // Scripts see the end of an animation a frame later.
  if (finite.length < previousFiniteCount) noteActivity();
  previousFiniteCount = finite.length;
  const loops = running.some((animation) => isEndless(animation) && (hasSelector || !isCosmetic(animation)));
  return [
    ...finite.map(pendingAnimation),
    ...(loops ? [{ kind: "looping" }] : []),
    ...pendingBlinks(running),
    ...pendingHighlight(),
  ];
}

/** @type {() => boolean} Whether the last action started a spinner with no role. The host finds progress bars in the tree. */
export const hasNewSpinner = () =>
  actionStartTime >= 0 &&
  runningAnimations().some(
    (animation) =>
      isEndless(animation) &&
      isFromAction(animation) &&
      animation.effect instanceof KeyframeEffect &&
      /rotate/.test(JSON.stringify(animation.effect.getKeyframes())) &&
      animation.effect.target?.checkVisibility({ opacityProperty: true, visibilityProperty: true }) &&
      !selfAndAncestors(animation.effect.target).some((element) => roleOf(element) === "progressbar") &&
      areaOf(intersect(animation.effect.target.getBoundingClientRect(), new DOMRect(0, 0, innerWidth, innerHeight))) >
        0,
  );
