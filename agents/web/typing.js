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

/** @type {Set<HTMLInputElement>} */
const typedFields = new Set();

/** @type {Map<HTMLInputElement, string>} The values of the typed fields when the first of them lost focus. */
const valuesAtBlur = new Map();

/** @type {Set<Node>} The nodes whose text has changed since then. */
const rewrittenNodes = new Set();

/** @type {{typed: string, now: string}[]} The fields that the app has rewritten since the last read. */
export const rewrites = [];

/** @type {(event: Event) => void} */
function noteBlur(event) {
  const [field] = event.composedPath();
  const isTyped = field instanceof HTMLInputElement && userEditedFields.has(field) && !INPUT_ROLES[field.type];
  if (!event.isTrusted || !isTyped || valuesAtBlur.size > 0) return;
  if (!isPasswordField(field)) typedFields.add(field);
  for (const typedField of typedFields) {
    if (typedField.isConnected && !isPasswordField(typedField)) valuesAtBlur.set(typedField, typedField.value);
    else typedFields.delete(typedField);
  }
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
  for (const [field, typed] of valuesAtBlur)
    if (field.value !== typed && rewrites.length < 5) rewrites.push({ typed, now: field.value });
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
  for (const type of ["pointerdown", "keydown"]) addEventListener(type, forgetBlurredFields, options);
}
