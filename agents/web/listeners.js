// Which scripts would handle a touch on an element: its listeners, and the handlers that frameworks keep on it.

import { selfAndAncestors } from "./flat_tree.js";
import { afterMethod } from "./wrappers.js";

/**
 * @typedef {object} Handlers
 * @property {Function[]} taps
 * @property {Function[]} presses Listeners for a finger going down or up, which may also be part of a drag.
 * @property {string[]} selectors Selects the descendants whose taps are handled here by delegation.
 */

const TAP_EVENT = /^(v?click|dblclick|tap)$/i;
const PRESS_EVENT = /^((pointer|v?mouse)(down|up)|touch(start|end))$/i;

/** Listeners that a page added before this script was injected cannot be known. */
export const listenersAreKnown = document.readyState === "loading";

/** @type {WeakMap<EventTarget, {type: string, listener: unknown}[]>} */
const touchListeners = new WeakMap();
/** @type {WeakSet<EventTarget>} */
const animationEndTargets = new WeakSet();

/** @type {() => void} */
export function watchListeners() {
  /** @type {(target: EventTarget, type: string, listener: unknown) => {type: string, listener: unknown}[]} */
  const listenersExcept = (target, type, listener) =>
    (touchListeners.get(target) ?? []).filter((entry) => entry.type !== type || entry.listener !== listener);
  afterMethod(EventTarget.prototype, "addEventListener", (_, receiver, [type, listener]) => {
    const target = receiver ?? window;
    if (listener && typeof type === "string" && (TAP_EVENT.test(type) || PRESS_EVENT.test(type))) {
      touchListeners.set(target, [...listenersExcept(target, type, listener), { type, listener }]);
    }
    if (type === "transitionend" || type === "animationend") animationEndTargets.add(target);
  });
  afterMethod(EventTarget.prototype, "removeEventListener", (_, receiver, [type, listener]) => {
    const target = receiver ?? window;
    if (touchListeners.has(target)) touchListeners.set(target, listenersExcept(target, type, listener));
  });
}

/** @type {(target: EventTarget, prefix: string) => any} A property that a framework has added, with a random suffix. */
function frameworkProperty(target, prefix) {
  const name = target === window ? undefined : Object.keys(target).find((key) => key.startsWith(prefix));
  return name && Reflect.get(target, name);
}

/** @type {(element: Element) => boolean} Whether a script may act when one of its animations ends. */
export const hasAnimationEndListener = (element) =>
  [...selfAndAncestors(element), document, window].some((target) => {
    // React's root listens to everything, so use an element's props instead.
    const props = frameworkProperty(target, "__reactProps");
    const listens = animationEndTargets.has(target) && !frameworkProperty(target, "_reactListening");
    const handlers = ["ontransitionend", "onanimationend"].map((name) => Reflect.get(target, name));
    return listens || [...handlers, props?.onTransitionEnd, props?.onAnimationEnd].some(Boolean);
  });

/** @type {WeakMap<Function, string[]>} */
const selectorCache = new WeakMap();

// Patterns for how a listener's source tests the event's target, each with the equivalent selector.
/** @type {[RegExp, (found: string) => string][]} */
const TARGET_TESTS = [
  [
    /(!?)[\w$.?()]*\.(?:closest|matches|is)\(\s*["'`]((?:[^"'`[]|\[[^\]]*\])+)["'`]\s*\)(\s*\)\s*\{?\s*return\b)?/g,
    (css) => css,
  ],
  [
    /(!?)[\w$.?()]*\.(?:classList\.contains|hasClass)\(\s*["'`]([\w-]+)["'`]\s*\)(\s*\)\s*\{?\s*return\b)?/g,
    (name) => `.${name}`,
  ],
  [/()\.dataset\.(\w+)\b(?!\s*=[^=])/g, (name) => `[data-${name.replace(/[A-Z]/g, "-$&").toLowerCase()}]`],
  [/()\.(?:get|has)Attribute\(\s*["'`](data-[\w-]+)/g, (name) => `[${name}]`],
  [/()\.target\.(?:tagName|nodeName|localName)(?:\.to\w+\(\))?\s*[!=]==?\s*["'`](\w+)/g, (tag) => tag],
  [/()\.target\.className\s*[!=]==?\s*["'`]([\w-]+)["'`]/g, (name) => `.${name}`],
  [/()\.target\.id\s*[!=]==?\s*["'`]([\w-]+)/g, (id) => `#${id}`],
];

/** A longer listener is a library's dispatcher, whose tests are mostly unrelated to this element. */
const MAX_LISTENER_LENGTH = 3000;

/** @type {(css: string) => boolean} */
export function isSelector(css) {
  try {
    document.documentElement.matches(css);
    return true;
  } catch {
    return false;
  }
}

/** @type {(listener: Function) => string[]} The selectors that its source tests an event's target against. */
function selectorsIn(listener) {
  const cached = selectorCache.get(listener);
  if (cached) return cached;
  const source = Function.prototype.toString.call(listener);
  const selectors = [];
  if (source.length < MAX_LISTENER_LENGTH && /\btarget\b|composedPath/.test(source)) {
    for (const [pattern, toSelector] of TARGET_TESTS) {
      for (const [, negation, argument, earlyReturn] of source.matchAll(pattern)) {
        // `if (!match) close()` and `if (match) return` both name a target that the listener does not handle.
        const selector = toSelector(argument);
        if (Boolean(negation) === Boolean(earlyReturn) && isSelector(selector)) selectors.push(selector);
      }
    }
  }
  selectorCache.set(listener, selectors);
  return selectors;
}

/** @type {(listener: Function) => boolean} Whether the listener can tell which descendant was hit. */
export function mayReadTarget(listener) {
  const source = Function.prototype.toString.call(listener);
  const [head = "", event = "event"] =
    /^[^(=]*\(\s*(?:\.\.\.)?([\w$]+)|^(?:async )?([\w$]+)\s*=>/.exec(source)?.filter(Boolean) ?? [];
  const uses = source.slice(head.length).match(/[\w$]+(\.(preventDefault|stop\w+|currentTarget))?|\[native/g) ?? [];
  return [event, "target", "arguments", "[native"].some((word) => uses.some((use) => use === word));
}

// Whether the handler is a React component's wrapper for a callback that the app did not pass.
/** @type {(element: Element, handler: Function) => boolean} */
export function isEmptyForwarder(element, handler) {
  if (!/^\(?(\w+)\)?\s*=>\s*\{?(\s*[\w$.]+\?\.\(\1\)[,;]?)+\s*\}?$/.test(String(handler))) return false;
  /** @type {(fiber: any) => boolean} */
  const createdHandler = ({ type, memoizedProps }) =>
    typeof (type?.render ?? type) === "function" && !Object.values(memoizedProps ?? {}).includes(handler);
  let fiber = frameworkProperty(element, "__reactFiber");
  while (fiber && !createdHandler(fiber)) fiber = fiber.return;
  return Boolean(fiber) && !Object.keys(fiber.memoizedProps ?? {}).some((name) => /^on[A-Z]/.test(name));
}

/** @type {(handlers: Handlers, type: string, listener: any) => void} */
function addHandler({ taps, presses }, type, listener) {
  const isTap = TAP_EVENT.test(type);
  if (!isTap && !PRESS_EVENT.test(type)) return;
  // Vue wraps one handler or an array of them, and a listener may be an object.
  const unwrapped = listener?.value ?? listener?.handleEvent ?? listener;
  for (const handler of Array.isArray(unwrapped) ? unwrapped : [unwrapped]) {
    if (typeof handler === "function") (isTap ? taps : presses).push(handler);
  }
}

/** @type {(handlers: Handlers, props: Record<string, unknown>) => void} */
function addHandlerProps(handlers, props) {
  for (const name in props) {
    const value = props[name];
    if (typeof value === "function" || Array.isArray(value) || name.startsWith("on"))
      addHandler(handlers, name.replace(/^on/, "").replace("Double", "dbl"), value);
  }
}

/** @type {(handlers: Handlers, target: EventTarget) => void} Adds `onclick` and the like. */
function addInlineHandlers({ taps, presses }, target) {
  const { onclick, ondblclick, onpointerdown, onpointerup, onmousedown, onmouseup, ontouchstart, ontouchend } =
    /** @type {HTMLElement} */ (target);
  for (const handler of [onclick, ondblclick]) if (typeof handler === "function") taps.push(handler);
  for (const handler of [onpointerdown, onpointerup, onmousedown, onmouseup, ontouchstart, ontouchend])
    if (typeof handler === "function") presses.push(handler);
}

/** React, Inferno and Svelte keep an object of handlers in a property with such a name. */
const HANDLER_PROPS_KEY = /^(__reactProps|__reactEventHandlers|\$EV$|Symbol\(events\))/;

/** Svelte and Solid keep one handler in a property such as `__click` or `$$click`. */
const HANDLER_KEY = /^(__|\$\$)[a-z]+$/;

/** @type {(target: EventTarget) => Handlers} */
export function handlersOf(target) {
  /** @type {Handlers} */
  const handlers = { taps: [], presses: [], selectors: [] };
  let isReactRoot = false;
  let isReactElement = false;
  /** @type {Record<string, {handler: Function, selector?: string}[]>} */
  let jQueryEvents = {};
  for (const key of target === window ? [] : Reflect.ownKeys(target)) {
    const name = String(key);
    if (HANDLER_PROPS_KEY.test(name)) addHandlerProps(handlers, Reflect.get(target, key));
    else if (HANDLER_KEY.test(name)) addHandler(handlers, name.slice(2), Reflect.get(target, key));
    else if (/^jQuery\d+$/.test(name))
      jQueryEvents =
        Reflect.get(target, key)?.events ?? Reflect.get(window, "jQuery")?._data?.(target, "events") ?? jQueryEvents;
    isReactRoot ||= name.startsWith("_reactListening");
    isReactElement ||= /^_+react/.test(name);
  }
  for (const [type, entries] of Object.entries(jQueryEvents)) {
    for (const { handler, selector } of entries) {
      if (!selector) addHandler(handlers, type, handler);
      else if (TAP_EVENT.test(type) && isSelector(selector)) handlers.selectors.push(selector);
    }
  }
  for (const { type, listener } of touchListeners.get(target) ?? []) {
    // The dispatchers of React and jQuery only call the handlers that were collected above.
    const isDispatcher = type in jQueryEvents || (isReactRoot && String(listener).includes("[native code]"));
    if (!isDispatcher) addHandler(handlers, type, listener);
  }
  // React sets an empty `onclick` to work around a bug in Safari.
  if (!isReactElement) addInlineHandlers(handlers, target);
  for (const handler of handlers.taps) handlers.selectors.push(...selectorsIn(handler));
  return handlers;
}
