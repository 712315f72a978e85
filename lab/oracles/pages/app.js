// What the generated pages have in common. Each is built from `plan`, which a seed decides.
// `data-part` says what a control is for, `data-widget` whose it is, and `data-says` what a press on it is about.
/* exported app, make, button, openLayer, later, ask */

var app = {
  model: {},
  /** The words of the question that is open. */
  question: [],
  /** How much of the work that input began is still to come. */
  pending: 0,
  layers: new Set(),
  happenings: {
    closeLayers() {
      app.layers.forEach((layer) => layer.close());
      app.question = [];
    },
  },
};

function make(tag, attributes, ...children) {
  const element = document.createElement(tag);
  for (const [name, value] of Object.entries(attributes)) {
    if (name.startsWith("on")) element.addEventListener(name.slice(2), value);
    else if (value !== null) element.setAttribute(name, value);
  }
  element.append(...children);
  return element;
}

function button(text, part, onclick, attributes = {}) {
  return make("button", { "data-part": part, onclick, ...attributes }, text);
}

function openLayer(attributes, ...children) {
  const close = () => {
    scrim.remove();
    panel.remove();
    app.layers.delete(layer);
  };
  const owner = attributes["data-widget"] ?? null;
  const scrim = make("div", { class: "scrim", "data-part": "scrim", "data-widget": owner, onclick: close });
  const panel = make("div", { class: "panel", ...attributes }, ...children);
  const layer = { scrim, panel, close };
  document.body.append(scrim, panel);
  app.layers.add(layer);
  return layer;
}

function later(delay, work) {
  if (!delay) return work();
  app.pending++;
  setTimeout(() => {
    app.pending--;
    work();
  }, delay);
}

/** A touch outside the question answers it too, with no. */
function ask({ words, yes, no, role, place }, onAnswer) {
  const answer = (agreed) => () => {
    recorder.note(`answered ${agreed} to ${app.question.join(" ")}`);
    layer.close();
    app.question = [];
    onAnswer(agreed);
  };
  const layer = openLayer(
    { class: `panel ${place}`, role, "data-subject": "" },
    ...words.map((text) => make("p", { "data-says": "" }, text)),
    make("div", { class: "buttons" }, button(no, "answer", answer(false)), button(yes, "answer", answer(true))),
  );
  layer.scrim.dataset.part = "answer";
  layer.scrim.addEventListener("click", answer(false));
  app.question = words;
  return layer;
}
