// Requests for money whose rows tick by themselves, and which a server rewrites, reorders and replaces.

app.ticks = 0;
app.model.rows = plan.rows;

const list = make(plan.asCards ? "div" : "ul", {});
const drawn = new Map();
let questionLayer = null;

function newRow() {
  const says = () => make("div", { "data-says": "" });
  const act = () => recorder.note(`acted on ${row.firstChild.textContent}`);
  const row = make(
    plan.asCards ? "article" : "li",
    { class: plan.asCards ? "line card" : "line", "data-subject": "" },
    make("div", {}, says(), says()),
    ...(plan.ticker ? [make("span", { class: "ticker" }, tickerText(0))] : []),
    button("", "main", act),
  );
  return row;
}

/** A recycling list keeps each element in its place. Otherwise an element stays with its row, or all are made anew. */
function draw() {
  if (plan.drawing === "anew") drawn.clear();
  const rows = app.model.rows.map(({ key, words, verb }, index) => {
    const slot = plan.drawing === "recycled" ? index : key;
    if (!drawn.has(slot)) drawn.set(slot, newRow());
    const row = drawn.get(slot);
    row.querySelectorAll("[data-says]").forEach((line, at) => (line.textContent = words[at]));
    row.lastChild.textContent = verb;
    return row;
  });
  list.replaceChildren(...rows);
}

function tickerText(index) {
  return plan.ticker === "age"
    ? `${app.ticks + index} s ago`
    : `€${(40 + ((app.ticks * 37 + index) % 900) / 100).toFixed(2)}`;
}

function askNow(question) {
  questionLayer = ask(question, () => {});
}

Object.assign(app.happenings, {
  setRows(rows) {
    app.model.rows = rows;
    draw();
  },
  setQuestion: (question) => (plan.question = question),
  rewordQuestion(words) {
    app.question = words;
    questionLayer.panel.querySelectorAll("p").forEach((line, at) => (line.textContent = words[at]));
  },
  replaceQuestion(question) {
    questionLayer.close();
    askNow(question);
  },
});

addEventListener("DOMContentLoaded", () => {
  const review = button("Review", "main", () => askNow(plan.question));
  document.body.append(make("header", {}, make("h1", {}, "Requests"), review), list);
  draw();
  setInterval(() => {
    app.ticks++;
    list.querySelectorAll(".ticker").forEach((ticker, index) => (ticker.textContent = tickerText(index)));
  }, plan.period);
});
