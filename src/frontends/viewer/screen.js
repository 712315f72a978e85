// The picture, its boxes and the outline.

/** @type {Snapshot | undefined} */
let currentSnapshot;

const takesInput = () => currentSnapshot !== undefined && !currentSnapshot.file;

/** @type {(entry: Entry) => Promise<void>} Copies the target, quoted for a shell. */
async function copyTarget({ target, isRepeated }) {
  const word = /^[\w@=,./:-]+$/.test(target) ? target : `'${target.replaceAll("'", `'\\''`)}'`;
  const caveat = isRepeated ? ", which is unique only among what is in view" : "";
  await navigator.clipboard.writeText(word).then(
    () => showStatus(`copied ${word}${caveat}`),
    () => showStatus(`copy this: ${word}${caveat}`),
  );
}

const TOGGLE_STATES = ["on", "off", "checked", "unchecked", "mixed"];
const ASSERTED_STATES = [...TOGGLE_STATES, "selected", "expanded", "collapsed", "disabled", "invalid"];

/** @type {(entry: Entry) => void} Asserts what the line shows: its state, and its value or its text. */
function assertEntry({ target, role, label, texts, value, states }) {
  /** @type {Record<string, string[]>} */
  const options = {};
  const shownStates = states.filter((state) => ASSERTED_STATES.includes(state));
  if (shownStates.length > 0) options["--state"] = shownStates;
  const isNamedByText = !label || (target.endsWith(label) && !/(^| >> )id=/.test(target));
  const choice = role === "Select" ? texts?.[0] : undefined;
  const text = value ?? choice ?? (isNamedByText ? undefined : label);
  if (text !== undefined && !states.includes("password")) options["--value"] = [text];
  act("assert", [target], options);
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

/** @type {(entry: Entry) => string} A ref must not hide a small control, nor the switch at either end of a row. */
function badgePlace({ box, states }) {
  const isToggle = states.some((state) => TOGGLE_STATES.includes(state));
  if (box.width < (isToggle ? 160 : 56)) return "above";
  return isToggle ? "middle" : "";
}

/** @type {(entry: Entry) => HTMLElement} Without a picture, as for a dump or a browser's dialog, a box has its text. */
function drawBox(entry) {
  const { box, aliases, label, value, line, recovered, opaque } = entry;
  let kind = aliases.at ? "control" : "";
  if (opaque) kind = "opaque";
  if (recovered) kind = "recovered";
  const mark = createElement(
    "div",
    kind,
    currentSnapshot?.picture ? "" : createElement("span", "", value || label),
    createElement("b", badgePlace(entry), aliases.at ? `@${aliases.at}` : ""),
  );
  mark.dataset.line = line;
  return positionMark(mark, box);
}

/** @type {(entry: Entry) => HTMLElement} */
function drawLine(entry) {
  const { line, target, aliases, control, recovered, opaque } = entry;
  const item = createElement("li", "", createElement("span", "", line));
  /** @type {(text: string, className: string, onclick: () => void) => void} */
  const addButton = (text, className, onclick) =>
    item.append(Object.assign(createElement("button", className, text), { onclick, ariaLabel: `${text} ${line}` }));
  if (opaque) item.append(createElement("span", "key opaque", "blind spot"));
  else if (recovered) item.append(createElement("span", "key recovered", "hit test"));
  if (control && aliases.at) addButton(entry.options ? "Choose" : "Tap", "live", () => tapControl(entry));
  const canAssert = target && !/^\d+,\d+$/.test(target) && entry.box.width > 0;
  if (canAssert) addButton("Assert", "live", () => assertEntry(entry));
  if (target) addButton("Copy target", "copy", () => copyTarget(entry));
  item.dataset.line = line;
  item.onpointerenter = () => highlight(line);
  item.onpointerleave = () => highlight();
  item.addEventListener("focusin", () => highlight(line));
  return item;
}

/** @type {(snapshot: Snapshot) => void} */
function drawOutline({ entries, found, screen, picture }) {
  redraw(byId("boxes"), entries, ({ line, box }) => JSON.stringify([line, box, screen, !picture]), drawBox);
  /** @type {(entry: Entry) => string} */
  const keyOf = ({ line, target, isRepeated, value, options }) =>
    JSON.stringify([line, target, isRepeated, value, options]);
  redraw(byId("outline"), found?.entries ?? entries, keyOf, drawLine);
  let matches = "";
  if (found) matches = found.count === 1 ? "1 match" : `${found.count || "No"} matches`;
  if (found && found.count > found.entries.length) matches += `, of which ${found.entries.length} are listed`;
  if (byId("matches").textContent !== matches) byId("matches").textContent = matches;
}

/** @type {(snapshot: Snapshot) => void} */
function drawScreen(snapshot) {
  const { screen, picture, header, more, file, faults } = snapshot;
  currentSnapshot = snapshot;
  if (!picture) byId("picture").removeAttribute("src");
  else if (byId("picture").src !== picture) byId("picture").src = picture;
  const ratio = screen.width / screen.height;
  byId("screen").style.aspectRatio = ratio;
  document.body.style.setProperty("--wide", `max(12rem, ${ratio} * (100vh - ${file ? 7 : 13}rem))`);
  const heading = [header, more].filter(Boolean).join(", ");
  if (byId("heading").textContent !== heading) byId("heading").textContent = heading;
  byId("home").hidden = snapshot.platform === "web";
  hidePasswordInBox();
  drawOutline(snapshot);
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
    const snapshot = await callApi("snapshot", undefined, { search: byId("search").value.toWellFormed() });
    if ((!currentSnapshot || failedPolls > 0) && !snapshot.file) drawConditions();
    drawScreen(snapshot);
    if (failedPolls > 1) showStatus("");
    failedPolls = 0;
  } catch (error) {
    if (++failedPolls > 1 && Reflect.get(Object(error), "code") !== "cancelled")
      showStatus(/** @type {Error} */ (error).message, true);
  }
  byId("screen").classList.toggle("lost", failedPolls > 1);
}
