// The commands, the conditions and the faults.

/** @typedef {{id: number, caller: string, line: string, began: number, state: string, ms?: number, answer?: string, isStep?: boolean, isInternal?: boolean}} Command */

/** @type {Record<string, [string, string[]]>} */
const CONDITIONS = {
  appearance: ["Appearance", ["light", "dark"]],
  "font-scale": ["Text size", ["1", "1.5", "2"]],
  locale: ["Locale", ["en-US", "de-DE", "ar-EG"]],
  size: ["Size", ["320x568", "402x874", "820x1180"]],
  network: ["Network", ["online", "slow", "offline"]],
  animations: ["Animations", ["on", "off"]],
};

/** @type {Command[]} */
let commands = [];

/** @type {(command: Command) => HTMLElement} */
function drawCommand({ caller, line, began, state, ms, answer }) {
  const failure = state === "ok" ? "" : "failed, ";
  const outcome = ms === undefined ? state : `${failure}${ms} ms`;
  const facts = [new Date(began).toLocaleTimeString(), caller === "viewer" ? "you" : caller || "agent", outcome];
  const summary = createElement("summary", "", line, createElement("small", "", facts.join(" · ")));
  return createElement(
    "li",
    state,
    Object.assign(createElement("details", "", summary, createElement("pre", "", answer || "")), {
      open: state === "failed",
    }),
  );
}

/** @type {(all: Command[]) => void} Says in the header, which is always in sight, what the agent is at. */
function drawActivity(all) {
  const agents = all.filter(({ caller }) => caller !== "viewer");
  const busy = agents.findLast(({ state }) => /running|waiting/.test(state));
  const last = agents.at(-1);
  let text = "";
  if (busy) text = busy.isInternal ? "The agent is running a flow" : `The agent is running: ${busy.line}`;
  else if (last?.state === "failed") text = `Failed: ${last.line}`;
  Object.assign(byId("busy"), { textContent: text, title: text, className: busy ? "" : "fault" });
}

async function pollCommands() {
  /** @type {Command[]} */
  const all = (await callApi("timeline")).commands ?? [];
  /** @type {(command: Command) => string} */
  const keyOf = ({ id, began }) => `${id} ${began}`;
  const finishedBefore = new Set(commands.filter(({ ms }) => ms !== undefined).map(keyOf));
  commands = all.filter(({ isInternal }) => !isInternal);
  const finished = commands.filter((command) => command.ms !== undefined && !finishedBefore.has(keyOf(command)));
  if (finished.some(({ line }) => line.startsWith("conditions"))) drawConditions();
  if (finished.length > 0) refreshScreen();
  faultsAreOutdated ||= finished.some(({ isStep }) => isStep);
  drawActivity(all);
  redraw(byId("steps"), commands.toReversed(), (command) => JSON.stringify(command), drawCommand);
}

async function saveFlow() {
  const { flow, summary } = await callApi("flow");
  const href = URL.createObjectURL(new Blob([flow]));
  Object.assign(createElement("a", ""), { href, download: "viewer.flow" }).click();
  showNotice(summary, "");
}

/** @type {(pair: [string, string]) => HTMLElement} */
function drawCondition([name, value]) {
  const [title, choices] = CONDITIONS[name];
  const options = [...new Set([...choices, value])].map(
    (choice) => new Option(choice, choice, false, choice === value),
  );
  const select = /** @type {HTMLSelectElement} */ (createElement("select", "", ...options));
  select.onchange = () => act("conditions", [`${name}=${select.value}`]).then(drawConditions);
  return createElement("label", "", title, Object.assign(select, { name }));
}

async function drawConditions() {
  const { conditions = {} } = await callApi("conditions").catch(() => ({}));
  const pairs = /** @type {[string, string][]} */ (Object.entries(conditions).filter(([name]) => name in CONDITIONS));
  redraw(byId("conditions"), pairs, ([name]) => name, drawCondition);
  for (const [name, value] of pairs) {
    const select = byId("conditions").querySelector(`[name="${name}"]`);
    if (![...select.options].some((option) => option.value === value)) select.add(new Option(value));
    select.value = value;
  }
}

/** @type {(fault: Fault) => HTMLElement} */
function drawFault({ line, frame }) {
  const item = Object.assign(createElement("li", "", line), { tabIndex: 0 });
  item.onpointerenter = item.onfocus = () => (positionMark(byId("spot"), frame).hidden = false);
  item.onpointerleave = item.onblur = () => (byId("spot").hidden = true);
  return item;
}

/** @type {(faults: Fault[], detail?: string) => void} */
function drawFaults(faults, detail = "") {
  redraw(byId("faults"), faults, (fault) => JSON.stringify(fault), drawFault);
  if (!byId("faults").querySelector(":hover, :focus")) byId("spot").hidden = true;
  const count = faults.length === 1 ? "1 fault" : `${faults.length || "No"} faults`;
  byId("checked").textContent = count + detail;
}

let faultsAreOutdated = false;

async function checkScreen() {
  faultsAreOutdated = false;
  drawFaults((await callApi("faults")).faults, ` at ${new Date().toLocaleTimeString()}`);
}

/** Once the screen has been checked, it is checked again after each action, but not when it changes by itself. */
async function pollFaults() {
  if (!faultsAreOutdated || !byId("checked").textContent) return;
  await checkScreen().catch((error) => {
    drawFaults([]);
    byId("checked").textContent = `Not checked: ${error.message}`;
  });
}

async function pollDevices() {
  /** @type {{deviceId: string, name: string}[]} */
  const devices = (await callApi("devices")).devices;
  const chosen = byId("device").value;
  const ids = [...new Set(["", chosen, ...devices.map(({ deviceId }) => deviceId)])].sort();
  /** @type {(id: string) => string} */
  const nameOf = (id) =>
    id ? `${id}: ${devices.find(({ deviceId }) => deviceId === id)?.name ?? "gone"}` : "The device in use";
  redraw(byId("device"), ids, nameOf, (id) => new Option(nameOf(id), id));
  byId("device").value = chosen;
}
