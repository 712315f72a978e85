// Names for what a control draws, where it has no words.

import words from "../../src/screen/words.json";
import { areaOf } from "./boxes.js";
import { hasBackground } from "./covers.js";
import { drawnChildren, scopeOf } from "./flat_tree.js";
import { generatedText } from "./names.js";

const ICON_SET_CLASS =
  /(?:^|\s)(?:(?:[a-z]+-)?(?:glyph|oct)?icon|fa|fe|la|ion|feather|bi|mdi|lucide|ri|ti|ph|bx)[-_]([a-z][\w-]*)/g;
const ICON_STYLE =
  /^(solid|regular|light|thin|bold|brands|duotone|fw|xs|sm|md|lg|xl|only|left|right|top|start|end|small|medium|large|button|btn|wrap(per)?|inner|container|shadow|notext|rtl|size.*)$/;
const ACTION_WORDS = new Set(words.actionIcons.split(" "));

/** @type {(style: CSSStyleDeclaration) => boolean} In such a font, a word like "chevron_right" is drawn as a picture. */
export const isIconFont = (style) => /^[^,]*(icon|material symbols|awesome)/i.test(style.fontFamily);

/** @type {(element: Element) => string | undefined} What the usual icon sets call the picture that it draws. */
export function iconOf(element) {
  if (element.localName.endsWith("-icon")) {
    const name = element.getAttribute("name") ?? element.getAttribute("icon") ?? Reflect.get(element, "name");
    if (typeof name === "string" && /^[\w:-]+$/.test(name)) return name;
  }
  const classes = element.getAttribute("class") ?? "";
  const byClass = [...classes.matchAll(ICON_SET_CLASS)].map((found) => found[1]).find((name) => !ICON_STYLE.test(name));
  const used = element instanceof SVGSVGElement ? element.querySelector("use")?.href.baseVal.split("#")[1] : undefined;
  const tested = /^(\w+)Icon$/.exec(element.getAttribute("data-testid") ?? "")?.[1];
  return element.getAttribute("data-icon") ?? element.getAttribute("data-lucide") ?? byClass ?? used ?? tested;
}

// The image's file name, without its folder, its extension or a bundler's hash.
/** @type {(element: Element) => string | undefined} */
function pictureFile(element) {
  const styles = [undefined, "::before", "::after"].map((part) => getComputedStyle(element, part));
  // A background with an offset is part of a sprite sheet.
  /** @type {(style: CSSStyleDeclaration) => string} */
  const background = (style) => (/(^|\s)-\d/.test(style.backgroundPosition) ? "" : style.backgroundImage);
  const sources = styles.flatMap((style) => [background(style), style.maskImage, style.content]);
  const address = element.getAttribute("src") ?? /url\("(?!data:|blob:)(.*?)"\)/.exec(sources.join())?.[1] ?? "";
  const file = /^(?!data:|blob:)(?:[^?#]*\/)?([^/?#.@]+)[^/?#]*\.(svg|png|gif|jpe?g|webp|avif)\b/i.exec(address)?.[1];
  const name = file?.replace(/[-_](?=[a-z]*\d)\w{6,}$/i, "").replace(/^(ic|icon)[-_]/, "");
  return name && /^\p{L}$|\p{L}{2}/u.test(name) && !/sprite|icons/i.test(name) ? name : undefined;
}

/** @type {(element: Element) => string | undefined} A word in its markup that says what it does. */
function actionWord(element) {
  const marks = [...element.attributes].filter(({ name }) => /^(class|id|part|name|data-.*)$/.test(name));
  const words = marks.flatMap(({ value }) => value.slice(0, 200).split(/[^a-zA-Z]+|(?<=[a-z])(?=[A-Z])/));
  return words.map((word) => word.toLowerCase()).findLast((word) => ACTION_WORDS.has(word));
}

/** @type {[number, string][]} Each name applies up to that hue. */
const HUES = [
  [15, "red"],
  [45, "orange"],
  [70, "yellow"],
  [165, "green"],
  [195, "cyan"],
  [260, "blue"],
  [290, "purple"],
  [340, "magenta"],
  [361, "red"],
];

/** @type {(colour: string) => string | undefined} The plain name of a computed colour. None if it is see-through. */
export function colourName(colour) {
  const [red, green, blue, alpha = 1] = /^rgba?\((.*)\)$/.exec(colour)?.[1].split(",").map(Number) ?? [0, 0, 0, 0];
  const [high, low] = [Math.max(red, green, blue), Math.min(red, green, blue)];
  if (alpha < 0.1) return undefined;
  if (high - low < 24) return high < 60 ? "black" : low > 225 ? "white" : "grey";
  const hue = ((Math.atan2(Math.sqrt(3) * (green - blue), 2 * red - green - blue) * 180) / Math.PI + 360) % 360;
  const name = HUES.find(([end]) => hue < end)?.[1];
  return high < 150 ? (name === "magenta" ? "purple" : `dark-${name}`) : low > 150 ? `light-${name}` : name;
}

/** @type {(element: Element) => string | undefined} Such as "red circle", for one of a drawing's basic shapes. */
export function shapeName(element) {
  const corners = element instanceof SVGPolygonElement ? element.points.numberOfItems : 0;
  const shape = corners === 3 ? "triangle" : ({ rect: "rectangle" }[element.localName] ?? element.localName);
  const { fill, stroke } = getComputedStyle(element);
  const colour = (shape !== "line" && colourName(fill)) || colourName(stroke);
  return element.matches("circle, ellipse, rect, polygon, line") && colour ? `${colour} ${shape}` : undefined;
}

/** @type {(element: Element) => Element[]} The element and its first few descendants, hidden or not. */
export const firstParts = (element) =>
  [
    element,
    ...[...drawnChildren(element)].slice(0, 6).flatMap((child) => (child instanceof Element ? firstParts(child) : [])),
  ].slice(0, 12);

/** @type {(element: Element) => boolean} */
export const drawsSomething = (element) =>
  firstParts(element).length > 1 ||
  element.matches("input") ||
  hasBackground(getComputedStyle(element)) ||
  generatedText(element) !== undefined ||
  iconOf(element) !== undefined;

/** @type {(element: Element) => string | undefined} For a control with no named icon inside it. */
export function guessIcon(element) {
  const parts = firstParts(element);
  const root = scopeOf(element);
  const host = root instanceof ShadowRoot && areaOf(root.host.getBoundingClientRect()) < 4000 ? [root.host] : [];
  const swatch = parts.length === 1 ? colourName(getComputedStyle(element).backgroundColor) : undefined;
  return (
    parts.map(iconOf).find(Boolean) ??
    parts.map(pictureFile).find(Boolean) ??
    [...parts, ...host].map(actionWord).find(Boolean) ??
    shapeName(element)?.replace(" ", "-") ??
    (element.matches("button, input") ? undefined : swatch) ??
    /colou?r(?![-_](?!pick))/i.exec(element.getAttribute("class") ?? "")?.[0]
  );
}
