// The image viewer: swipe for the next picture, pinch to zoom, turn with two fingers, double-tap to zoom or reset.

const viewer = {
  /** @type {Picture[]} */
  pictures: [],
  index: 0,
  scale: 1,
  degrees: 0,
};

/** @type {() => void} */
function drawViewer() {
  const picture = viewer.pictures[viewer.index];
  Object.assign(byId("picture"), { src: pictureAddress(picture), alt: picture.name });
  Object.assign(byId("picture").style, { scale: viewer.scale, rotate: `${viewer.degrees}deg` });
  byId("viewer-count").textContent = `${viewer.index + 1} of ${viewer.pictures.length}`;
}

/** @type {(pictures: Picture[], index: number) => void} */
function openViewer(pictures, index) {
  Object.assign(viewer, { pictures, index, scale: 1, degrees: 0 });
  drawViewer();
  /** @type {HTMLDialogElement} */ (byId("viewer")).showModal();
}

/** @type {(step: number) => void} */
function turnPicture(step) {
  const index = viewer.index + step;
  if (!viewer.pictures[index]) return;
  Object.assign(viewer, { index, scale: 1, degrees: 0 });
  drawViewer();
  byId("picture").animate({ translate: [`${step * 100}%`, "0"] }, 250);
}

/** @type {(touches: TouchList) => {distance: number, angle: number}} */
function spanOf([a, b]) {
  const [x, y] = [b.clientX - a.clientX, b.clientY - a.clientY];
  return { distance: Math.hypot(x, y), angle: (Math.atan2(y, x) * 180) / Math.PI };
}

/** @type {() => void} */
function startViewer() {
  const stage = byId("stage");
  /** @type {number | undefined} */
  let swipeStart;
  let span = { distance: 1, angle: 0 };
  stage.addEventListener("touchstart", ({ touches }) => {
    swipeStart = touches.length === 1 ? touches[0].clientX : undefined;
    if (touches.length === 2) span = spanOf(touches);
  });
  stage.addEventListener("touchmove", ({ touches }) => {
    if (touches.length !== 2) return;
    const now = spanOf(touches);
    viewer.scale *= now.distance / span.distance;
    viewer.degrees += ((now.angle - span.angle + 540) % 360) - 180;
    span = now;
    drawViewer();
  });
  stage.addEventListener("touchend", ({ changedTouches }) => {
    const travel = changedTouches[0].clientX - (swipeStart ?? NaN);
    if (Math.abs(travel) > 60) turnPicture(-Math.sign(travel));
  });
  stage.ondblclick = () => {
    Object.assign(viewer, { scale: viewer.scale === 1 ? 2 : 1, degrees: 0 });
    drawViewer();
  };
  byId("viewer-close").onclick = () => /** @type {HTMLDialogElement} */ (byId("viewer")).close();
}
