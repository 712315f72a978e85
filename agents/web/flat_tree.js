// The tree as it is drawn: through shadow roots and slots.

/** @type {WeakMap<Node, number>} */
export const handles = new WeakMap();
let handlesGiven = 0;

/** Texts are numbered within their element, which leaves this much room between two elements' handles. */
export const TEXTS_PER_HANDLE = 64;

/** @type {(element: Element) => number} */
export function handleOf(element) {
  if (!handles.has(element)) handles.set(element, ++handlesGiven * TEXTS_PER_HANDLE);
  return handles.get(element) ?? 0;
}

/** @type {WeakMap<Element, ShadowRoot>} Each root that a script has attached, closed ones too. */
export const attachedRoots = new WeakMap();

/** @type {(element: Element) => ShadowRoot | undefined} */
export const shadowOf = (element) => element.shadowRoot ?? attachedRoots.get(element);

// Some component libraries override childNodes and parentNode to mimic slots. The prototype's getters are reliable.

/** @type {(node: Node) => NodeListOf<ChildNode>} */
export const trueChildren = (node) => Reflect.get(Node.prototype, "childNodes", node);

/** @type {(node: Node) => Element | null} */
export function drawnParent(node) {
  const parent = Reflect.get(Node.prototype, "parentNode", node);
  const root = parent instanceof Element ? attachedRoots.get(parent) : undefined;
  const slot =
    root?.mode === "closed"
      ? [...root.querySelectorAll("slot")].find((one) => one.assignedNodes().includes(node))
      : Reflect.get(node, "assignedSlot");
  return slot ?? (parent instanceof ShadowRoot ? parent.host : parent instanceof Element ? parent : null);
}

/** @type {(element: Element) => Iterable<Node>} */
export function drawnChildren(element) {
  const root = shadowOf(element);
  if (root) return root.childNodes;
  if (element instanceof HTMLSlotElement && element.assignedNodes().length > 0) return element.assignedNodes();
  if (element instanceof HTMLDetailsElement && !element.open) return element.querySelectorAll(":scope > summary");
  return trueChildren(element);
}

/** @type {(element: Element | null) => Element[]} The element, its parent, and so on. */
export function selfAndAncestors(element) {
  const found = [];
  for (; element; element = drawnParent(element)) found.push(element);
  return found;
}

/** @type {(element: Element) => Document | ShadowRoot} */
export const scopeOf = (element) => /** @type {Document | ShadowRoot} */ (element.getRootNode());

/** @returns {Element | null} */
export function focusedElement() {
  let element = document.activeElement;
  for (let inner; (inner = element && shadowOf(element)?.activeElement);) element = inner;
  return element;
}
