// Which animations are running, and which of them can change nothing that an outline says.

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

/** @type {() => Animation[]} */
function runningAnimations() {
  const animations = document.getAnimations();
  for (const reference of shadowRoots) {
    const root = reference.deref();
    if (!root) shadowRoots.delete(reference);
    else if (root.isConnected) animations.push(...root.getAnimations());
  }
  return animations.filter((one) => one.playState === "running" && one.timeline instanceof DocumentTimeline);
}

// Such as a switch's thumb, a ripple or a spinner.
/** @type {(target: Element, pseudo: string | null, endless: boolean) => boolean} */
function isDecoration(target, pseudo, endless) {
  const small = target.getBoundingClientRect().height <= MAX_DECORATION_HEIGHT;
  if (pseudo) return small && /before|after/.test(pseudo);
  const role = roleOf(target);
  const { pointerEvents, cursor } = getComputedStyle(target);
  const untouchable =
    pointerEvents === "none" || (small && cursor !== "pointer" && handlersOf(target).taps.length === 0);
  return untouchable && !target.firstChild && (!role || (endless && role === "progressbar"));
}

/** @type {(animation: Animation) => boolean} Not if a script started the animation or listens for its end. */
function isCosmetic(animation) {
  const { effect } = animation;
  if (!(effect instanceof KeyframeEffect) || !effect.target) return false;
  const endless = isEndless(animation);
  const styled = animation instanceof CSSTransition || animation instanceof CSSAnimation;
  if (!endless && (!styled || hasAnimationEndListener(effect.target))) return false;
  const rest = effect
    .getKeyframes()
    .flatMap(Object.keys)
    .filter((name) => !KEYFRAME_METADATA.test(name) && !PAINT_PROPERTY.test(name));
  return (
    rest.length === 0 ||
    (rest.every((name) => COMPOSITOR_PROPERTY.test(name)) && isDecoration(effect.target, effect.pseudoElement, endless))
  );
}

/** @type {WeakMap<Animation, {time: number, look: string, rests: boolean}>} */
const animationSamples = new WeakMap();

/** @type {(animation: Animation, target: Element) => boolean} Whether it has changed nothing since the last frame. */
function isUnchanged(animation, target) {
  const time = Number(animation.currentTime);
  const last = animationSamples.get(animation);
  if (last?.time === time) return last.rests;
  const { x, y, width, height } = target.getBoundingClientRect();
  const { opacity, clipPath, visibility } = getComputedStyle(target);
  const look = [x, y, width, height, opacity, clipPath, visibility].join();
  const rests = last?.look === look;
  animationSamples.set(animation, { time, look, rests });
  return rests;
}

const TAPPABLE = "a[href], button, [onclick]";
const MIN_COUNTDOWN_MS = 1000;

let finiteAnimations = 0;

// A long animation may be a clock: the bar of a toast, a countdown's digit, or the delay before a fade.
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
  if (Number(animation.startTime ?? Infinity) < actionStartTime - 20) return { kind: "cosmetic", what };
  const left = Number(animation.effect?.getComputedTiming().endTime) - Number(animation.currentTime);
  return { kind: left > MAX_WORK_MS ? "longTimer" : "slowTimer", what };
}

/** @type {(anyTarget: boolean) => Pending[]} With `anyTarget`, a selector may name a decoration too. */
export function pendingAnimations(anyTarget) {
  const running = runningAnimations();
  const finite = running.filter((one) => !isEndless(one));
  // Scripts see the end of an animation a frame later.
  if (finite.length < finiteAnimations) noteActivity();
  finiteAnimations = finite.length;
  const loops = running.some((one) => isEndless(one) && (anyTarget || !isCosmetic(one)));
  return [...finite.map(pendingAnimation), ...(loops ? [{ kind: "looping" }] : [])];
}

/** @type {() => boolean} Whether the last action started a spinner with no outline line. The host sees the others. */
export const hasNewSpinner = () =>
  actionStartTime >= 0 &&
  runningAnimations().some(
    (one) =>
      isEndless(one) &&
      Number(one.startTime ?? Infinity) > actionStartTime - 20 &&
      one.effect instanceof KeyframeEffect &&
      /rotate/.test(JSON.stringify(one.effect.getKeyframes())) &&
      one.effect.target?.checkVisibility({ opacityProperty: true, visibilityProperty: true }) &&
      !selfAndAncestors(one.effect.target).some((element) => roleOf(element) === "progressbar") &&
      areaOf(intersect(one.effect.target.getBoundingClientRect(), new DOMRect(0, 0, innerWidth, innerHeight))) > 0,
  );
