// Which animations are running, and which of them can change nothing that an outline says.

const LONGEST_ANIMATION_MS = 60000;
const LARGEST_DECORATION = 100;
const NO_PROPERTY = /^(offset|computedOffset|easing|composite)$/;
const ONLY_PAINTS = /^(color|fill|stroke.*|outline.*|background.*|.*Color|.*Shadow)$/;
const KEEPS_LAYOUT = /^(transform|translate|rotate|scale|opacity)$/;

/** @type {Set<WeakRef<ShadowRoot>>} */
const shadowRoots = new Set();

/** @type {(animation: Animation) => boolean} */
const isEndless = (animation) => Number(animation.effect?.getComputedTiming().endTime) > LONGEST_ANIMATION_MS;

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
  const small = target.getBoundingClientRect().height <= LARGEST_DECORATION;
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
  if (!endless && (!styled || listensForEnds(effect.target))) return false;
  const rest = effect
    .getKeyframes()
    .flatMap(Object.keys)
    .filter((name) => !NO_PROPERTY.test(name) && !ONLY_PAINTS.test(name));
  return (
    rest.length === 0 ||
    (rest.every((name) => KEEPS_LAYOUT.test(name)) && isDecoration(effect.target, effect.pseudoElement, endless))
  );
}

/** @type {(endless: boolean, cosmeticToo: boolean) => boolean} */
const isAnimating = (endless, cosmeticToo) =>
  runningAnimations().some((one) => isEndless(one) === endless && (cosmeticToo || !isCosmetic(one)));

/** @type {() => boolean} Whether the last action started a spinner with no outline line. The host sees the others. */
const hasNewSpinner = () =>
  actionBegan >= 0 &&
  runningAnimations().some(
    (one) =>
      isEndless(one) &&
      Number(one.startTime ?? Infinity) > actionBegan - 20 &&
      one.effect instanceof KeyframeEffect &&
      /rotate/.test(JSON.stringify(one.effect.getKeyframes())) &&
      one.effect.target?.checkVisibility({ opacityProperty: true, visibilityProperty: true }) &&
      !selfAndAncestors(one.effect.target).some((element) => roleOf(element) === "progressbar") &&
      areaOf(intersect(one.effect.target.getBoundingClientRect(), new DOMRect(0, 0, innerWidth, innerHeight))) > 0,
  );

let skippedAnimation = false;

/** @type {() => Promise<boolean>} Whether a cosmetic animation is running. Scripts see its end a frame later. */
async function skipsAnimation() {
  const before = skippedAnimation;
  skippedAnimation = isAnimating(false, true);
  if (before && !skippedAnimation) await nextFrame();
  return skippedAnimation;
}
