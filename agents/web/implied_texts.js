// Texts that the browser draws although they are in no text node of the element.

import { boxOf } from "./boxes.js";
import { handleOf, treeScopeOf } from "./flat_tree.js";
import { createItem } from "./items.js";
import { isVisuallyHidden } from "./roles.js";
import { styleOf } from "./styles.js";

/** @import { Box } from "./boxes.js" */
/** @import { Context, Item } from "./items.js" */
/** @import { WireNode } from "./read.js" */

/** @type {(element: Element) => Box} */
function firstLineBox(element) {
  const box = boxOf(element);
  const top = parseFloat(getComputedStyle(element).paddingTop) + element.clientTop;
  return { ...box, y: box.y + top, height: Math.min(box.height - top, parseFloat(styleOf(element).fontSize) * 1.15) };
}

/** @type {(use: SVGUseElement) => string} */
function referencedText(use) {
  const source = treeScopeOf(use).getElementById(use.href.baseVal.replace(/^#/, ""));
  const texts = source?.matches("text") ? [source] : [...(source?.querySelectorAll("text") ?? [])];
  return texts.map((text) => text.textContent).join(" ");
}

/** @type {(element: Element) => string} A formula on one line, such as `√(16) + 1/2 + x^2`. */
function formulaText(element) {
  if (element.childElementCount === 0) return element.textContent?.trim() ?? "";
  const parts = [...element.children].filter((child) => child.checkVisibility()).map(formulaText);
  const [first, second, third] = parts.map((part) => (/^([\d.]+|.)$/u.test(part) ? part : `(${part})`));
  /** @type {Record<string, string>} */
  const forms = {
    mfrac: `${first}/${second}`,
    msqrt: `√(${parts.join("")})`,
    mroot: `${first}^(1/${second})`,
    msup: `${first}^${second}`,
    msub: `${first}_${second}`,
    msubsup: `${first}_${second}^${third}`,
    munderover: `${first}_${second}^${third}`,
    mtr: parts.join(", "),
    mtable: parts.join("; "),
  };
  return forms[element.localName] ?? parts.join(" ");
}

/** @type {(element: Element) => Partial<WireNode> | undefined} */
function impliedNode(element) {
  if (element.localName === "math") return { role: "text", label: formulaText(element) };
  if (element instanceof HTMLOptGroupElement) return { role: "heading", label: element.label };
  if (element instanceof SVGUseElement) return { role: "text", label: referencedText(element) };
  if (element instanceof HTMLDetailsElement && !element.querySelector(":scope > summary"))
    return { role: "button", label: "Details", clickable: true, expanded: String(element.open) };
  return undefined;
}

/** @type {(element: Element, context: Context) => void} Adds an option group's label, a default summary, a formula, or the text of a `<use>`. */
export function addImpliedText(element, { item, clip, inControl, style }) {
  const node = impliedNode(element);
  if (!node?.label || style.visibility !== "visible") return;
  const box = element instanceof HTMLElement ? firstLineBox(element) : boxOf(element);
  item.children.push(createItem(element, { ...node, handle: handleOf(element) + 1 }, box, clip, inControl));
  item.openTextRun = undefined;
}

/** @type {(input: HTMLInputElement) => string[]} A script cannot read these, so they are each engine's English texts. */
function fileInputTexts({ multiple, files }) {
  const count = files?.length ?? 0;
  if (CSS.supports("-moz-appearance", "none"))
    return ["Browse…", ["No file selected.", ""][count] ?? `${count} files selected.`];
  const none = "GestureEvent" in window ? `no ${multiple ? "files" : "file"} selected` : "No file chosen";
  // The name of a single file is the input's value.
  return [multiple ? "Choose Files" : "Choose File", [none, ""][count] ?? `${count} files`];
}

/** @type {(item: Item) => void} Adds the button and the status that the browser draws in a file input. */
export function addFileInputTexts({ element, box, clip, children }) {
  if (!(element instanceof HTMLInputElement) || isVisuallyHidden(element)) return;
  const style = styleOf(element);
  const button = getComputedStyle(element, "::file-selector-button");
  const fontSize = parseFloat(style.fontSize);
  const [buttonText, status] = fileInputTexts(element);
  const estimatedWidth = parseFloat(button.width) || parseFloat(button.fontSize) * buttonText.length * 0.6;
  const buttonWidth = button.display === "none" ? 0 : Math.min(box.width, estimatedWidth);
  const hasStatus = fontSize > 0 && box.width - buttonWidth > fontSize && !/^rgba.*, 0\)$/.test(style.color);
  const parts = [
    { label: button.visibility === "visible" && buttonWidth > 0 ? buttonText : "", x: box.x, width: buttonWidth },
    { label: hasStatus ? status : "", x: box.x + buttonWidth, width: box.width - buttonWidth },
  ];
  for (const [index, { label, x, width }] of parts.entries()) {
    const node = { role: "text", label, isFileInput: true, handle: handleOf(element) + index + 1 };
    if (label) children.push(createItem(element, node, { ...box, x, width }, clip, true));
  }
}
