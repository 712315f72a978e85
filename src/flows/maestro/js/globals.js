// What a Maestro flow's scripts expect to find. It runs in QuickJS, which can reach the outside only by `askHost`.

/** @type {(call: object) => any} */
function callHost(call) {
  const answer = JSON.parse(Reflect.get(globalThis, "askHost")(JSON.stringify(call)));
  if (answer.error) throw new Error(answer.error);
  return answer;
}

/** @typedef {{method?: string, headers?: Record<string, string>, body?: string, multipartForm?: object}} RequestOptions */

/** @type {(url: string, options?: RequestOptions) => object} */
function request(url, { method = "GET", headers = {}, body = "", multipartForm } = {}) {
  if (multipartForm) throw new Error("tapsight cannot send a multipartForm");
  const lines = Object.entries(headers).map(([name, value]) => `${name}: ${value}`);
  const call = { kind: "http", url: String(url), method: method.toUpperCase(), headers: lines, body: String(body) };
  const answer = callHost(call);
  return { ...answer, ok: answer.status >= 200 && answer.status < 300, headers: {} };
}

/** @type {(method: string) => (url: string, options?: RequestOptions) => object} */
const sender = (method) => (url, options) => request(url, { ...options, method });

/** @type {(...values: unknown[]) => void} */
const log = (...values) => void callHost({ kind: "log", text: values.join(" ") });

const globals = {
  output: {},
  maestro: {},
  json: JSON.parse,
  http: { request, get: sender("GET"), post: sender("POST"), put: sender("PUT"), delete: sender("DELETE") },
  console: { log, info: log, debug: log, warn: log, error: log },
  /** @type {(x: number, y: number) => string} */
  relativePoint: (x, y) => `${Math.ceil(x * 100)}%,${Math.ceil(y * 100)}%`,
};

/** @type {Record<string, unknown>} One object for all scripts, so that a stored function sees later values. */
const scopeValues = {};

// A name that nothing has set is undefined and not an error, so that `${NAME || "default"}` works.
const scope = new Proxy(scopeValues, { has: (_, name) => Object.hasOwn(scopeValues, name) || !(name in globalThis) });
const evaluate = new Function("with (this) return function () { return eval(arguments[0]) }").call(scope);

let lastCopied = "";

/** @type {(task: {script: string, variables: object, platform: string, copiedText: string}) => string} */
function runScript({ script, variables, platform, copiedText }) {
  Object.assign(globals.maestro, { platform }, copiedText === lastCopied ? {} : { copiedText });
  lastCopied = copiedText;
  for (const name of Object.keys(scopeValues)) delete scopeValues[name];
  Object.assign(scopeValues, variables, globals);
  const value = evaluate(script);
  return Array.isArray(value) && value.length === 0 ? "[]" : String(value); // As a condition, any array is true.
}

Object.assign(globalThis, { runScript });
