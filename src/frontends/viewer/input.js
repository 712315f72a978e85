// The mouse and the keyboard, as commands.

const LEAST_DRAG = 8;
const LONG_PRESS = 500;
const FLICK = 300;
const END_OF_BURST = 250;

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

let lastOrder = Promise.resolve();
let unsentText = "";

/** @type {(verb: string, words: string[], options?: string[]) => Promise<void>} In the order that they were given. */
function act(verb, words, options = []) {
  sendText();
  const line = verb === "type" ? verb : [verb, ...words, ...options].join(" ");
  lastOrder = lastOrder
    .then(() => (say(line), ask("act", { verb, words, options })))
    .then(() => {}, complain)
    .then(lookNow);
  return lastOrder;
}

function sendText() {
  const text = unsentText;
  unsentText = "";
  if (text) act("type", [text]);
}

/** @type {(work: () => void) => () => void} Does the work once the calls have stopped coming. */
function afterBurst(work) {
  let timer = 0;
  return () => void (clearTimeout(timer), (timer = setTimeout(work, END_OF_BURST)));
}

/** @type {(event: MouseEvent) => [number, number]} In the device's units. */
function pointOf({ clientX, clientY }) {
  const { x, y, width } = byId("screen").getBoundingClientRect();
  const screen = shown?.screen ?? { width, height: width };
  const scale = screen.width / width;
  /** @type {(length: number, most: number) => number} */
  const inside = (length, most) => Math.round(Math.min(Math.max(length * scale, 1), most - 2));
  return [inside(clientX - x, screen.width), inside(clientY - y, screen.height)];
}

/** @type {(point: [number, number]) => Entry | undefined} The smallest control there. */
const controlAt = ([x, y]) =>
  shown?.entries
    .filter(
      ({ control, box }) => control && x >= box.x && y >= box.y && x < box.x + box.width && y < box.y + box.height,
    )
    .sort((a, b) => a.box.width * a.box.height - b.box.width * b.box.height)[0];

function listenToPointer() {
  const screen = byId("screen");
  /** @type {{start: [number, number], at: number, control?: Entry} | undefined} */
  let press;
  screen.onpointerdown = (/** @type {PointerEvent} */ event) => {
    if (event.button !== 0 || !shown?.picture) return;
    screen.setPointerCapture(event.pointerId);
    press = { start: pointOf(event), at: event.timeStamp, control: controlAt(pointOf(event)) };
  };
  screen.onpointercancel = () => (press = undefined);
  screen.onpointerup = (/** @type {PointerEvent} */ event) => {
    if (!press) return;
    const { start, at, control } = press;
    const [end, time] = [pointOf(event), event.timeStamp - at];
    const isSlider = control?.role === "Slider";
    press = undefined;
    if (Math.hypot(end[0] - start[0], end[1] - start[1]) >= LEAST_DRAG) {
      const isFlick = time < FLICK && !isSlider;
      return void act(isFlick ? "swipe" : "drag", [start.join(), end.join()], isFlick ? [] : ["--hold=0"]);
    }
    // A ref is refused if the screen has changed since this picture, where a point would tap something else.
    act(time < LONG_PRESS ? "tap" : "long-press", [control && !isSlider ? `@${control.aliases.at}` : start.join()]);
  };
  screen.onpointermove = (/** @type {PointerEvent} */ event) => light(controlAt(pointOf(event))?.line);
  screen.onpointerleave = () => light();
}

function listenToWheel() {
  let [across, down, place] = [0, 0, ""];
  const scroll = afterBurst(() => {
    const isSideways = Math.abs(across) > Math.abs(down);
    const distance = Math.round(isSideways ? across : down);
    const directions = isSideways ? ["left", "right"] : ["up", "down"];
    across = down = 0;
    if (distance) act("scroll", [directions[Number(distance > 0)], String(Math.abs(distance))], place ? [place] : []);
  });
  byId("screen").addEventListener(
    "wheel",
    (/** @type {WheelEvent} */ event) => {
      if (!shown?.picture) return;
      event.preventDefault();
      const [x, y] = pointOf(event);
      const scroller = shown.entries.findLast(
        ({ control, opaque, aliases, box }) =>
          !control &&
          !opaque &&
          aliases.at &&
          x >= box.x &&
          y >= box.y &&
          x < box.x + box.width &&
          y < box.y + box.height,
      );
      [across, down, place] = [
        across + event.deltaX,
        down + event.deltaY,
        scroller ? `--in=@${scroller.aliases.at}` : "",
      ];
      scroll();
    },
    { passive: false },
  );
}

function listenToKeys() {
  const sendSoon = afterBurst(sendText);
  byId("screen").onkeydown = (/** @type {KeyboardEvent} */ event) => {
    const { key } = event;
    if (!shown?.picture || event.metaKey || (event.ctrlKey && !event.altKey)) return;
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
    const [verb, word] = button.dataset.order.split(" ");
    button.onclick = () => act(verb, [word]);
  }
}
