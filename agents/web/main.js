// The entry point of the script that the host runs in each frame.

import { holdUpdates, releaseUpdates } from "./app_state.js";
import { watchDevServer } from "./dev_server.js";
import { aimDrop, dropPoint, holdsDraggable, watchPresses } from "./drags.js";
import { watchFlings } from "./flings.js";
import { watchListeners } from "./listeners.js";
import { hasTargetMoved, watchMissedTaps, wouldTapMiss } from "./missed_taps.js";
import { watchBrowserWork, watchDownloads, watchFrames, watchMessages, watchRequests, watchTimers } from "./pending.js";
import { documentId, frameElements, read } from "./read.js";
import { watchRestyling } from "./restyling.js";
import { watchActivity } from "./settle.js";
import { watchValidation } from "./toasts.js";
import { giveFiles, useTool } from "./tools.js";
import { takesText, watchTyping } from "./typing.js";

/** @type {(text: string) => boolean} Copies to the clipboard. This needs a user gesture, which the host's call provides. */
function copyText(text) {
  let copied = false;
  /** @type {(event: ClipboardEvent) => void} */
  const onCopy = (event) => {
    copied = true;
    event.clipboardData?.setData("text/plain", text);
    event.preventDefault();
    event.stopImmediatePropagation();
  };
  addEventListener("copy", onCopy, true);
  document.execCommand("copy");
  removeEventListener("copy", onCopy, true);
  return copied;
}

/** @type {() => void} */
function install() {
  watchTimers();
  watchFrames();
  watchRequests();
  watchMessages();
  watchBrowserWork();
  watchDownloads();
  watchActivity();
  watchFlings();
  watchTyping();
  watchRestyling();
  watchValidation();
  watchMissedTaps();
  watchDevServer();
  watchPresses();
  watchListeners(); // Last, so that the listeners above are not taken for the page's.
  /** @type {(handle: number) => Element | undefined} */
  const frameElement = (handle) => frameElements.get(handle);
  const agent = {
    read,
    frameElement,
    copyText,
    takesText,
    hasTargetMoved,
    wouldTapMiss,
    holdsDraggable,
    aimDrop,
    dropPoint,
    holdUpdates,
    releaseUpdates,
    useTool,
    giveFiles,
    documentName: () => documentId,
  };
  Object.defineProperty(window, "__tapsight", { value: agent });
}

install();
