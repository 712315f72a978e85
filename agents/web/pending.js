// Short timers and requests that input has started: the screen will change when they end.

const { setTimeout: realSetTimeout, clearTimeout: realClearTimeout } = window;

const LONGEST_TIMER_MS = 500;
const INPUT_REACH_MS = 2000;
const LONGEST_REQUEST_MS = 5000;

/** @type {Map<unknown, {what: string, until: number}>} */
const pendingWork = new Map();

/** @type {Map<string, Rhythm>} */
const workRhythms = new Map();

/** @type {(token: unknown, what: string, signature: string) => void} */
function beginWork(token, what, signature) {
  if (workRhythms.size > 500) workRhythms.clear();
  const now = performance.now();
  if (!repeats(beat(workRhythms, signature)) && now - lastInput < INPUT_REACH_MS) {
    pendingWork.set(token, { what, until: now + LONGEST_REQUEST_MS });
  }
}

/** @type {(token: unknown) => void} */
function endWork(token) {
  if (pendingWork.delete(token)) noteActivity();
}

/** @type {() => string | undefined} */
function pendingCause() {
  for (const [token, work] of pendingWork) {
    if (work.until > performance.now()) return work.what;
    pendingWork.delete(token);
  }
  return undefined;
}

/** @type {(address: unknown) => string} The same for each round of a poll. */
const requestSignature = (address) => String(address instanceof Request ? address.url : address).replace(/\d+/g, "");

/** @type {() => void} */
function watchTimers() {
  /** @type {(handler: TimerHandler, delay?: number, ...rest: unknown[]) => number} */
  const setWatchedTimeout = (handler, delay = 0, ...rest) => {
    if (typeof handler !== "function" || delay > LONGEST_TIMER_MS) return realSetTimeout(handler, delay, ...rest);
    const timer = realSetTimeout(() => {
      endWork(timer);
      handler.apply(window, rest);
    }, delay);
    beginWork(timer, "a timer is running", `${delay} ${String(handler).length}`);
    return timer;
  };
  /** @type {(timer?: number) => void} */
  const clearWatchedTimeout = (timer) => {
    pendingWork.delete(timer);
    realClearTimeout(timer);
  };
  Object.assign(window, {
    setTimeout: setWatchedTimeout,
    clearTimeout: clearWatchedTimeout,
    clearInterval: clearWatchedTimeout,
  });
}

/** @type {() => void} */
function watchRequests() {
  const what = "a request is open";
  /** @type {<T>(promise: Promise<T>, signature: string) => Promise<T>} */
  const watched = (promise, signature) => {
    beginWork(promise, what, signature);
    return promise.finally(() => endWork(promise));
  };
  const { fetch: realFetch } = window;
  window.fetch = (address, options) => watched(realFetch(address, options), requestSignature(address));
  for (const name of /** @type {const} */ (["json", "text"])) {
    const read = Response.prototype[name];
    Response.prototype[name] = function () {
      return watched(read.call(this), `body ${requestSignature(this.url)}`);
    };
  }
  XMLHttpRequest.prototype.open = new Proxy(XMLHttpRequest.prototype.open, {
    apply(open, request, parameters) {
      request.addEventListener("loadstart", () => beginWork(request, what, requestSignature(parameters[1])), {
        once: true,
      });
      request.addEventListener("loadend", () => endWork(request), { once: true });
      return Reflect.apply(open, request, parameters);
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
