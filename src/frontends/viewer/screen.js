// The picture, its boxes and the outline.

/** @type {Snapshot | undefined} */
let shown;

/** @type {(target: string) => Promise<void>} As one word of a shell command. */
async function copy(target) {
  const word = /^[\w@=,./:-]+$/.test(target) ? target : `'${target.replaceAll("'", `'\\''`)}'`;
  await navigator.clipboard.writeText(word).then(
    () => say(`copied ${word}`),
    () => say(`copy this: ${word}`),
  );
}

/** @type {(line?: string) => void} Lights the box and the line of one entry, or of none. */
function light(line) {
  for (const part of document.querySelectorAll("[data-line]"))
    part.classList.toggle("lit", part.getAttribute("data-line") === line);
}

/** @type {(mark: HTMLElement, box: Box) => HTMLElement} */
function placed(mark, box) {
  const screen = shown?.screen ?? box;
  /** @type {(part: number, whole: number) => string} */
  const share = (part, whole) => `${(100 * part) / whole}%`;
  Object.assign(mark.style, {
    left: share(box.x - screen.x, screen.width),
    top: share(box.y - screen.y, screen.height),
    width: share(box.width, screen.width),
    height: share(box.height, screen.height),
  });
  return mark;
}

/** @type {(entry: Entry) => HTMLElement} */
function drawBox({ box, aliases, label, line, recovered, opaque }) {
  const kind = recovered ? "recovered" : opaque ? "opaque" : aliases.at ? "control" : "";
  const mark = make(
    "div",
    kind,
    shown?.file ? make("span", "", label) : "",
    make("b", "", aliases.at ? `@${aliases.at}` : ""),
  );
  mark.dataset.line = line;
  return placed(mark, box);
}

/** @type {(entry: Entry) => HTMLElement} */
function drawLine({ line, target, aliases, control, recovered, opaque }) {
  const item = make("li", "", make("span", "", line));
  /** @type {(text: string, className: string, onclick: () => void) => void} */
  const addButton = (text, className, onclick) =>
    item.append(Object.assign(make("button", className, text), { onclick, ariaLabel: `${text} ${line}` }));
  if (recovered || opaque)
    item.append(make("span", `key ${opaque ? "opaque" : "recovered"}`, opaque ? "blind spot" : "hit test"));
  if (control) addButton("Tap", "live", () => act("tap", [`@${aliases.at}`]));
  if (target && !/^\d+,\d+$/.test(target)) addButton("Assert", "live", () => act("assert", [target]));
  if (target) addButton("Copy target", "copy", () => copy(target));
  item.dataset.line = line;
  item.onpointerenter = () => light(line);
  item.onpointerleave = () => light();
  item.addEventListener("focusin", () => light(line));
  return item;
}

function drawOutline() {
  const wanted = byId("search").value.toLowerCase();
  const entries = (shown?.entries ?? []).filter(({ line }) => line.toLowerCase().includes(wanted));
  redraw(byId("boxes"), entries, ({ line, box }) => JSON.stringify([line, box, shown?.screen]), drawBox);
  redraw(byId("outline"), entries, ({ line, target }) => `${line} ${target}`, drawLine);
}

/** @type {(snapshot: Snapshot) => void} */
function drawScreen(snapshot) {
  const { screen, picture, header, more, file, faults } = snapshot;
  const linesOf = (/** @type {Snapshot | undefined} */ one) => one?.entries.map(({ line }) => line).join();
  if (linesOf(shown) !== linesOf(snapshot)) byId("faults").replaceChildren();
  shown = snapshot;
  if (!picture) byId("picture").removeAttribute("src");
  else if (byId("picture").src !== picture) byId("picture").src = picture;
  const ratio = screen.width / screen.height;
  byId("screen").style.aspectRatio = ratio;
  document.body.style.setProperty("--wide", `max(12rem, ${ratio} * (100vh - ${file ? 7 : 13}rem))`);
  const heading = [header, more].filter(Boolean).join(", ");
  if (byId("heading").textContent !== heading) byId("heading").textContent = heading;
  drawOutline();
  if (!file) return;
  document.body.classList.add("dump");
  byId("file").textContent = file;
  document.title = `${file}: tapsight viewer`;
  drawFaults(faults ?? []);
}

let missedLooks = 0;

/** One look may fail for no lasting reason, as when the daemon restarts. */
async function watchScreen() {
  try {
    const snapshot = await ask("snapshot");
    if ((!shown || missedLooks > 0) && !snapshot.file) drawConditions();
    drawScreen(snapshot);
    if (missedLooks > 1) say("");
    missedLooks = 0;
  } catch (error) {
    if (++missedLooks > 1 && Reflect.get(Object(error), "code") !== "cancelled") complain(/** @type {Error} */ (error));
  }
  byId("screen").classList.toggle("lost", missedLooks > 1);
}
