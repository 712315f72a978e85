// Adds the page's text to the walk's items. Adjacent inline texts are joined into one item, called a run.

import { areaOf, boxOf, intersect, isSliver, toBox, union } from "./boxes.js";
import { asShown } from "./bullets.js";
import { TEXTS_PER_HANDLE, handleOf } from "./flat_tree.js";
import { isSemantics } from "./flutter.js";
import { isIconFont } from "./icons.js";
import { createItem } from "./items.js";
import { changesCase, inDrawnCase, languageOf } from "./letter_case.js";
import { MEANINGFUL_TEXT, pseudoText } from "./names.js";
import { isTicking } from "./settle.js";
import { isStruck, isWhollyStruck } from "./strikes.js";
import { hasBackgroundClippedToText, hasTransparentText } from "./styles.js";

/** @import { Box } from "./boxes.js" */
/** @import { Context, Item } from "./items.js" */

const MAX_TEXT_LENGTH = 5000;
const MAX_TICKER_HEIGHT = 80;

/** Beside a number, these symbols from a style sheet are part of its meaning. Elsewhere they are bullets and dividers. */
const NUMBER_PREFIX = /^[\p{Sc}−+±<>≤≥≈~(▲▼↑↓-]+\s*$/u;
const NUMBER_SUFFIX = /^\s*[%‰°)▲▼↑↓]+$/u;

/** @type {(item: Item) => void} */
export function appendSpace({ openTextRun }) {
  if (openTextRun) openTextRun.node.label += " ";
}

/** @type {(text: Text) => boolean} A control's name cannot show which of its words are struck, so those are repeated. */
function isStruckPartOfLabel(text) {
  const label = text.parentElement?.closest("label");
  return isStruck(text) && Boolean(label && !isWhollyStruck(label));
}

/** @type {(context: Context, box: Box, struck: boolean) => Item} Continues the open run if the new text is shown in the same way. */
function runFor({ item, clip, inControl, inHeading, isBlurred }, box, struck) {
  // A ticker or a rolling digit keeps its other lines just outside a small window.
  const isClippedAway = clip.height < MAX_TICKER_HEIGHT && areaOf(clip) > 0 && isSliver(intersect(box, clip));
  const open = item.openTextRun;
  if (open?.node.struck === struck && open.isClippedAway === isClippedAway && open.isBlurred === isBlurred) return open;
  const handle = handleOf(item.element) + Math.min(item.children.length + 1, TEXTS_PER_HANDLE - 1);
  const node = { role: inHeading ? "heading" : "text", label: "", handle, struck };
  const run = createItem(item.element, node, box, clip, inControl);
  run.isClippedAway = isClippedAway;
  run.isBlurred = isBlurred;
  item.children.push(run);
  item.openTextRun = run;
  return run;
}

/** @type {(box: Box, previous: Box | undefined) => boolean} Whether a smaller text stands above the previous text's baseline. */
const isRaised = (box, previous) =>
  previous !== undefined &&
  box.height < previous.height * 0.9 &&
  box.y + box.height > previous.y &&
  box.y + box.height < previous.y + previous.height * 0.8;

export class TextCollector {
  range = new Range();

  /** A sign or a currency symbol from `::before`, which belongs in front of the next text. */
  pendingSign = "";

  /** @param {boolean} forCheck `check` also needs transparent text and the text of labels. */
  constructor(forCheck) {
    this.forCheck = forCheck;
  }

  /** @type {(element: Element, pseudo: string, context: Context) => void} */
  addPseudoText(element, pseudo, { item, clip, inControl }) {
    const label = pseudoText(element, pseudo);
    if (!label) return;
    if (pseudo === "::before" && NUMBER_PREFIX.test(label)) {
      if (/^\s*\p{Sc}?\s*\d/u.test(element.textContent ?? "")) this.pendingSign = label.trim();
      return;
    }
    if (pseudo === "::after" && NUMBER_SUFFIX.test(label) && item.openTextRun && /\d/.test(element.textContent ?? "")) {
      item.openTextRun.node.label = item.openTextRun.node.label?.trimEnd() + label.trim();
      return;
    }
    if (!MEANINGFUL_TEXT.test(label)) return;
    const drawnLabel = inDrawnCase(label, getComputedStyle(element, pseudo).textTransform, languageOf(element));
    item.children.push(createItem(element, { role: "text", label, drawnLabel }, boxOf(element), clip, inControl));
    item.openTextRun = undefined;
  }

  /** @type {(text: Text, context: Context) => boolean} */
  isReadable(text, { style, inControl, inControlLabel }) {
    if (style.visibility !== "visible") return false;
    if (this.forCheck) return true;
    // Flutter describes the text on its canvas with transparent text.
    return (
      (!inControlLabel || isStruckPartOfLabel(text)) &&
      (inControl || !hasTransparentText(style) || isSemantics(text.parentElement) || hasBackgroundClippedToText(text))
    );
  }

  /** @type {(text: Text, context: Context) => boolean} Returns whether the text is visible. */
  addText(text, context) {
    const { item, style, clip } = context;
    const { data } = text;
    if (!/\S/.test(data)) {
      appendSpace(item);
      return false;
    }
    if (!this.isReadable(text, context)) return false;
    this.range.selectNodeContents(text);
    const box = toBox(this.range.getBoundingClientRect());
    if (areaOf(box) === 0) return false;
    if (context.inControlLabel && this.forCheck) {
      const caption = { ...createItem(item.element, {}, box, clip), texts: [text], lastFragment: box };
      if (!isIconFont(style)) (item.captions ??= []).push(caption);
    } else if (isIconFont(style) || (context.ariaHidden && context.inControl && /^\s*[^\s\d]\s*$/u.test(data))) {
      item.children.push(createItem(item.element, { icon: asShown(data, style) }, box, clip));
    } else {
      this.appendToRun(runFor(context, box, isStruck(text)), text, box, context);
    }
    return true;
  }

  /** @type {(run: Item, text: Text, box: Box, context: Context) => void} */
  appendToRun(run, text, box, { style }) {
    const { node, lastFragment } = run;
    const data = asShown(text.data, style);
    let label = node.label ?? "";
    // Raised digits are cents or an exponent, and must not read as more digits of the number before them.
    const isExponent =
      /\d$/.test(label) && /^\d/.test(data) && (style.verticalAlign === "super" || isRaised(box, lastFragment));
    if (lastFragment && box.x - lastFragment.x - lastFragment.width > 2) label += " ";
    if (isExponent) label += "^";
    const start = label.length;
    label += this.pendingSign ? this.pendingSign + data.trimStart() : data;
    this.pendingSign = "";
    const { textTransform: transform } = style;
    if (changesCase(transform))
      (run.caseRanges ??= []).push({ start, end: label.length, transform, language: languageOf(text.parentElement) });
    node.label = label.slice(0, MAX_TEXT_LENGTH);
    node.ticking ||= isTicking(text.parentElement);
    run.box = union(run.box, box);
    run.lastFragment = box;
    (run.texts ??= []).push(text);
  }
}
