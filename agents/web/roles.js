// What an element is, and the state that it declares. Roles go by ARIA's names, which the host translates.

import { centreOf, hasSpot } from "./boxes.js";
import { isDrawnAbove } from "./covers.js";
import { knobPercentage } from "./flutter.js";
import { labelled, labelsOf } from "./names.js";
import { drawnText, rangeOf } from "./widgets.js";

/** @import { WireNode } from "./read.js" */

export const CONTROL_ROLES = new Set(
  `button link switch checkbox radio textbox searchbox spinbutton slider combobox tab menuitem menuitemcheckbox
   menuitemradio option treeitem backdrop`.split(/\s+/),
);
const OTHER_ROLES = new Set(
  "heading img image progressbar meter list listbox menu feed tree dialog alertdialog".split(" "),
);

/** Controls whose parts are decoration, even where a part looks like a control of its own. */
export const WHOLE_ROLES = new Set("switch checkbox radio tab option slider menuitemcheckbox menuitemradio".split(" "));

/** @type {Record<string, string>} */
const TAG_ROLES = {
  button: "button",
  summary: "button",
  textarea: "textbox",
  img: "img",
  progress: "progressbar",
  meter: "meter",
  canvas: "canvas",
  video: "canvas",
  iframe: "webview",
  frame: "webview",
  dialog: "dialog",
  ul: "list",
  ol: "list",
  tbody: "list",
};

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

/** @type {Map<string | undefined, string>} How the value of each field with a picker of its own is written. */
export const DATE_FORMS = new Map([
  ["date", "YYYY-MM-DD"],
  ["datetime-local", "YYYY-MM-DDTHH:MM"],
  ["month", "YYYY-MM"],
  ["week", "YYYY-Www"],
  ["time", "HH:MM"],
]);

/** @type {(element: Element) => boolean} */
export const isEditor = (element) =>
  element instanceof HTMLElement && element.hasAttribute("contenteditable") && element.isContentEditable;

/** @type {(element: Element) => string} Empty for an element without one. */
export function roleOf(element) {
  const declared = element.getAttribute("role")?.trim().split(/\s+/)[0] ?? "";
  if (element instanceof HTMLInputElement) {
    const own = element.hasAttribute("switch") ? "switch" : INPUT_ROLES[element.type];
    return own && CONTROL_ROLES.has(declared) ? declared : (own ?? "textbox");
  }
  if (isEditor(element)) return "textbox";
  if (CONTROL_ROLES.has(declared) || OTHER_ROLES.has(declared)) return declared;
  if (element instanceof HTMLSelectElement) return element.multiple || element.size > 1 ? "listbox" : "combobox";
  if (element instanceof HTMLOptionElement) return "option";
  if (element.localName === "a") return element.hasAttribute("href") ? "link" : "";
  if (/^h[1-6]$/.test(element.localName)) return "heading";
  return Object.hasOwn(TAG_ROLES, element.localName) ? TAG_ROLES[element.localName] : "";
}

/** @type {(element: Element) => boolean} */
export function isOutOfSight(element) {
  const { width, height } = element.getBoundingClientRect();
  if (width < 4 || height < 4 || !element.checkVisibility({ opacityProperty: true, visibilityProperty: true }))
    return true;
  const { clip, clipPath } = getComputedStyle(element);
  return /^rect\(([01]px,? ?){4}\)$/.test(clip) || clipPath === "inset(50%)";
}

/** @type {(element: Element) => HTMLInputElement | null} The hidden input that this label is drawn in place of. */
export function inputBehind(element) {
  const input = element instanceof HTMLLabelElement ? labelled(element) : null;
  if (!(input instanceof HTMLInputElement) || !/^(checkbox|radio|file)$/.test(input.type)) return null;
  const beneath =
    !element.contains(input) &&
    hasSpot(element.getBoundingClientRect(), centreOf(input.getBoundingClientRect())) &&
    isDrawnAbove(element, input);
  return (beneath || isOutOfSight(input)) && labelsOf(input).find((label) => !isOutOfSight(label)) === element
    ? input
    : null;
}

/** @type {(label: Element, input: HTMLInputElement) => string} */
export function roleOfLabelled(label, input) {
  const styledAsSwitch = [label, input, ...label.children].some((part) =>
    /(^|[\s_-])(switch|toggle)/i.test(part.getAttribute("class") ?? ""),
  );
  return roleOf(input) === "checkbox" && styledAsSwitch ? "switch" : roleOf(input);
}

/** @type {WeakSet<Element>} */
const passwordFields = new WeakSet();

/** @type {(element: Element) => boolean} A revealed password field still counts, until it is emptied. */
export function isPasswordField(element) {
  if (!(element instanceof HTMLInputElement)) return false;
  const isMasked = /disc|circle|square/.test(getComputedStyle(element).getPropertyValue("-webkit-text-security"));
  if (element.type === "password" || isMasked) passwordFields.add(element);
  else if (!element.value) passwordFields.delete(element);
  return passwordFields.has(element);
}

/** @type {(element: Element) => string | undefined} */
export function shownValue(element) {
  if (element instanceof HTMLInputElement) {
    if (element.type === "range")
      return knobPercentage(element) ?? element.getAttribute("aria-valuetext") ?? element.value;
    if (isPasswordField(element)) return "•".repeat([...element.value].length);
    if (element.type === "file") return [...(element.files ?? [])].map((file) => file.name).join(", ");
    return element.type === "color" || !INPUT_ROLES[element.type] ? element.value : undefined;
  }
  if (element instanceof HTMLTextAreaElement) return element.value;
  if (element instanceof HTMLSelectElement) return element.multiple ? undefined : element.selectedOptions[0]?.label;
  if (element instanceof HTMLProgressElement) {
    return element.position < 0 ? undefined : `${Math.round(element.position * 100)}%`;
  }
  if (element instanceof HTMLMeterElement) return `${element.value} of ${element.max}`;
  if (element instanceof HTMLElement && isEditor(element)) return drawnText(element);
  return element.getAttribute("aria-valuetext") ?? element.getAttribute("aria-valuenow") ?? undefined;
}

/** Such as `text-current` and `hover:bg-active`, which only name a colour. */
const UTILITY_CLASS = /[:[]|^(text|bg|fill|stroke|border|ring|outline|decoration|shadow|cursor|opacity)-/;

// Whether a class of the element, or of its list item, ends in one of `words` (a regex alternation).
/** @type {(element: Element, words: string) => boolean} */
function isMarked(element, words) {
  const mark = new RegExp(`(?:^|[\\s_-])(?<!\\b(?:not|non|no|un|in)-)(?:${words})(?:\\s|$)`, "i");
  const item = element.parentElement?.childElementCount === 1 && element.parentElement.localName === "li";
  return [element, item ? element.parentElement : null].some(
    (one) => one && [...one.classList].some((name) => mark.test(name) && !UTILITY_CLASS.test(name)),
  );
}

/** @type {(element: Element) => boolean} */
function isDisabled(element) {
  const group = element.closest("[aria-disabled=true]");
  /** @type {(one: Element) => boolean} */
  const takesTouches = (one) => getComputedStyle(one).pointerEvents !== "none";
  if (element.matches(":disabled") || (group && (takesTouches(group) || group === element || !takesTouches(element))))
    return true;
  return isMarked(element, "disabled") && (!takesTouches(element) || getComputedStyle(element).cursor !== "pointer");
}

/** @type {(element: Element) => boolean} By aria-haspopup, or by a hidden list inside or just after the element. */
function opensSubmenu(element) {
  if (element.ariaHasPopup) return /^(true|menu)$/.test(element.ariaHasPopup);
  const list = [element.nextElementSibling, element.lastElementChild].find((one) => one?.matches("ul, [role=menu]"));
  return Boolean(list && element.closest("li") && !list.checkVisibility({ visibilityProperty: true }));
}

/** @type {(element: Element, role: string) => Partial<WireNode>} */
export function statesOf(element, role) {
  /** @type {(name: string) => string | undefined} */
  const aria = (name) => element.getAttribute(`aria-${name}`) ?? undefined;
  const input = element instanceof HTMLInputElement ? element : null;
  const box = input && /^(checkbox|radio)$/.test(input.type) ? input : null;
  const details = element.localName === "summary" ? element.parentElement?.hasAttribute("open") : undefined;
  const checkable = /^(switch|checkbox|radio|menuitem(checkbox|radio))$/.test(role);
  const current = aria("selected") === "true" ? "true" : (aria("current") ?? aria("selected"));
  const looksCurrent =
    /^(tab|option|link|button|)$/.test(role) &&
    !element.hasAttribute("aria-expanded") &&
    isMarked(element, "active|selected|current");
  return {
    value: shownValue(element),
    hint: DATE_FORMS.get(input?.type) ?? element.getAttribute("placeholder") ?? aria("placeholder"),
    dated: DATE_FORMS.has(input?.type),
    checked: box
      ? box.indeterminate
        ? "mixed"
        : String(box.checked)
      : (aria("checked") ?? aria("pressed") ?? (checkable ? String(isMarked(element, "checked")) : undefined)),
    expanded: details === undefined ? aria("expanded") : String(details),
    selected: current === undefined ? element.matches("option:checked") || looksCurrent : current !== "false",
    disabled: isDisabled(element),
    submenu: /^(menuitem|link|button|)$/.test(role) && opensSubmenu(element),
    range: role === "slider" ? rangeOf(element) : undefined,
    readonly: element.hasAttribute("readonly") || aria("readonly") === "true",
    multiline: element instanceof HTMLTextAreaElement || (element instanceof HTMLElement && element.isContentEditable),
    maxLength: role === "textbox" ? Number(element.getAttribute("maxlength")) || undefined : undefined,
    invalid: aria("invalid") === "true" || element.matches(":user-invalid"),
    takesFile: input?.type === "file",
    hasSelection: role === "textbox" && element.matches(":focus") && String(getSelection()) !== "",
    password: isPasswordField(element),
    options:
      element instanceof HTMLSelectElement && role === "combobox"
        ? [...element.options].filter((one) => !one.matches(":disabled, [hidden]")).map((one) => one.label)
        : undefined,
  };
}
