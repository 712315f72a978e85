// The rows of a table that a page declares. The host lines up their cells.

import { cachedPerRead } from "./read_cache.js";
import { styleOf } from "./styles.js";

/** @import { Box } from "./boxes.js" */

const SPANS = ["colspan", "rowspan", "aria-colspan", "aria-rowspan"];

/** @type {(group: Element) => boolean} A row of such a group may have only one cell of its own. */
const hasRowSpans = cachedPerRead(
  (group) => group.querySelector(":scope > * > :is([rowspan], [aria-rowspan])") !== null,
);

/** @type {(element: Element, box: Box, viewport: Box) => Box[] | undefined} The boxes of a row's cells. Undefined for a layout table. */
export function cellsOf(element, box, viewport) {
  if ((element.localName !== "tr" && element.role !== "row") || box.height > viewport.height / 4) return undefined;
  if (element.closest("table, [role=table], [role=grid], [role=treegrid]")?.matches("[role=presentation], [role=none]"))
    return undefined;
  const cells = [...element.children].map((cell) => cell.getBoundingClientRect()).filter((cell) => cell.width > 0);
  const areSideBySide = cells.every((cell, index) => index === 0 || cell.y < cells[index - 1].bottom - 1);
  const hasSpans = () => element.parentElement !== null && hasRowSpans(element.parentElement);
  const isRow =
    cells.length > 1 || (cells.length === 1 && (element.matches(":has(> [colspan], > [aria-colspan])") || hasSpans()));
  return isRow && areSideBySide ? cells : undefined;
}

/** @type {(row: Element) => boolean} A `<tr>` that is restyled as a card does not line up with the others. */
export const hasSpanningCell = (row) =>
  (row.localName !== "tr" || styleOf(row).display === "table-row") &&
  [...row.children].some((cell) => SPANS.some((name) => Number(cell.getAttribute(name)) > 1));

/** @type {(row: Element) => boolean} Whether it is a table's first row, or a row of headers after one of values. */
export function isHeaderRow(row) {
  /** @type {(candidate: Element) => boolean} */
  const isHeader = (candidate) =>
    [...candidate.children].every((cell) => cell.matches("th, [role=columnheader]") || !cell.firstChild);
  const previous = row.previousElementSibling ?? row.parentElement?.previousElementSibling?.lastElementChild;
  if (!previous?.matches("tr, [role=row]")) return row.localName === "tr" || isHeader(row);
  return row.childElementCount > 1 && isHeader(row) && !isHeader(previous);
}
