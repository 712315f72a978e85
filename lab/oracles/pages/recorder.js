// A page's own record of the input that reached it and of what it did. It runs first in every page under judgement,
// and only listens.

window.recorder = (() => {
  const CONTROLS = "[data-part], a, button, input, label, option, select, textarea, [role], [tabindex]";
  const SLOP = 10;

  const inputs = [];
  const presses = [];
  const events = [];
  let taken = { inputs: 0, presses: 0 };
  let touch = null;
  let keyIsDown = false;
  let mark = null;
  let edited = new Set();

  const listen = (type, listener) => addEventListener(type, listener, { capture: true, passive: true });
  const listenToReal = (type, listener) => listen(type, (event) => event.isTrusted && listener(event));
  const parentOf = (node) => node.assignedSlot ?? node.parentElement ?? node.getRootNode().host;
  const wordsOf = (element) => element.textContent.replace(/\s+/g, " ").trim().slice(0, 60);
  const labelOf = (element) => element.getAttribute("aria-label") ?? wordsOf(element);
  const nameOf = (element) => `${element.localName} "${labelOf(element)}"`;
  const holds = (outer, inner) => Boolean(inner) && (outer === inner || holds(outer, parentOf(inner)));

  function controlOf(element) {
    for (let node = element; node; node = parentOf(node)) if (node.matches?.(CONTROLS)) return node;
    return element;
  }

  function elementAt(x, y, root = document) {
    const element = root.elementFromPoint(x, y);
    const isHost = element?.shadowRoot && element.shadowRoot !== root;
    return (isHost && elementAt(x, y, element.shadowRoot)) || element;
  }

  function onScreen(x, y) {
    const { offsetLeft, offsetTop, scale } = visualViewport;
    return { x: (x - offsetLeft) * scale, y: (y - offsetTop) * scale };
  }

  function elementOnScreenAt(x, y) {
    const { offsetLeft, offsetTop, scale } = visualViewport;
    return elementAt(x / scale + offsetLeft, y / scale + offsetTop);
  }

  function cornerOf(element) {
    const box = element.getBoundingClientRect();
    return onScreen(box.x, box.y);
  }

  /** What a finger would find at a point. A replay waits until it finds the same. */
  function sceneAt(x, y) {
    const element = elementAt(x, y);
    if (!element) return null;
    const control = controlOf(element);
    return { tag: control.localName, ...cornerOf(control) };
  }

  /** How many events there are to a run of moves or keys depends on the frame rate, so a run keeps only its last. */
  function note(what, value) {
    const text = value === undefined ? String(what) : `${what}: ${JSON.stringify(value)}`;
    if (events.at(-1)?.what === what) events.pop();
    events.push({ what, text });
  }

  // A finger's lift reaches the page as `pointerup` before it does as `touchend`.
  let eventsBeforeLift = 0;
  addEventListener("pointerup", () => (eventsBeforeLift = events.length), true);

  function addInput(kind, time, details) {
    inputs.push({ kind, time, eventsBefore: kind === "touchend" ? eventsBeforeLift : events.length, ...details });
  }

  function addPress(element, clientX, clientY) {
    const control = controlOf(element);
    const point = onScreen(clientX, clientY);
    const corner = mark?.element.isConnected ? cornerOf(mark.element) : mark?.corner;
    const subject = control.closest("[data-subject]")?.querySelectorAll("[data-says]") ?? [];
    presses.push({
      label: labelOf(control),
      text: wordsOf(control),
      part: control.dataset.part ?? "",
      widget: control.closest("[data-widget]")?.dataset.widget ?? "",
      subject: [...subject].map(wordsOf),
      point: [point.x, point.y],
      // Where that point was when the caller looked, since the page may have been scrolled to reach it.
      pointAtLook: mark ? [point.x - corner.x + mark.corner.x, point.y - corner.y + mark.corner.y] : null,
      dragged: false,
    });
    return { control, press: presses.at(-1), point, clicked: false };
  }

  for (const type of ["touchstart", "touchmove", "touchend", "touchcancel"]) {
    listenToReal(type, (event) => {
      const { clientX, clientY } = event.changedTouches[0];
      const point = onScreen(clientX, clientY);
      const { offsetLeft, offsetTop } = visualViewport;
      const points = [...event.touches].map((finger) => ({
        ...{ x: finger.clientX - offsetLeft, y: finger.clientY - offsetTop },
        ...{ radiusX: finger.radiusX, radiusY: finger.radiusY, force: finger.force },
      }));
      const scene = type === "touchstart" ? { at: [clientX, clientY], scene: sceneAt(clientX, clientY) } : {};
      addInput(type, event.timeStamp, { points, ...scene });
      if (type === "touchstart") touch = addPress(event.composedPath()[0], clientX, clientY);
      else if (Math.hypot(point.x - touch.point.x, point.y - touch.point.y) > SLOP) touch.press.dragged = true;
    });
  }

  listenToReal("click", (event) => {
    const [element] = event.composedPath();
    const control = controlOf(element);
    // A label passes its click on to its field, which is still one press.
    const isPassedOn = touch?.clicked && touch.clickTime === event.timeStamp;
    // A native drop-down reports a choice in its list as one more click.
    const endsChoice = touch?.clicked && touch.control === control && control.localName === "select";
    if (!isPassedOn && !endsChoice) {
      const isTouched = touch && !touch.clicked && (holds(control, touch.control) || holds(touch.control, control));
      if (!isTouched) touch = addPress(element, event.clientX, event.clientY);
      Object.assign(touch, { clicked: true, clickTime: event.timeStamp });
      touch.press.dragged = false;
    }
    events.push({ text: `click on ${nameOf(control)}` });
  });

  const selectionOf = (field) => (field.selectionStart == null ? null : [field.selectionStart, field.selectionEnd]);

  for (const type of ["keydown", "keyup"]) {
    listenToReal(type, (event) => {
      keyIsDown = type === "keydown";
      const { key, code, keyCode } = event;
      const modifiers = event.altKey + 2 * event.ctrlKey + 4 * event.metaKey + 8 * event.shiftKey;
      addInput(type, event.timeStamp, {
        key,
        code,
        keyCode,
        modifiers,
        selection: selectionOf(event.composedPath()[0]),
      });
    });
  }

  listenToReal("beforeinput", (event) => {
    const selection = selectionOf(event.composedPath()[0]);
    if (!keyIsDown) addInput("text", event.timeStamp, { text: event.data ?? "", selection });
  });

  // A native drop-down or date field opens outside the page, which sees only the choice that was made there,
  // or the value that a script gave it.
  const fields = () => [...document.querySelectorAll("input, select, textarea")];
  const opensOutside = (field) => field.matches("select, [type=date], [type=time], [type=month], [type=color]");

  for (const type of ["input", "change"]) {
    listen(type, (event) => {
      const [field] = event.composedPath();
      if (type === "input" && opensOutside(field)) {
        const chosen = [...(field.selectedOptions ?? [])].map((option) => option.index);
        const details = { field: fields().indexOf(field), value: field.value, chosen };
        if (!event.isTrusted) addInput("script", event.timeStamp, details);
        else if (field.options && !field.multiple && field.size < 2) addInput("choice", event.timeStamp, details);
      }
      if (type === "input") edited.add(field);
      note(`${type} in ${field.localName} ${fields().indexOf(field)}`, field.value);
    });
  }

  listen("submit", () => note("submit"));
  addEventListener("error", (event) => events.push({ text: `error: ${event.message}` }));
  addEventListener("unhandledrejection", (event) => events.push({ text: `unhandled: ${event.reason}` }));

  // The census's apps report their handlers here.
  window.notes = { push: (what) => note(`handler ${what}`) };

  function stateOfDocument() {
    const values = fields().map((field) =>
      field.matches("[type=checkbox], [type=radio]") ? field.checked : field.value,
    );
    return { text: document.body.innerText.replace(/\s+/g, " "), values };
  }

  const valueOf = (field) => field.selectedOptions?.[0]?.text ?? field.value ?? field.textContent;

  return {
    note: (text) => void events.push({ text }),

    /** A change that comes from outside the app, as from its server. A replay makes it too. */
    happen(name, ...details) {
      addInput("happening", performance.now(), { name, details });
      taken.inputs = inputs.length;
      window.app.happenings[name](...details);
    },

    /** Remembers the element that the caller is about to name. */
    mark(x, y) {
      const element = elementOnScreenAt(x, y);
      mark = element && { element, corner: cornerOf(element) };
      return Boolean(element) && opensOutside(controlOf(element));
    },

    /** What has come since the last call. */
    take() {
      const news = {
        inputs: inputs.slice(taken.inputs).map((input) => input.kind),
        presses: presses.slice(taken.presses),
        edited: [...edited].map(valueOf),
      };
      taken = { inputs: inputs.length, presses: presses.length };
      edited = new Set();
      mark = null;
      return news;
    },

    inputs: () => ({ inputs, now: performance.now() }),
    record: () => [
      ...events.map((event) => event.text),
      `state: ${JSON.stringify(window.app?.model ?? stateOfDocument())}`,
    ],

    /** Whether the page has come as far as it had when this input first reached it. */
    isReadyFor({ eventsBefore, at, scene }) {
      if (events.length < eventsBefore) return false;
      const now = scene && sceneAt(...at);
      return !scene || (now?.tag === scene.tag && Math.hypot(now.x - scene.x, now.y - scene.y) < 1);
    },

    select(start, end) {
      let field = document.activeElement;
      while (field.shadowRoot?.activeElement) field = field.shadowRoot.activeElement;
      if (selectionOf(field) && String(selectionOf(field)) !== String([start, end]))
        field.setSelectionRange(start, end);
    },

    setByScript({ field: index, value, chosen }) {
      const field = fields()[index];
      if (field.options) for (const option of field.options) option.selected = chosen.includes(option.index);
      else Object.getOwnPropertyDescriptor(HTMLInputElement.prototype, "value").set.call(field, value);
      for (const type of ["input", "change"]) field.dispatchEvent(new Event(type, { bubbles: true, composed: true }));
    },
  };
})();
