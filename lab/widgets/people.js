// A list that shifts, slides, recycles its rows and raises dialogs. The page supplies `draw`, and fills `taps`.
const TREES = ["Order", "Order", "Order", "Ash", "Birch", "Cedar", "Elm"];
let count = 1040;
const nextName = () => `${TREES[count % 7]} ${count++}`;
const people = Array.from({ length: 12 }, nextName);

document.body.insertAdjacentHTML(
  "afterbegin",
  `<div id="banner" style="height: 0; overflow: hidden; background: #fd8; transition: height 300ms">Sale</div>
  <div id="rows" style="margin-top: 70px"></div>
  <dialog id="notice"><p>Please read this</p><button onclick="parentNode.close()">Dismiss</button></dialog>`,
);

Object.assign(window, {
  people,
  taps: [],

  /** With `recycle`, each row keeps its element and gets another person's text. */
  async disturb(kind, a, b, recycle) {
    const [first, second] = [a % people.length, b % people.length];
    if (kind === "insert" && people.length < 16) people.splice(first, 0, nextName());
    if (kind === "remove" && people.length > 6) people.splice(first, 1);
    if (kind === "replace") people[first] = nextName();
    if (kind === "digits") people[first] = people[first].replace(/\d+/, count++);
    if (kind === "twin" && new Set(people).size === people.length) people[first] = people[second];
    if (kind === "swap") [people[first], people[second]] = [people[second], people[first]];
    if (kind === "slide") document.getElementById("banner").style.height = `${(a % 4) * 40}px`;
    if (kind === "dialog") document.getElementById("notice").showModal();
    await window.draw(recycle);
    return people;
  },

  /** A key for each row, by which a framework keeps or recycles its element. */
  keysOf: (recycle) =>
    people.map((name, index) => (recycle ? index : `${name}${people.indexOf(name) === index ? "" : " again"}`)),

  /** For a page with no framework. A row's markup has a `.who`, and controls that are `.act`. */
  drawMarkup(list, markup) {
    list.addEventListener("click", ({ target }) => {
      const row = [...list.children].find((one) => one.contains(target));
      const control = target.closest(".act");
      if (control) window.taps.push([row.querySelector(".who").textContent, control.textContent]);
    });
    window.draw = (recycle) => {
      const old = [...list.children];
      const take = (name) => {
        const index = old.findIndex((row) => recycle || row.querySelector(".who").textContent === name);
        if (index < 0) list.insertAdjacentHTML("beforeend", markup);
        return index < 0 ? list.lastElementChild : old.splice(index, 1)[0];
      };
      const rows = people.map(take);
      rows.forEach((row, index) => (row.querySelector(".who").textContent = people[index]));
      for (const row of old) row.remove();
      for (const row of rows) list.appendChild(row);
    };
    window.draw();
  },
});
