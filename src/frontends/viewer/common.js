// The viewer's scripts share one scope. Anything that comes from a screen is inserted as text, never as HTML.

/** @typedef {{x: number, y: number, width: number, height: number}} Box */
/** @typedef {{line: string, label: string, role: string, states: string[], texts?: string[], value?: string, options?: string[], target: string, isRepeated: boolean, box: Box, aliases: {at?: number}, control: boolean, opaque?: boolean, recovered?: boolean}} Entry */
/** @typedef {{line: string, frame: Box}} Fault */
/** @typedef {{header: string, platform: string, more: string, screen: Box, entries: Entry[], found?: {entries: Entry[], count: number}, picture?: string, file?: string, faults?: Fault[]}} Snapshot */

const token = new URLSearchParams(location.search).get("token");

/** @type {(id: string) => any} */
const byId = (id) => document.getElementById(id);

/** @type {(tag: string, className: string, ...children: (Node | string)[]) => HTMLElement} */
function createElement(tag, className, ...children) {
  const element = Object.assign(document.createElement(tag), { className });
  element.append(...children);
  return element;
}

/** @type {(text: string, isError?: boolean) => void} The next status replaces it. */
function showStatus(text, isError) {
  Object.assign(byId("latest"), { textContent: text, title: text, className: isError ? "fault" : "" });
}

const MAX_NOTICES = 3;

/** @type {(text: string, className?: string) => void} It stays until it is dismissed. */
function showNotice(text, className = "fault") {
  const list = byId("notices");
  [...list.children].find((old) => old.firstChild.textContent === text)?.remove();
  const notice = createElement("li", className, createElement("span", "", text));
  notice.append(Object.assign(createElement("button", "", "Dismiss"), { onclick: () => notice.remove() }));
  list.append(notice);
  if (list.children.length > MAX_NOTICES) list.firstChild.remove();
}

/** @typedef {Error & {code?: string, sent?: boolean | string}} ApiError */

/** @type {(error: Error) => void} */
const showError = (error) => showNotice(error.message);

const NO_SERVER = {
  code: "unreachable",
  error: "tapsight viewer does not answer",
  hint: "if it has ended, run it again",
};
const OTHER_SERVER = {
  code: "unreachable",
  error: "tapsight viewer has been restarted, and has a new address",
  hint: "open the address that it printed",
};

/** @type {(route: string, body?: object, query?: object) => Promise<any>} It throws an `ApiError`. */
async function callApi(route, body, query) {
  const device = byId("device").value;
  const parameters = Object.entries({ ...query, device }).map(
    ([name, value]) => `${name}=${encodeURIComponent(value)}`,
  );
  const answer = await fetch(`/api/${route}?${parameters.join("&")}`, {
    method: body ? "POST" : "GET",
    body: body && JSON.stringify({ ...body, device }),
    headers: { Authorization: `Bearer ${token}` },
  })
    .then((reply) => (reply.status === 401 ? OTHER_SERVER : reply.json()))
    .catch(() => NO_SERVER);
  if (answer.ok) return answer.data;
  const { error, hint, code, sent } = answer;
  throw Object.assign(new Error([error, hint].filter(Boolean).join(": ")), { code, sent });
}

/** @type {(milliseconds: number) => Promise<void>} */
const pause = (milliseconds) => new Promise((resolve) => setTimeout(resolve, milliseconds));

/**
 * Returns a function that asks for a poll at once, and resolves when that poll has ended. A dump is polled only then.
 * @type {(interval: number, work: () => Promise<unknown>) => () => Promise<void>}
 */
function pollWhileVisible(interval, work) {
  let wake = () => {};
  /** @type {(() => void)[]} */
  const waiting = [];
  (async () => {
    for (let isFirst = true; ; isFirst = false) {
      const woken = new Promise((resolve) => (wake = () => resolve(undefined)));
      const askers = waiting.splice(0);
      if (isFirst || askers.length > 0 || !document.hidden) await work().catch(() => {});
      for (const resolve of askers) resolve();
      await (document.body.classList.contains("dump") ? woken : Promise.race([woken, pause(interval)]));
    }
  })();
  return () =>
    new Promise((resolve) => {
      waiting.push(resolve);
      wake();
    });
}

/**
 * Keeps the elements of unchanged items, so that a redraw loses neither a click nor the focus.
 * @type {<T>(list: HTMLElement, items: T[], keyOf: (item: T) => string, draw: (item: T) => HTMLElement) => void}
 */
function redraw(list, items, keyOf, draw) {
  const old = /** @type {HTMLElement[]} */ ([...list.children]);
  const wanted = items.map((item) => {
    const key = keyOf(item);
    const index = old.findIndex((element) => element.dataset.key === key);
    const element = index < 0 ? draw(item) : old.splice(index, 1)[0];
    element.dataset.key = key;
    return element;
  });
  for (const element of old) element.remove();
  for (const [index, element] of wanted.entries()) {
    if (list.children[index] !== element) list.insertBefore(element, list.children[index] ?? null);
  }
}
