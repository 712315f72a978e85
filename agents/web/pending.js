// Timers, requests and messages that input has started: the screen will change when they end.

/**
 * @typedef {object} Work
 * @property {string} what
 * @property {Cause} cause
 * @property {number} until The time at which to stop waiting for this work.
 * @property {boolean} slow Only the read that follows an action waits for this work.
 * @property {{delay: number, due: number, fire: () => void}} [timer] If the work is one `setTimeout`.
 */

const { setTimeout: realSetTimeout, setInterval: realSetInterval, clearTimeout: realClearTimeout } = window;

const OPEN_REQUEST = "a request is open";
const QUICK_TIMER_MS = 500;
const LONGEST_REQUEST_MS = 5000;

/** The longest timer to wait for. Also how long after input to wait for a loop or a message. */
const LONGEST_WORK_MS = 2200;

/** Longer timers, up to this length, are reported but not waited for. */
const LONGEST_NAMED_TIMER_MS = 10000;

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
  const until = open
    ? cause.at + LONGEST_WORK_MS
    : duration > LONGEST_WORK_MS
      ? 0
      : performance.now() + LONGEST_REQUEST_MS;
  pendingWork.set(token, { what, cause, until, slow: open || !quick });
  return { ...cause, loops: open };
}

/** @type {(token: unknown) => void} */
function endWork(token) {
  const work = pendingWork.get(token);
  pendingWork.delete(token);
  if (work && work.until > performance.now()) noteActivity();
}

/** @type {(thorough: boolean) => string | undefined} */
function pendingCause(thorough) {
  for (const [token, work] of pendingWork) {
    if (work.until <= performance.now()) {
      if (work.cause.at < actionBegan) pendingWork.delete(token);
    } else if (!work.slow || (thorough && work.cause.at >= actionBegan)) return work.what;
  }
  return undefined;
}

/** @type {() => {what: string, mayBeIdle: boolean} | undefined} What the latest action began, and has not ended. */
function lateWork() {
  const own = [...pendingWork.values()].filter(
    ({ cause, until }) => cause.at >= actionBegan && (!cause.load || until > performance.now()),
  );
  const work = own.find(({ what }) => what === OPEN_REQUEST) ?? own[0];
  if (work) return { what: work.what, mayBeIdle: work.what !== OPEN_REQUEST };
  return hasNewSpinner() ? { what: "a spinner has appeared", mayBeIdle: false } : undefined;
}

/** @type {(address: unknown) => string} The same for each round of a poll. */
const requestSignature = (address) => String(address instanceof Request ? address.url : address).replace(/\d+/g, "");

/** @type {() => boolean} Whether the running code is a page-wide touch listener, like an inactivity timer's. */
const isInactivityListener = () =>
  /^(pointer|mouse|touch)(down|start|move)$/.test(window.event?.type ?? "") &&
  [window, document, document.body].some((whole) => whole === window.event?.currentTarget);

/** @type {(start: typeof realSetTimeout, once: boolean) => (handler: TimerHandler, delay?: number) => number} */
const watchedTimer =
  (start, once) =>
  (handler, delay = 0, ...rest) => {
    if (typeof handler !== "function") return start(handler, delay, ...rest);
    const run = () => {
      if (once) endWork(timer);
      runFor(cause);
      handler.apply(window, rest);
    };
    const timer = start(run, delay);
    const what = delay > LONGEST_WORK_MS ? `a timer of ${delay / 1000} s is running` : "a timer is running";
    const duration = once || delay > LONGEST_WORK_MS ? Number(delay) || 0 : Infinity;
    const cause =
      delay > LONGEST_NAMED_TIMER_MS || (delay > QUICK_TIMER_MS && isInactivityListener())
        ? null
        : beginWork(timer, what, `${delay} ${String(handler).length}`, duration);
    const work = pendingWork.get(timer);
    const fire = () => pendingWork.has(timer) && (realClearTimeout(timer), run());
    if (work && once && !cause?.loops) work.timer = { delay: duration, due: performance.now() + duration, fire };
    return timer;
  };

/** @type {() => void} */
function watchTimers() {
  /** @type {(timer?: number) => void} */
  const clearWatchedTimer = (timer) => {
    pendingWork.delete(Number(timer));
    realClearTimeout(timer);
  };
  Object.assign(window, {
    setTimeout: watchedTimer(realSetTimeout, true),
    setInterval: watchedTimer(realSetInterval, false),
    clearTimeout: clearWatchedTimer,
    clearInterval: clearWatchedTimer,
  });
}

/** @type {<T>(promise: Promise<T>, signature: string, what?: string) => Promise<T>} */
function watched(promise, signature, what = OPEN_REQUEST) {
  const cause = beginWork(promise, what, signature);
  return promise.finally(() => {
    endWork(promise);
    runFor(cause);
  });
}

/** @type {(owner: object | undefined, name: string, after: (result: any, subject: any) => unknown) => void} */
function watchMethod(owner, name, after) {
  if (!owner || !Reflect.has(owner, name)) return;
  const apply = (/** @type {Function} */ real, /** @type {unknown} */ subject, /** @type {unknown[]} */ parameters) =>
    after(Reflect.apply(real, subject, parameters), subject);
  Reflect.set(owner, name, new Proxy(Reflect.get(owner, name), { apply }));
}

/** @type {(target: EventTarget, ends: string[], what: string, duration?: number) => void} */
function workUntil(target, ends, what, duration) {
  const awaited = pendingWork.has(target);
  if (!beginWork(target, what, what, duration) || awaited) return;
  for (const type of ends) target.addEventListener(type, () => endWork(target), { once: true });
}

/** @type {() => void} Work that the browser does for the page. */
function watchBrowserWork() {
  const what = "the browser is at work for the page";
  for (const name of ["digest", "deriveBits", "deriveKey", "generateKey", "importKey", "encrypt", "decrypt", "sign"])
    watchMethod(window.SubtleCrypto?.prototype, name, (promise) => watched(promise, name, what));
  watchMethod(Reflect.get(window, "Scheduler")?.prototype, "postTask", (promise) => watched(promise, "task", what));
  watchMethod(IDBFactory.prototype, "open", (call) => (workUntil(call, ["success", "error"], what), call));
  watchMethod(IDBDatabase.prototype, "transaction", (call) => (workUntil(call, ["complete", "abort"], what), call));
}

/** @type {() => void} */
function watchRequests() {
  const { fetch: realFetch } = window;
  window.fetch = (address, options) => watched(realFetch(address, options), requestSignature(address));
  for (const name of /** @type {const} */ (["json", "text", "blob", "arrayBuffer"])) {
    /** @type {() => Promise<any>} */
    const read = Response.prototype[name];
    Response.prototype[name] = function () {
      return watched(read.call(this), `body ${requestSignature(this.url)}`);
    };
  }
  watchMethod(ReadableStreamDefaultReader.prototype, "read", (promise) => watched(promise, "stream"));
  XMLHttpRequest.prototype.open = new Proxy(XMLHttpRequest.prototype.open, {
    apply(open, request, parameters) {
      const begin = () => {
        requestCauses.delete(request);
        requestCauses.set(request, beginWork(request, OPEN_REQUEST, requestSignature(parameters[1])));
      };
      request.addEventListener("loadstart", begin, { once: true });
      request.addEventListener("loadend", () => endWork(request), { once: true });
      return Reflect.apply(open, request, parameters);
    },
  });
}

/** @type {() => void} Treats the next message from a worker or a server as the reply to what was sent to it. */
function watchMessages() {
  /** @type {(link: EventTarget, sender: string) => void} */
  const awaitReply = (link, sender) => workUntil(link, ["message", "error"], `${sender} has yet to answer`, Infinity);
  watchMethod(Worker.prototype, "postMessage", (_, worker) => awaitReply(worker, "a worker"));
  watchMethod(WebSocket.prototype, "send", (_, socket) => awaitReply(socket, "a socket"));
  window.EventSource = new Proxy(EventSource, {
    construct(real, parameters, kind) {
      const source = Reflect.construct(real, parameters, kind);
      awaitReply(source, "a server");
      return source;
    },
  });
}

let downloadIsRequested = false;

/** @type {() => void} The browser says that a download has begun only some time after the page has asked for it. */
function watchDownloads() {
  Reflect.get(window, "navigation")?.addEventListener("navigate", (/** @type {{downloadRequest: unknown}} */ event) => {
    downloadIsRequested ||= event.downloadRequest !== null;
  });
}

/** @type {() => boolean} */
function takeDownloadRequest() {
  const requested = downloadIsRequested;
  downloadIsRequested = false;
  return requested;
}
