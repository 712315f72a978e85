// The rows of a table that a page declares. The host lines up their cells.

/** @import { Box } from "./boxes.js" */

/** @type {(element: Element, box: Box, viewport: Box) => Box[] | undefined} The boxes of a row's cells. Undefined for a layout table. */
export function cellsOf(element, box, viewport) {
  if ((element.localName !== "tr" && element.role !== "row") || box.height > viewport.height / 4) return undefined;
  if (element.closest("table, [role=table], [role=grid], [role=treegrid]")?.matches("[role=presentation], [role=none]"))
    return undefined;
  const cells = [...element.children].map((cell) => cell.getBoundingClientRect()).filter((cell) => cell.width > 0);
  const areSideBySide = cells.every((cell, index) => index === 0 || cell.y < cells[index - 1].bottom - 1);
  return cells.length > 0 && areSideBySide && (cells.length > 1 || element.matches(":has(> [colspan])"))
    ? cells
    : undefined;
}

/** @type {(row: Element) => boolean} Whether it is a table's first row, or a row of headers after one of values. */
export function isHeaderRow(row) {
  /** @type {(candidate: Element) => boolean} */
  const isHeader = (candidate) =>
    [...candidate.children].every((cell) => cell.matches("th, [role=columnheader]") || !cell.firstChild);
  const previous = row.previousElementSibling ?? row.parentElement?.previousElementSibling?.lastElementChild;
  if (!previous?.matches("tr, [role=row]")) return row.localName === "tr" || isHeader(row);
  return row.childElementCount > 1 && isHeader(row) && !isHeader(previous);
}
