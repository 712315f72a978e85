// Watches the page's use of built-in functions without changing what they do: `this`, the arguments, the errors, the
// result and the order of promise callbacks all stay as they are.

const { then: realThen } = Promise.prototype;
const rejectedPromise = Promise.reject.bind(Promise);

/** @typedef {(call: () => any, subject: any, parameters: any[]) => unknown} Around */

/** @type {(owner: object | undefined, name: string, around: Around) => void} `call` uses the parameters as they then are. */
export function wrapMethod(owner, name, around) {
  if (!owner || !Reflect.has(owner, name)) return;
  /** @type {(real: Function, subject: unknown, parameters: unknown[]) => unknown} */
  const apply = (real, subject, parameters) =>
    around(() => Reflect.apply(real, subject, parameters), subject, parameters);
  Reflect.set(owner, name, new Proxy(Reflect.get(owner, name), { apply }));
}

/** @type {(owner: object | undefined, name: string, after: (result: any, subject: any, parameters: any[]) => void) => void} */
export function afterMethod(owner, name, after) {
  wrapMethod(owner, name, (call, subject, parameters) => {
    const result = call();
    after(result, subject, parameters);
    return result;
  });
}

/**
 * Calls `settled` just before the page's own callbacks.
 *
 * Any callback marks a promise as handled, which would hide a rejection that the page ignores. Both `then` and `await`
 * read a promise's constructor, so that shows whether the page has taken it up. If not, the rejection is raised again.
 * @type {(promise: Promise<unknown>, settled: () => void) => void}
 */
export function observePromise(promise, settled) {
  let isHandled = false;
  Reflect.apply(realThen, promise, [
    settled,
    (/** @type {unknown} */ reason) => {
      settled();
      if (isHandled) return;
      const copy = rejectedPromise(reason);
      onHandled = () => Reflect.apply(realThen, copy, [undefined, () => {}]);
    },
  ]);
  /** @type {() => unknown} */
  let onHandled = () => (isHandled = true);
  Object.defineProperty(promise, "constructor", {
    configurable: true,
    get() {
      Reflect.deleteProperty(promise, "constructor");
      onHandled();
      return promise.constructor;
    },
  });
}
