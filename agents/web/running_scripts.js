// The text of a script as this page ran it. A development server would answer with its latest version instead.

const nativeFetch = window.fetch.bind(window);

/** @type {Map<string, string>} By URL. A text is empty if the browser does not have the script. */
const texts = new Map();

/** @type {Set<string> | undefined} The URLs to ask the host for. Undefined under a host that cannot supply scripts. */
let wanted;

/** @type {(url: string | URL, options?: RequestInit) => Promise<Response>} The host leaves such requests out of the page's. */
export const ownFetch = (url, options) => nativeFetch(`${url}#tapsight`, options);

/** @type {(scripts: Record<string, string> | undefined) => void} Called before a tool runs. */
export function receiveScripts(scripts) {
  // A new call begins. A script that was missing may have arrived since.
  if (Object.keys(scripts ?? {}).length === 0) for (const [url, text] of texts) if (!text) texts.delete(url);
  // What this document did not ask for is the previous document's.
  for (const [url, text] of Object.entries(scripts ?? {})) if (wanted?.has(url)) texts.set(url, text);
  wanted = scripts && new Set();
}

/** @type {() => string[]} If there are any, the host supplies them and runs the tool again. */
export const wantedScripts = () => [...(wanted ?? [])];

/** @type {(url: string) => Promise<string>} Empty until the host has supplied the text. */
export async function scriptText(url) {
  if (!wanted) return (await ownFetch(url)).text();
  if (!texts.has(url)) wanted.add(url);
  return texts.get(url) ?? "";
}

/** @type {(script: string) => string | undefined} */
export function sourceMapLink(script) {
  const start = script.lastIndexOf("//# sourceMappingURL=");
  return start < 0 ? undefined : /=(\S+)/.exec(script.slice(start))?.[1];
}

const MAX_MAP_BYTES = 32 << 20;
const MAX_MAP_MS = 4000;

/** @type {(url: string) => Promise<any>} Fails for a map that is missing, damaged or too large. */
export async function readSourceMap(url) {
  const inline = /^data:[^,]*;base64,/.exec(url);
  if (inline && url.length <= MAX_MAP_BYTES) {
    const bytes = Uint8Array.from(atob(url.slice(inline[0].length)), (byte) => byte.charCodeAt(0));
    return JSON.parse(new TextDecoder().decode(bytes));
  }
  const response = inline ? undefined : await ownFetch(url, { signal: AbortSignal.timeout(MAX_MAP_MS) });
  if (!response?.ok || Number(response.headers.get("Content-Length")) > MAX_MAP_BYTES) {
    response?.body?.cancel();
    throw new Error("no usable source map");
  }
  return response.json();
}
