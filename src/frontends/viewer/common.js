// The viewer's scripts share one scope. All that comes from a screen is set as text.

/** @typedef {{x: number, y: number, width: number, height: number}} Box */
/** @typedef {{line: string, label: string, role: string, target: string, box: Box, aliases: {at?: number}, control: boolean, opaque?: boolean, recovered?: boolean}} Entry */
/** @typedef {{line: string, frame: Box}} Fault */
/** @typedef {{header: string, more: string, screen: Box, entries: Entry[], picture?: string, file?: string, faults?: Fault[]}} Snapshot */

const token = new URLSearchParams(location.search).get("token");

/** @type {(id: string) => any} */
const byId = (id) => document.getElementById(id);

/** @type {(tag: string, className: string, ...children: (Node | string)[]) => HTMLElement} */
function make(tag, className, ...children) {
  const element = Object.assign(document.createElement(tag), { className });
  element.append(...children);
  return element;
}

/** @type {(text: string, isFault?: boolean) => void} */
const say = (text, isFault) =>
  void Object.assign(byId("status"), { textContent: text, title: text, className: isFault ? "fault" : "" });

/** @type {(error: Error) => void} */
const complain = (error) => say(error.message, true);

/** @type {(route: string, order?: object) => Promise<any>} The error has the answer's `code`, or else "unreachable". */
async function ask(route, order) {
  const device = byId("device").value;
  const answer = await fetch(`/api/${route}?device=${encodeURIComponent(device)}`, {
    method: order ? "POST" : "GET",
    body: order && JSON.stringify({ ...order, device }),
    headers: { Authorization: `Bearer ${token}` },
  })
    .then((reply) => reply.json())
    .catch(() => ({ code: "unreachable", error: "tapsight viewer does not answer; trying again" }));
  if (answer.ok) return answer.data;
  throw Object.assign(new Error([answer.error, answer.hint].filter(Boolean).join(": ")), { code: answer.code });
}

/** @type {(pause: number, work: () => Promise<unknown>) => () => void} Gives a function that ends the current pause. */
function repeatWhileSeen(pause, work) {
  let wake = () => {};
  (async () => {
    for (let isFirst = true; !document.body.classList.contains("dump"); isFirst = false) {
      const woken = new Promise((resolve) => (wake = () => resolve(undefined)));
      if (isFirst || !document.hidden) await work().catch(() => {});
      await Promise.race([woken, new Promise((resolve) => setTimeout(resolve, pause))]);
    }
  })();
  return () => wake();
}

/**
 * Keeps the items that are as they were, so that a redraw loses neither a click nor the focus.
 * @type {<T>(list: HTMLElement, items: T[], keyOf: (item: T) => string, draw: (item: T) => HTMLElement) => void}
 */
function redraw(list, items, keyOf, draw) {
  const old = /** @type {HTMLElement[]} */ ([...list.children]);
  const wanted = items.map((item) => {
    const key = keyOf(item);
    const at = old.findIndex((element) => element.dataset.key === key);
    const element = at < 0 ? draw(item) : old.splice(at, 1)[0];
    element.dataset.key = key;
    return element;
  });
  for (const element of old) element.remove();
  wanted.forEach(
    (element, at) => list.children[at] === element || list.insertBefore(element, list.children[at] ?? null),
  );
}
