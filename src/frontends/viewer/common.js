// The viewer's scripts share one scope. Anything that comes from a screen is inserted as text, never as HTML.

/** @typedef {{x: number, y: number, width: number, height: number}} Box */
/** @typedef {{line: string, label: string, role: string, target: string, box: Box, aliases: {at?: number}, control: boolean, opaque?: boolean, recovered?: boolean}} Entry */
/** @typedef {{line: string, frame: Box}} Fault */
/** @typedef {{header: string, more: string, screen: Box, entries: Entry[], picture?: string, file?: string, faults?: Fault[]}} Snapshot */

const token = new URLSearchParams(location.search).get("token");

/** @type {(id: string) => any} */
const byId = (id) => document.getElementById(id);

/** @type {(tag: string, className: string, ...children: (Node | string)[]) => HTMLElement} */
function createElement(tag, className, ...children) {
  const element = Object.assign(document.createElement(tag), { className });
  element.append(...children);
  return element;
}

/** @type {(text: string, isError?: boolean) => void} */
function showStatus(text, isError) {
  Object.assign(byId("status"), { textContent: text, title: text, className: isError ? "fault" : "" });
}

/** @type {(error: Error) => void} */
const showError = (error) => showStatus(error.message, true);

/** @type {(route: string, body?: object) => Promise<any>} A thrown error has a `code`, such as "unreachable". */
async function callApi(route, body) {
  const device = byId("device").value;
  const answer = await fetch(`/api/${route}?device=${encodeURIComponent(device)}`, {
    method: body ? "POST" : "GET",
    body: body && JSON.stringify({ ...body, device }),
    headers: { Authorization: `Bearer ${token}` },
  })
    .then((reply) => reply.json())
    .catch(() => ({ code: "unreachable", error: "tapsight viewer does not answer; trying again" }));
  if (answer.ok) return answer.data;
  throw Object.assign(new Error([answer.error, answer.hint].filter(Boolean).join(": ")), { code: answer.code });
}

/** @type {(interval: number, work: () => Promise<unknown>) => () => void} Returns a function that polls now. */
function pollWhileVisible(interval, work) {
  let wake = () => {};
  (async () => {
    for (let isFirst = true; !document.body.classList.contains("dump"); isFirst = false) {
      const woken = new Promise((resolve) => (wake = () => resolve(undefined)));
      if (isFirst || !document.hidden) await work().catch(() => {});
      await Promise.race([woken, new Promise((resolve) => setTimeout(resolve, interval))]);
    }
  })();
  return () => wake();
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
