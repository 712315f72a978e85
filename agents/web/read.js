// Reads the page for the host.

import { appIsBusy, appState } from "./app_state.js";
import { appearanceOf } from "./appearance.js";
import { endAction } from "./causes.js";
import { Covers } from "./covers.js";
import { handleOf } from "./flat_tree.js";
import { waitForFling } from "./flings.js";
import { buildErrors } from "./hot_state.js";
import { withDrawnRanges } from "./letter_case.js";
import { Locators } from "./locators.js";
import { takeMissedTap } from "./missed_taps.js";
import { Paint } from "./painted_boxes.js";
import { takeDownloadRequest } from "./pending.js";
import { withReadCache } from "./read_cache.js";
import { noteElementsInView, wasRestyled } from "./restyling.js";
import { settle } from "./settle.js";
import { tapAreaOf } from "./tap_areas.js";
import { briefTexts, shownToast, takeToasts } from "./toasts.js";
import { takeRewrites } from "./typing.js";
import { Walk } from "./walk.js";

/** @import { Drawn } from "./appearance.js" */
/** @import { Box, Point } from "./boxes.js" */
/** @import { WireCover } from "./covers.js" */
/** @import { Item } from "./items.js" */
/** @import { Origin } from "./locators.js" */

/**
 * @typedef {object} ReadRequest
 * @property {boolean} whole Also read what is out of view.
 * @property {string} css
 * @property {string} id An element that must get a node, even if it is only a span of text.
 * @property {string} xpath
 * @property {boolean} locators Add each element's tag and selectors, as `origin`.
 * @property {number} timeout How long to wait for the page to settle, in milliseconds.
 * @property {boolean} afterInput Input has just been sent, and may not have arrived yet.
 * @property {string[]} awaited The kinds of pending work to wait for.
 * @property {boolean} [secrets] The connection is private, so a password may be sent for the host to mask.
 * @property {boolean} awaitPendingDraw Wait for a fling to end, because a touch may follow this read.
 * @property {boolean} appearance Add how each element is drawn, as `drawn`.
 * @property {{origin: Point, scale: number, visible: Box}} [frame] Where this document is on the screen, if it is framed.
 */

/**
 * One node of the answer. wire.json has an example of each member that the host copies as it is, and the host's reader
 * is generated from that. Boxes are x, y, width and height on the screen. False and empty members are left out.
 * @typedef {typeof import("./wire.json") & NodeLinks} WireNode
 */

/**
 * The members that the host needs to build its tree.
 * @typedef {object} NodeLinks
 * @property {number} parent
 * @property {number} handle
 * @property {number[]} visible
 * @property {WireCover} [cover]
 * @property {{origin: Point, scale: number}} [inner] Where the document inside a frame begins.
 * @property {Origin} [origin]
 * @property {Drawn} [drawn]
 * @property {boolean} wanted The request's selector or id matches the element.
 */

/** Distinguishes this document's handles from the previous document's. */
export const documentId = Math.random().toString(36);

/** @type {Map<number, Element>} The frame elements of the latest read, by handle. */
export const frameElements = new Map();

/** @type {(request: ReadRequest) => {origin: Point, scale: number, viewport: Box}} Where this document is on the screen. */
function documentPlacement({ frame }) {
  const { offsetLeft: x, offsetTop: y, width, height, scale } = /** @type {VisualViewport} */ (visualViewport);
  if (!frame) return { origin: { x: -x * scale, y: -y * scale }, scale, viewport: { x, y, width, height } };
  const { origin, visible } = frame;
  const viewport = {
    x: (visible.x - origin.x) / frame.scale,
    y: (visible.y - origin.y) / frame.scale,
    width: visible.width / frame.scale,
    height: visible.height / frame.scale,
  };
  return { origin, scale: frame.scale, viewport };
}

/** @type {(value: number) => number} */
const round = (value) => Math.round(value * 100) / 100;

/** @type {(request: ReadRequest) => {nodes: Partial<WireNode>[], cutShort: boolean}} */
function readNodes(request) {
  const { origin, scale, viewport } = documentPlacement(request);
  /** @type {(point: Point) => Point} */
  const scaled = ({ x, y }) => ({ x: x * scale, y: y * scale });
  /** @type {(box: Box) => number[]} */
  const onScreen = ({ x, y, width, height }) => [
    round(origin.x + x * scale),
    round(origin.y + y * scale),
    round(width * scale),
    round(height * scale),
  ];
  const walk = new Walk(request, viewport);
  const roots = walk.run();
  noteElementsInView(walk.elementsInView);
  const covers = new Covers(roots, walk.layers);
  const paint = new Paint(walk.drawnElements);
  /** @type {Partial<WireNode>[]} */
  const nodes = [];
  const locators = request.locators ? new Locators(!request.frame) : undefined;
  frameElements.clear();
  /** @type {(item: Item, parent: number) => void} */
  const emit = (item, parent) => {
    const { element, node, box } = item;
    const { visible, cover } = covers.measure(item);
    node.parent = parent;
    if (item.caseRanges) node.drawnLabel = withDrawnRanges(node.label ?? "", item.caseRanges);
    if (node.drawnLabel && node.drawnLabel === node.label) node.drawnLabel = undefined;
    node.frame = onScreen(box);
    node.visible = onScreen(visible);
    if (cover) node.cover = cover;
    if (covers.blocksTouches(item, visible)) node.occludes = true;
    const isTextNode = item.lastFragment || (node.icon && !node.handle);
    if (locators && !isTextNode) node.origin = locators.originOf(element);
    const tapArea = tapAreaOf(item);
    if (tapArea) node.tapArea = onScreen(tapArea);
    if (item.cells) node.cells = item.cells.map(onScreen);
    if (request.appearance) node.drawn = appearanceOf(item, paint, onScreen, scale);
    node.position &&= { offset: scaled(node.position.offset), limit: scaled(node.position.limit) };
    if (node.role === "webview" && element instanceof HTMLElement) {
      const zoom = box.width / element.offsetWidth;
      const { paddingLeft, paddingTop } = getComputedStyle(element);
      const left = box.x + (element.clientLeft + parseFloat(paddingLeft)) * zoom;
      const [x, y] = onScreen({ ...box, x: left, y: box.y + (element.clientTop + parseFloat(paddingTop)) * zoom });
      node.inner = { origin: { x, y }, scale: scale * zoom };
      frameElements.set(handleOf(element), element);
    }
    const index = nodes.push(node) - 1;
    // The host takes a control's first text as its label, so a list item's number goes last in a control.
    if (item.marker && !node.clickable) emit(item.marker, index);
    for (const child of item.children) emit(child, index);
    if (item.marker && node.clickable) emit(item.marker, index);
    for (const caption of item.captions ?? []) emit(caption, index);
  };
  for (const root of roots) emit(root, -1);
  if (nodes[0]?.drawn) nodes[0].drawn.palette = [...paint.palette];
  return { nodes, cutShort: walk.cutShort };
}

/** @type {(key: string, value: unknown) => unknown} A JSON replacer that leaves out false and empty members. */
function omitEmpty(key, value) {
  // Truncating a text can leave half a surrogate pair, which is not valid in UTF-8.
  if (typeof value === "string") return value.toWellFormed() || undefined;
  return value === false || value === null ? undefined : value;
}

/** @type {(node: Partial<WireNode>) => string} A replacer is slow, so it is used only for nodes with nested strings. */
function nodeJson(node) {
  if (node.cover || node.options || node.origin || node.drawn) return JSON.stringify(node, omitEmpty);
  /** @type {Record<string, unknown>} */
  const members = {};
  for (const key in node) {
    const value = omitEmpty(key, /** @type {Record<string, unknown>} */ (node)[key]);
    if (value !== undefined) members[key] = value;
  }
  return JSON.stringify(members);
}

/** @type {(request: ReadRequest) => Promise<string>} */
export async function read(request) {
  try {
    if (request.css) document.createElement("div").matches(request.css);
  } catch {
    return JSON.stringify({ badSelector: true });
  }
  if (request.awaitPendingDraw && request.timeout > 0)
    request.timeout = Math.max(1, request.timeout - (await waitForFling()));
  const pending = await settle(request);
  endAction();
  const viewport = /** @type {VisualViewport} */ (visualViewport);
  const answer = {
    document: documentId,
    title: document.title || location.host,
    address: location.href.slice(0, 2000),
    httpStatus: Reflect.get(performance.getEntriesByType("navigation")[0] ?? {}, "responseStatus"),
    size: { x: Math.round(viewport.width * viewport.scale), y: Math.round(viewport.height * viewport.scale) },
    scale: viewport.scale,
    pixels: devicePixelRatio,
    pending: [...new Map(pending.map((work) => [`${work.kind} ${work.what}`, work])).values()],
    toasts: takeToasts(),
    buildErrors: buildErrors(),
    shownToast: shownToast(),
    briefTexts: briefTexts(),
    restyled: wasRestyled(),
    missedTap: takeMissedTap(),
    rewrites: takeRewrites(),
    downloads: takeDownloadRequest(),
    app: JSON.stringify({ ...appState(), busy: appIsBusy() }, (key, value) =>
      typeof value === "string" ? value.toWellFormed() : value,
    ),
  };
  const { nodes, cutShort } = document.documentElement
    ? withReadCache(() => readNodes(request))
    : { nodes: [], cutShort: false };
  return `${JSON.stringify({ ...answer, cutShort }, omitEmpty).slice(0, -1)},"nodes":[${nodes.map(nodeJson).join()}]}`;
}
