// The case in which `text-transform` draws a text.

/** @typedef {{start: number, end: number, transform: string, language: string | undefined}} CaseRange */

/** A letter that begins a word. An apostrophe inside a word does not end it. */
const INITIAL = /(?<![\p{L}\p{N}\p{M}_]|\p{L}['’.])\p{L}/gu;

/** @type {(transform: string) => boolean} */
export const changesCase = (transform) => /uppercase|lowercase|capitalize/.test(transform);

/** @type {(element: Element | null) => string | undefined} Turkish and Greek, for example, have rules of their own. */
export const languageOf = (element) =>
  /^[a-z]{2,3}\b/i.exec(element?.closest("[lang]")?.getAttribute("lang") ?? "")?.[0];

/** @type {(text: string, transform: string, language?: string, before?: string) => string} `before` precedes the text. */
export function inDrawnCase(text, transform, language, before = "") {
  if (transform.includes("uppercase")) return text.toLocaleUpperCase(language ?? "en");
  if (transform.includes("lowercase")) return text.toLocaleLowerCase(language ?? "en");
  if (!transform.includes("capitalize")) return text;
  return (before + text)
    .replace(INITIAL, (letter, index) => (index < before.length ? letter : letter.toUpperCase()))
    .slice(before.length);
}

/** @type {(text: string, ranges: CaseRange[]) => string} The ranges are in order, and do not overlap. */
export function withDrawnRanges(text, ranges) {
  let drawn = "";
  let done = 0;
  for (const { start, end, transform, language } of ranges) {
    drawn +=
      text.slice(done, start) +
      inDrawnCase(text.slice(start, end), transform, language, text.slice(0, start).slice(-2));
    done = end;
  }
  return drawn + text.slice(done);
}
