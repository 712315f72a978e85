// The flat tree: the DOM as it is rendered, through shadow roots and slots.

import { cachedPerRead } from "./read_cache.js";

/** @type {WeakMap<Node, number>} A handle is the number by which the host knows an element. */
export const handles = new WeakMap();
let handleCount = 0;

/** The gap between two elements' handles. An element's texts get the numbers in between. */
export const TEXTS_PER_HANDLE = 64;

/** @type {(element: Element) => number} */
export function handleOf(element) {
  let handle = handles.get(element);
  if (handle === undefined) {
    handle = ++handleCount * TEXTS_PER_HANDLE;
    handles.set(element, handle);
  }
  return handle;
}

/** @type {WeakMap<Element, ShadowRoot>} Every shadow root that a script has attached, including closed roots. */
export const attachedRoots = new WeakMap();

/** @type {(element: Element) => ShadowRoot | undefined} */
export const shadowRootOf = (element) => element.shadowRoot ?? attachedRoots.get(element);

// Some component libraries override these properties on their elements to mimic slots, so use the native getters.
const [getFirstChild, getNextSibling, getParentNode] = ["firstChild", "nextSibling", "parentNode"].map(
  (name) => /** @type {(this: Node) => Node | null} */ (Object.getOwnPropertyDescriptor(Node.prototype, name)?.get),
);

/** @type {(node: Node) => Node[]} */
export function domChildren(node) {
  const children = [];
  for (let child = getFirstChild.call(node); child; child = getNextSibling.call(child)) children.push(child);
  return children;
}

/** @type {(node: Node) => Element | null} */
export const flatParent = cachedPerRead((node) => {
  const parent = getParentNode.call(node);
  if (!(parent instanceof Element)) return parent instanceof ShadowRoot ? parent.host : null;
  const root = attachedRoots.get(parent);
  // `assignedSlot` does not reveal the slots of a closed root.
  if (root?.mode === "closed")
    return [...root.querySelectorAll("slot")].find((slot) => slot.assignedNodes().includes(node)) ?? parent;
  return /** @type {Element | Text} */ (node).assignedSlot ?? parent;
});

/** @type {(element: Element) => Node[]} */
export function flatChildren(element) {
  const root = shadowRootOf(element);
  if (root) return domChildren(root);
  if (element instanceof HTMLSlotElement) {
    const assigned = element.assignedNodes();
    if (assigned.length > 0) return assigned;
  }
  if (element instanceof HTMLDetailsElement && !element.open) return [...element.querySelectorAll(":scope > summary")];
  return domChildren(element);
}

/** @type {(element: Element | null) => Element[]} The element, its parent, and so on. */
export function selfAndAncestors(element) {
  const found = [];
  for (; element; element = flatParent(element)) found.push(element);
  return found;
}

/** @type {(element: Element) => Document | ShadowRoot} */
export const treeScopeOf = (element) => /** @type {Document | ShadowRoot} */ (element.getRootNode());

/** @type {(element?: Element | null) => Element | null} The element with the focus, even inside a shadow root. */
export function focusedElement(element = document.activeElement) {
  const inner = element && shadowRootOf(element)?.activeElement;
  return inner ? focusedElement(inner) : element;
}
