// An image without a declared size takes no space until it has loaded, and then shifts the content after it.

const MAX_IMAGE_WAIT_MS = 1000;

/** @type {WeakMap<HTMLImageElement, number>} When each image was first found to be loading. */
const loadingSince = new WeakMap();

/** @type {(image: HTMLImageElement) => boolean} */
function willTakeSpace(image) {
  if (image.complete || !image.checkVisibility()) return false;
  const { width, height, top, bottom } = image.getBoundingClientRect();
  if (width * height > 0 || bottom < 0 || top > innerHeight) return false;
  if (!loadingSince.has(image)) loadingSince.set(image, performance.now());
  return performance.now() - Number(loadingSince.get(image)) < MAX_IMAGE_WAIT_MS;
}

/** @type {() => boolean} Uses `filter` and not `some`, so that the timeouts of all images start together. */
export const isImageLoading = () => [...document.images].filter(willTakeSpace).length > 0;
