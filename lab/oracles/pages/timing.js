// Buttons whose outcome depends on timers and animations keeping their time.
/* exported scenarios */

/** Load can only make an event late, so one that comes early is a fact of the record, whatever the machine. */
function stopwatch() {
  const start = performance.now();
  const FRAMES = 50;
  return (what, due) => recorder.note(performance.now() - start < due - FRAMES ? `${what}, early` : what);
}

const delay = (time) => new Promise((resolve) => setTimeout(resolve, time));
const eventOn = (target, type) => new Promise((resolve) => target.addEventListener(type, resolve, { once: true }));

const motions = {
  transition(bar, time) {
    bar.getBoundingClientRect();
    Object.assign(bar.style, { transition: `width ${time}ms linear`, width: "200px" });
    return eventOn(bar, "transitionend");
  },
  keyframes(bar, time) {
    bar.style.animation = `grow ${time}ms linear`;
    return eventOn(bar, "animationend");
  },
  script: (bar, time) => bar.animate({ width: "200px" }, time).finished,
};

/** Each gets its part of the plan, a bar to move, and its line of the page. */
var scenarios = {
  async race({ motion, short, long, timerWins }, bar) {
    const report = stopwatch();
    const [timer, moving] = timerWins ? [short, long] : [long, short];
    await Promise.all([
      delay(timer).then(() => report("timer", timer)),
      motions[motion](bar, moving).then(() => report("motion ended", moving)),
    ]);
  },

  async timeLimit({ motion, short, long }, bar) {
    const report = stopwatch();
    motions[motion](bar, long);
    const reply = fetch(`/slow/${short}`).then((response) => response.text());
    const limit = delay(long);
    recorder.note(await Promise.race([reply.then(() => "replied"), limit.then(() => "timed out")]));
    await limit;
    report("limit", long);
  },

  // The bar is gone before its motion ends, so the lock is never released. That is a bug which a user meets.
  async lock({ motion, short, long }, bar) {
    app.model.locked = true;
    motions[motion](bar, long).then(() => (app.model.locked = !bar.isConnected));
    await delay(short);
    bar.remove();
    recorder.note(`closed, locked: ${app.model.locked}`);
  },

  async throttle({ motion, long }, bar) {
    const start = Date.now();
    motions[motion](bar, long);
    await delay(long);
    recorder.note(Date.now() - start >= long - 5 ? "saved" : "still saving");
  },

  async countdown({ motion, long }, bar, line) {
    const report = stopwatch();
    const time = 3 * long;
    let left = 3;
    const count = make("span", {}, `${left} left`);
    const undo = button("Undo", "main", () => {});
    line.append(count, undo);
    motions[motion](bar, time);
    const ticking = setInterval(() => (count.textContent = `${--left} left`), long);
    const undone = await Promise.race([eventOn(undo, "click"), delay(time)]);
    report(undone ? "undone" : "expired", undone ? 0 : time);
    clearInterval(ticking);
    count.remove();
    undo.remove();
  },

  async hold({ motion, long }, bar, line) {
    const report = stopwatch();
    const held = await Promise.race([
      motions[motion](bar, long).then(() => true),
      eventOn(line, "pointerup").then(() => false),
    ]);
    report(held ? "confirmed" : "let go", held ? long : 0);
  },
};

addEventListener("DOMContentLoaded", () => {
  const lines = plan.scenarios.map((scenario) => {
    const run = async () => {
      const bar = make("div", { class: "bar" });
      slot.replaceChildren(bar);
      app.pending++;
      await scenarios[scenario.kind](scenario, bar, line);
      bar.remove();
      app.pending--;
    };
    const start = button(scenario.name, "main", () => {}, { style: "touch-action: none; user-select: none" });
    start.addEventListener(scenario.kind === "hold" ? "pointerdown" : "click", run);
    const slot = make("div", { style: "overflow: hidden; order: 1" });
    const line = make("div", { class: "line", oncontextmenu: (event) => event.preventDefault() }, slot, start);
    return line;
  });
  document.body.append(...lines);
});
