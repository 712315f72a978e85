// Timers, requests and messages that input has started: the screen will change when they end.

import {
  actionStartTime,
  causeOfRunningCode,
  causeOfWork,
  requestCauses,
  setRunningCause,
  workRepetitions,
} from "./causes.js";
import { isRepeating, recordOccurrence } from "./repetition.js";
import { noteActivity, noteChange, otherRepetitions } from "./settle.js";
import { afterMethod, observePromise, wrapMethod } from "./wrappers.js";

/** @import { Cause } from "./causes.js" */
/** @import { Pending } from "./settle.js" */
/** @import { Around } from "./wrappers.js" */

/**
 * @typedef {object} Work
 * @property {string} what
 * @property {Cause} cause
 * @property {number} until The time at which to stop waiting for this work.
 * @property {boolean} slow It is a timer of over half a second, a poll or an awaited message.
 */

export const { setTimeout: realSetTimeout, setInterval: realSetInterval, clearTimeout: realClearTimeout } = window;

const OPEN_REQUEST = "a request is open";
const RUNNING_TIMER = "a timer is running";
export const QUICK_TIMER_MS = 500;
const MAX_REQUEST_MS = 5000;

/** The longest timer to wait for. Also how long after input to wait for a loop or a message. */
export const MAX_WORK_MS = 2200;

/** Longer timers, up to this length, are reported but not waited for. */
const MAX_REPORTED_TIMER_MS = 10000;

const MAX_POLL_INTERVAL_MS = 1100;

/** @type {Set<number>} Intervals, whoever began them. Their next round may take up what input has left for it. */
const polls = new Set();

/** @type {() => boolean} */
export const isPolling = () => polls.size > 0 || [...workRepetitions.values()].some(isRepeating);

/** @type {Map<unknown, Work>} */
const pendingWork = new Map();

/**
 * @param {unknown} token
 * @param {string} what
 * @param {string} signature
 * @param {number} [duration] Infinity if it may never end.
 * @returns {Cause | null}
 */
function beginWork(token, what, signature, duration = 0) {
  const quick = duration <= QUICK_TIMER_MS;
  const cause = causeOfWork(signature, quick);
  if (!cause || (cause.load && duration === Infinity)) return null;
  const open = cause.loops || duration === Infinity;
  const until = open ? cause.at + MAX_WORK_MS : duration > MAX_WORK_MS ? 0 : performance.now() + MAX_REQUEST_MS;
  pendingWork.set(token, { what, cause, until, slow: open || !quick });
  return { ...cause, loops: open };
}

/** @type {(token: unknown) => void} */
function endWork(token) {
  const work = pendingWork.get(token);
  pendingWork.delete(token);
  if (work && work.until > performance.now()) noteActivity();
}

/** @type {() => Pending[]} Slow work is reported only if the latest action began it. */
export function pendingFromInput() {
  /** @type {Pending[]} */
  const found = requestedFrames.size > 0 && !document.hidden ? [{ kind: "timer", what: "a frame is due" }] : [];
  for (const [token, { what, cause, until, slow }] of pendingWork) {
    const isOwn = cause.at >= actionStartTime;
    const isRequest = what === OPEN_REQUEST;
    if (until > performance.now()) {
      if (!slow) found.push({ kind: what === RUNNING_TIMER ? "timer" : "request", what });
      else if (isOwn) found.push({ kind: "slowTimer", what });
    } else if (!isOwn) {
      pendingWork.delete(token);
    } else if (!cause.load && !isRequest) {
      found.push({ kind: "longTimer", what });
    }
    if (isOwn && isRequest && !cause.load && (slow || until <= performance.now()))
      found.push({ kind: "lateRequest", what });
  }
  return found;
}

/** @type {(address: unknown) => string} The same for each round of a poll. */
function requestSignature(address) {
  if (address instanceof Request) return requestSignature(address.url);
  if (address instanceof URL) return requestSignature(address.href);
  return typeof address === "string" ? address.replace(/\d+/g, "") : "request";
}

/** @type {() => boolean} Whether the running code is a page-wide touch listener, like an inactivity timer's. */
const isInactivityListener = () =>
  /^(pointer|mouse|touch)(down|start|move)$/.test(window.event?.type ?? "") &&
  [window, document, document.body].some((whole) => whole === window.event?.currentTarget);

/** @type {(once: boolean) => Around} */
const watchTimer = (once) => (call, _, parameters) => {
  const [handler, given] = parameters;
  if (typeof handler !== "function") return call();
  /** @type {(this: unknown, ...rest: unknown[]) => unknown} */
  parameters[0] = function (...rest) {
    if (once) endWork(timer);
    setRunningCause(cause);
    return Reflect.apply(handler, this, rest);
  };
  const timer = call();
  const delay = typeof given === "object" ? 0 : Number(given) || 0;
  const what = delay > MAX_WORK_MS ? `a timer of ${delay / 1000} s is running` : RUNNING_TIMER;
  const isIgnored = delay > MAX_REPORTED_TIMER_MS || (delay > QUICK_TIMER_MS && isInactivityListener());
  if (!once && delay <= MAX_POLL_INTERVAL_MS) polls.add(timer);
  const signature = `${delay} ${Function.prototype.toString.call(handler).length}`;
  const cause = isIgnored ? null : beginWork(timer, what, signature, once || delay > MAX_WORK_MS ? delay : Infinity);
  return timer;
};

/** @type {() => void} */
export function watchTimers() {
  wrapMethod(window, "setTimeout", watchTimer(true));
  wrapMethod(window, "setInterval", watchTimer(false));
  for (const name of ["clearTimeout", "clearInterval"]) {
    afterMethod(window, name, (_, __, [timer]) => {
      if (typeof timer === "object") return;
      pendingWork.delete(Number(timer));
      polls.delete(Number(timer));
    });
  }
}

/** A transition may take several frames to set up. A page that asks for more than this is drawing all the time. */
const MAX_AWAITED_FRAMES = 12;

/** @type {Set<number>} */
const requestedFrames = new Set();

/** @type {Set<number>} The times of the frames that were awaited since the last input. */
export const awaitedFrames = new Set();

/** @type {() => void} */
export function watchFrames() {
  wrapMethod(window, "requestAnimationFrame", (call, _, parameters) => {
    const [handler] = parameters;
    if (typeof handler !== "function") return call();
    const cause = causeOfRunningCode(`frame ${Function.prototype.toString.call(handler).length}`, true);
    if (!cause || cause.load || awaitedFrames.size >= MAX_AWAITED_FRAMES) return call();
    /** @type {(this: unknown, time: number) => unknown} */
    parameters[0] = function (time) {
      requestedFrames.delete(frame);
      awaitedFrames.add(time);
      setRunningCause(cause);
      return Reflect.apply(handler, this, [time]);
    };
    const frame = call();
    requestedFrames.add(frame);
    return frame;
  });
  afterMethod(window, "cancelAnimationFrame", (_, __, [frame]) => requestedFrames.delete(frame));
}

/** @type {(promise: Promise<unknown>, signature: string, what?: string) => void} */
function watchPromise(promise, signature, what = OPEN_REQUEST) {
  const cause = beginWork(promise, what, signature);
  observePromise(promise, () => {
    endWork(promise);
    setRunningCause(cause);
  });
}

/** @type {(target: EventTarget, ends: string[], what: string, duration?: number) => void} */
function trackUntilEvent(target, ends, what, duration) {
  const awaited = pendingWork.has(target);
  if (!beginWork(target, what, what, duration) || awaited) return;
  for (const type of ends) target.addEventListener(type, () => endWork(target), { once: true });
}

/** @type {() => void} Work that the browser does for the page. */
export function watchBrowserWork() {
  const what = "the browser is at work for the page";
  for (const name of ["digest", "deriveBits", "deriveKey", "generateKey", "importKey", "encrypt", "decrypt", "sign"])
    afterMethod(window.SubtleCrypto?.prototype, name, (promise) => watchPromise(promise, name, what));
  afterMethod(Reflect.get(window, "Scheduler")?.prototype, "postTask", (promise) =>
    watchPromise(promise, "task", what),
  );
  afterMethod(IDBFactory.prototype, "open", (call) => trackUntilEvent(call, ["success", "error"], what));
  afterMethod(IDBDatabase.prototype, "transaction", (call) => trackUntilEvent(call, ["complete", "abort"], what));
  for (const name of ["readAsArrayBuffer", "readAsBinaryString", "readAsDataURL", "readAsText"])
    afterMethod(FileReader.prototype, name, (_, reader) => trackUntilEvent(reader, ["loadend"], what));
  for (const name of ["text", "arrayBuffer"])
    afterMethod(Blob.prototype, name, (promise) => watchPromise(promise, "file", what));
}

/** @type {() => void} */
export function watchRequests() {
  afterMethod(window, "fetch", (promise, _, [address]) => watchPromise(promise, requestSignature(address)));
  for (const name of ["json", "text", "blob", "arrayBuffer"]) {
    afterMethod(Response.prototype, name, (promise, response) =>
      watchPromise(promise, `body ${requestSignature(response instanceof Response ? response.url : "")}`),
    );
  }
  afterMethod(ReadableStreamDefaultReader.prototype, "read", (promise) => watchPromise(promise, "stream"));
  afterMethod(XMLHttpRequest.prototype, "open", (_, request, [, address]) => {
    const begin = () => {
      requestCauses.delete(request);
      requestCauses.set(request, beginWork(request, OPEN_REQUEST, requestSignature(address)));
    };
    request.addEventListener("loadstart", begin, { once: true });
    request.addEventListener("loadend", () => endWork(request), { once: true });
  });
}

/** @type {() => void} Treats the next message from a worker or a server as the reply to what was sent to it. */
export function watchMessages() {
  /** @type {(link: EventTarget, sender: string) => void} */
  const awaitReply = (link, sender) =>
    trackUntilEvent(link, ["message", "error"], `${sender} has yet to answer`, Infinity);
  afterMethod(Worker.prototype, "postMessage", (_, worker) => awaitReply(worker, "a worker"));
  afterMethod(WebSocket.prototype, "send", (_, socket) => awaitReply(socket, "a socket"));
  // A scheduler that renders in slices, as React's does, ends each slice with a message to itself.
  afterMethod(MessagePort.prototype, "postMessage", (_, port) => {
    if (window.event?.target instanceof MessagePort) noteChange(recordOccurrence(otherRepetitions, port), true);
  });
  window.EventSource = EventSource.prototype.constructor = new Proxy(EventSource, {
    construct(real, parameters, kind) {
      const source = Reflect.construct(real, parameters, kind);
      awaitReply(source, "a server");
      return source;
    },
  });
}

let downloadIsRequested = false;

/** @type {() => void} The browser says that a download has begun only some time after the page has asked for it. */
export function watchDownloads() {
  Reflect.get(window, "navigation")?.addEventListener("navigate", (/** @type {{downloadRequest: unknown}} */ event) => {
    downloadIsRequested ||= event.downloadRequest !== null;
  });
}

/** @type {() => boolean} */
export function takeDownloadRequest() {
  const requested = downloadIsRequested;
  downloadIsRequested = false;
  return requested;
}
