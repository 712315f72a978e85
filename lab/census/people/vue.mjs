import { createApp, nextTick, ref } from "vue";

/** The template has `rows`, each with a key and a name, and `tap(name, label)`. */
export function showPeople(template, ...plugin) {
  const rows = ref([]);
  window.draw = (recycle) => {
    rows.value = window.keysOf(recycle).map((key, index) => ({ key, name: window.people[index] }));
    return nextTick();
  };
  window.draw();
  createApp({ template, setup: () => ({ rows, tap: (...tap) => window.taps.push(tap) }) })
    .use(...plugin)
    .mount("#rows");
}
