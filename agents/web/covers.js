// Asks the browser's own hit test what lies on top of each item.

import { areaOf, centreOf, hasSpot, intersect, isSliver, largestFreePart } from "./boxes.js";
import { backgroundAlpha } from "./controls.js";
import { drawnParent, scopeOf, selfAndAncestors, shadowOf } from "./flat_tree.js";
import { isEmptySemantics } from "./flutter.js";
import { isTransformed } from "./layers.js";
import { ariaName } from "./names.js";
import { isOutOfSight } from "./roles.js";

/** @import { Box, Spot } from "./boxes.js" */
/** @import { Layer } from "./layers.js" */
/** @import { Item } from "./walk.js" */

/** @typedef {{element: Element, box: Box, opaque: boolean}} Blocker */

export const MOST_PROBES = 10;

/** @type {(style: CSSStyleDeclaration) => boolean} A translucent overlay counts: it blocks what it dims. */
export function hasBackground(style) {
  return backgroundAlpha(style) >= 0.1 || style.backgroundImage !== "none" || style.backdropFilter !== "none";
}

/** @type {(element: Element, spot: Spot) => boolean} */
function paintsAt(element, spot) {
  if (!element.checkVisibility({ opacityProperty: true })) return false;
  const root = shadowOf(element);
  const parts = root?.elementsFromPoint(spot.x, spot.y).filter((part) => scopeOf(part) === root) ?? [];
  if (parts.some((part) => paintsAt(part, spot))) return true;
  if (hasSpot(element.getBoundingClientRect(), spot)) {
    return element.matches("img, video, canvas, iframe") || hasBackground(getComputedStyle(element));
  }
  return (
    element.matches(":modal") || ["::before", "::after"].some((part) => hasBackground(getComputedStyle(element, part)))
  );
}

// Estimates the stacking order, for elements that take no touches and so are missed by the hit test.
/** @type {(upper: Element, lower: Element) => boolean} */
export function isDrawnAbove(upper, lower) {
  const [ups, lows] = [selfAndAncestors(upper).reverse(), selfAndAncestors(lower).reverse()];
  const fork = ups.findIndex((element, depth) => element !== lows[depth]);
  if (fork < 0 || fork >= lows.length) return false;
  /** @type {(branch: Element[]) => number} */
  const level = (branch) => {
    if (branch.some((element) => element.matches(":modal, :popover-open"))) return Infinity;
    const styles = branch.map((element) => getComputedStyle(element));
    const stacked = styles.find(
      (style) => style.zIndex !== "auto" || style.position === "fixed" || isTransformed(style),
    );
    return stacked || styles.some((style) => style.position !== "static") ? Number(stacked?.zIndex) || 0 : -0.5;
  };
  const [up, low] = [level(ups.slice(fork)), level(lows.slice(fork))];
  const later = lows[fork].compareDocumentPosition(ups[fork]) & Node.DOCUMENT_POSITION_FOLLOWING;
  return up === low ? later !== 0 : up > low;
}

/** @type {(blocker: Element, covered: Element) => [string, string]} The covering element's tag and name. */
function describeCover(blocker, covered) {
  const around = selfAndAncestors(covered);
  const own = selfAndAncestors(blocker).filter((element) => !around.includes(element));
  const named = own.find((element) => element.matches("[id], [role], dialog, nav, header, footer, aside")) ?? blocker;
  const mark = named.getAttribute("id")
    ? `#${named.getAttribute("id")}`
    : named.classList[0]
      ? `.${named.classList[0]}`
      : "";
  return [
    named.localName + mark,
    ariaName(named) || (named instanceof HTMLElement ? named.innerText.slice(0, 300) : ""),
  ];
}

/** @type {(element: Element) => boolean} Whether it takes no touches, and hides all that is behind it. */
function isVeil(element) {
  const style = getComputedStyle(element);
  return (
    style.pointerEvents === "none" &&
    style.visibility === "visible" &&
    backgroundAlpha(style) >= 0.95 &&
    selfAndAncestors(element).every((one) => {
      const { opacity, mixBlendMode, maskImage } = getComputedStyle(one);
      return Number(opacity) >= 0.95 && mixBlendMode === "normal" && (maskImage ?? "none") === "none";
    })
  );
}

/** @type {(layers: Layer[]) => Layer[]} A layer that takes no touches may be the veil itself, or hold it. */
const veilsIn = (layers) =>
  layers
    .filter(({ element }) => getComputedStyle(element).pointerEvents === "none")
    .flatMap(({ element }) => [element, ...[...element.children].slice(0, MOST_PROBES)])
    .filter(isVeil)
    .map((element) => ({ element, box: element.getBoundingClientRect() }));

// The hit test knows the true order of drawing. An animation lets it see both elements, and leaves the document as it is.
/** @type {(veil: Element, element: Element, spot: Spot) => boolean} */
function isVeiledBy(veil, element, spot) {
  const probes = [veil, element].map((one) => one.animate({ pointerEvents: ["auto", "auto"] }, 1000));
  const stack = document.elementsFromPoint(spot.x, spot.y);
  for (const probe of probes) probe.cancel();
  const [above, below] = [stack.indexOf(veil), stack.indexOf(element)];
  if (scopeOf(veil) !== document || scopeOf(element) !== document) return false;
  return above >= 0 && below > above;
}

export class Covers {
  /**
   * @param {Item[]} roots
   * @param {Layer[]} layers
   */
  constructor(roots, layers) {
    this.rootElements = new Set(roots.map((root) => root.element));
    this.layers = layers;
    this.veils = veilsIn(layers);
    /** @type {Map<Element, Set<Element>>} */
    this.holders = new Map();
  }

  // Whether `inner` is `outer` or inside it. A fixed layer does not count as inside the page that it floats over.
  /** @type {(inner: Element, outer: Element) => boolean} */
  isWithin(inner, outer) {
    let holders = this.holders.get(inner);
    if (!holders) {
      this.holders.set(inner, (holders = new Set()));
      /** @type {Element | null} */
      let element = inner;
      for (; element; element = this.rootElements.has(element) ? null : drawnParent(element)) holders.add(element);
    }
    return holders.has(outer);
  }

  /** @type {(a: Element, b: Element) => boolean} */
  areRelated(a, b) {
    return this.isWithin(a, b) || this.isWithin(b, a);
  }

  // A control's own drawing, such as a tick box's, lies over it and is about its size.
  /** @type {(element: Element, spot: Spot, area: Box) => Blocker[]} */
  veilsAt(element, spot, area) {
    return this.veils
      .filter(({ element: veil, box }) => hasSpot(box, spot) && !this.areRelated(veil, element))
      .filter(({ box }) => areaOf(box) > areaOf(area) * 1.5 || !element.matches("input, select"))
      .filter(({ element: veil }) => !isOutOfSight(element) && isVeiledBy(veil, element, spot))
      .map((veil) => ({ ...veil, opaque: true }));
  }

  /** @type {(element: Element, spot: Spot, area: Box) => Blocker[]} */
  blockersAt(element, spot, area) {
    const [veil] = this.veilsAt(element, spot, area);
    if (veil) return [veil];
    const hit = scopeOf(element).elementFromPoint(spot.x, spot.y);
    if (!hit || this.areRelated(hit, element)) return [];
    // A touch on a control's label reaches the control.
    if (hit.closest("label")?.control === element) return [];
    const stack = scopeOf(element).elementsFromPoint(spot.x, spot.y);
    const depth = stack.findIndex((other) => this.isWithin(other, element));
    const outsiders = stack
      .slice(0, depth < 0 ? undefined : depth)
      .filter((other) => !this.areRelated(other, element) && !isEmptySemantics(other));
    const above = outsiders.filter((other) => depth >= 0 || isDrawnAbove(other, element));
    const blockers = above.map((other) => {
      const box = other.getBoundingClientRect();
      // The hit test rounds to whole pixels. Further out, it is a pseudo-element that was hit.
      const within = areaOf(intersect(box, { x: spot.x - 1, y: spot.y - 1, width: 2, height: 2 })) > 0;
      return { element: other, box: within ? box : area, opaque: paintsAt(other, spot) };
    });
    blockers.sort((a, b) => areaOf(b.box) - areaOf(a.box));
    const painter = blockers.find((blocker) => blocker.opaque);
    return painter && painter !== blockers[0] ? [painter, blockers[0]] : blockers.slice(0, 1);
  }

  // Finds the part of an item that a touch reaches; failing that, the part that can be seen, and what is in the way.
  /** @type {(item: Item) => {visible: Box, cover?: [string, string]}} */
  measure(item) {
    const { element, node } = item;
    const area = intersect(item.ink ?? item.box, item.clip);
    const matters =
      node.clickable || node.position || node.wanted || item.floats || (node.role && node.role !== "list");
    if (!matters || isSliver(area)) return { visible: area };
    const overlaps = this.layers
      .filter((layer) => !isSliver(intersect(layer.box, area)) && !this.areRelated(layer.element, element))
      .map((layer) => intersect(layer.box, area))
      .sort((a, b) => areaOf(b) - areaOf(a));
    if (item.inControl && !node.clickable && overlaps.length === 0) return { visible: area };
    /** @type {Blocker[]} */
    const blockers = [];
    /** @type {(spot: Spot) => boolean} */
    const isClear = (spot) => {
      // A floating button takes too little of a scroller to change which part of it is in view.
      const found = this.blockersAt(element, spot, area).filter(
        ({ box }) => !node.position || box.width > area.width / 2,
      );
      blockers.push(...found);
      return found.length === 0;
    };
    const parts = overlaps.filter((overlap) => areaOf(overlap) < areaOf(area) - 1).map(centreOf);
    const spots = parts.filter((spot, index) => parts.findIndex(({ x, y }) => x === spot.x && y === spot.y) === index);
    for (const spot of spots.slice(0, MOST_PROBES)) {
      if (!blockers.some(({ box }) => hasSpot(box, spot))) isClear(spot);
    }
    /** @type {(some: Blocker[]) => Box} */
    const freeOf = (some) =>
      largestFreePart(
        area,
        some.slice(0, MOST_PROBES).map(({ box }) => box),
      );
    for (let tries = 0; tries < 4 && !isSliver(freeOf(blockers)); tries++) {
      const free = freeOf(blockers);
      if (isClear(centreOf(free))) return { visible: free };
    }
    const painters = blockers.filter((blocker) => blocker.opaque);
    const visible = freeOf(painters);
    const [blocker] = (isSliver(visible) ? painters : blockers).sort((a, b) => areaOf(b.box) - areaOf(a.box));
    return { visible, cover: describeCover(blocker.element, element) };
  }

  // Whether a floating item takes the touches that land on it.
  /** @type {(item: Item, visible: Box) => boolean} */
  isSolid({ element, floats }, visible) {
    if (!floats || isSliver(visible)) return false;
    const { x, y } = centreOf(visible);
    const hit = scopeOf(element).elementFromPoint(x, y);
    return hit !== null && this.isWithin(hit, element);
  }
}
