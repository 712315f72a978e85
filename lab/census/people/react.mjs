import { flushSync } from "react-dom";
import { createRoot } from "react-dom/client";

/** `row` gets a name, a key, and a function that gives the handler of a button. */
export function showPeople(wrap, row) {
  const root = createRoot(document.getElementById("rows"));
  const rowOf = (key, index) => {
    const name = window.people[index];
    return row(name, key, (label) => () => window.taps.push([name, label]));
  };
  window.draw = (recycle) => flushSync(() => root.render(wrap(window.keysOf(recycle).map(rowOf))));
  window.draw();
}
