// An origin's storage as JSON, for checkpoints. docs/flows.md#checkpoints has the format.

/** @typedef {{name: string, keyPath: string | string[], unique: boolean, multiEntry: boolean}} SavedIndex */
/** @typedef {{name: string, keyPath: string | string[] | null, autoIncrement: boolean, indexes: SavedIndex[], rows: unknown[][]}} SavedStore */
/** @typedef {{name: string, version: number, stores: SavedStore[]}} SavedDatabase */
/** @typedef {{local: unknown, session: unknown, databases: SavedDatabase[]}} SavedStorage */

/** @type {<T>(request: IDBRequest<T>) => Promise<T>} */
const resultOf = (request) =>
  new Promise((resolve, reject) => {
    request.onsuccess = () => resolve(request.result);
    request.onerror = () => reject(request.error);
  });

/** @type {(buffer: ArrayBufferLike) => string} */
const toBase64 = (buffer) => btoa(Array.from(new Uint8Array(buffer), (byte) => String.fromCharCode(byte)).join(""));

/** @type {(text: string) => ArrayBuffer} */
const fromBase64 = (text) => Uint8Array.from(atob(text), (byte) => byte.charCodeAt(0)).buffer;

// A value that JSON cannot represent is encoded as `[type, ...parts]`. Arrays are too, to avoid ambiguity.
/** @type {(value: any, lostTypes: Set<string>) => Promise<unknown>} */
async function encodeValue(value, lostTypes) {
  /** @type {(values: Iterable<unknown>) => Promise<unknown[]>} */
  const encodeAll = (values) => Promise.all([...values].map((inner) => encodeValue(inner, lostTypes)));
  const type = Object.prototype.toString.call(value).slice(8, -1);
  if (type === "Null" || type === "Boolean" || Number.isFinite(value)) return value;
  if (type === "String") return value.isWellFormed() ? value : ["Escaped", JSON.stringify(value)];
  if (type === "Number" || type === "BigInt") return [type, String(value)];
  if (type === "Date") return [type, String(value.getTime())];
  if (type === "RegExp") return [type, value.source, value.flags];
  if (type === "Array" || type === "Set" || type === "Map") return [type, ...(await encodeAll(value))];
  if (type === "Object") return [type, ...(await encodeAll(Object.entries(value).flat(1)))];
  if (type === "ArrayBuffer") return [type, toBase64(value)];
  if (ArrayBuffer.isView(value))
    return [type, toBase64(value.buffer.slice(value.byteOffset, value.byteOffset + value.byteLength))];
  if (value instanceof Blob) return [type, toBase64(await value.arrayBuffer()), value.type, Reflect.get(value, "name")];
  if (type !== "Undefined") lostTypes.add(type);
  return ["Undefined"];
}

/** @type {(value: any) => any} */
function decodeValue(value) {
  if (!Array.isArray(value)) return value;
  const [type, ...parts] = value;
  const [text, option, name] = parts;
  if (type === "Undefined") return undefined;
  if (type === "Escaped") return JSON.parse(text);
  if (type === "Number") return Number(text);
  if (type === "BigInt") return BigInt(text);
  if (type === "Date") return new Date(Number(text));
  if (type === "RegExp") return new RegExp(text, option);
  if (type === "ArrayBuffer") return fromBase64(text);
  if (type === "Blob") return new Blob([fromBase64(text)], { type: option });
  if (type === "File") return new File([fromBase64(text)], name, { type: option });
  if (/^(\w+\d(Clamped)?Array|DataView)$/.test(type)) return new (Reflect.get(globalThis, type))(fromBase64(text));
  const items = parts.map(decodeValue);
  if (type === "Array") return items;
  if (type === "Set") return new Set(items);
  if (type === "Map") return new Map(items);
  if (type === "Object")
    return Object.fromEntries(items.flatMap((key, index) => (index % 2 ? [] : [[key, items[index + 1]]])));
  throw new Error(`a value has the unknown type ${type}`);
}

/** @type {(name: string, lostTypes: Set<string>) => Promise<SavedDatabase>} */
async function exportDatabase(name, lostTypes) {
  const database = await resultOf(indexedDB.open(name));
  try {
    const stores = [];
    for (const storeName of database.objectStoreNames) {
      const store = database.transaction(storeName).objectStore(storeName);
      const indexes = [...store.indexNames]
        .map((index) => store.index(index))
        .map(({ name, keyPath, unique, multiEntry }) => ({ name, keyPath, unique, multiEntry }));
      const [keys, values] = await Promise.all([resultOf(store.getAllKeys()), resultOf(store.getAll())]);
      const rows = [];
      for (const [index, key] of keys.entries())
        rows.push([await encodeValue(key, lostTypes), await encodeValue(values[index], lostTypes)]);
      stores.push({ name: storeName, keyPath: store.keyPath, autoIncrement: store.autoIncrement, indexes, rows });
    }
    return { name, version: database.version, stores };
  } finally {
    database.close();
  }
}

/** @type {(request: {onlyTab?: string}) => Promise<object>} Given `tabUrl`, exports only session storage, if the origins match. */
export async function exportStorage({ onlyTab: tabUrl }) {
  if (!/^(https?|file):$/.test(location.protocol)) return { refusal: "no site is open" };
  /** @type {Set<string>} */
  const lostTypes = new Set();
  const session = await encodeValue(Object.entries(sessionStorage), lostTypes);
  if (tabUrl) return new URL(tabUrl).origin === location.origin ? { storage: { session } } : {};
  const databases = [];
  for (const { name = "" } of await indexedDB.databases()) databases.push(await exportDatabase(name, lostTypes));
  return {
    address: location.href,
    summary: `${localStorage.length + sessionStorage.length} storage items, ${databases.length} databases`,
    lost: [...lostTypes].join(", "),
    storage: { local: await encodeValue(Object.entries(localStorage), lostTypes), session, databases },
  };
}

/** @type {(saved: SavedDatabase) => Promise<void>} */
async function importDatabase({ name, version, stores }) {
  const opening = indexedDB.open(name, version);
  opening.onupgradeneeded = () => {
    for (const { name, keyPath, autoIncrement, indexes, rows } of stores) {
      const store = opening.result.createObjectStore(name, { keyPath, autoIncrement });
      for (const index of indexes) store.createIndex(index.name, index.keyPath, index);
      for (const [key, value] of rows) store.put(decodeValue(value), keyPath === null ? decodeValue(key) : undefined);
    }
  };
  (await resultOf(opening)).close();
}

/** @type {(request: {storage: SavedStorage}) => Promise<object>} Replaces all of the origin's storage. */
export async function importStorage({ storage: { local, session, databases } }) {
  for (const [storage, items] of /** @type {const} */ ([
    [localStorage, local],
    [sessionStorage, session],
  ])) {
    storage.clear();
    for (const [key, value] of decodeValue(items) ?? []) storage.setItem(key, value);
  }
  for (const { name = "" } of await indexedDB.databases()) await resultOf(indexedDB.deleteDatabase(name));
  for (const database of databases) await importDatabase(database);
  return {};
}
