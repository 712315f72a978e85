// Pictures that have no size until they have loaded. They then appear, and push aside what follows them.

const MAX_IMAGE_WAIT_MS = 1000;

/** @type {WeakMap<HTMLImageElement, number>} When each was first found to be loading. */
const loadingSince = new WeakMap();

/** @type {(picture: HTMLImageElement) => boolean} */
function willTakeSpace(picture) {
  if (picture.complete || !picture.checkVisibility()) return false;
  const { width, height, top, bottom } = picture.getBoundingClientRect();
  if (width * height > 0 || bottom < 0 || top > innerHeight) return false;
  if (!loadingSince.has(picture)) loadingSince.set(picture, performance.now());
  return performance.now() - Number(loadingSince.get(picture)) < MAX_IMAGE_WAIT_MS;
}

/** @type {() => boolean} */
export const isImageLoading = () => [...document.images].filter(willTakeSpace).length > 0;
