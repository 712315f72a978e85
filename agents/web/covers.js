// Uses the browser's hit test to find out what lies on top of each item.

import {
  EMPTY_BOX,
  areaOf,
  boxOf,
  centreOf,
  containsPoint,
  intersect,
  isSliver,
  largestFreePart,
  overlaps,
} from "./boxes.js";
import { flatParent, selfAndAncestors, treeScopeOf } from "./flat_tree.js";
import { isEmptySemantics } from "./flutter.js";
import { elementAt, elementStackAt, isAboveAt, isDrawnAbove } from "./hit_test.js";
import { ariaName } from "./names.js";
import { hidesAt } from "./paint.js";
import { cachedPerRead } from "./read_cache.js";
import { isVisuallyHidden } from "./roles.js";
import { backgroundAlpha, styleOf } from "./styles.js";

/** @import { Box, Point } from "./boxes.js" */
/** @import { Item } from "./items.js" */
/** @import { Layer } from "./layers.js" */

/** @typedef {{element: Element, box: Box, opaque: boolean}} Cover An element that takes the touches aimed at an item. */

/** @typedef {{selector: string, name: string, isScreen: boolean}} WireCover `isScreen`: it is the app's next screen. */

/** Limits the covers and hit tests of an item. The search for a free rectangle is exponential in the covers. */
export const MAX_COVERS = 10;
const MAX_ATTEMPTS = 4;

/** @type {(a: {box: Box}, b: {box: Box}) => number} */
const largestFirst = (a, b) => areaOf(b.box) - areaOf(a.box);

/** @type {(area: Box, covers: Cover[]) => Box} */
const uncoveredPart = (area, covers) =>
  largestFreePart(
    area,
    covers.slice(0, MAX_COVERS).map(({ box }) => box),
  );

/** @type {(element: Element) => string} Such as `div#banner` or `div.sheet`. */
function shortSelector(element) {
  const id = element.getAttribute("id");
  if (id) return `${element.localName}#${id}`;
  return element.classList[0] ? `${element.localName}.${element.classList[0]}` : element.localName;
}

/** @type {(cover: Element, covered: Element) => WireCover} */
function describeCover(cover, covered) {
  const shared = selfAndAncestors(covered);
  const branch = selfAndAncestors(cover).filter((element) => !shared.includes(element));
  const named = branch.find((element) => element.matches("[id], [role], dialog, nav, header, footer, aside")) ?? cover;
  const name = ariaName(named) || (named instanceof HTMLElement ? named.innerText.slice(0, 300) : "");
  return { selector: shortSelector(named), name, isScreen: branch.some(isScreen) };
}

/** @type {(element: Element) => boolean} Whether nothing shows through the element's background. */
function isSolid(element) {
  const style = styleOf(element);
  return (
    style.visibility === "visible" &&
    backgroundAlpha(style) >= 0.95 &&
    selfAndAncestors(element)
      .map(styleOf)
      .every(
        ({ opacity, mixBlendMode, maskImage }) =>
          Number(opacity) >= 0.95 && mixBlendMode === "normal" && (maskImage || "none") === "none",
      )
  );
}

/** @type {(element: Element) => boolean} Whether it hides what is behind it, although a hit test passes through it. */
const isPassThroughOverlay = (element) => styleOf(element).pointerEvents === "none" && isSolid(element);

const MIN_SCREEN_SHARE = 0.75;

/** @type {(element: Element) => boolean} Whether it nearly fills the viewport, and is solid right up to its corners. */
const isScreen = cachedPerRead((element) => {
  const { x, y, width, height } = intersect(boxOf(element), { x: 0, y: 0, width: innerWidth, height: innerHeight });
  if (width * height < innerWidth * innerHeight * MIN_SCREEN_SHARE) return false;
  /** @type {(point: Point) => boolean} */
  const isSolidAt = (point) =>
    elementStackAt(treeScopeOf(element), point).some((part) => element.contains(part) && isSolid(part));
  const corners = [0.02, 0.98].flatMap((across) =>
    [0.02, 0.98].map((down) => ({ x: x + width * across, y: y + height * down })),
  );
  return isSolid(element) || corners.every(isSolidAt);
});

/** @type {(layers: Layer[]) => Layer[]} The pass-through overlays among the layers and their children. */
const findOverlays = (layers) =>
  layers
    .filter(({ element }) => treeScopeOf(element) === document && styleOf(element).pointerEvents === "none")
    .flatMap(({ element }) => [element, ...[...element.children].slice(0, MAX_COVERS)])
    .filter(isPassThroughOverlay)
    .map((element) => ({ element, box: boxOf(element) }));

/** Measures what covers the items of one read. */
export class Covers {
  /**
   * @param {Item[]} roots
   * @param {Layer[]} layers
   */
  constructor(roots, layers) {
    this.rootElements = new Set(roots.map((root) => root.element));
    this.layers = layers;
    this.overlays = findOverlays(layers);
  }

  // Whether `inner` is `outer` or inside it. A fixed layer does not count as inside the page that it floats over.
  /** @type {(inner: Element | null, outer: Element) => boolean} */
  isWithin(inner, outer) {
    while (inner && inner !== outer && !this.rootElements.has(inner)) inner = flatParent(inner);
    return inner === outer;
  }

  /** @type {(a: Element, b: Element) => boolean} */
  areRelated(a, b) {
    return this.isWithin(a, b) || this.isWithin(b, a);
  }

  /** @type {(element: Element, point: Point, area: Box) => Layer | undefined} */
  overlayAt(element, point, area) {
    return this.overlays.find(
      (overlay) =>
        containsPoint(overlay.box, point) &&
        treeScopeOf(element) === document &&
        !this.areRelated(overlay.element, element) &&
        // An overlay of about an input's size is the app's picture of that input, such as a styled checkbox.
        (areaOf(overlay.box) > areaOf(area) * 1.5 || !element.matches("input, select")) &&
        !isVisuallyHidden(element) &&
        isAboveAt(overlay.element, element, point),
    );
  }

  // Returns the largest element over the point and, before it, the largest opaque element if that is a different one.
  /** @type {(element: Element, point: Point, area: Box) => Cover[]} */
  coversAt(element, point, area) {
    const overlay = this.overlayAt(element, point, area);
    if (overlay) return [{ ...overlay, opaque: true }];
    const scope = treeScopeOf(element);
    const hit = elementAt(scope, point);
    if (!hit || this.areRelated(hit, element)) return [];
    // A touch on a control's label reaches the control.
    if (hit.closest("label")?.control === element) return [];
    const stack = elementStackAt(scope, point);
    const depth = stack.findIndex((other) => this.isWithin(other, element));
    const isInStack = depth >= 0;
    const covers = (isInStack ? stack.slice(0, depth) : stack)
      .filter((other) => !this.areRelated(other, element) && !isEmptySemantics(other))
      .filter((other) => isInStack || isDrawnAbove(other, element))
      .map((other) => {
        // The hit test rounds to whole pixels. A hit further outside the box is on a pseudo-element of unknown size.
        const isInBox = areaOf(intersect(boxOf(other), { x: point.x - 1, y: point.y - 1, width: 2, height: 2 })) > 0;
        return { element: other, box: isInBox ? boxOf(other) : area, opaque: hidesAt(other, point, area) };
      })
      .sort(largestFirst);
    const opaque = covers.find((cover) => cover.opaque);
    return opaque && opaque !== covers[0] ? [opaque, covers[0]] : covers.slice(0, 1);
  }

  /** @type {(text: Item, area: Box) => Layer | undefined} A solid layer in the text's own block that hides all of it. */
  coverInside({ element, texts = [] }, area) {
    return this.layers.find(
      (layer) =>
        areaOf(intersect(layer.box, area)) >= areaOf(area) * 0.95 &&
        layer.element !== element &&
        element.contains(layer.element) &&
        !texts.some((text) => layer.element.contains(text)) &&
        !styleOf(layer.element).zIndex.startsWith("-") &&
        isSolid(layer.element) &&
        texts.every(
          ({ parentElement }) =>
            !parentElement || parentElement.contains(layer.element) || isDrawnAbove(layer.element, parentElement),
        ),
    );
  }

  // Finds the part of an item that a touch reaches. If there is none, returns the visible part and what covers the item.
  /** @type {(item: Item) => {visible: Box, cover?: WireCover}} */
  measure(item) {
    const { element, node } = item;
    const area = intersect(item.paintedBox ?? item.box, item.clip);
    const needsHitTest =
      node.clickable || node.position || node.wanted || item.floats || (node.role && node.role !== "list");
    if (!needsHitTest || isSliver(area)) return { visible: area };
    if (item.isBlurred && !item.inControl)
      return { visible: EMPTY_BOX, cover: { selector: "blur", name: "", isScreen: false } };
    const ownCover = item.texts && this.coverInside(item, area);
    if (ownCover) return { visible: EMPTY_BOX, cover: describeCover(ownCover.element, element) };
    const layerParts = this.layers
      .filter((layer) => overlaps(layer.box, area) && !this.areRelated(layer.element, element))
      .map((layer) => intersect(layer.box, area))
      .sort((a, b) => areaOf(b) - areaOf(a));
    if (item.inControl && !node.clickable && layerParts.length === 0) return { visible: area };

    /** @type {Cover[]} */
    const covers = [];
    /** @type {(point: Point) => boolean} Adds the covers at the point, and returns whether there were any. */
    const probe = (point) => {
      // A floating button covers too little of a scroller to change which part of the scroller is in view.
      const found = this.coversAt(element, point, area).filter(
        ({ box }) => !node.position || box.width > area.width / 2,
      );
      covers.push(...found);
      return found.length > 0;
    };
    const points = layerParts
      .filter((part) => areaOf(part) < areaOf(area) - 1)
      .map(centreOf)
      .filter((point, index, all) => all.findIndex(({ x, y }) => x === point.x && y === point.y) === index);
    for (const point of points.slice(0, MAX_COVERS)) {
      if (!covers.some(({ box }) => containsPoint(box, point))) probe(point);
    }
    for (let attempt = 0; attempt < MAX_ATTEMPTS; attempt++) {
      const free = uncoveredPart(area, covers);
      if (isSliver(free)) break;
      if (!probe(centreOf(free))) return { visible: free };
    }
    const opaque = covers.filter((cover) => cover.opaque);
    const visible = uncoveredPart(area, opaque);
    const [cover] = (isSliver(visible) ? opaque : covers).sort(largestFirst);
    return { visible, cover: describeCover(cover.element, element) };
  }

  /** @type {(item: Item, visible: Box) => boolean} Whether a floating item takes the touches that land on it. */
  blocksTouches({ element, floats }, visible) {
    if (!floats || isSliver(visible)) return false;
    return this.isWithin(elementAt(treeScopeOf(element), centreOf(visible)), element);
  }
}
