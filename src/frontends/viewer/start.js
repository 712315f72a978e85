// The files are joined in the order of their names, so this one comes last.

const lookNow = repeatWhileSeen(500, watchScreen);
repeatWhileSeen(300, watchCommands);
repeatWhileSeen(3000, watchDevices);
listenToPointer();
listenToWheel();
listenToKeys();
byId("marks").onchange = () => document.body.classList.toggle("plain", !byId("marks").checked);
byId("search").oninput = drawOutline;
byId("save").onclick = () => lastOrder.then(watchCommands).then(saveFlow, complain);
byId("reset").onclick = () => act("conditions", [], ["--reset"]).then(drawConditions);
byId("check").onclick = () => ask("faults").then(({ faults }) => drawFaults(faults), complain);
byId("device").onchange = () => {
  shown = undefined;
  ownSteps.clear();
  lookNow();
};
