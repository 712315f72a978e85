// The value and the states that an element declares, through its properties, ARIA attributes or class names.

import { bulletsFor, drawsBullets } from "./bullets.js";
import { knobPercentage } from "./flutter.js";
import { INPUT_ROLES, isEditor } from "./roles.js";
import { styleOf } from "./styles.js";
import { editorText, rangeOf } from "./widgets.js";

/** @import { WireNode } from "./read.js" */

/** @type {Map<string | undefined, string>} The value format of each input type that has a native picker. */
export const DATE_FORMATS = new Map([
  ["date", "YYYY-MM-DD"],
  ["datetime-local", "YYYY-MM-DDTHH:MM"],
  ["month", "YYYY-MM"],
  ["week", "YYYY-Www"],
  ["time", "HH:MM"],
]);

/** @type {WeakSet<Element>} */
const passwordFields = new WeakSet();

// Many apps put `new-password` on any field, only to turn autofill off.
/** @type {(field: HTMLInputElement) => boolean} */
const isDeclaredPassword = ({ autocomplete, name, id, placeholder, role }) =>
  autocomplete.endsWith("current-password") ||
  (autocomplete.endsWith("new-password") &&
    !role &&
    /pass(word|phrase|code|wd|\b)|\bpwd?\b/i.test(`${name} ${id} ${placeholder}`));

/** @type {(element: Element) => boolean} A field whose password was revealed still counts, until it is emptied. */
export function isPasswordField(element) {
  const isInput = element instanceof HTMLInputElement;
  const hasValue = isInput || element instanceof HTMLTextAreaElement;
  if (!hasValue && !isEditor(element)) return false;
  const isDeclared = isInput && (element.type === "password" || isDeclaredPassword(element));
  if (isDeclared || drawsBullets(getComputedStyle(element))) passwordFields.add(element);
  else if (!(hasValue ? element.value : element.textContent)) passwordFields.delete(element);
  return passwordFields.has(element);
}

/** @type {(value: string) => boolean} A plain word such as "password", or a row of stars, only stands for a password. */
export const isPlaceholderPassword = (value) => /^(\p{L}\p{Ll}{0,9}|(.)\2*)$/u.test(value);

/** @type {(element: Element) => string | undefined} */
export function shownValue(element) {
  if (element instanceof HTMLInputElement) {
    if (element.type === "range")
      return knobPercentage(element) ?? element.getAttribute("aria-valuetext") ?? element.value;
    if (isPasswordField(element)) return bulletsFor(element.value);
    if (element.type === "file") return [...(element.files ?? [])].map((file) => file.name).join(", ");
    return element.type === "color" || !INPUT_ROLES[element.type] ? element.value : undefined;
  }
  if (element instanceof HTMLTextAreaElement)
    return isPasswordField(element) ? bulletsFor(element.value) : element.value;
  if (element instanceof HTMLSelectElement) return element.multiple ? undefined : element.selectedOptions[0]?.label;
  if (element instanceof HTMLProgressElement) {
    return element.position < 0 ? undefined : `${Math.round(element.position * 100)}%`;
  }
  if (element instanceof HTMLMeterElement) return `${element.value} of ${element.max}`;
  if (isEditor(element)) return editorText(element);
  return element.getAttribute("aria-valuetext") ?? element.getAttribute("aria-valuenow") ?? undefined;
}

/** Matches classes such as `text-current` and `hover:bg-active`, which name a colour and not a state. */
const UTILITY_CLASS = /[:[]|^(text|bg|fill|stroke|border|ring|outline|decoration|shadow|cursor|opacity)-/;

/** @type {(suffixes: string) => RegExp} Matches `tab-active`, but not `not-active`. */
const stateClass = (suffixes) => new RegExp(`(?:^|[\\s_-])(?<!\\b(?:not|non|no|un|in)-)(?:${suffixes})(?:\\s|$)`, "i");

const DISABLED_CLASS = stateClass("disabled");
const CHECKED_CLASS = stateClass("checked");
const SELECTED_CLASS = stateClass("active|selected|current");

/** @type {(element: Element, pattern: RegExp) => boolean} The class may also be on a list item that wraps the element. */
function hasStateClass(element, pattern) {
  /** @type {(owner: Element) => boolean} */
  const hasClass = (owner) => {
    const classes = owner.getAttribute("class") ?? "";
    return (
      pattern.test(classes) && classes.split(/\s+/).some((name) => pattern.test(name) && !UTILITY_CLASS.test(name))
    );
  };
  const parent = element.parentElement;
  return hasClass(element) || (parent?.localName === "li" && parent.childElementCount === 1 && hasClass(parent));
}

/** @type {(element: Element) => boolean} */
const takesTouches = (element) => styleOf(element).pointerEvents !== "none";

/** @type {(element: Element) => boolean} */
function isDisabled(element) {
  if (element.matches(":disabled")) return true;
  const group = element.closest("[aria-disabled=true]");
  // A control stays enabled if it turns pointer events back on inside a disabled group.
  if (group && (takesTouches(group) || group === element || !takesTouches(element))) return true;
  return hasStateClass(element, DISABLED_CLASS) && (!takesTouches(element) || styleOf(element).cursor !== "pointer");
}

/** @type {(element: Element) => boolean} Whether it has aria-haspopup, or a hidden list inside it or just after it. */
function opensSubmenu(element) {
  if (element.ariaHasPopup) return /^(true|menu)$/.test(element.ariaHasPopup);
  if (!element.closest("li")) return false;
  const list = [element.nextElementSibling, element.lastElementChild].find((next) => next?.matches("ul, [role=menu]"));
  return Boolean(list && !list.checkVisibility({ visibilityProperty: true }));
}

/** @type {(element: Element, role: string) => string | undefined} */
function checkedState(element, role) {
  if (element instanceof HTMLInputElement && (element.type === "checkbox" || element.type === "radio"))
    return element.indeterminate ? "mixed" : String(element.checked);
  const declared = element.getAttribute("aria-checked") ?? element.getAttribute("aria-pressed");
  if (declared !== null) return declared;
  const isCheckable = /^(switch|checkbox|radio|menuitem(checkbox|radio))$/.test(role);
  if (!isCheckable) return undefined;
  const input = element.querySelector("input[type=checkbox], input[type=radio]");
  if (input) return checkedState(input, role);
  // A missing attribute or class does not show that the control is off, unless another of its group is marked on.
  /** @type {(control: Element) => boolean} */
  const isMarked = (control) => control.ariaChecked === "true" || hasStateClass(control, CHECKED_CLASS);
  if (isMarked(element)) return "true";
  const group = element.closest("[role=radiogroup], [role=group], [role=menu]") ?? element.parentElement;
  const peers = [...(group?.querySelectorAll(`[role=${role}]`) ?? [])];
  return role.endsWith("radio") && peers.some(isMarked) ? "false" : undefined;
}

/** @type {(element: Element) => string | undefined} */
function expandedState(element) {
  if (element.localName === "summary" && element.parentElement)
    return String(element.parentElement.hasAttribute("open"));
  return element.getAttribute("aria-expanded") ?? undefined;
}

/** @type {(element: Element, role: string) => boolean} */
function isSelected(element, role) {
  const selected = element.getAttribute("aria-selected");
  if (selected === "true") return true;
  const declared = element.getAttribute("aria-current") ?? selected;
  if (declared !== null) return declared !== "false";
  if (element instanceof HTMLOptionElement && element.selected) return true;
  // On a control that expands, a class such as "active" means that it is open.
  return (
    /^(tab|option|link|button|)$/.test(role) &&
    hasStateClass(element, SELECTED_CLASS) &&
    !element.hasAttribute("aria-expanded")
  );
}

/** @type {(node: Partial<WireNode>, element: Element, role: string) => void} */
export function addStates(node, element, role) {
  const inputType = element instanceof HTMLInputElement ? element.type : undefined;
  node.value = shownValue(element);
  node.hint =
    DATE_FORMATS.get(inputType) ?? element.getAttribute("placeholder") ?? element.ariaPlaceholder ?? undefined;
  if (DATE_FORMATS.has(inputType)) node.isDateField = true;
  node.checked = checkedState(element, role);
  node.expanded = expandedState(element);
  node.selected = isSelected(element, role);
  node.disabled = isDisabled(element);
  if (/^(menuitem|link|button|)$/.test(role) && opensSubmenu(element)) node.submenu = true;
  if (role === "slider") node.range = rangeOf(element);
  if (element.hasAttribute("readonly") || element.ariaReadOnly === "true") node.readonly = true;
  if (element instanceof HTMLTextAreaElement || (element instanceof HTMLElement && element.isContentEditable))
    node.multiline = true;
  if (role === "textbox") node.maxLength = Number(element.getAttribute("maxlength")) || undefined;
  if (element.matches("[aria-invalid=true], :user-invalid")) node.invalid = true;
  if (inputType === "file") node.isFileInput = true;
  if (role === "textbox") node.hasSelection = element.matches(":focus") && String(getSelection()) !== "";
  if (isPasswordField(element)) node.password = true;
  if (element instanceof HTMLSelectElement && role === "combobox") node.options = [...optionNames(element).values()];
}

/** @type {(part: Element | null) => boolean} Whether the open list shows an option, or a group of them. */
const isListed = (part) =>
  !part ||
  part instanceof HTMLSelectElement ||
  (getComputedStyle(part).display !== "none" && isListed(part.parentElement));

/** @type {(select: HTMLSelectElement) => Map<HTMLOptionElement, string>} The options on offer. Equal labels get their group or their number. */
export function optionNames(select) {
  const offered = [...select.options].filter((option) => !option.matches(":disabled") && isListed(option));
  /** @type {Map<string, HTMLOptionElement[]>} */
  const byLabel = new Map();
  for (const option of offered) {
    if (!byLabel.get(option.label)?.push(option)) byLabel.set(option.label, [option]);
  }
  const names = new Map(offered.map((option) => [option, option.label]));
  for (const twins of [...byLabel.values()].filter((options) => options.length > 1)) {
    const groups = twins.map((option) => option.closest("optgroup")?.label);
    const areGroupsDistinct = groups.every(Boolean) && new Set(groups).size === twins.length;
    twins.forEach((option, i) => names.set(option, `${option.label} (${areGroupsDistinct ? groups[i] : i + 1})`));
  }
  return names;
}
