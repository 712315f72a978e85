// The errors of an edit that builds, but does not run. Vite's client reports none of them.

import { hotState, noteThrown } from "./hot_state.js";
import { wrapMethod } from "./wrappers.js";

/** A worker gives no sign that it has started, so a silent one gets this long to fail. */
const WORKER_START_MS = 1000;

/** An update whose callback throws never ends. */
const MAX_UPDATE_MS = 2000;

/** @type {Map<Worker, number>} When each worker that has yet to be heard from was made. */
const silentWorkers = new Map();

let hasThrown = false;

/** @type {(key: string, error: unknown) => void} Code that stopped halfway may take no more hot updates. */
export function noteBrokenRun(key, error) {
  hasThrown = true;
  noteThrown(key, error);
}

/** @type {() => boolean} Whether there has been an update since an error. Only a new load shows if it is the cure. */
export function needsReload() {
  const faults = [...hotState.faults.values()];
  if (faults.some(({ isBuildError }) => isBuildError)) return false;
  if (hotState.unfinished > 0 && Date.now() - hotState.updateTime < MAX_UPDATE_MS) return false;
  return faults.length > 0 ? faults.every(({ time }) => time < hotState.updateTime) : hasThrown;
}

/** @type {() => boolean} */
export function isWorkerStarting() {
  for (const [worker, time] of silentWorkers) if (Date.now() - time > WORKER_START_MS) silentWorkers.delete(worker);
  return silentWorkers.size > 0;
}

/** @type {(worker: Worker, url: URL) => void} An error counts until the worker's first message. */
function followWorker(worker, url) {
  silentWorkers.set(worker, Date.now());
  /** @type {(event: Event) => void} */
  const onError = (event) => {
    const cause = event instanceof ErrorEvent ? `failed: ${event.message.replace(/^Uncaught /, "")}` : "did not load";
    noteBrokenRun(url.pathname, `The worker ${decodeURIComponent(url.pathname.slice(1))} ${cause}`);
    silentWorkers.delete(worker);
  };
  const onMessage = () => {
    worker.removeEventListener("error", onError);
    silentWorkers.delete(worker);
  };
  worker.addEventListener("error", onError, { once: true });
  worker.addEventListener("message", onMessage, { once: true });
}

/** @type {() => boolean} */
function isRunningEdit() {
  const [load] = /** @type {PerformanceNavigationTiming[]} */ (performance.getEntriesByType("navigation"));
  return hotState.unfinished > 0 || (load?.type === "reload" && document.readyState !== "complete");
}

/** @type {(isFromVite: (url: string) => boolean) => void} */
export function watchViteErrors(isFromVite) {
  /** @type {(error: any) => void} */
  const onError = (error) => {
    // A request that fails says nothing about the edit.
    if (!isRunningEdit() || !(error instanceof Error) || error.message === "Failed to fetch") return;
    if (error.stack?.match(/https?:\/\/\S+/g)?.some(isFromVite)) noteBrokenRun("thrown", error);
  };
  addEventListener("error", ({ error }) => onError(error), true);
  addEventListener("unhandledrejection", ({ reason }) => onError(reason), true);
  window.Worker = Worker.prototype.constructor = new Proxy(Worker, {
    construct(constructor, parameters, newTarget) {
      const worker = Reflect.construct(constructor, parameters, newTarget);
      const url = new URL(parameters[0], document.baseURI);
      if (isFromVite(url.href)) followWorker(worker, url);
      return worker;
    },
  });
}

const watchedRuntimes = new WeakSet();

/** @type {() => void} Vue catches what its hot update throws, and only logs it. */
export function watchVueUpdates() {
  const runtime = Reflect.get(window, "__VUE_HMR_RUNTIME__");
  if (!runtime || watchedRuntimes.has(runtime)) return;
  watchedRuntimes.add(runtime);
  for (const name of ["rerender", "reload"])
    wrapMethod(runtime, name, (call) => {
      const log = console.error;
      console.error = (...parts) => {
        if (parts.length === 1 && parts[0] instanceof Error) noteBrokenRun("thrown", parts[0]);
        log(...parts);
      };
      try {
        return call();
      } finally {
        console.error = log;
      }
    });
}
