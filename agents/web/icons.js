// Names for the icons and shapes that a page draws.

import words from "../../src/screen/words.json";
import { areaOf, boxOf } from "./boxes.js";
import { flatChildren, treeScopeOf } from "./flat_tree.js";
import { handlersOf } from "./listeners.js";
import { generatedText } from "./names.js";
import { cachedPerRead } from "./read_cache.js";
import { PSEUDO_ELEMENTS, hasBackground, styleOf } from "./styles.js";

/** @import { Box } from "./boxes.js" */
/** @import { Style } from "./styles.js" */

const ICON_SET_CLASS =
  /(?:^|\s)(?:(?:[a-z]+-)?(?:glyph|oct)?icon|fa|fe|la|ion|feather|bi|mdi|lucide|ri|ti|ph|bx)[-_]([a-z][\w-]*)/g;
const ICON_STYLE =
  /^(solid|regular|light|thin|bold|brands|duotone|fw|xs|sm|md|lg|xl|only|left|right|top|start|end|small|medium|large|button|btn|wrap(per)?|inner|container|shadow|notext|rtl|size.*)$/;
const ACTION_WORDS = new Set(words.actionIcons.split(" "));

/** @type {(style: Style) => boolean} Whether the font draws a word like "chevron_right" as a picture. */
export const isIconFont = (style) => /^[^,]*(icon|material symbols|awesome)/i.test(style.fontFamily);

/** @type {(box: Box) => boolean} */
export const isIconSized = (box) => Math.max(box.width, box.height) <= 48;

/** @type {(element: Element, box: Box) => boolean} */
export const isSvgIcon = (element, box) =>
  isIconSized(box) && element instanceof SVGSVGElement && !element.querySelector("text");

const MAX_DIAGRAM_SHAPES = 40;

/** @type {(element: Element, box: Box) => boolean} An SVG of a few basic shapes, not an illustration. */
export const isDiagram = (element, box) =>
  Math.min(box.width, box.height) > 32 &&
  element instanceof SVGSVGElement &&
  !isSvgIcon(element, box) &&
  element.querySelectorAll("*").length <= MAX_DIAGRAM_SHAPES &&
  (!element.querySelector("path") || handlersOf(element).presses.length > 0);

/** @type {(classes: string) => string} Empty if no class names an icon. */
const iconInClasses = cachedPerRead(
  (classes) =>
    [...classes.matchAll(ICON_SET_CLASS)].map((match) => match[1]).find((name) => !ICON_STYLE.test(name)) ?? "",
);

/** @type {(element: Element) => string | undefined} The icon's name, as the common icon sets write it in markup. */
export function iconOf(element) {
  if (element.localName.endsWith("-icon")) {
    const name = element.getAttribute("name") ?? element.getAttribute("icon") ?? Reflect.get(element, "name");
    if (typeof name === "string" && /^[\w:-]+$/.test(name)) return name;
  }
  const byClass = iconInClasses(element.getAttribute("class") ?? "") || undefined;
  const bySymbol =
    element instanceof SVGSVGElement ? element.querySelector("use")?.href.baseVal.split("#")[1] : undefined;
  const byTestId = /^(\w+)Icon$/.exec(element.getAttribute("data-testid") ?? "")?.[1];
  return element.getAttribute("data-icon") ?? element.getAttribute("data-lucide") ?? byClass ?? bySymbol ?? byTestId;
}

// The image's file name, without its folder, its extension or a bundler's hash.
/** @type {(element: Element) => string | undefined} */
function imageFileName(element) {
  const styles = [styleOf(element), ...PSEUDO_ELEMENTS.map((pseudo) => getComputedStyle(element, pseudo))];
  // A background with an offset is part of a sprite sheet.
  /** @type {(style: Style) => string} */
  const background = (style) => (/(^|\s)-\d/.test(style.backgroundPosition) ? "" : style.backgroundImage);
  const sources = styles.flatMap((style) => [background(style), style.maskImage, style.content]);
  const address = element.getAttribute("src") ?? /url\("(?!data:|blob:)(.*?)"\)/.exec(sources.join())?.[1] ?? "";
  const file = /^(?!data:|blob:)(?:[^?#]*\/)?([^/?#.@]+)[^/?#]*\.(svg|png|gif|jpe?g|webp|avif)\b/i.exec(address)?.[1];
  const name = file?.replace(/[-_](?=[a-z]*\d)\w{6,}$/i, "").replace(/^(ic|icon)[-_]/, "");
  return name && /^\p{L}$|\p{L}{2}/u.test(name) && !/sprite|icons/i.test(name) ? name : undefined;
}

/** @type {(element: Element) => string | undefined} A word such as "close" in the element's attributes. */
function actionWord(element) {
  const attributes = [...element.attributes].filter(({ name }) => /^(class|id|part|name|data-.*)$/.test(name));
  const tokens = attributes.flatMap(({ value }) => value.slice(0, 200).split(/[^a-zA-Z]+|(?<=[a-z])(?=[A-Z])/));
  return tokens.map((word) => word.toLowerCase()).findLast((word) => ACTION_WORDS.has(word));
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

/** @type {(colour: string) => string | undefined} The plain name of a computed colour. Undefined if it is transparent. */
export function colourName(colour) {
  const [red, green, blue, alpha = 1] = /^rgba?\((.*)\)$/.exec(colour)?.[1].split(",").map(Number) ?? [0, 0, 0, 0];
  const [max, min] = [Math.max(red, green, blue), Math.min(red, green, blue)];
  if (alpha < 0.1) return undefined;
  if (max - min < 24) {
    if (max < 60) return "black";
    return min > 225 ? "white" : "grey";
  }
  const hue = ((Math.atan2(Math.sqrt(3) * (green - blue), 2 * red - green - blue) * 180) / Math.PI + 360) % 360;
  const name = HUES.find(([end]) => hue < end)?.[1];
  if (max < 150) return name === "magenta" ? "purple" : `dark-${name}`;
  return min > 150 ? `light-${name}` : name;
}

/** @type {(element: Element) => string | undefined} Such as "red circle", for one of a drawing's basic shapes. */
export function shapeName(element) {
  const corners = element instanceof SVGPolygonElement ? element.points.numberOfItems : 0;
  const shape = corners === 3 ? "triangle" : ({ rect: "rectangle" }[element.localName] ?? element.localName);
  const { fill, stroke } = styleOf(element);
  const colour = (shape !== "line" && colourName(fill)) || colourName(stroke);
  return element.matches("circle, ellipse, rect, polygon, line") && colour ? `${colour} ${shape}` : undefined;
}

/** @type {(element: Element) => Element[]} The element and its first few descendants, hidden or not. */
export const selfAndFirstDescendants = (element) =>
  [
    element,
    ...flatChildren(element)
      .slice(0, 6)
      .flatMap((child) => (child instanceof Element ? selfAndFirstDescendants(child) : [])),
  ].slice(0, 12);

/** @type {(element: Element) => boolean} */
export const drawsSomething = (element) =>
  selfAndFirstDescendants(element).length > 1 ||
  element.matches("input") ||
  hasBackground(styleOf(element)) ||
  generatedText(element) !== undefined ||
  iconOf(element) !== undefined;

/** @type {(element: Element) => string | undefined} Guesses an icon's name from files, attributes and colours. */
export function guessIcon(element) {
  const parts = selfAndFirstDescendants(element);
  const root = treeScopeOf(element);
  const host = root instanceof ShadowRoot && areaOf(boxOf(root.host)) < 4000 ? [root.host] : [];
  const swatch = parts.length === 1 ? colourName(styleOf(element).backgroundColor) : undefined;
  return (
    parts.map(iconOf).find(Boolean) ??
    parts.map(imageFileName).find(Boolean) ??
    [...parts, ...host].map(actionWord).find(Boolean) ??
    shapeName(element)?.replace(" ", "-") ??
    (element.matches("button, input") ? undefined : swatch) ??
    /colou?r(?![-_](?!pick))/i.exec(element.getAttribute("class") ?? "")?.[0]
  );
}
