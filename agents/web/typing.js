// Watches what becomes of typed text. An app may move the focus between two keys, or rewrite a field as it is left.

const TAKES_NO_TEXT = `body, button, a[href], summary, dialog, [role=button], [role=dialog], [role=alertdialog],
  input:is([type=checkbox], [type=radio], [type=submit], [type=button])`;

/** @type {() => boolean} False only if a key would surely reach no field. */
function takesText() {
  let focus = document.activeElement;
  for (let inner; (inner = (focus?.shadowRoot ?? Reflect.get(focus ?? {}, "contentDocument"))?.activeElement);)
    focus = inner;
  return focus !== null && (Reflect.get(focus, "isContentEditable") === true || !focus.matches(TAKES_NO_TEXT));
}

/** @type {{field: HTMLInputElement, value: string} | undefined} A field that is being left, as it was typed. */
let leftField;

/** @type {{typed: string, now: string}[]} */
const rewrites = [];

/** @type {(event: Event) => void} */
function noteFieldLeft(event) {
  const [field] = event.composedPath();
  const isTyped = field instanceof HTMLInputElement && editedFields.has(field) && !INPUT_ROLES[field.type];
  if (event.isTrusted && isTyped && !isPasswordField(field)) leftField ??= { field, value: field.value };
}

// This runs before the app's own handler, which may well empty the field.
/** @type {() => void} */
function checkLeftField() {
  if (leftField && leftField.field.value !== leftField.value && rewrites.length < 5)
    rewrites.push({ typed: leftField.value, now: leftField.field.value });
  leftField = undefined;
}

/** @type {() => void} */
function watchTyping() {
  const options = { capture: true, passive: true };
  for (const type of ["change", "blur"]) addEventListener(type, noteFieldLeft, options);
  for (const type of ["click", "submit"]) addEventListener(type, checkLeftField, options);
  for (const type of ["pointerdown", "keydown"]) addEventListener(type, () => (leftField = undefined), options);
}
