// What iOS does and a browser does not: menus that are part of the screen, switches with inert labels, the keyboard.

/** @type {(select: HTMLSelectElement) => void} */
function openMenu(select) {
  const menu = document.createElement("dialog");
  for (const { value } of select.options) {
    const choice = Object.assign(document.createElement("button"), { textContent: value });
    choice.style.display = "block";
    choice.onclick = () => {
      select.value = value;
      menu.remove();
    };
    menu.append(choice);
  }
  document.body.append(menu);
  menu.showModal();
}

/** @type {() => void} */
function showKeyboard() {
  const keyboard = Object.assign(document.createElement("div"), { id: "keyboard" });
  keyboard.style.cssText =
    "position: fixed; inset: auto 0 0; height: 35%; z-index: 9; background: #ccd; display: grid; grid-template-columns: repeat(10, 1fr)";
  keyboard.append(
    ...[..."QWERTYUIOPASDFGHJKLZXCVBNM"].map((textContent) =>
      Object.assign(document.createElement("button"), { textContent }),
    ),
  );
  document.body.append(keyboard);
}

/** @type {Touch | undefined} */
let firstTouch;
/** The ends of each touch, for tests to judge by. @type {(string | number)[][]} */
const touchRecord = [];

for (const type of /** @type {const} */ (["touchstart", "touchend"])) {
  addEventListener(type, ({ changedTouches }) => {
    for (const touch of changedTouches) touchRecord.push([type, Math.round(touch.clientX), Math.round(touch.clientY)]);
  });
}
addEventListener("touchstart", ({ touches }) => (firstTouch = touches[0]));
addEventListener(
  "touchend",
  (event) => {
    const [last] = event.changedTouches;
    if (!firstTouch) return;
    if (event.target instanceof HTMLSelectElement && Math.abs(last.clientY - firstTouch.clientY) < 10) {
      event.preventDefault();
      openMenu(event.target);
    }
  },
  { passive: false },
);
addEventListener("click", (event) => {
  if (event.target instanceof Element && event.target.matches(".switch")) event.preventDefault();
});
addEventListener("DOMContentLoaded", () => {
  // Chromium would fling what cannot move, and swallow the next tap.
  document.getElementById("stage")?.addEventListener("touchmove", (event) => event.preventDefault());
  document.documentElement.style.overscrollBehavior = "none";
  document.documentElement.style.touchAction = "pan-x pan-y";
  // Room for the status bar. A spinner's frame does not swell as it turns.
  const style = document.head.appendChild(document.createElement("style"));
  style.textContent = `#sync { animation-name: none } @media (orientation: portrait) {
    body:has(#top-bar) { padding-top: 106px } header { box-sizing: content-box !important; padding-top: 54px !important }
    #viewer-close, #viewer-count { top: 58px !important } }`;
});

Object.assign(window, { showKeyboard, touchRecord });
