// Reads the page for the host.

import { appIsBusy, appState } from "./app_state.js";
import { endAction } from "./causes.js";
import { Covers } from "./covers.js";
import { drawnFacts } from "./drawn.js";
import { handleOf } from "./flat_tree.js";
import { flingOver } from "./flings.js";
import { Locators } from "./locators.js";
import { takeMissedTap } from "./misses.js";
import { takeDownloadRequest } from "./pending.js";
import { wasRestyled } from "./restyling.js";
import { settle } from "./stillness.js";
import { briefTexts, shownToast, takeToasts } from "./toasts.js";
import { rewrites } from "./typing.js";
import { Walk } from "./walk.js";

/** @import { Box, Spot } from "./boxes.js" */
/** @import { Drawn } from "./drawn.js" */
/** @import { Origin } from "./locators.js" */
/** @import { Item } from "./walk.js" */

/**
 * @typedef {object} ReadRequest
 * @property {boolean} whole Also what is out of view.
 * @property {string} css
 * @property {string} id An element that must get a node, even if it is only a span of text.
 * @property {string} xpath
 * @property {boolean} locators Give each element its origin.
 * @property {number} patience How long to wait for stillness, in milliseconds.
 * @property {boolean} afterInput Input has just been sent, and may not have arrived yet.
 * @property {string[]} awaited The kinds of pending work to wait for.
 * @property {boolean} [secrets] The connection is private, so a password may be sent for the host to mask.
 * @property {boolean} watchful A touch may follow this read.
 * @property {boolean} appearance Say how each element is drawn.
 * @property {{origin: Spot, scale: number, visible: Box}} [frame] Where this document is on the screen, if it is framed.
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
 * @property {[string, string]} [cover]
 * @property {{origin: Spot, scale: number}} [inner] Where the document inside a frame begins.
 * @property {Origin} [origin]
 * @property {Drawn} [drawn]
 * @property {boolean} wanted
 */

/** Distinguishes this document's handles from the previous document's. */
export const documentToken = Math.random().toString(36);

/** @type {Map<number, Element>} The frame elements of the latest read, by handle. */
export const frameElements = new Map();

/** @type {(request: ReadRequest) => {origin: Spot, scale: number, view: Box}} */
function placement({ frame }) {
  const { offsetLeft: x, offsetTop: y, width, height, scale } = /** @type {VisualViewport} */ (visualViewport);
  if (!frame) return { origin: { x: -x * scale, y: -y * scale }, scale, view: { x, y, width, height } };
  const { origin, visible } = frame;
  const view = {
    x: (visible.x - origin.x) / frame.scale,
    y: (visible.y - origin.y) / frame.scale,
    width: visible.width / frame.scale,
    height: visible.height / frame.scale,
  };
  return { origin, scale: frame.scale, view };
}

/** @type {(request: ReadRequest) => {nodes: Partial<WireNode>[], cutShort: boolean}} */
function readNodes(request) {
  const { origin, scale, view } = placement(request);
  /** @type {(spot: Spot) => Spot} */
  const scaled = ({ x, y }) => ({ x: x * scale, y: y * scale });
  /** @type {(box: Box) => number[]} */
  const onScreen = ({ x, y, width, height }) =>
    [origin.x + x * scale, origin.y + y * scale, width * scale, height * scale].map(
      (value) => Math.round(value * 100) / 100,
    );
  const walk = new Walk(request, view);
  const roots = walk.run();
  const covers = new Covers(roots, walk.layers);
  /** @type {Partial<WireNode>[]} */
  const nodes = [];
  const locators = request.locators ? new Locators(!request.frame) : undefined;
  frameElements.clear();
  /** @type {(item: Item, parent: number) => void} */
  const emit = (item, parent) => {
    const { element, node, box } = item;
    const { visible, cover } = covers.measure(item);
    Object.assign(node, {
      parent,
      frame: onScreen(box),
      visible: onScreen(visible),
      cover,
      solid: covers.isSolid(item, visible),
    });
    if (!item.lastLine && !(node.icon && !node.handle)) node.origin = locators?.originOf(element);
    node.cells = item.cells?.map(onScreen);
    if (request.appearance) node.drawn = drawnFacts(item, onScreen, scale);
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
    for (const child of [...item.children, ...(item.captions ?? [])]) emit(child, index);
  };
  for (const root of roots) emit(root, -1);
  return { nodes, cutShort: walk.cutShort };
}

/** @type {(key: string, value: unknown) => unknown} Half a surrogate pair, left by a cut, is not valid in UTF-8. */
const compact = (key, value) =>
  typeof value === "string" ? value.toWellFormed() || undefined : value === false || value === null ? undefined : value;

/** @type {(node: Partial<WireNode>) => string} A replacer is slow, so only the nodes that hold more texts get one. */
function nodeJson(node) {
  if (node.cover || node.options || node.origin || node.drawn) return JSON.stringify(node, compact);
  /** @type {Record<string, unknown>} */
  const members = {};
  for (const key in node) {
    const value = compact(key, Reflect.get(node, key));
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
  if (request.watchful && request.patience > 0) request.patience = Math.max(1, request.patience - (await flingOver()));
  const pending = await settle(request);
  endAction();
  const view = /** @type {VisualViewport} */ (visualViewport);
  const answer = {
    document: documentToken,
    title: document.title || location.host,
    address: location.href.slice(0, 2000),
    httpStatus: Reflect.get(performance.getEntriesByType("navigation")[0] ?? {}, "responseStatus"),
    size: { x: Math.round(view.width * view.scale), y: Math.round(view.height * view.scale) },
    scale: view.scale,
    pixels: devicePixelRatio,
    pending: pending.filter((one, index) => pending.findIndex(({ kind }) => kind === one.kind) === index),
    toasts: takeToasts(),
    shownToast: shownToast(),
    briefTexts: briefTexts(),
    restyled: wasRestyled(),
    missedTap: takeMissedTap(),
    rewrites: rewrites.splice(0),
    downloads: takeDownloadRequest(),
    app: JSON.stringify({ ...appState(), busy: appIsBusy() }, (key, value) =>
      typeof value === "string" ? value.toWellFormed() : value,
    ),
  };
  const { nodes, cutShort } = document.documentElement ? readNodes(request) : { nodes: [], cutShort: false };
  return `${JSON.stringify({ ...answer, cutShort }, compact).slice(0, -1)},"nodes":[${nodes.map(nodeJson).join()}]}`;
}
