// Vue's plugin replaces only the blocks of a file that have changed. The others run on with their old source maps.

/** @type {(text: string) => string} A file without the comments and the space between its blocks. */
export const blocksOf = (text) =>
  [...text.matchAll(/<!--[^]*?-->|(<template[^]*<\/template>|<([\w-]+)[^]*?<\/\2>|\S)/g)]
    .map(([, block]) => block ?? "")
    .join("");

/** @type {(text: string) => string} Keeps the opening tags. */
export const withoutStyles = (text) => text.replace(/(<style\b[^>]*>)[^]*?<\/style>/g, "$1");

/** How many lines on each side help to tell equal lines apart. */
const CONTEXT_LINES = 8;

/** @type {(text: string) => string[]} Without what a compiler may reformat. */
const bareLines = (text) => text.split("\n").map((line) => line.replace(/[\s;"']/g, ""));

/** @type {(oldText: string, line: number, newText: string, guess: number) => number | undefined} Lines count from 1. */
export function movedLine(oldText, line, newText, guess) {
  const [before, after] = [bareLines(oldText), bareLines(newText)];
  if (!before[line - 1]) return undefined;
  /** @type {(place: number) => number} */
  const likeness = (place) => {
    let count = 0;
    for (let step = -CONTEXT_LINES; step <= CONTEXT_LINES; step++)
      if (before[line - 1 + step] === after[place - 1 + step]) count++;
    return count;
  };
  const places = after.flatMap((text, i) => (text === before[line - 1] ? [i + 1] : []));
  return places.sort((a, b) => likeness(b) - likeness(a) || Math.abs(a - guess) - Math.abs(b - guess))[0];
}
