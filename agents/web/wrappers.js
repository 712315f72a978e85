// Watches the page's use of built-in functions without changing what they do: `this`, the arguments, the errors, the
// result and the order of promise callbacks all stay as they are.

const { then: nativeThen } = Promise.prototype;
const rejectedPromise = Promise.reject.bind(Promise);

/** @typedef {(call: () => any, receiver: any, parameters: any[]) => unknown} Around */

/** @type {(owner: object | undefined, name: string, around: Around) => void} `around` may change `parameters` before it calls `call`. */
export function wrapMethod(owner, name, around) {
  if (!owner || !Reflect.has(owner, name)) return;
  /** @type {(original: Function, receiver: unknown, parameters: unknown[]) => unknown} */
  const apply = (original, receiver, parameters) =>
    around(() => Reflect.apply(original, receiver, parameters), receiver, parameters);
  Reflect.set(owner, name, new Proxy(Reflect.get(owner, name), { apply }));
}

/** @type {(owner: object | undefined, name: string, after: (result: any, receiver: any, parameters: any[]) => void) => void} */
export function afterMethod(owner, name, after) {
  wrapMethod(owner, name, (call, receiver, parameters) => {
    const result = call();
    after(result, receiver, parameters);
    return result;
  });
}

/**
 * Calls `onSettled` just before the page's own callbacks.
 *
 * Any callback marks a promise as handled, which would hide a rejection that the page ignores. Both `then` and `await`
 * read a promise's constructor, so a getter there detects whether the page handles the promise.
 * If the page does not, the rejection is raised again.
 * @type {(promise: Promise<unknown>, onSettled: () => void) => void}
 */
export function observePromise(promise, onSettled) {
  let isHandled = false;
  Reflect.apply(nativeThen, promise, [
    onSettled,
    (/** @type {unknown} */ reason) => {
      onSettled();
      if (isHandled) return;
      const copy = rejectedPromise(reason);
      onHandled = () => Reflect.apply(nativeThen, copy, [undefined, () => {}]);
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
