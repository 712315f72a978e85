// Which scripts would handle a touch on an element: its listeners, and the handlers that frameworks keep on it.

import { selfAndAncestors } from "./flat_tree.js";
import { afterMethod } from "./wrappers.js";

/**
 * @typedef {object} Handlers
 * @property {Function[]} taps
 * @property {Function[]} presses Listeners for a finger going down or up, which may also be part of a drag.
 * @property {string[]} selectors The descendants whose taps it handles by delegation.
 */

const TAP_EVENT = /^(v?click|dblclick|tap)$/i;
const PRESS_EVENT = /^((pointer|v?mouse)(down|up)|touch(start|end))$/i;
const HANDLER_PROPERTIES = [
  "onclick",
  "ondblclick",
  "onpointerdown",
  "onpointerup",
  "onmousedown",
  "onmouseup",
  "ontouchstart",
  "ontouchend",
];

/** In a page that was running before this script came, no listener is known. */
export const listenersAreKnown = document.readyState === "loading";

/** @type {WeakMap<EventTarget, {type: string, listener: unknown}[]>} */
const touchListeners = new WeakMap();
/** @type {WeakSet<EventTarget>} */
const endListeners = new WeakSet();

/** @type {() => void} */
export function watchListeners() {
  /** @type {(target: EventTarget, type: string, listener: unknown) => {type: string, listener: unknown}[]} */
  const others = (target, type, listener) =>
    (touchListeners.get(target) ?? []).filter((one) => one.type !== type || one.listener !== listener);
  afterMethod(EventTarget.prototype, "addEventListener", (_, subject, [type, listener]) => {
    const target = subject ?? window;
    if (listener && typeof type === "string" && (TAP_EVENT.test(type) || PRESS_EVENT.test(type))) {
      touchListeners.set(target, [...others(target, type, listener), { type, listener }]);
    }
    if (type === "transitionend" || type === "animationend") endListeners.add(target);
  });
  afterMethod(EventTarget.prototype, "removeEventListener", (_, subject, [type, listener]) => {
    const target = subject ?? window;
    if (touchListeners.has(target)) touchListeners.set(target, others(target, type, listener));
  });
}

/** @type {(target: EventTarget, prefix: string) => any} A property that a framework has added, with a random suffix. */
function addedProperty(target, prefix) {
  const name = target === window ? undefined : Object.keys(target).find((key) => key.startsWith(prefix));
  return name && Reflect.get(target, name);
}

/** @type {(element: Element) => boolean} Whether a script may act when one of its animations ends. */
export const listensForEnds = (element) =>
  [...selfAndAncestors(element), document, window].some((target) => {
    // React's root listens to everything, and an element's props say what is wanted.
    const props = addedProperty(target, "__reactProps");
    const listens = endListeners.has(target) && !addedProperty(target, "_reactListening");
    const handlers = ["ontransitionend", "onanimationend"].map((name) => Reflect.get(target, name));
    return listens || [...handlers, props?.onTransitionEnd, props?.onAnimationEnd].some(Boolean);
  });

/** @type {WeakMap<Function, string[]>} */
const knownSelectors = new WeakMap();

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
const LONGEST_OWN_LISTENER = 3000;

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
  let found = knownSelectors.get(listener);
  if (!found) {
    const source = Function.prototype.toString.call(listener);
    const readable = source.length < LONGEST_OWN_LISTENER && /\btarget\b|composedPath/.test(source);
    found = (readable ? TARGET_TESTS : []).flatMap(([pattern, spell]) =>
      // "If not this, close the menu" and "if this, return" both say what it does not handle.
      [...source.matchAll(pattern)].filter(([, not, , returns]) => !not === !returns).map((match) => spell(match[2])),
    );
    knownSelectors.set(listener, (found = found.filter(isSelector)));
  }
  return found;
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
  let fiber = addedProperty(element, "__reactFiber");
  while (fiber && !createdHandler(fiber)) fiber = fiber.return;
  return Boolean(fiber) && !Object.keys(fiber.memoizedProps ?? {}).some((name) => /^on[A-Z]/.test(name));
}

/** @type {(target: EventTarget) => Handlers} */
export function handlersOf(target) {
  /** @type {Handlers} */
  const handlers = { taps: [], presses: [], selectors: [] };
  /** @type {(type: string, listener: any, selector?: string) => void} */
  const add = (type, listener, selector) => {
    // Vue wraps the handler, and a listener may be an object.
    const handle = listener?.value ?? listener?.handleEvent ?? listener;
    const list = TAP_EVENT.test(type) ? handlers.taps : PRESS_EVENT.test(type) ? handlers.presses : undefined;
    if (!selector) list?.push(...[handle].flat().filter((one) => typeof one === "function"));
    else if (list === handlers.taps && isSelector(selector)) handlers.selectors.push(selector);
  };
  const added = target === window ? [] : Reflect.ownKeys(target);
  let [dispatches, setsOnclick] = [false, false];
  /** @type {Record<string, {handler: Function, selector?: string}[]>} */
  let queryEvents = {};
  for (const key of added) {
    const name = String(key);
    /** @type {() => any} */
    const value = () => Reflect.get(target, key);
    if (/^(__reactProps|__reactEventHandlers|\$EV$|Symbol\(events\))/.test(name)) {
      for (const [prop, handler] of Object.entries(value() ?? {}))
        add(prop.replace(/^on/, "").replace("Double", "dbl"), handler);
    } else if (/^(__|\$\$)[a-z]+$/.test(name)) add(name.slice(2), value());
    else if (/^jQuery\d+$/.test(name))
      queryEvents = value()?.events ?? Reflect.get(window, "jQuery")?._data?.(target, "events") ?? queryEvents;
    dispatches ||= name.startsWith("_reactListening");
    setsOnclick ||= /^_+react/.test(name);
  }
  for (const [type, list] of Object.entries(queryEvents)) for (const one of list) add(type, one.handler, one.selector);
  for (const { type, listener } of touchListeners.get(target) ?? []) {
    const isReacts = dispatches && String(listener).includes("[native code]");
    if (!isReacts && !(type in queryEvents)) add(type, listener);
  }
  for (const name of setsOnclick ? [] : HANDLER_PROPERTIES) add(name.slice(2), Reflect.get(target, name));
  handlers.selectors.push(...handlers.taps.flatMap(selectorsIn));
  return handlers;
}
