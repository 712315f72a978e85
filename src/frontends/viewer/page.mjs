// The viewer's page. All that comes from a screen is set as text.

/** @typedef {{x: number, y: number, width: number, height: number}} Box */
/** @typedef {{line: string, label: string, target: string, box: Box, aliases: {at?: number}, control: boolean, opaque?: boolean, recovered?: boolean}} Entry */
/** @typedef {{header: string, more: string, screen: Box, entries: Entry[], picture?: string, steps?: {line: string, caveat: string}[]}} Snapshot */

const BETWEEN_LOOKS = 600;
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
  void Object.assign(byId("status"), { textContent: text, className: isFault ? "fault" : "" });

/** @type {(path: string, body?: object) => Promise<any>} */
async function ask(path, body) {
  const options = {
    method: body ? "POST" : "GET",
    body: JSON.stringify(body),
    headers: { Authorization: `Bearer ${token}` },
  };
  const answer = await fetch(path, options)
    .then((reply) => reply.json())
    .catch(() => ({ error: "tapsight viewer has stopped" }));
  if (!answer.ok) throw new Error([answer.error, answer.hint].filter(Boolean).join(": "));
  return answer.data;
}

/** @type {(target: string) => Promise<void>} */
async function tap(target) {
  say(`tap ${target}`);
  await ask("/api/tap", { target, device: byId("device").value }).catch((error) => say(error.message, true));
}

/** @type {(target: string) => Promise<void>} As one word of a shell command. */
async function copy(target) {
  const word = /^[\w@=,./:-]+$/.test(target) ? target : `'${target.replaceAll("'", `'\\''`)}'`;
  await navigator.clipboard.writeText(word).then(
    () => say(`copied ${word}`),
    () => say(`copy this: ${word}`),
  );
}

/** @type {(entry: Entry, snapshot: Snapshot) => [HTMLElement, HTMLElement]} Its box and its line. */
function drawEntry(entry, { screen, picture }) {
  const { box, aliases } = entry;
  const kind = entry.recovered ? "recovered" : entry.opaque ? "opaque" : aliases.at ? "control" : "";
  const mark = make(
    "div",
    kind,
    make("b", "", aliases.at ? `@${aliases.at}` : ""),
    picture ? "" : make("span", "", entry.label),
  );
  const share = (/** @type {number} */ part, /** @type {number} */ whole) => `${(100 * part) / whole}%`;
  Object.assign(mark.style, {
    left: share(box.x - screen.x, screen.width),
    top: share(box.y - screen.y, screen.height),
    width: share(box.width, screen.width),
    height: share(box.height, screen.height),
  });
  // A ref is refused if the screen has changed since this picture, where a point would tap something else.
  if (entry.control) mark.dataset.ref = `@${aliases.at}`;
  else mark.style.pointerEvents = entry.opaque ? "" : "none";
  const target = entry.target || (aliases.at ? `@${aliases.at}` : "");
  const line = make("li", "", make("span", "", entry.line));
  if (kind === "recovered" || kind === "opaque")
    line.append(make("span", `key ${kind}`, entry.opaque ? "blind spot" : "hit test"));
  if (target)
    line.append(Object.assign(make("button", "", "Copy target"), { onclick: () => copy(target), title: target }));
  for (const part of [mark, line]) {
    part.onpointerenter = part.onpointerleave = ({ type }) => {
      for (const both of [mark, line]) both.classList.toggle("lit", type === "pointerenter");
    };
  }
  return [mark, line];
}

let drawn = "";

/** @type {(snapshot: Snapshot) => void} */
function draw(snapshot) {
  const { screen, entries, picture, steps } = snapshot;
  if (picture) byId("picture").src = picture;
  else byId("picture").removeAttribute("src");
  const content = JSON.stringify({ ...snapshot, picture: Boolean(picture) });
  if (content === drawn) return;
  drawn = content;
  const ratio = screen.width / screen.height;
  Object.assign(byId("screen").style, {
    aspectRatio: ratio,
    width: `min(${ratio} * (100vh - 5.5rem), max(50vw, 18rem))`,
  });
  byId("screen").classList.toggle("live", Boolean(steps));
  byId("screen").onclick = (/** @type {MouseEvent} */ { target, clientX, clientY }) => {
    const { x, y, width } = byId("screen").getBoundingClientRect();
    const point = [clientX - x, clientY - y].map((length) => Math.round((length * screen.width) / width));
    const box = /** @type {HTMLElement | null} */ (/** @type {Element} */ (target).closest("[data-ref]"));
    if (steps) tap(box?.dataset.ref ?? point.join(","));
  };
  const parts = entries.map((entry) => drawEntry(entry, snapshot));
  byId("heading").textContent = [snapshot.header, snapshot.more].filter(Boolean).join(", ");
  byId("boxes").replaceChildren(...parts.map(([mark]) => mark));
  byId("outline").replaceChildren(...parts.map(([, line]) => line));
  byId("steps").replaceChildren(
    ...(steps ?? []).map(({ line, caveat }) => make("li", "", line, caveat.includes("failed") ? " (failed)" : "")),
  );
  byId("actions").hidden = byId("device").hidden = !steps;
}

/** @type {() => Promise<void>} */
async function watch() {
  const wasLost = byId("screen").classList.contains("lost");
  try {
    /** @type {Snapshot | undefined} */
    const snapshot =
      document.hidden && drawn
        ? undefined
        : await ask(`/api/snapshot?device=${encodeURIComponent(byId("device").value)}`);
    if (snapshot) draw(snapshot);
    if (wasLost) say("");
    byId("screen").classList.remove("lost");
    if (snapshot && !snapshot.steps) return;
  } catch (error) {
    byId("screen").classList.add("lost");
    say(/** @type {Error} */ (error).message, true);
  }
  setTimeout(watch, BETWEEN_LOOKS);
}

byId("marks").onchange = () => document.body.classList.toggle("plain", !byId("marks").checked);
watch();
for (const { deviceId, name } of (await ask("/api/devices")).devices)
  byId("device").add(new Option(`${deviceId}: ${name}`, deviceId));
