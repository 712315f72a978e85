// The files are joined in the order of their names, so everything that this last one uses is defined.

const refreshScreen = pollWhileVisible(500, pollScreen);
pollWhileVisible(300, pollCommands);
pollWhileVisible(3000, pollDevices);
listenToPointer();
listenToWheel();
listenToKeys();
byId("marks").onchange = () => document.body.classList.toggle("plain", !byId("marks").checked);
byId("search").oninput = drawOutline;
byId("save").onclick = () => lastCommand.then(pollCommands).then(saveFlow, showError);
byId("reset").onclick = () => act("conditions", [], { "--reset": [] }).then(drawConditions);
byId("check").onclick = () => callApi("faults").then(({ faults }) => drawFaults(faults), showError);
byId("device").onchange = () => {
  currentSnapshot = undefined;
  recordedSteps.clear();
  refreshScreen();
};
