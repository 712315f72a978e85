// The agent's entry points. The host joins this folder's files into one function, which then calls `install`.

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
 * One node of the answer. Boxes are x, y, width and height on the screen. False and empty members are left out.
 * @typedef {object} WireNode
 * @property {number} parent
 * @property {number[]} frame
 * @property {number[]} visible
 * @property {[string, string]} [cover]
 * @property {string} role
 * @property {number} handle
 * @property {string} [label]
 * @property {string} [value]
 * @property {string} [secret] What a password field holds that has the focus, or has been typed into.
 * @property {string} [hint]
 * @property {string} [id]
 * @property {string} [key]
 * @property {string} [icon]
 * @property {string} [checked]
 * @property {string} [expanded]
 * @property {string[]} [options]
 * @property {Position} [position]
 * @property {{min: number, max: number, reversed: boolean}} [range]
 * @property {number} [maxLength]
 * @property {{origin: Spot, scale: number}} [inner] Where the document inside a frame begins.
 * @property {Origin} [origin]
 * @property {Drawn} [drawn]
 * @property {boolean} clickable
 * @property {boolean} selected
 * @property {boolean} disabled
 * @property {boolean} readonly
 * @property {boolean} multiline
 * @property {boolean} invalid
 * @property {boolean} hasSelection
 * @property {boolean} isEditor
 * @property {boolean} afterDivider
 * @property {boolean} password
 * @property {boolean} dated
 * @property {boolean} submenu
 * @property {boolean} wheel
 * @property {boolean} navigates
 * @property {boolean} focused
 * @property {boolean} solid
 * @property {boolean} grabs
 * @property {boolean} ticking
 * @property {boolean} cssMatch
 * @property {boolean} wanted
 */

/** Distinguishes this document's handles from the previous document's. */
const documentToken = Math.random().toString(36);

/** @type {Map<number, Element>} The frame elements of the latest read, by handle. */
const frameElements = new Map();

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

/** @type {(request: ReadRequest) => Promise<string>} */
async function read(request) {
  try {
    if (request.css) document.createElement("div").matches(request.css);
  } catch {
    return JSON.stringify({ badSelector: true });
  }
  if (request.watchful && request.patience > 0) request.patience = Math.max(1, request.patience - (await flingOver()));
  const pending = await settle(request);
  readSinceInput = true;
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
    ...(document.documentElement ? readNodes(request) : { nodes: [] }),
  };
  return JSON.stringify(answer, compact);
}

/** @type {(text: string) => boolean} Needs a user gesture, which the host's call provides. */
function copyText(text) {
  let copied = false;
  /** @type {(event: ClipboardEvent) => void} */
  const supply = (event) => {
    copied = true;
    event.clipboardData?.setData("text/plain", text);
    event.preventDefault();
    event.stopImmediatePropagation();
  };
  addEventListener("copy", supply, true);
  document.execCommand("copy");
  removeEventListener("copy", supply, true);
  return copied;
}

/** @type {() => void} */
function install() {
  watchTimers();
  watchFrames();
  watchRequests();
  watchMessages();
  watchBrowserWork();
  watchDownloads();
  watchActivity();
  watchFlings();
  watchTyping();
  watchRestyling();
  watchMisses();
  watchListeners(); // Last, so that the listeners above are not taken for the page's.
  /** @type {(handle: number) => Element | undefined} */
  const frameElement = (handle) => frameElements.get(handle);
  const agent = {
    read,
    frameElement,
    copyText,
    takesText,
    hasTargetMoved,
    holdUpdates,
    releaseUpdates,
    useTool,
    giveFiles,
    documentName: () => documentToken,
  };
  Object.defineProperty(window, "__tapsight", { value: agent });
}
