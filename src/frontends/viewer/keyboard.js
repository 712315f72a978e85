// Turns keys into commands. No text is lost: what the device did not get goes back to the box below the screen.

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

/** How long typed text waits for the screen to say which field has the focus. */
const MAX_FOCUS_WAIT_MS = 1000;

let unsentText = "";
let hasReturnedText = false;

const isPasswordFocused = () =>
  Boolean(currentSnapshot?.entries.some(({ states }) => states.includes("password") && states.includes("focused")));

/** Once the box hides its text, it does so until it is empty. */
function hidePasswordInBox() {
  const box = byId("text");
  const isPassword = isPasswordFocused() || (box.type === "password" && box.value !== "");
  box.type = isPassword ? "password" : "text";
  box.placeholder = isPassword ? "Password to type" : "Text to type";
}

/** While the box has text that was refused, later keys must not overtake it. */
function isTextWaiting() {
  hasReturnedText &&= byId("text").value !== "";
  return hasReturnedText;
}

/** @type {(text: string) => Promise<void>} */
async function typeText(text) {
  if (isTextWaiting()) {
    byId("text").value += text;
    return;
  }
  try {
    await runCommand("type", [text]);
  } catch (thrown) {
    const error = /** @type {ApiError} */ (thrown);
    if (error.sent === false) {
      byId("text").value = text + byId("text").value;
      hasReturnedText = true;
      error.message += ". Your text is in the box below the screen: press Type to send it";
    }
    throw error;
  }
}

function sendText() {
  const text = unsentText;
  unsentText = "";
  if (text) enqueue(() => typeText(text));
}

/** A password is sent in one piece, so that it is masked whole and is one variable in a flow. */
async function sendTextUnlessPassword() {
  await lastCommand;
  await Promise.race([screenIsCurrent, pause(MAX_FOCUS_WAIT_MS)]);
  if (!isPasswordFocused()) sendText();
  else if (unsentText) showStatus(`${"•".repeat([...unsentText].length)} is sent at your next click, or with Enter`);
}

/** @type {(name: string) => void} */
function pressKey(name) {
  if (name === "backspace" && unsentText && isPasswordFocused()) {
    unsentText = [...unsentText].slice(0, -1).join("");
    return;
  }
  sendText();
  enqueue(() =>
    isTextWaiting()
      ? showNotice(`${name} was not sent, since your text is still in the box below the screen`)
      : runCommand("button", [name]),
  );
}

function listenToKeys() {
  const sendSoon = debounce(sendTextUnlessPassword);
  byId("screen").onkeydown = (/** @type {KeyboardEvent} */ event) => {
    const { key } = event;
    if (!takesInput() || event.metaKey || (event.ctrlKey && !event.altKey)) return;
    if (key.startsWith("Page")) act("scroll", [key === "PageUp" ? "up" : "down"]);
    else if (KEYS[key]) pressKey(KEYS[key]);
    else if ([...key].length === 1) unsentText += key;
    else return;
    event.preventDefault();
    sendSoon();
  };
  byId("screen").onblur = () => document.hasFocus() && sendText();
  byId("screen").onpaste = (/** @type {ClipboardEvent} */ event) => {
    unsentText += event.clipboardData?.getData("text") ?? "";
    sendSoon();
  };
  byId("typing").onsubmit = (/** @type {Event} */ event) => {
    event.preventDefault();
    unsentText += byId("text").value;
    byId("text").value = "";
    sendText();
  };
}
