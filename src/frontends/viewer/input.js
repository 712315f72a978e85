// Sends commands, and turns mouse events into them.

const MIN_DRAG_DISTANCE = 8;
const LONG_PRESS_MS = 500;
const MAX_FLICK_MS = 300;
const DEBOUNCE_MS = 250;

let lastCommand = Promise.resolve();

/** Resolves when the screen shows the result of the last command. */
let screenIsCurrent = Promise.resolve();

/** @type {(work: () => unknown) => Promise<void>} Commands run in order. */
function enqueue(work) {
  lastCommand = lastCommand.then(work).then(() => {}, showError);
  return lastCommand;
}

/** @type {(verb: string, words: string[], options?: Record<string, string[]>) => Promise<void>} */
async function runCommand(verb, words, options = {}) {
  showStatus(verb === "type" ? verb : [verb, ...words, ...Object.entries(options).flat(2)].join(" "));
  try {
    await callApi("act", { verb, words, options });
  } finally {
    screenIsCurrent = refreshScreen();
  }
}

/** @type {(verb: string, words: string[], options?: Record<string, string[]>) => Promise<void>} */
function act(verb, words, options) {
  sendText();
  return enqueue(() => runCommand(verb, words, options));
}

/** @type {(control: Entry) => void} A browser draws a drop-down's list outside the page, so the viewer draws its own. */
function showChoices({ options = [], value, aliases, line }) {
  const buttons = options.map((option) =>
    Object.assign(createElement("button", "", option), {
      ariaPressed: String(option === value),
      onclick: () => act("select", [`@${aliases.at}`, option]),
    }),
  );
  byId("choices").replaceChildren(createElement("p", "", line), ...buttons, createElement("button", "close", "Close"));
  byId("choices").showModal();
}

/** @type {(control: Entry) => void} */
function tapControl(control) {
  if (control.options) showChoices(control);
  else act("tap", [`@${control.aliases.at}`]);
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
    if (event.button !== 0 || !takesInput()) return;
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
    if (!control || isSlider) act(time < LONG_PRESS_MS ? "tap" : "long-press", [start.join()]);
    else if (time < LONG_PRESS_MS) tapControl(control);
    else act("long-press", [`@${control.aliases.at}`]);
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
      if (!takesInput()) return;
      event.preventDefault();
      const point = pointOf(event);
      const scroller = currentSnapshot?.entries.findLast(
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

function listenToButtons() {
  for (const button of byId("keys").children) {
    const [verb, word] = button.dataset.command.split(" ");
    button.onclick = () => act(verb, [word]);
  }
  byId("choices").onclick = () => byId("choices").close();
}
