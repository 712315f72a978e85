// The picture, its boxes and the outline.

/** @type {Snapshot | undefined} */
let currentSnapshot;

/** @type {(target: string) => Promise<void>} Copies the target, quoted for a shell. */
async function copy(target) {
  const word = /^[\w@=,./:-]+$/.test(target) ? target : `'${target.replaceAll("'", `'\\''`)}'`;
  await navigator.clipboard.writeText(word).then(
    () => showStatus(`copied ${word}`),
    () => showStatus(`copy this: ${word}`),
  );
}

/** @type {(line?: string) => void} Highlights the box and the line of one entry, or of none. */
function highlight(line) {
  for (const part of document.querySelectorAll("[data-line]"))
    part.classList.toggle("lit", part.getAttribute("data-line") === line);
}

/** @type {(mark: HTMLElement, box: Box) => HTMLElement} */
function positionMark(mark, box) {
  const screen = currentSnapshot?.screen ?? box;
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
  let kind = aliases.at ? "control" : "";
  if (opaque) kind = "opaque";
  if (recovered) kind = "recovered";
  const mark = createElement(
    "div",
    kind,
    currentSnapshot?.file ? createElement("span", "", label) : "",
    createElement("b", "", aliases.at ? `@${aliases.at}` : ""),
  );
  mark.dataset.line = line;
  return positionMark(mark, box);
}

/** @type {(entry: Entry) => HTMLElement} */
function drawLine({ line, target, aliases, control, recovered, opaque }) {
  const item = createElement("li", "", createElement("span", "", line));
  /** @type {(text: string, className: string, onclick: () => void) => void} */
  const addButton = (text, className, onclick) =>
    item.append(Object.assign(createElement("button", className, text), { onclick, ariaLabel: `${text} ${line}` }));
  if (opaque) item.append(createElement("span", "key opaque", "blind spot"));
  else if (recovered) item.append(createElement("span", "key recovered", "hit test"));
  if (control) addButton("Tap", "live", () => act("tap", [`@${aliases.at}`]));
  if (target && !/^\d+,\d+$/.test(target)) addButton("Assert", "live", () => act("assert", [target]));
  if (target) addButton("Copy target", "copy", () => copy(target));
  item.dataset.line = line;
  item.onpointerenter = () => highlight(line);
  item.onpointerleave = () => highlight();
  item.addEventListener("focusin", () => highlight(line));
  return item;
}

function drawOutline() {
  const wanted = byId("search").value.toLowerCase();
  const entries = (currentSnapshot?.entries ?? []).filter(({ line }) => line.toLowerCase().includes(wanted));
  redraw(byId("boxes"), entries, ({ line, box }) => JSON.stringify([line, box, currentSnapshot?.screen]), drawBox);
  redraw(byId("outline"), entries, ({ line, target }) => `${line} ${target}`, drawLine);
}

/** @type {(snapshot: Snapshot) => void} */
function drawScreen(snapshot) {
  const { screen, picture, header, more, file, faults } = snapshot;
  const linesOf = (/** @type {Snapshot | undefined} */ from) => from?.entries.map(({ line }) => line).join();
  if (linesOf(currentSnapshot) !== linesOf(snapshot)) byId("faults").replaceChildren();
  currentSnapshot = snapshot;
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

let failedPolls = 0;

/** A single failed poll is not reported, since it may be transient, as when the daemon restarts. */
async function pollScreen() {
  try {
    const snapshot = await callApi("snapshot");
    if ((!currentSnapshot || failedPolls > 0) && !snapshot.file) drawConditions();
    drawScreen(snapshot);
    if (failedPolls > 1) showStatus("");
    failedPolls = 0;
  } catch (error) {
    if (++failedPolls > 1 && Reflect.get(Object(error), "code") !== "cancelled")
      showError(/** @type {Error} */ (error));
  }
  byId("screen").classList.toggle("lost", failedPolls > 1);
}
