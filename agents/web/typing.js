// Tracks what happens to typed text. An app may move the focus between two keys, or rewrite a field when it loses focus.

import { INPUT_ROLES } from "./roles.js";
import { userEditedFields } from "./settle.js";
import { isPasswordField } from "./states.js";
import { toasts, visibleText } from "./toasts.js";

const TAKES_NO_TEXT = `body, button, a[href], summary, dialog, [role=button], [role=dialog], [role=alertdialog],
  input:is([type=checkbox], [type=radio], [type=submit], [type=button])`;

/** @type {() => boolean} Whether the focused element may take text. In doubt, returns true. */
export function takesText() {
  let focus = document.activeElement;
  while (focus) {
    const inner = (focus.shadowRoot ?? Reflect.get(focus, "contentDocument"))?.activeElement;
    if (!inner) break;
    focus = inner;
  }
  return focus !== null && (Reflect.get(focus, "isContentEditable") === true || !focus.matches(TAKES_NO_TEXT));
}

/** @typedef {HTMLInputElement | HTMLTextAreaElement} Field */

/** @type {Set<Field>} */
const typedFields = new Set();

/** @type {Map<Field, string>} The values of the typed fields when the first of them lost focus. */
const valuesAtBlur = new Map();

/** @type {Map<Field, string>} Their values when a timer or a request from that blur came due. */
const valuesAtLateWork = new Map();

/** @type {Set<Node>} The nodes whose text has changed since then. */
const rewrittenNodes = new Set();

/** @type {{typed: string, now: string}[]} The fields that the app has rewritten since the last read. */
const rewrites = [];

/** @type {(values: Map<Field, string>) => void} */
function saveTypedValues(values) {
  for (const field of typedFields) {
    if (field.isConnected && !isPasswordField(field)) values.set(field, field.value);
    else typedFields.delete(field);
  }
}

/** @type {(values: Map<Field, string>) => void} */
function reportRewrites(values) {
  for (const [field, typed] of values)
    if (field.value !== typed && rewrites.length < 5) rewrites.push({ typed, now: field.value });
}

/** @type {() => boolean} Whether the running code handles a typed field's loss of the focus. */
export const isLeavingField = () => valuesAtBlur.size > 0 && /^(change|blur|focusout)$/.test(window.event?.type ?? "");

/** @type {() => void} Reports what the blur's late work has rewritten. */
function checkLateWork() {
  reportRewrites(valuesAtLateWork);
  valuesAtLateWork.clear();
}

/** @type {() => typeof rewrites} */
export function takeRewrites() {
  checkLateWork();
  return rewrites.splice(0);
}

// A change counts as the blur's from when its work runs until other work, input or a read follows.
/** @type {(isFromBlur: boolean) => void} */
export function noteRunningWork(isFromBlur) {
  if (!isFromBlur) checkLateWork();
  else if (valuesAtLateWork.size === 0) saveTypedValues(valuesAtLateWork);
}

/** @type {(event: Event) => void} */
function noteBlur(event) {
  const [field] = event.composedPath();
  const isTyped =
    (field instanceof HTMLInputElement || field instanceof HTMLTextAreaElement) &&
    userEditedFields.has(field) &&
    !INPUT_ROLES[field.type];
  if (!event.isTrusted || !isTyped || valuesAtBlur.size > 0) return;
  if (!isPasswordField(field)) typedFields.add(field);
  saveTypedValues(valuesAtBlur);
}

/** @type {(node: Node) => void} */
export function noteTextChangeAfterBlur(node) {
  if (valuesAtBlur.size > 0 && rewrittenNodes.size < 3) rewrittenNodes.add(node);
}

/** @type {() => void} */
function forgetBlurredFields() {
  valuesAtBlur.clear();
  rewrittenNodes.clear();
}

// Reports what changed after the blur. It runs before the app's click or submit handler, which may clear the fields.
/** @type {() => void} */
function checkBlurredFields() {
  reportRewrites(valuesAtBlur);
  for (const node of rewrittenNodes) {
    const text = visibleText(node);
    if (/\d/.test(text) && text.length <= 200) toasts.add(text);
  }
  forgetBlurredFields();
}

/** @type {() => void} */
export function watchTyping() {
  const options = { capture: true, passive: true };
  for (const type of ["change", "blur"]) addEventListener(type, noteBlur, options);
  for (const type of ["click", "submit"]) addEventListener(type, checkBlurredFields, options);
  for (const type of ["pointerdown", "keydown", "beforeinput", "click", "submit"])
    addEventListener(type, checkLateWork, options);
  for (const type of ["pointerdown", "keydown"]) addEventListener(type, forgetBlurredFields, options);
}
