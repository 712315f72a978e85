// Buttons that report how the browser's built-in functions behave, down to their errors and their microtasks.

const textOf = (error) => `${error.name}: ${error.message}`;

/** Notes whether a call returns, throws or rejects, and with what. */
async function attempt(call) {
  let outcome;
  try {
    const result = call();
    const kind = (value) => Object.prototype.toString.call(value);
    outcome = result instanceof Promise ? await result.then(kind, (error) => `rejects ${textOf(error)}`) : kind(result);
  } catch (error) {
    outcome = `throws ${textOf(error)}`;
  }
  recorder.note(`${call} gives ${outcome}`);
}

async function attemptAll(...calls) {
  for (const call of calls) await attempt(call);
}

/** How many microtasks pass before a promise settles, up to a limit that stands for "in a later task". */
async function microtasksUntil(promise) {
  let settled = false;
  const done = promise.then(
    () => (settled = true),
    () => (settled = true),
  );
  let count = 0;
  for (; !settled && count < 20; count++) await null;
  await done;
  return count;
}

const READERS = ["text", "json", "arrayBuffer", "blob", "formData"];
const DATA = "/slow/0";
const nothing = () => {};

Object.assign(scenarios, {
  receivers: () =>
    attemptAll(
      () => ({ fetch }).fetch(DATA),
      () => fetch.call(undefined, DATA),
      () => fetch.call(null, DATA),
      () => ({ setTimeout }).setTimeout(nothing),
      () => ({ clearTimeout }).clearTimeout(0),
      () => clearInterval({ setInterval }.setInterval(nothing, 50)),
      () => ({ requestAnimationFrame }).requestAnimationFrame(nothing),
      () => ({ queueMicrotask }).queueMicrotask(nothing),
      () => ({ addEventListener }).addEventListener("ping", nothing),
      () => ({ removeEventListener }).removeEventListener("ping", nothing),
      () => addEventListener.call(undefined, "ping", nothing),
      () => Response.prototype.json.call({}),
      () => XMLHttpRequest.prototype.send.call({}),
      () => Element.prototype.attachShadow.call({}, { mode: "open" }),
      () => crypto.subtle.digest.call({}, "SHA-1", new Uint8Array()),
    ),

  shapes() {
    const owners = [
      [window, "fetch setTimeout setInterval clearTimeout clearInterval requestAnimationFrame queueMicrotask"],
      [window, "requestIdleCallback Promise Worker WebSocket EventSource XMLHttpRequest MessageChannel open"],
      [EventTarget.prototype, "addEventListener removeEventListener dispatchEvent"],
      [Response.prototype, READERS.join(" ")],
      [XMLHttpRequest.prototype, "open send"],
      [Element.prototype, "attachShadow animate"],
      [Promise.prototype, "then"],
      [ReadableStreamDefaultReader.prototype, "read"],
      [SubtleCrypto.prototype, "digest"],
      [IDBFactory.prototype, "open"],
      [Worker.prototype, "postMessage"],
      [WebSocket.prototype, "send"],
      [History.prototype, "pushState"],
    ];
    for (const [owner, names] of owners) {
      for (const name of names.split(" ")) {
        const { value, ...flags } = Object.getOwnPropertyDescriptor(owner, name);
        recorder.note(`${name}: ${JSON.stringify([value.name, value.length, "prototype" in value, flags])}`);
      }
    }
  },

  errors: () =>
    attemptAll(
      () => fetch(),
      () => fetch("http://"),
      () => fetch(DATA, { method: "GET", body: "x" }),
      () => new fetch(DATA),
      () => setTimeout(),
      () => setTimeout(nothing, Symbol()),
      () => new setTimeout(nothing),
      () => requestAnimationFrame("x"),
      () => addEventListener("ping"),
      () => addEventListener("ping", null),
      () => addEventListener("ping", 5),
      () => removeEventListener(),
      () => new XMLHttpRequest().send(),
      () => new XMLHttpRequest().open("GET"),
      () => document.createElement("div").attachShadow(),
      () => document.createElement("img").attachShadow({ mode: "closed" }),
      () => new Response("{").json(),
    ),

  async microtasks() {
    const count = async (what, promise) => recorder.note(`${what} after ${await microtasksUntil(promise)} microtasks`);
    await count("a bad address", fetch("http://"));
    await count("an aborted fetch", fetch(DATA, { signal: AbortSignal.abort() }));
    for (const reader of READERS) {
      const response = new Response("1");
      await count(`an empty ${reader}`, new Response()[reader]());
      await count(reader, response[reader]());
      await count(`a second ${reader}`, response[reader]());
    }
    const reply = fetch(DATA);
    reply.then(() => recorder.note("first reaction")).then(() => recorder.note("its follower"));
    reply.then(() => recorder.note("second reaction"));
    recorder.note(`the promise has ${Reflect.ownKeys(reply).length} keys; ${await (await reply).text()}`);
  },

  async rejections() {
    const unhandled = [
      () => fetch("http://"),
      () => fetch(DATA, { signal: AbortSignal.abort() }),
      () => new Response("{").json(),
      () => fetch(DATA).then((response) => response.json()),
      () => crypto.subtle.digest("none", new Uint8Array()),
    ];
    for (const reject of unhandled) {
      const reported = eventOn(window, "unhandledrejection");
      reject();
      await Promise.race([reported, delay(200)]);
    }
    await fetch("http://").catch(() => recorder.note("handled"));
    const thrown = eventOn(window, "error");
    setTimeout(() => null.size);
    await thrown;
  },

  async callbacks() {
    "use strict";
    const target = document.createElement("button");
    function listener(event) {
      recorder.note(`listener on the target: ${this === target}, ${event.type}, ${arguments.length} argument`);
    }
    const object = { handleEvent: () => recorder.note("first handleEvent") };
    const stop = new AbortController();
    target.addEventListener("click", listener);
    target.addEventListener("click", listener);
    target.addEventListener("click", listener, { capture: true, once: true });
    target.addEventListener("click", object, { signal: stop.signal });
    object.handleEvent = () => recorder.note("second handleEvent");
    target.click();
    stop.abort();
    target.removeEventListener("click", listener);
    target.click();
    let conversions = 0;
    clearInterval(setTimeout(() => recorder.note("a cleared timer"), { valueOf: () => 0 * conversions++ }));
    recorder.note(`the delay was read ${conversions} time`);
    setTimeout("recorder.note('a timer of text')");
    await new Promise((resolve) => {
      function timer(...extras) {
        recorder.note(`timer on the window: ${this === window}, with ${extras}`);
        resolve();
      }
      setTimeout(timer, 0, "a", "b");
      queueMicrotask(() => recorder.note("microtask"));
    });
  },

  async request() {
    const request = new XMLHttpRequest();
    const seen = new Set();
    for (const type of ["readystatechange", "loadstart", "load", "loadend"]) {
      request.addEventListener(type, () => seen.add(`${type} ${request.readyState}`));
    }
    request.open("GET", DATA);
    request.send();
    await eventOn(request, "loadend");
    recorder.note(`${[...seen]}: ${request.responseText}, with keys ${Object.keys(request)}`);
  },
});
