// What the state kit would find from inside the app.

/** @type {(element: Element) => object} */
function scrollerState(element) {
  const whole = element === document.scrollingElement;
  return {
    frame: whole ? [0, 0, innerWidth, innerHeight] : frameOf(element),
    offset: [element.scrollLeft, element.scrollTop],
    limit: [element.scrollWidth - element.clientWidth, element.scrollHeight - element.clientHeight],
  };
}

/** @type {() => object} */
function kitState() {
  const top = topLayer();
  const scrollers = top === document.body ? [document.documentElement] : [...top.querySelectorAll("form")];
  const ends = document
    .getAnimations()
    .some((animation) => Number(animation.effect?.getComputedTiming().endTime) <= 60000);
  const app = Reflect.get(window, "tapsight");
  return {
    version: 1,
    values: app?.state() ?? null,
    busy: Boolean(app?.busy()),
    unsettled: ends ? "an animation is running" : "",
    scrollers: scrollers.map(scrollerState),
  };
}

Object.assign(window, { kitState });
