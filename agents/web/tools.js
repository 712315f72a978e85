// What the `web` commands do inside a page. A tool that cannot do its work returns {refusal}.

import { centreOf } from "./boxes.js";
import { beginAction } from "./causes.js";
import { devServerTools } from "./dev_server.js";
import { TEXTS_PER_HANDLE, flatChildren, handles, shadowRootOf } from "./flat_tree.js";
import { namesakes } from "./namesakes.js";
import { documentId } from "./read.js";
import { noteInputTime } from "./repetition.js";
import { receiveScripts, wantedScripts } from "./running_scripts.js";
import { noteActivity } from "./settle.js";
import { sourceOf } from "./source.js";
import { DATE_FORMATS, isPasswordField, optionNames, shownValue } from "./states.js";
import { storageTools } from "./storage.js";

/** @typedef {{handle: number, css: string, scripts?: Record<string, string>}} ElementQuery */

/** @type {(handle: number, root?: Element) => Element | undefined} */
function elementWithHandle(handle, root = document.documentElement) {
  if (handles.get(root) === handle - (handle % TEXTS_PER_HANDLE)) return root;
  for (const child of flatChildren(root)) {
    const found = child instanceof Element && elementWithHandle(handle, child);
    if (found) return found;
  }
  return undefined;
}

/** @type {(css: string, root?: ParentNode) => Element[]} Like `querySelectorAll`, but searches shadow roots too. */
function queryDeep(css, root = document) {
  const inner = [...root.querySelectorAll("*")]
    .map(shadowRootOf)
    .flatMap((shadow) => (shadow ? queryDeep(css, shadow) : []));
  return [...root.querySelectorAll(css), ...inner];
}

/** @type {(element: Element) => string} */
const textOf = (element) => (element instanceof HTMLElement && element.checkVisibility() ? element.innerText : "");

/** @type {(element: Element) => string} The element's HTML, without the `value` attribute of password fields. */
function markupOf(element) {
  const copy = document.implementation.createHTMLDocument().importNode(element, true);
  const copies = [copy, ...copy.querySelectorAll("input")];
  for (const [index, part] of [element, ...element.querySelectorAll("input")].entries()) {
    if (isPasswordField(part)) copies[index].removeAttribute("value");
  }
  return copy.outerHTML;
}

/** @type {(element: Element, css: string) => Element | undefined} The control that an element is, labels or contains. */
function controlOf(element, css) {
  const control = element instanceof HTMLLabelElement ? element.control : element;
  if (control?.matches(css)) return control;
  const inside = element.querySelectorAll(css);
  return inside.length === 1 ? inside[0] : undefined;
}

/** @type {(input: Element) => void} */
function dispatchChange(input) {
  beginAction();
  noteActivity();
  for (const type of ["input", "change"]) input.dispatchEvent(new Event(type, { bubbles: true, composed: true }));
}

/** @type {(text: string, length: number) => string} The ellipsis lets the host mask a secret that was cut. */
const truncate = (text, length) => (text.length > length ? `${text.slice(0, length)}…` : text);

/** @type {(input: Element | undefined, files: {name: string, type: string, base64: string}[]) => object} */
export function giveFiles(input, files) {
  if (!(input instanceof HTMLInputElement)) return { isInput: false };
  if (input.disabled) return { refusal: "it is disabled" };
  if (files.length > 1 && !input.multiple) return { refusal: "it takes one file" };
  const transfer = new DataTransfer();
  for (const { name, type, base64 } of files) {
    transfer.items.add(new File([Uint8Array.from(atob(base64), (byte) => byte.charCodeAt(0))], name, { type }));
  }
  input.files = transfer.files;
  dispatchChange(input);
  return {};
}

/** @type {(key: string, value: unknown) => unknown} A JSON replacer for what a user's script returns. */
function toJsonValue(key, value) {
  if (value instanceof Element) return `<${value.localName}> ${truncate(textOf(value), 200)}`.trim();
  if (value instanceof NodeList || value instanceof HTMLCollection || value instanceof Set || value instanceof Map)
    return [...value];
  return typeof value === "bigint" ? String(value) : value;
}

/** @type {Record<string, (request: any, element: Element) => unknown>} */
const tools = {
  query: ({ selector, attributes, limit }) => {
    const found = queryDeep(selector);
    /** @type {(element: Element) => object} */
    const describe = (element) => {
      const isPassword = isPasswordField(element);
      /** @type {string[]} */
      const names = attributes.filter(
        (/** @type {string} */ name) => element.hasAttribute(name) && !(isPassword && name === "value"),
      );
      return {
        tag: element.localName,
        handle: handles.get(element) ?? 0,
        text: truncate(textOf(element), 500),
        value: element.matches("input, textarea, select") ? shownValue(element) : undefined,
        attributes: Object.fromEntries(names.map((name) => [name, truncate(element.getAttribute(name) ?? "", 500)])),
      };
    };
    return { count: found.length, document: documentId, elements: found.slice(0, limit).map(describe) };
  },

  text: ({ selector, html }) => {
    const found = queryDeep(selector);
    const outermost = found.filter((element) => !element.parentElement?.closest(selector));
    return found.length
      ? { text: outermost.map(html ? markupOf : textOf).join("\n") }
      : { refusal: "nothing matches it" };
  },

  form: (_, element) => {
    const form =
      (element instanceof HTMLLabelElement ? element.form : null) ??
      element.closest("form") ??
      controlOf(element, "form");
    if (!(form instanceof HTMLFormElement)) return { refusal: "it is not in a form" };
    // A field named "action" or "elements" hides the form's own member.
    /** @type {(name: string) => any} */
    const formProperty = (name) => Reflect.get(HTMLFormElement.prototype, name, form);
    const fields = [...new FormData(form)].map(([name, value]) => {
      const named = [...formProperty("elements")].filter((field) => field.name === name);
      const text = value instanceof File ? value.name : value;
      return { name, purpose: named[0]?.autocomplete, value: named.some(isPasswordField) ? "[REDACTED]" : text };
    });
    return { method: formProperty("method").toUpperCase(), action: formProperty("action"), fields };
  },

  options: (_, element) => {
    const select = controlOf(element, "select");
    if (!(select instanceof HTMLSelectElement)) return { options: [] };
    const names = optionNames(select);
    const options = [...select.options].map((option) => ({
      label: names.get(option) ?? option.label,
      value: option.value,
    }));
    return { options, selected: options[select.selectedIndex]?.label };
  },

  // It sends no event. The list then opens at that option, and the keys that follow make the choice.
  preselect: ({ index }, element) => {
    const select = controlOf(element, "select");
    if (!(select instanceof HTMLSelectElement)) return { moved: false };
    const option = [...optionNames(select).keys()][index];
    if (option) option.selected = true;
    return { moved: option !== undefined };
  },

  date: ({ date }, element) => {
    const input = controlOf(element, [...DATE_FORMATS.keys()].map((type) => `[type=${type}]`).join());
    if (!(input instanceof HTMLInputElement)) return { native: false };
    if (input.disabled || input.readOnly) return { refusal: "it cannot be changed" };
    const day =
      date.length === 10 && input.type === "datetime-local" ? date + (input.value.slice(10) || "T00:00") : date;
    const value = input.type === "month" ? date.slice(0, 7) : day;
    if (value && !Object.assign(document.createElement("input"), { type: input.type, value }).value) {
      return { refusal: `it takes a real ${DATE_FORMATS.get(input.type)}` };
    }
    // Bypass the element's own setter: React watches that setter, and would ignore the change event.
    Reflect.set(HTMLInputElement.prototype, "value", value, input);
    dispatchChange(input);
    return { native: true, wanted: value, value: input.value };
  },

  upload: ({ files }, element) => giveFiles(fileInputOf(element), files),
  takesFiles: (_, element) => ({ isInput: fileInputOf(element) !== undefined }),

  ...storageTools,
  ...devServerTools,
  namesakes,
  source: (_, element) => sourceOf(element),

  script: async ({ run }, element) => {
    noteInputTime();
    return { json: JSON.stringify(await run(element), toJsonValue) };
  },
};

/** @type {(name: string, where: ElementQuery, request: object) => Promise<string>} */
export async function useTool(name, { handle, css, scripts }, request) {
  /** @type {unknown} */
  let answer;
  receiveScripts(scripts);
  try {
    const found = css ? queryDeep(css) : [handle ? elementWithHandle(handle) : document.body];
    if (found.length > 1) answer = { refusal: `it matches ${found.length} elements` };
    else if (!found[0]) answer = { refusal: "it is not in the page" };
    else answer = await tools[name](request, found[0]);
  } catch (error) {
    answer = { thrown: String(error) };
  }
  if (wantedScripts().length > 0) answer = { wantedScripts: wantedScripts() };
  return JSON.stringify(answer, (key, value) => (typeof value === "string" ? value.toWellFormed() : value));
}

/** @type {(element: Element) => ReturnType<typeof controlOf>} Also finds an invisible input that is laid over a button. */
function fileInputOf(element) {
  const { x, y } = centreOf(element.getBoundingClientRect());
  const top = document.elementFromPoint(x, y);
  return controlOf(top?.matches("input[type=file]") ? top : element, "input[type=file]");
}
