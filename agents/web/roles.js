// An element's role. Roles have ARIA's names, which the host translates.

import { boxOf, centreOf, containsPoint } from "./boxes.js";
import { isDrawnAbove } from "./hit_test.js";
import { controlOfLabel, labelsOf } from "./names.js";
import { styleOf } from "./styles.js";

export const CONTROL_ROLES = new Set(
  `button link switch checkbox radio textbox searchbox spinbutton slider combobox tab menuitem menuitemcheckbox
   menuitemradio option treeitem backdrop`.split(/\s+/),
);
const OTHER_ROLES = new Set(
  "heading img image progressbar meter list listbox menu feed tree dialog alertdialog".split(" "),
);

/** Controls whose descendants are decoration, even if they look like controls. */
export const ATOMIC_ROLES = new Set(
  "switch checkbox radio tab option slider menuitemcheckbox menuitemradio".split(" "),
);

const TAG_ROLES = new Map(
  Object.entries({
    button: "button",
    summary: "button",
    textarea: "textbox",
    img: "img",
    progress: "progressbar",
    meter: "meter",
    canvas: "canvas",
    video: "canvas",
    embed: "canvas",
    object: "canvas",
    iframe: "webview",
    frame: "webview",
    dialog: "dialog",
    ul: "list",
    ol: "list",
    tbody: "list",
    option: "option",
    h1: "heading",
    h2: "heading",
    h3: "heading",
    h4: "heading",
    h5: "heading",
    h6: "heading",
  }),
);

/** @type {Record<string, string>} */
export const INPUT_ROLES = {
  button: "button",
  submit: "button",
  reset: "button",
  image: "button",
  file: "button",
  color: "button",
  checkbox: "checkbox",
  radio: "radio",
  range: "slider",
};

/** @type {(element: Element) => boolean} */
export const isEditor = (element) =>
  element.hasAttribute("contenteditable") && element instanceof HTMLElement && element.isContentEditable;

/** @type {(element: Element) => string} Empty for an element with no role. */
export function roleOf(element) {
  const declared = element.getAttribute("role")?.trim().split(/\s+/)[0] ?? "";
  if (element instanceof HTMLInputElement) {
    const implicit = element.hasAttribute("switch") ? "switch" : INPUT_ROLES[element.type];
    if (!implicit) return "textbox";
    return CONTROL_ROLES.has(declared) ? declared : implicit;
  }
  if (isEditor(element)) return "textbox";
  if (CONTROL_ROLES.has(declared) || OTHER_ROLES.has(declared)) return declared;
  if (element instanceof HTMLSelectElement) return element.multiple || element.size > 1 ? "listbox" : "combobox";

  if (element.localName === "a") return element.hasAttribute("href") ? "link" : "";
  return TAG_ROLES.get(element.localName) ?? "";
}

/** @type {(element: Element) => boolean} */
export function isVisuallyHidden(element) {
  const { width, height } = boxOf(element);
  if (width < 4 || height < 4 || !element.checkVisibility({ opacityProperty: true, visibilityProperty: true }))
    return true;
  const { clip, clipPath } = styleOf(element);
  return /^rect\(([01]px,? ?){4}\)$/.test(clip) || clipPath === "inset(50%)";
}

/** @type {(element: Element) => HTMLInputElement | null} The hidden input that this label stands in for. */
export function hiddenInputOf(element) {
  const input = element instanceof HTMLLabelElement ? controlOfLabel(element) : null;
  if (!(input instanceof HTMLInputElement) || !/^(checkbox|radio|file)$/.test(input.type)) return null;
  const isUnderLabel =
    !element.contains(input) && containsPoint(boxOf(element), centreOf(boxOf(input))) && isDrawnAbove(element, input);
  if (!isUnderLabel && !isVisuallyHidden(input)) return null;
  return labelsOf(input).find((label) => !isVisuallyHidden(label)) === element ? input : null;
}

/** @type {(label: Element, input: HTMLInputElement) => string} */
export function roleOfHiddenInput(label, input) {
  const styledAsSwitch = [label, input, ...label.children].some((part) =>
    /(^|[\s_-])(switch|toggle)/i.test(part.getAttribute("class") ?? ""),
  );
  return roleOf(input) === "checkbox" && styledAsSwitch ? "switch" : roleOf(input);
}
