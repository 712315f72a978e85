// The files are joined in the order of their names, so everything that this last one uses is defined.

const refreshScreen = pollWhileVisible(500, pollScreen);
pollWhileVisible(300, pollCommands);
pollWhileVisible(700, pollFaults);
pollWhileVisible(3000, pollDevices);
listenToPointer();
listenToWheel();
listenToKeys();
listenToButtons();
byId("marks").onchange = () => document.body.classList.toggle("plain", !byId("marks").checked);
byId("search").oninput = refreshScreen;
byId("save").onclick = () => {
  sendText();
  enqueue(saveFlow);
};
byId("reset").onclick = () => act("conditions", [], { "--reset": [] }).then(drawConditions);
byId("check").onclick = () => checkScreen().catch(showError);
byId("device").onchange = () => {
  currentSnapshot = undefined;
  faultsAreOutdated = true;
  refreshScreen();
};
