// Tabs, settings and the profile form, and what the app publishes to tapsight.

const app = { tab: "home", saving: false };

/** @type {(text: string) => void} */
function showToast(text) {
  const toast = make("div", { className: "toast", role: "status" }, text);
  document.body.append(toast);
  setTimeout(() => toast.remove(), 2000);
}

/** @type {() => void} */
function startTabs() {
  const tabs = [...byId("tabs").querySelectorAll("button")];
  for (const chosen of tabs) {
    chosen.onclick = () => {
      app.tab = chosen.getAttribute("aria-controls") ?? "";
      for (const tab of tabs) tab.ariaSelected = String(tab === chosen);
      for (const page of document.querySelectorAll("main")) page.hidden = page.id !== app.tab;
      byId("title").textContent = chosen.textContent;
    };
  }
}

/** @type {() => void} */
function drawNotifications() {
  for (const { kind, text, colour, shape } of NOTIFICATIONS) {
    const row = make("li", { className: "row" }, text);
    row.insertAdjacentHTML(
      "afterbegin",
      `<svg role="img" aria-label="${kind} icon" viewBox="0 0 32 32"><path fill="${colour}" d="${shape}"/></svg>`,
    );
    byId("notices").append(row);
  }
}

/** @type {() => void} */
function startSettings() {
  const question = /** @type {HTMLDialogElement} */ (byId("confirm"));
  byId("absolute-times").onchange = drawTimeline;
  byId("dark").onchange = () => document.documentElement.classList.toggle("dark", isOn("dark"));
  byId("sign-out").onclick = () => question.showModal();
  question.onclose = () => {
    if (question.returnValue) byId("account").textContent = "Signed out";
  };
}

/** @type {() => void} */
function startProfile() {
  const form = /** @type {HTMLFormElement} */ (byId("profile-form"));
  const phone = /** @type {HTMLInputElement} */ (form.elements.namedItem("phone"));
  byId("edit-profile").onclick = () => byId("profile").classList.add("open");
  byId("profile-back").onclick = () => byId("profile").classList.remove("open");
  phone.oninput = () => {
    phone.value = phone.value.replace(/\D/g, "").replace(/(\d{3})(?=\d)/g, "$1 ");
  };
  form.onsubmit = (event) => {
    event.preventDefault();
    // Nothing on screen shows that the save is under way; `busy` below says so.
    app.saving = true;
    setTimeout(() => {
      app.saving = false;
      byId("account").textContent = `Signed in as ${new FormData(form).get("name")}`;
      byId("profile").classList.remove("open");
      showToast("Profile saved");
    }, 700);
  };
}

/** @type {() => void} */
function publishState() {
  /** @type {(held: boolean) => void} */
  const setHeld = (held) => {
    timeline.held = held;
    showWaitingPosts();
  };
  /** @type {() => object} */
  const state = () => ({
    tab: app.tab,
    timeline: { posts: timeline.posts.length, waiting: timeline.waiting.length },
    viewer: byId("viewer").hasAttribute("open")
      ? { picture: viewer.index + 1, scale: Number(viewer.scale.toFixed(2)), degrees: Math.round(viewer.degrees) }
      : undefined,
  });
  Object.assign(window, {
    tapsight: { state, busy: () => app.saving, hold: () => setHeld(true), release: () => setHeld(false) },
  });
}

startTimeline();
startViewer();
startTabs();
drawNotifications();
startSettings();
startProfile();
publishState();
