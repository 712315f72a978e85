// The web's side of the app-state protocol: docs/app-state.md.

import { beginAction } from "./causes.js";
import { nativeClearTimeout, nativeSetTimeout } from "./pending.js";

/** @typedef {{version?: number, state?: () => unknown, busy?: () => unknown, hold?: () => void, release?: () => void}} AppKit */

const MAX_STATE_LENGTH = 65536;

/** @type {() => AppKit} */
const appKit = () => Reflect.get(window, "tapsight") ?? {};

/** @type {number | undefined} */
let holdTimer;

/** @type {() => boolean} */
export function appIsBusy() {
  try {
    return appKit().busy?.() === true;
  } catch {
    return false; // `appState` reports the fault.
  }
}

/** @type {() => {values?: unknown, fault?: string, held: boolean}} */
export function appState() {
  const held = holdTimer !== undefined;
  try {
    const kit = appKit();
    if ((kit.version ?? 1) !== 1) return { held, fault: `it speaks version ${kit.version} of the protocol, not 1` };
    kit.busy?.();
    const values = kit.state?.();
    if (values === undefined) return { held };
    const text = JSON.stringify(values);
    if (!text.startsWith("{") || values instanceof Promise)
      return { held, fault: "state() must return a plain object" };
    if (text.length > MAX_STATE_LENGTH)
      return { held, fault: `state() is over the limit of ${MAX_STATE_LENGTH} characters` };
    return { held, values };
  } catch (error) {
    return { held, fault: String(error) };
  }
}

/** @type {(duration: number) => boolean} The page ends the hold itself, so that it ends even if the host has gone. */
export function holdUpdates(duration) {
  const kit = appKit();
  if (typeof kit.hold !== "function" || typeof kit.release !== "function") return false;
  if (holdTimer === undefined) kit.hold();
  nativeClearTimeout(holdTimer);
  holdTimer = nativeSetTimeout(releaseUpdates, duration);
  return true;
}

/** @type {() => boolean} */
export function releaseUpdates() {
  const kit = appKit();
  if (typeof kit.release !== "function") return false;
  if (holdTimer === undefined) return true;
  nativeClearTimeout(holdTimer);
  holdTimer = undefined;
  beginAction();
  kit.release();
  return true;
}
