// Timers, requests and messages that input has started: the screen will change when they end.

import {
  MAX_CAUSE_AGE_MS,
  actionStartTime,
  causeOfRunningCode,
  causeOfWork,
  requestCauses,
  setRunningCause,
  workRepetitions,
} from "./causes.js";
import { isRepeating, recordOccurrence } from "./repetition.js";
import { noteActivity, noteChange, nonTextRepetitions } from "./settle.js";
import { afterMethod, observePromise, wrapMethod } from "./wrappers.js";

/** @import { Cause } from "./causes.js" */
/** @import { Pending } from "./settle.js" */
/** @import { Around } from "./wrappers.js" */

/**
 * @typedef {object} Task
 * @property {"timer" | "request" | "other"} type
 * @property {string} what The description that the host prints.
 * @property {boolean} [isRoutine] It is a timer that probably only polls or tidies up.
 */

/**
 * @typedef {object} Work
 * @property {Task} task
 * @property {Cause} cause
 * @property {number} duration Infinity if the work may never end.
 * @property {number} deadline The time at which to stop waiting for this work.
 * @property {boolean} isSlow It is a timer of over half a second, a poll or an awaited message.
 */

export const { setTimeout: nativeSetTimeout, clearTimeout: nativeClearTimeout } = window;

/** @type {Task} */
const REQUEST = { type: "request", what: "a request is open" };

/** @type {Task} */
const BROWSER_WORK = { type: "other", what: "the browser is at work for the page" };

export const QUICK_TIMER_MS = 500;
const MAX_REQUEST_MS = 5000;

/** The longest timer to wait for. Also how long after input to wait for a loop or a message. */
export const MAX_WORK_MS = 2200;

/** Longer timers, up to this length, are reported but not waited for. */
const MAX_REPORTED_TIMER_MS = 30000;

/** A still longer timer usually ends a session or empties a cache. Up to this length, it counts as routine. */
const MAX_TRACKED_TIMER_MS = 60000;

/** The source of a callback that gives up on a request. Apps often leave its timer running after the response. */
const GIVES_UP = /\babort\(|\breject\b|\bnew \w*Error\b/;

/** @type {Set<string>} The signatures of the timers that ran before any input. Input may restart one of them. */
const startupTimers = new Set();

const MAX_POLL_INTERVAL_MS = 1100;

/** @type {Set<number>} All short intervals, whatever started them. The next tick may process something that input has queued. */
const polls = new Set();

/** @type {() => boolean} */
export const isPolling = () => polls.size > 0 || [...workRepetitions.values()].some(isRepeating);

/** @type {Map<unknown, Work>} */
const pendingWork = new Map();

/**
 * @param {unknown} token What `endWork` is later called with: a timer's id, a promise or an event target.
 * @param {Task} task
 * @param {string} signature The same for each round of a poll.
 * @param {number} [duration] Infinity if it may never end.
 * @returns {Cause | null}
 */
function beginWork(token, task, signature, duration = 0) {
  const isQuick = duration <= QUICK_TIMER_MS;
  const cause = causeOfWork(signature, isQuick);
  if (!cause || (cause.isPageLoad && duration === Infinity)) return null;
  const isUnbounded = cause.loops || duration === Infinity;
  let deadline = performance.now() + MAX_REQUEST_MS;
  if (isUnbounded) deadline = cause.inputTime + MAX_WORK_MS;
  else if (duration > MAX_WORK_MS) deadline = 0; // Reported, but not waited for.
  pendingWork.set(token, {
    task,
    cause,
    duration: isUnbounded ? Infinity : duration,
    deadline,
    isSlow: isUnbounded || !isQuick,
  });
  return { ...cause, loops: isUnbounded };
}

/** @type {(token: unknown) => void} */
function endWork(token) {
  const work = pendingWork.get(token);
  pendingWork.delete(token);
  if (work && work.deadline > performance.now()) noteActivity();
}

/** @type {(cause: Cause) => Pending[]} */
function pendingFrame({ inputTime }) {
  if (inputTime < actionStartTime) return [];
  if (awaitedFrames.size < MAX_AWAITED_FRAMES) return [{ kind: "timer", what: "a frame is due" }];
  return [
    { kind: performance.now() - inputTime < MAX_WORK_MS ? "slowTimer" : "lingering", what: "a script is animating" },
  ];
}

/** @type {() => Pending[]} The work that input began. Slow work counts only if the latest action began it. */
export function pendingFromInput() {
  /** @type {Pending[]} */
  const found = document.hidden ? [] : [...requestedFrames.values()].flatMap(pendingFrame);
  /** @type {Work[]} */
  const longTimers = [];
  for (const [token, work] of pendingWork) {
    const { task, cause, duration, deadline, isSlow } = work;
    const { what } = task;
    const isFromAction = cause.inputTime >= actionStartTime;
    const isRequest = task.type === "request";
    if (deadline > performance.now()) {
      if (!isSlow) found.push({ kind: task.type === "timer" ? "timer" : "request", what });
      else if (isFromAction) found.push({ kind: "slowTimer", what });
    } else if (!isFromAction) {
      pendingWork.delete(token);
    } else if (!cause.isPageLoad && !isRequest) {
      if (duration === Infinity || task.isRoutine) found.push({ kind: "lingering", what });
      else longTimers.push(work);
    }
    if (isFromAction && isRequest && !cause.isPageLoad && (isSlow || deadline <= performance.now()))
      found.push({ kind: "lateRequest", what });
  }
  // The shortest comes first, because the host takes it for a toast's if a toast has appeared.
  longTimers.sort((a, b) => a.duration - b.duration);
  return [...found, ...longTimers.map(({ task }) => ({ kind: "longTimer", what: task.what }))];
}

/** @type {(address: unknown) => string} The URL without its digits, so that each round of a poll has the same signature. */
function requestSignature(address) {
  if (address instanceof Request) return requestSignature(address.url);
  if (address instanceof URL) return requestSignature(address.href);
  return typeof address === "string" ? address.replace(/\d+/g, "") : "request";
}

/** @type {() => boolean} Whether the running code is a page-wide touch listener, like an inactivity timer's. */
const isInactivityListener = () =>
  /^(pointer|mouse|touch)(down|start|move)$/.test(window.event?.type ?? "") &&
  [window, document, document.body].some((target) => target === window.event?.currentTarget);

/** @type {(once: boolean) => Around} */
const watchTimer = (once) => (call, _, parameters) => {
  const [handler, requestedDelay] = parameters;
  if (typeof handler !== "function") return call();
  /** @type {(this: unknown, ...rest: unknown[]) => unknown} */
  parameters[0] = function (...rest) {
    if (once) endWork(timer);
    setRunningCause(cause);
    return Reflect.apply(handler, this, rest);
  };
  const timer = call();
  const delay = typeof requestedDelay === "object" ? 0 : Number(requestedDelay) || 0;
  const what = delay > MAX_WORK_MS ? `a timer of ${delay / 1000} s is running` : "a timer is running";
  if (!once && delay <= MAX_POLL_INTERVAL_MS) polls.add(timer);
  const source = Function.prototype.toString.call(handler);
  const signature = `${delay} ${source.length}`;
  const isLong = delay > MAX_CAUSE_AGE_MS && delay <= MAX_TRACKED_TIMER_MS;
  if (isLong && actionStartTime < 0 && startupTimers.size < 500) startupTimers.add(signature);
  const isIgnored = delay > MAX_TRACKED_TIMER_MS || (delay > QUICK_TIMER_MS && isInactivityListener());
  const isRoutine =
    isLong && (!once || delay > MAX_REPORTED_TIMER_MS || startupTimers.has(signature) || GIVES_UP.test(source));
  const duration = once || delay > MAX_WORK_MS ? delay : Infinity;
  const cause = isIgnored ? null : beginWork(timer, { type: "timer", what, isRoutine }, signature, duration);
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

/** A transition may take several frames to set up. A longer run of frames counts as slow work, like a poll. */
const MAX_AWAITED_FRAMES = 12;

/** @type {Map<number, Cause>} */
const requestedFrames = new Map();

/** @type {Set<number>} The times of the frames that were awaited since the last input. */
export const awaitedFrames = new Set();

/** @type {() => void} */
export function watchFrames() {
  wrapMethod(window, "requestAnimationFrame", (call, _, parameters) => {
    const [handler] = parameters;
    if (typeof handler !== "function") return call();
    const cause = causeOfRunningCode(`frame ${Function.prototype.toString.call(handler).length}`, true);
    if (!cause || cause.isPageLoad) return call();
    /** @type {(this: unknown, time: number) => unknown} */
    parameters[0] = function (time) {
      requestedFrames.delete(frame);
      if (awaitedFrames.size < MAX_AWAITED_FRAMES) awaitedFrames.add(time);
      setRunningCause(cause);
      return Reflect.apply(handler, this, [time]);
    };
    const frame = call();
    requestedFrames.set(frame, cause);
    return frame;
  });
  afterMethod(window, "cancelAnimationFrame", (_, __, [frame]) => requestedFrames.delete(frame));
}

/** @type {(promise: Promise<unknown>, signature: string, task?: Task) => void} */
function watchPromise(promise, signature, task = REQUEST) {
  const cause = beginWork(promise, task, signature);
  observePromise(promise, () => {
    endWork(promise);
    setRunningCause(cause);
  });
}

/** @type {(target: EventTarget, endEvents: string[], task: Task, duration?: number) => void} */
function trackUntilEvent(target, endEvents, task, duration) {
  const isTracked = pendingWork.has(target);
  if (!beginWork(target, task, task.what, duration) || isTracked) return;
  for (const type of endEvents) target.addEventListener(type, () => endWork(target), { once: true });
}

/** @type {() => void} Tracks cryptography, scheduled tasks, IndexedDB and file reads. */
export function watchBrowserWork() {
  for (const name of ["digest", "deriveBits", "deriveKey", "generateKey", "importKey", "encrypt", "decrypt", "sign"])
    afterMethod(window.SubtleCrypto?.prototype, name, (promise) => watchPromise(promise, name, BROWSER_WORK));
  afterMethod(Reflect.get(window, "Scheduler")?.prototype, "postTask", (promise) =>
    watchPromise(promise, "task", BROWSER_WORK),
  );
  afterMethod(IDBFactory.prototype, "open", (call) => trackUntilEvent(call, ["success", "error"], BROWSER_WORK));
  afterMethod(IDBDatabase.prototype, "transaction", (call) =>
    trackUntilEvent(call, ["complete", "abort"], BROWSER_WORK),
  );
  for (const name of ["readAsArrayBuffer", "readAsBinaryString", "readAsDataURL", "readAsText"])
    afterMethod(FileReader.prototype, name, (_, reader) => trackUntilEvent(reader, ["loadend"], BROWSER_WORK));
  for (const name of ["text", "arrayBuffer"])
    afterMethod(Blob.prototype, name, (promise) => watchPromise(promise, "file", BROWSER_WORK));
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
      requestCauses.set(request, beginWork(request, REQUEST, requestSignature(address)));
    };
    request.addEventListener("loadstart", begin, { once: true });
    request.addEventListener("loadend", () => endWork(request), { once: true });
  });
}

/** @type {WeakSet<WebSocket>} Those of development servers, which do not answer the logs that a page sends. */
export const oneWaySockets = new WeakSet();

/** @type {() => void} Treats the next message from a worker or a server as the reply to what was sent to it. */
export function watchMessages() {
  /** @type {(channel: EventTarget, sender: string) => void} */
  const awaitReply = (channel, sender) =>
    trackUntilEvent(channel, ["message", "error"], { type: "other", what: `${sender} has yet to answer` }, Infinity);
  afterMethod(Worker.prototype, "postMessage", (_, worker) => awaitReply(worker, "a worker"));
  afterMethod(WebSocket.prototype, "send", (_, socket) => {
    if (!oneWaySockets.has(socket)) awaitReply(socket, "a socket");
  });
  // A scheduler that renders in slices, as React's does, ends each slice with a message to itself.
  afterMethod(MessagePort.prototype, "postMessage", (_, port) => {
    if (window.event?.target instanceof MessagePort) noteChange(recordOccurrence(nonTextRepetitions, port), true);
  });
  window.EventSource = EventSource.prototype.constructor = new Proxy(EventSource, {
    construct(constructor, parameters, newTarget) {
      const source = Reflect.construct(constructor, parameters, newTarget);
      awaitReply(source, "a server");
      return source;
    },
  });
}

let downloadIsRequested = false;

/** @type {() => void} Notes downloads as they are requested, since the browser's own event comes too late. */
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
