// Text that `-webkit-text-security` draws as bullets.

/** @type {(text: string) => string} */
export const bulletsFor = (text) => "•".repeat([...text].length);

/** @type {(style: object) => boolean} Takes a computed style, cached or not. */
export const drawsBullets = (style) => /disc|circle|square/.test(Reflect.get(style, "webkitTextSecurity") ?? "");

/** @type {(text: string, style: object) => string} */
export const asShown = (text, style) => (drawsBullets(style) ? bulletsFor(text.trim()) : text);
