// Runs in each page of the app. It reports the routes that are shown, and seeds faults and edits into some of them.
// The proxy defines JUDGE before it.

const hashOf = (text) => [...text].reduce((sum, letter) => (Math.imul(sum, 31) + letter.charCodeAt(0)) >>> 0, 7);
const mixed = (text) => Math.imul(hashOf(text) ^ (hashOf(text) >>> 15), 0x2c1b3c6d) >>> 8;
const wordFor = (route) => `Zq${mixed(route).toString(26)}`.replace(/\d/g, (digit) => "qrstuvwxyz"[digit]);
const routeNow = () =>
  (location.pathname + (location.hash.startsWith("#/") ? location.hash : "")).replace(/[\w-]*\d[\w-]*/g, "*");
const tell = (what, facts) => fetch(`/__judge/${what}?${new URLSearchParams(facts)}`);

const BOX = "display: block; font: 14px/20px sans-serif; background: #fff; color: #000;";
const SEEDED_FAULTS = {
  "leaked-value": (word) => `<span style="${BOX}">${word} $NaN</span>`,
  "broken-image": (word) => `<img alt="${word}" src="/__judge/none.png" width=60 height=40>`,
  contrast: (word) => `<span style="${BOX} color: #${(0xd0d0d0 + (mixed(word) % 32)).toString(16)}">${word}</span>`,
  clipped: (word) =>
    `<span style="${BOX} width: 30px; overflow: hidden; white-space: nowrap">${word} is cut off</span>`,
  exception(word) {
    setTimeout(() => reportError(new Error(word)));
    return "";
  },
};

/** A block with text that a user can scroll to, chosen by the route. */
function placeFor(route) {
  const blocks = [...document.querySelectorAll("h1, h2, h3, h4, p, div")].filter((block) => {
    const box = block.getBoundingClientRect();
    const isFree = (one) =>
      !one ||
      ((one === document.body ||
        one.scrollHeight < one.clientHeight + 2 ||
        /auto|scroll/.test(getComputedStyle(one).overflowY) ||
        getComputedStyle(one).overflowY === "visible") &&
        getComputedStyle(one).position !== "fixed" &&
        isFree(one.parentElement));
    const hasText = [...block.childNodes].some((node) => node.nodeType === 3 && /\w{3}/.test(node.data));
    return (
      hasText &&
      box.width > 120 &&
      box.left >= 0 &&
      box.right <= innerWidth &&
      block.checkVisibility({ opacityProperty: true, visibilityProperty: true }) &&
      isFree(block)
    );
  });
  return blocks[mixed(`place ${route}`) % blocks.length];
}

let shownRoute = "";
let seeded;
let hasThrown = false;
function look() {
  const route = routeNow();
  if (route !== shownRoute) {
    shownRoute = route;
    seeded?.remove();
    hasThrown = false;
    tell("seen", { route });
  }
  const rules = Object.keys(SEEDED_FAULTS);
  const rule = JUDGE.seedsFaults ? rules[mixed(`rule ${route}`) % rules.length] : undefined;
  const isEdited = JUDGE.editedRoutes.includes(route);
  const place = (rule || isEdited) && !seeded?.isConnected && !hasThrown && placeFor(route);
  if (!place) return;
  const word = wordFor(route);
  place.insertAdjacentHTML(
    "beforeend",
    `<span>${isEdited ? `<span style="${BOX}">${word}</span>` : SEEDED_FAULTS[rule](word)}</span>`,
  );
  seeded = place.lastElementChild;
  hasThrown = rule === "exception";
  tell("seeded", { route, rule: rule ?? "edit", word });
}

addEventListener("DOMContentLoaded", () => {
  look();
  new MutationObserver(look).observe(document.body, { childList: true, subtree: true });
});
