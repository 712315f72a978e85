// Reads and writes whole IndexedDB databases.

/** @typedef {{name: string, keyPath: string | string[], unique: boolean, multiEntry: boolean}} Index */
/** @typedef {{name: string, keyPath: string | string[] | null, autoIncrement: boolean, nextKey?: number, indexes: Index[], rows: any[][]}} Store */
/** @typedef {{name: string, version: number, stores: Store[]}} Database */

/** @type {<T>(request: IDBRequest<T>) => Promise<T>} */
const resultOf = (request) =>
  new Promise((resolve, reject) => {
    request.onsuccess = () => resolve(request.result);
    request.onerror = () => reject(request.error);
  });

/** @type {() => Promise<string[]>} */
export const databaseNames = async () => (await indexedDB.databases()).map(({ name = "" }) => name);

/** @type {(name: string) => Promise<unknown>} */
export const deleteDatabase = (name) => resultOf(indexedDB.deleteDatabase(name));

/** @type {(database: IDBDatabase, name: string) => Promise<number | undefined>} Adds a row to see its key, and undoes that. */
async function nextKeyOf(database, name) {
  const transaction = database.transaction(name, "readwrite");
  return new Promise((resolve) => {
    const adding = transaction.objectStore(name).add({});
    adding.onerror = () => resolve(undefined);
    adding.onsuccess = () => {
      resolve(Number(adding.result));
      transaction.abort();
    };
  });
}

/** @type {(database: IDBDatabase, name: string) => Promise<Store>} */
async function readStore(database, name) {
  const store = database.transaction(name).objectStore(name);
  const { keyPath, autoIncrement } = store;
  const indexes = [...store.indexNames]
    .map((index) => store.index(index))
    .map(({ name, keyPath, unique, multiEntry }) => ({ name, keyPath, unique, multiEntry }));
  const [keys, values] = await Promise.all([resultOf(store.getAllKeys()), resultOf(store.getAll())]);
  const nextKey = autoIncrement ? await nextKeyOf(database, name) : undefined;
  return { name, keyPath, autoIncrement, nextKey, indexes, rows: keys.map((key, index) => [key, values[index]]) };
}

/** @type {(name: string) => Promise<Database>} */
export async function readDatabase(name) {
  const database = await resultOf(indexedDB.open(name));
  try {
    const stores = [];
    for (const storeName of database.objectStoreNames) stores.push(await readStore(database, storeName));
    return { name, version: database.version, stores };
  } finally {
    database.close();
  }
}

/** @type {(store: IDBObjectStore, key: number) => void} Makes an empty store go on counting after this key. */
function useUpKey(store, key) {
  /** @type {unknown} */
  let row = key;
  if (store.keyPath === null) {
    store.put(row, key);
  } else {
    for (const name of String(store.keyPath).split(".").reverse()) row = { [name]: row };
    store.put(row);
  }
  store.delete(key);
}

/** @type {(database: Database) => Promise<void>} Creates the database whole, or not at all. */
export async function createDatabase({ name, version, stores }) {
  const opening = indexedDB.open(name, version);
  opening.onupgradeneeded = () => {
    for (const { name, keyPath, autoIncrement, nextKey = 1, indexes, rows } of stores) {
      const store = opening.result.createObjectStore(name, { keyPath, autoIncrement });
      for (const index of indexes) store.createIndex(index.name, index.keyPath, index);
      if (nextKey > 1) useUpKey(store, nextKey - 1);
      for (const [key, value] of rows) store.put(value, keyPath === null ? key : undefined);
    }
  };
  (await resultOf(opening)).close();
}
