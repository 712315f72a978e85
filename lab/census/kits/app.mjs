// What each kit's app has in common.

export const screen = new URLSearchParams(location.search).get("screen");

/** The app's own record of a handler that has run. */
export function note(what) {
  (window.notes ??= []).push(what);
}

/** Says that the screen is complete. */
export function ready() {
  window.ready = true;
}

export function addStyles(...paths) {
  for (const path of paths) {
    document.head.append(Object.assign(document.createElement("link"), { rel: "stylesheet", href: path }));
  }
}
