// Turns mouse and keyboard events into commands.

const MIN_DRAG_DISTANCE = 8;
const LONG_PRESS_MS = 500;
const MAX_FLICK_MS = 300;
const DEBOUNCE_MS = 250;

/** @type {Record<string, string>} */
const KEYS = {
  Enter: "enter",
  Backspace: "backspace",
  Delete: "delete",
  Escape: "escape",
  ArrowUp: "up",
  ArrowDown: "down",
  ArrowLeft: "left",
  ArrowRight: "right",
};

let lastCommand = Promise.resolve();
let unsentText = "";

/** @type {(verb: string, words: string[], options?: Record<string, string[]>) => Promise<void>} Commands run in order. */
function act(verb, words, options = {}) {
  sendText();
  const line = verb === "type" ? verb : [verb, ...words, ...Object.entries(options).flat(2)].join(" ");
  lastCommand = lastCommand
    .then(() => showStatus(line))
    .then(() => callApi("act", { verb, words, options }))
    .then(() => {}, showError)
    .then(refreshScreen);
  return lastCommand;
}

function sendText() {
  const text = unsentText;
  unsentText = "";
  if (text) act("type", [text]);
}

/** @type {(work: () => void) => () => void} Does the work once the calls have stopped coming. */
function debounce(work) {
  let timer = 0;
  return () => {
    clearTimeout(timer);
    timer = setTimeout(work, DEBOUNCE_MS);
  };
}

/** @type {(event: MouseEvent) => [number, number]} In the device's units. */
function pointOf({ clientX, clientY }) {
  const { x, y, width } = byId("screen").getBoundingClientRect();
  const screen = currentSnapshot?.screen ?? { width, height: width };
  const scale = screen.width / width;
  /** @type {(length: number, max: number) => number} */
  const clamp = (length, max) => Math.round(Math.min(Math.max(length * scale, 1), max - 2));
  return [clamp(clientX - x, screen.width), clamp(clientY - y, screen.height)];
}

/** @type {(box: Box, point: [number, number]) => boolean} */
const contains = (box, [x, y]) => x >= box.x && y >= box.y && x < box.x + box.width && y < box.y + box.height;

/** @type {(point: [number, number]) => Entry | undefined} The smallest control at the point. */
const controlAt = (point) =>
  currentSnapshot?.entries
    .filter(({ control, box }) => control && contains(box, point))
    .sort((a, b) => a.box.width * a.box.height - b.box.width * b.box.height)[0];

function listenToPointer() {
  const screen = byId("screen");
  /** @type {{start: [number, number], startTime: number, control?: Entry} | undefined} */
  let press;
  screen.onpointerdown = (/** @type {PointerEvent} */ event) => {
    if (event.button !== 0 || !currentSnapshot?.picture) return;
    screen.setPointerCapture(event.pointerId);
    press = { start: pointOf(event), startTime: event.timeStamp, control: controlAt(pointOf(event)) };
  };
  screen.onpointercancel = () => (press = undefined);
  screen.onpointerup = (/** @type {PointerEvent} */ event) => {
    if (!press) return;
    const { start, startTime, control } = press;
    const [end, time] = [pointOf(event), event.timeStamp - startTime];
    const isSlider = control?.role === "Slider";
    press = undefined;
    if (Math.hypot(end[0] - start[0], end[1] - start[1]) >= MIN_DRAG_DISTANCE) {
      if (time < MAX_FLICK_MS && !isSlider) act("swipe", [start.join(), end.join()]);
      else act("drag", [start.join(), end.join()], { "--hold": ["0"] });
      return;
    }
    // A ref is refused if the screen has changed since this picture, whereas a point would tap something else.
    const target = control && !isSlider ? `@${control.aliases.at}` : start.join();
    act(time < LONG_PRESS_MS ? "tap" : "long-press", [target]);
  };
  screen.onpointermove = (/** @type {PointerEvent} */ event) => highlight(controlAt(pointOf(event))?.line);
  screen.onpointerleave = () => highlight();
}

function listenToWheel() {
  let [deltaX, deltaY, scrollerRef] = [0, 0, ""];
  const scroll = debounce(() => {
    const isSideways = Math.abs(deltaX) > Math.abs(deltaY);
    const distance = Math.round(isSideways ? deltaX : deltaY);
    const directions = isSideways ? ["left", "right"] : ["up", "down"];
    deltaX = deltaY = 0;
    if (distance)
      act(
        "scroll",
        [directions[Number(distance > 0)], String(Math.abs(distance))],
        scrollerRef ? { "--in": [scrollerRef] } : {},
      );
  });
  byId("screen").addEventListener(
    "wheel",
    (/** @type {WheelEvent} */ event) => {
      if (!currentSnapshot?.picture) return;
      event.preventDefault();
      const point = pointOf(event);
      const scroller = currentSnapshot.entries.findLast(
        ({ control, opaque, aliases, box }) => !control && !opaque && aliases.at && contains(box, point),
      );
      deltaX += event.deltaX;
      deltaY += event.deltaY;
      scrollerRef = scroller ? `@${scroller.aliases.at}` : "";
      scroll();
    },
    { passive: false },
  );
}

function listenToKeys() {
  const sendSoon = debounce(sendText);
  byId("screen").onkeydown = (/** @type {KeyboardEvent} */ event) => {
    const { key } = event;
    if (!currentSnapshot?.picture || event.metaKey || (event.ctrlKey && !event.altKey)) return;
    if (key.startsWith("Page")) act("scroll", [key === "PageUp" ? "up" : "down"]);
    else if (KEYS[key]) act("button", [KEYS[key]]);
    else if ([...key].length === 1) unsentText += key;
    else return;
    event.preventDefault();
    sendSoon();
  };
  byId("screen").onpaste = (/** @type {ClipboardEvent} */ event) => {
    unsentText += event.clipboardData?.getData("text") ?? "";
    sendText();
  };
  byId("typing").onsubmit = (/** @type {Event} */ event) => {
    event.preventDefault();
    if (byId("text").value) act("type", [byId("text").value]);
    byId("text").value = "";
  };
  for (const button of byId("keys").children) {
    const [verb, word] = button.dataset.command.split(" ");
    button.onclick = () => act(verb, [word]);
  }
}
