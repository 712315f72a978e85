// The sample's made-up posts, pictures and notifications. They are the same on every run.

/** @typedef {{name: string, colour: string}} Picture */
/** @typedef {{number: number, author: string, text: string, minutes: number, likes: number, pictures: Picture[]}} Post */

const BIRDS = ["Wren", "Heron", "Finch", "Plover", "Swift", "Kestrel", "Dunlin"];
const SIGHTS = [
  "Fog",
  "Frost",
  "A rainbow",
  "First light",
  "A thunderhead",
  "Blossom",
  "The moon",
  "Drizzle",
  "Hail",
  "A kite",
  "Smoke",
];
const PLACES = [
  "the harbour",
  "the old mill",
  "the marsh",
  "the ridge",
  "the orchard",
  "the weir",
  "the dunes",
  "the quarry",
  "the viaduct",
  "the common",
  "the lighthouse",
  "the allotments",
  "the ferry",
];

/** @type {Picture[]} */
const PICTURES = [
  { name: "Dawn", colour: "#f59e0b" },
  { name: "Noon", colour: "#38bdf8" },
  { name: "Dusk", colour: "#a855f7" },
  { name: "Night", colour: "#1e3a8a" },
];

const NOTIFICATIONS = [
  {
    kind: "Like",
    text: "Heron liked your post",
    colour: "#e11d48",
    shape: "M16 28 4 15a7 7 0 0 1 12-7 7 7 0 0 1 12 7z",
  },
  { kind: "Follow", text: "Finch followed you", colour: "#4f46e5", shape: "M13 4h6v9h9v6h-9v9h-6v-9H4v-6h9z" },
  { kind: "Reply", text: "Swift replied to you", colour: "#059669", shape: "M4 5h24v17H15l-7 6v-6H4z" },
];

/** @type {(number: number, minutes: number) => Post} */
const makePost = (number, minutes) => ({
  number,
  minutes,
  author: BIRDS[number % BIRDS.length],
  text: `${SIGHTS[number % SIGHTS.length]} over ${PLACES[number % PLACES.length]}`,
  likes: (number * 7) % 23,
  pictures: number === 99 ? PICTURES : [],
});

/** @type {(picture: Picture) => string} */
function pictureAddress({ colour }) {
  const scene = `<rect width="400" height="300" fill="${colour}"/><circle cx="290" cy="90" r="40" fill="#fffbe6"/><path d="M0 300V210l110-90 100 100 70-50 120 90v40z" fill="#14532d"/>`;
  return `data:image/svg+xml,${encodeURIComponent(`<svg xmlns="http://www.w3.org/2000/svg" viewBox="0 0 400 300">${scene}</svg>`)}`;
}

/** @type {(id: string) => HTMLElement} */
const byId = (id) => /** @type {HTMLElement} */ (document.getElementById(id));

/** @type {(id: string) => boolean} */
const isOn = (id) => /** @type {HTMLInputElement} */ (byId(id)).checked;

/**
 * @template {keyof HTMLElementTagNameMap} Tag
 * @param {Tag} tag
 * @param {Partial<HTMLElementTagNameMap[Tag]>} properties
 * @param {(Node | string)[]} children
 * @returns {HTMLElementTagNameMap[Tag]}
 */
function make(tag, properties, ...children) {
  const element = Object.assign(document.createElement(tag), properties);
  element.append(...children);
  return element;
}
