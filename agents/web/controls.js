// Decides which elements without a control's role can be pressed all the same.

/**
 * Why an element is taken for a control. "handler" and "pointer" suffice. The others need a listener above, and give
 * way to a control around them.
 * @typedef {"handler" | "pointer" | "link" | "sibling" | "style" | "hint"} Evidence
 */

/**
 * What the scripts above an element would do with a tap on it.
 * @typedef {object} Hearing
 * @property {boolean} heard Some listener gets it.
 * @property {string} selectors Those that are known to be handled, as one list.
 * @property {Box} [delegate] The nearest listener that may tell its parts apart, if no control has come between.
 * @property {boolean} [inSibling] It is in one of a row of parts, which only a grid divides further.
 */

const ACTION_ATTRIBUTE =
  /^(data-(\w+-)?(action|toggle|dismiss|click|tap|command|cmd|do|href|route|goto|open|close|slide(-to)?)|jsaction|hx-(get|post|put|patch|delete)|(phx|ng|x-on|v-on|wire|on)[-:]click.*|@click.*)$/;
const NO_RECORD = /^data-(v-|test|cy|qa|react|astro|s-|index$|state$|slot$)/;
const SMALLEST_PART = 20;

/** @type {(outer: Hearing, handlers: Handlers) => Hearing} */
const hearingWith = (outer, { taps, selectors }) =>
  taps.length + selectors.length === 0
    ? outer
    : {
        ...outer,
        heard: outer.heard || taps.length > 0,
        selectors: [outer.selectors, ...selectors].filter(Boolean).join(),
      };

/** @type {() => Hearing} */
const documentHearing = () =>
  [window, document, document.documentElement]
    .map(handlersOf)
    .reduce(hearingWith, { heard: !listenersAreKnown, selectors: "" });

/** @type {(element: Element) => string} The same for elements that one loop has made. */
const kindOf = (element) => `${element.localName}.${element.classList[0] ?? ""}`;

/** @type {(element: Element) => boolean} It has a neighbour like it, and a `data-` attribute tells the two apart. */
function standsForRecord(element) {
  const twin = [element.nextElementSibling, element.previousElementSibling].find(
    (one) => one && kindOf(one) === kindOf(element),
  );
  return [...element.attributes].some(
    ({ name, value }) =>
      name.startsWith("data-") && !NO_RECORD.test(name) && (twin?.getAttribute(name) ?? value) !== value,
  );
}

/** @type {(element: Element, box: Box, hearing: Hearing) => boolean} One of the like parts that fill a listener. */
function isSeparatePart(element, box, { delegate, inSibling }) {
  const parent = element.parentElement;
  if (!delegate || !parent || Math.min(box.width, box.height) < (element.matches("li, td") ? 12 : SMALLEST_PART))
    return false;
  const kind = kindOf(element);
  const near = [parent.firstElementChild, parent.children[1], parent.children[2], parent.lastElementChild];
  const likes = new Set(near.filter((one) => one && kindOf(one) === kind)).size;
  const listed = element.matches("li, tr") || standsForRecord(element);
  const square = box.width < box.height * 2;
  if (inSibling) return square && likes >= 3;
  const repeats = listed ? likes >= 2 : likes >= 3 && (square || element.classList.length > 0 || box.height >= 32);
  return repeats && areaOf(parent.getBoundingClientRect()) >= areaOf(delegate) * 0.6;
}

/** @type {(element: Element, style: CSSStyleDeclaration) => boolean} */
const isTabStop = (element, style) =>
  Number(element.getAttribute("tabindex") ?? -1) >= 0 &&
  !/auto|scroll/.test(style.overflow) &&
  !element.hasAttribute("role");

/**
 * @param {Element} element
 * @param {Box} box
 * @param {CSSStyleDeclaration} style
 * @param {Handlers} handlers Its own.
 * @param {Scope} outer
 * @param {PressStyles} pressStyles
 * @returns {Evidence | undefined}
 */
function evidenceFor(element, box, style, handlers, outer, pressStyles) {
  const { hearing } = outer;
  const handles = handlers.taps.some((handler) => !forwardsToNothing(element, handler));
  if (handles || (hearing.selectors && element.matches(hearing.selectors))) return "handler";
  if (outer.inWholeControl) return undefined;
  if (style.cursor === "pointer" && outer.style.cursor !== "pointer") return "pointer";
  if (outer.inDeclaredControl || style.pointerEvents === "none") return undefined;
  if (hearing.heard) {
    if (element.localName === "a" && !element.hasAttribute("name")) return "link";
    if (element.getAttributeNames().some((name) => ACTION_ATTRIBUTE.test(name))) return "link";
    if (isSeparatePart(element, box, hearing)) return "sibling";
    const styled = pressStyles.of(element);
    if (styled) return styled === "hover" ? "hint" : "style";
    if (isTabStop(element, style) || (style.cursor === "pointer" && standsForRecord(element))) return "hint";
  }
  return handlers.presses.length > 0 || (/^(move|grab)$/.test(style.cursor) && style.cursor !== outer.style.cursor)
    ? "hint"
    : undefined;
}

/** @type {(outer: Hearing, handlers: Handlers, box: Box, evidence: Evidence | undefined, view: Box) => Hearing} */
function hearingBelow(outer, handlers, box, evidence, view) {
  const hearing = hearingWith(outer, handlers);
  if (evidence === "sibling") return { ...hearing, delegate: box, inSibling: true };
  if (!evidence) return hearing;
  const tellsApart = handlers.taps.some(mayReadTarget) || (handlers.taps.length === 0 && hearing.heard);
  const wholePage = areaOf(intersect(box, view)) > areaOf(view) * 0.9;
  return { ...hearing, delegate: tellsApart && !wholePage ? box : undefined, inSibling: false };
}

/** @type {(item: Item) => boolean} Whether it has words that belong to no control inside it. */
const hasOwnWords = (item) =>
  item.children.some((child) => !child.node.clickable && (child.node.label || hasOwnWords(child)));

/** @type {(item: Item) => Item[]} The outermost ones. */
const controlsIn = (item) => item.children.flatMap((child) => (child.node.clickable ? [child] : controlsIn(child)));

/** @type {(item: Item) => void} */
function demote(item) {
  const { position, handle, id, key, icon, grabs, cssMatch, wanted, role } = item.node;
  item.node = {
    position,
    handle,
    id,
    key,
    icon,
    grabs,
    cssMatch,
    wanted,
    role: CONTROL_ROLES.has(role ?? "") ? "" : role,
  };
  item.evidence = undefined;
}

/** @type {(item: Item, view: Box) => void} Once its children are in: is it a control, or only what holds some? */
function weighEvidence(item, view) {
  const { evidence, box } = item;
  // React Native makes each cell of a row a touchable, and disables those that have no handler.
  for (const one of controlsIn(item)) if (one.evidence && one.node.disabled && hasOwnWords(one)) demote(one);
  const inner = controlsIn(item);
  const framesField =
    inner.length === 1 && inner[0].node.role === "textbox" && !inner[0].node.readonly && !item.pointer;
  const worded = hasOwnWords(item);
  const firm = evidence === "handler" || evidence === "pointer";
  const parts = inner.filter((one) => one.evidence === "sibling").length;
  const serves =
    inner.length > 0 &&
    (!worded || framesField || evidence === "hint" || parts > 1 || (inner.length >= 3 && !item.pointer));
  const tooLarge =
    (evidence === "hint" || !item.pointer) && areaOf(intersect(box, view)) > areaOf(view) * (firm ? 0.6 : 0.25);
  if (serves || tooLarge || (item.node.position && !item.pointer)) demote(item);
  else for (const one of inner) if (one.evidence === "style" || one.evidence === "hint") demote(one);
}

/** @type {(item: Item) => void} A button that a nameless radio button or checkbox fills is that control, with a name. */
function mergeChoice(item) {
  const [choice, ...others] = item.children.filter((child) => child.node.clickable);
  if (!choice?.node.checked || choice.node.label || choice.children.length > 0 || others.length > 0) return;
  if (item.node.role !== "button" || areaOf(choice.box) < areaOf(item.box) * 0.7) return;
  Object.assign(item.node, { role: choice.node.role, checked: choice.node.checked });
  item.children = item.children.filter((child) => child !== choice);
}

/** @type {(style: CSSStyleDeclaration) => number} */
const backgroundAlpha = (style) => Number(/(?:^rgba.*,|\/)\s*([\d.]+)\)$/.exec(style.backgroundColor)?.[1] ?? 1);

/** @type {(item: Item, style: CSSStyleDeclaration, view: Box) => boolean} It dims the page behind a sheet or a menu. */
function isBackdrop(item, style, view) {
  if (!/fixed|absolute/.test(style.position) || areaOf(intersect(item.box, view)) < areaOf(view) * 0.7) return false;
  const alpha = backgroundAlpha(style) * Number(style.opacity);
  const catches = item.evidence === "handler" && item.children.length === 0 && style.position === "fixed";
  return style.pointerEvents !== "none" && alpha < 0.95 && (alpha > 0.05 || catches);
}

/** @type {(item: Item) => Item} The part of a backdrop that its content leaves free. */
function backdropOf({ element, box, clip, children }) {
  /** @type {(item: Item) => Box[]} */
  const content = (item) => (areaOf(item.box) < areaOf(box) * 0.9 ? [item.box] : item.children.flatMap(content));
  const ink = largestFreePart(intersect(box, clip), children.flatMap(content).slice(0, MOST_PROBES));
  const node = { role: "backdrop", clickable: true, handle: handleOf(element) + TEXTS_PER_HANDLE - 1 };
  return { element, node, box: ink, clip, children: [] };
}
