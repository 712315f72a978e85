// Watches what becomes of typed text. An app may move the focus between two keys, or rewrite a field as it is left.

import { INPUT_ROLES } from "./roles.js";
import { editedFields } from "./settle.js";
import { isPasswordField } from "./states.js";
import { toasts, visibleText } from "./toasts.js";

const TAKES_NO_TEXT = `body, button, a[href], summary, dialog, [role=button], [role=dialog], [role=alertdialog],
  input:is([type=checkbox], [type=radio], [type=submit], [type=button])`;

/** @type {() => boolean} False only if a key would surely reach no field. */
export function takesText() {
  let focus = document.activeElement;
  for (let inner; (inner = (focus?.shadowRoot ?? Reflect.get(focus ?? {}, "contentDocument"))?.activeElement);)
    focus = inner;
  return focus !== null && (Reflect.get(focus, "isContentEditable") === true || !focus.matches(TAKES_NO_TEXT));
}

/** @type {Set<HTMLInputElement>} */
const typedFields = new Set();

/** @type {Map<HTMLInputElement, string>} What they held as the first of them was left. */
const leftValues = new Map();

/** @type {Set<Node>} What has been rewritten since then. */
const rewrittenNodes = new Set();

/** @type {{typed: string, now: string}[]} */
export const rewrites = [];

/** @type {(event: Event) => void} */
function noteFieldLeft(event) {
  const [field] = event.composedPath();
  const isTyped = field instanceof HTMLInputElement && editedFields.has(field) && !INPUT_ROLES[field.type];
  if (!event.isTrusted || !isTyped || leftValues.size > 0) return;
  if (!isPasswordField(field)) typedFields.add(field);
  for (const one of typedFields) {
    if (one.isConnected && !isPasswordField(one)) leftValues.set(one, one.value);
    else typedFields.delete(one);
  }
}

/** @type {(node: Node) => void} */
export function noteRewrittenText(node) {
  if (leftValues.size > 0 && rewrittenNodes.size < 3) rewrittenNodes.add(node);
}

/** @type {() => void} */
function forgetLeftFields() {
  leftValues.clear();
  rewrittenNodes.clear();
}

// This runs before the app's own handler, which may well empty the fields, or replace a total that nobody has seen.
/** @type {() => void} */
function checkLeftFields() {
  for (const [field, typed] of leftValues)
    if (field.value !== typed && rewrites.length < 5) rewrites.push({ typed, now: field.value });
  for (const node of rewrittenNodes) {
    const words = visibleText(node);
    if (/\d/.test(words) && words.length <= 200) toasts.add(words);
  }
  forgetLeftFields();
}

/** @type {() => void} */
export function watchTyping() {
  const options = { capture: true, passive: true };
  for (const type of ["change", "blur"]) addEventListener(type, noteFieldLeft, options);
  for (const type of ["click", "submit"]) addEventListener(type, checkLeftFields, options);
  for (const type of ["pointerdown", "keydown"]) addEventListener(type, forgetLeftFields, options);
}
