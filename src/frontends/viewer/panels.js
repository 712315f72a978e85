// The commands, the conditions and the faults.

/** @typedef {{id: number, caller: string, line: string, began: number, state: string, ms?: number, answer?: string, isStep?: boolean, opens?: boolean}} Command */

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

/** @type {Map<string, Command>} The latest open and the user's later steps, which the daemon's timeline may drop. */
const recordedSteps = new Map();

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

async function pollCommands() {
  const { device, commands: latest } = await callApi("timeline");
  const lastFinishedStart = commands.findLast(({ ms }) => ms !== undefined)?.began ?? 0;
  commands = latest ?? [];
  const finished = commands.filter(({ began, ms }) => began > lastFinishedStart && ms !== undefined);
  if (finished.some(({ line }) => line.startsWith("conditions"))) drawConditions();
  if (finished.length > 0) refreshScreen();
  for (const command of commands) {
    if (command.opens && ![...recordedSteps.values()].some(({ began }) => began >= command.began))
      recordedSteps.clear();
    const isSinceOpen = command.began >= ([...recordedSteps.values()][0]?.began ?? 0);
    if (command.isStep && isSinceOpen && (command.opens || command.caller === "viewer"))
      recordedSteps.set(`${device} ${command.began} ${command.id}`, command);
  }
  const busy = commands.findLast(({ caller, state }) => caller !== "viewer" && /running|waiting/.test(state));
  byId("busy").textContent = busy ? `The agent is running: ${busy.line}` : "";
  redraw(byId("steps"), commands.toReversed(), (command) => JSON.stringify(command), drawCommand);
}

function saveFlow() {
  const steps = [...recordedSteps.values()];
  const lines = steps.map(({ line }) => line);
  if (!steps.some(({ caller }) => caller === "viewer")) return showStatus("You have done nothing here yet", true);
  const href = URL.createObjectURL(new Blob([["# tapsight flow 1", ...lines, ""].join("\n")]));
  Object.assign(createElement("a", ""), { href, download: "viewer.flow" }).click();
  showStatus(`saved ${lines.length} steps as viewer.flow; repeat them with: tapsight run viewer.flow`);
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

/** @type {(faults: Fault[]) => void} */
function drawFaults(faults) {
  const lines = faults.map(({ line, frame }) => {
    const mark = positionMark(createElement("div", "lit"), frame);
    const item = Object.assign(createElement("li", "", line), { tabIndex: 0 });
    item.onpointerenter = item.onfocus = () => byId("boxes").append(mark);
    item.onpointerleave = item.onblur = () => mark.remove();
    return item;
  });
  byId("faults").replaceChildren(...(lines.length > 0 ? lines : [createElement("li", "", "No faults")]));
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
