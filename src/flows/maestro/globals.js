// What a Maestro flow's scripts expect to find. It runs in QuickJS, where `askHost` is the only way out.

/** @type {(question: object) => any} */
function ask(question) {
  const answer = JSON.parse(Reflect.get(globalThis, "askHost")(JSON.stringify(question)));
  if (answer.error) throw new Error(answer.error);
  return answer;
}

/** @typedef {{method?: string, headers?: Record<string, string>, body?: string, multipartForm?: object}} Sending */

/** @type {(url: string, options?: Sending) => object} */
function request(url, { method = "GET", headers = {}, body = "", multipartForm } = {}) {
  if (multipartForm) throw new Error("tapsight cannot send a multipartForm");
  const lines = Object.entries(headers).map(([name, value]) => `${name}: ${value}`);
  const answer = ask({ url: String(url), method: method.toUpperCase(), headers: lines, body: String(body) });
  return { ...answer, ok: answer.status >= 200 && answer.status < 300, headers: {} };
}

/** @type {(method: string) => (url: string, options?: Sending) => object} */
const sender = (method) => (url, options) => request(url, { ...options, method });

/** @type {(...values: unknown[]) => void} */
const log = (...values) => void ask({ log: values.join(" ") });

const given = {
  output: {},
  maestro: {},
  json: JSON.parse,
  http: { request, get: sender("GET"), post: sender("POST"), put: sender("PUT"), delete: sender("DELETE") },
  console: { log, info: log, debug: log, warn: log, error: log },
  /** @type {(x: number, y: number) => string} */
  relativePoint: (x, y) => `${Math.ceil(x * 100)}%,${Math.ceil(y * 100)}%`,
};

/** @type {Record<string, unknown>} One object for all scripts, so that a function that is kept sees later values. */
const names = {};

// A name that nothing has set is undefined, and no error, as `${NAME || "usual"}` needs.
const scope = new Proxy(names, { has: (_, name) => Object.hasOwn(names, name) || !(name in globalThis) });
const evaluate = new Function("with (this) return function () { return eval(arguments[0]) }").call(scope);

let lastCopied = "";

/** @type {(task: {script: string, variables: object, platform: string, copiedText: string}) => string} */
function runScript({ script, variables, platform, copiedText }) {
  Object.assign(given.maestro, { platform }, copiedText === lastCopied ? {} : { copiedText });
  lastCopied = copiedText;
  for (const name of Object.keys(names)) delete names[name];
  Object.assign(names, variables, given);
  return String(evaluate(script));
}

Object.assign(globalThis, { runScript });
