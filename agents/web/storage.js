// An origin's storage as JSON, for checkpoints. docs/flows.md#checkpoints has the format.

import { createDatabase, databaseNames, deleteDatabase, readDatabase } from "./databases.js";
import { readPrivateFiles, replacePrivateFiles } from "./private_files.js";
import { CannotHold, TooLarge, ValueEncoder, decodeValue } from "./stored_values.js";

/** @typedef {import("./databases.js").Database} Database */

/**
 * While storage is being replaced, each old database has a copy whose name begins with this. The database that has
 * exactly this name is written last, and holds the backup's id, the local storage and the private files.
 */
const BACKUP = "tapsight-backup:";

/** The JSON text on its way to or from the host, which cannot take it in one message. */
let transferred = "";

const siteDatabases = async () => (await databaseNames()).filter((name) => !name.startsWith(BACKUP));
const backupCopies = async () => (await databaseNames()).filter((name) => name.startsWith(`${BACKUP}:`));

/** @type {(storage: Storage) => [string, string | null][]} `Object.entries` would miss a key such as "length". */
function itemsOf(storage) {
  const keys = Array.from({ length: storage.length }, (_, index) => storage.key(index) ?? "");
  return keys.map((key) => [key, storage.getItem(key)]);
}

/** @type {(storage: Storage, items?: [string, string][]) => void} */
function replaceItems(storage, items) {
  storage.clear();
  for (const [key, value] of items ?? []) storage.setItem(key, value);
}

/** @type {(name: string, encoder: ValueEncoder) => Promise<Database>} */
async function exportDatabase(name, encoder) {
  const database = await readDatabase(name);
  for (const store of database.stores) {
    try {
      for (const row of store.rows) [row[0], row[1]] = [await encoder.encode(row[0]), await encoder.encode(row[1])];
    } catch (error) {
      if (error instanceof CannotHold) error.message += ` in the store ${store.name} of the database ${name}`;
      throw error;
    }
  }
  return database;
}

/** @type {(request: {maxLength: number}) => Promise<object>} Leaves the JSON for `takePart`. */
async function exportStorage({ maxLength }) {
  if (!/^(https?|file):$/.test(location.protocol)) return { refusal: "no site is open" };
  const encoder = new ValueEncoder(maxLength);
  const databases = [];
  try {
    for (const name of await siteDatabases()) databases.push(await exportDatabase(name, encoder));
    const local = await encoder.encode(itemsOf(localStorage));
    const session = await encoder.encode(itemsOf(sessionStorage));
    const text = JSON.stringify({ local, session, databases, files: await encoder.encode(await readPrivateFiles()) });
    if (text.length > maxLength) return { isTooLarge: true };
    transferred = text;
  } catch (error) {
    if (error instanceof CannotHold) return { cannotHold: error.message };
    if (error instanceof TooLarge || error instanceof RangeError) return { isTooLarge: true };
    throw error;
  }
  return {
    address: location.href,
    summary: `${localStorage.length + sessionStorage.length} storage items, ${databases.length} databases`,
    length: transferred.length,
  };
}

/** @type {(request: {address: string}) => Promise<object>} Has no `session` if this tab is at another origin. */
async function exportSession({ address }) {
  if (new URL(address).origin !== location.origin) return {};
  return { session: await new ValueEncoder(0).encode(itemsOf(sessionStorage)) };
}

/** @type {(request: {length: number}) => object} A part never ends inside a surrogate pair. */
function takePart({ length }) {
  const end = Number(transferred.codePointAt(length - 1)) > 0xffff ? length + 1 : length;
  const part = transferred.slice(0, end);
  transferred = transferred.slice(end);
  return { part };
}

/** @type {(request: {part: string}) => object} */
function addPart({ part }) {
  transferred += part;
  return {};
}

/** Replaces all of the origin's storage with the JSON from `addPart`. */
async function importStorage() {
  /** @type {{local: unknown, session: unknown, databases: Database[], files?: unknown}} */
  const { local, session, databases, files } = JSON.parse(transferred);
  transferred = "";
  for (const store of databases.flatMap(({ stores }) => stores))
    store.rows = store.rows.map((row) => row.map(decodeValue));
  replaceItems(localStorage, decodeValue(local));
  replaceItems(sessionStorage, decodeValue(session));
  for (const name of await siteDatabases()) await deleteDatabase(name);
  for (const database of databases) await createDatabase(database);
  if (files) await replacePrivateFiles(decodeValue(files));
  return {};
}

async function dropStorageBackup() {
  for (const name of [BACKUP, ...(await backupCopies())]) await deleteDatabase(name);
  return {};
}

/** @type {(request: {id: string}) => Promise<object>} The copy stays in the browser, so it can hold any value. */
async function backUpStorage({ id }) {
  await dropStorageBackup();
  for (const name of await siteDatabases())
    await createDatabase({ ...(await readDatabase(name)), name: `${BACKUP}:${name}` });
  const rows = [
    [id, itemsOf(localStorage)],
    [[], await readPrivateFiles()],
  ]; // An array sorts after any text.
  const store = { name: "local", keyPath: null, autoIncrement: false, indexes: [], rows };
  await createDatabase({ name: BACKUP, version: 1, stores: [store] });
  return {};
}

/** @type {(request: {id: string, session: unknown}) => Promise<object>} Until the backup is whole, nothing is replaced. */
async function rollBackStorage({ id, session }) {
  replaceItems(sessionStorage, decodeValue(session));
  if (!(await databaseNames()).includes(BACKUP)) return {};
  const [[backupId, local] = [], [, files] = []] = (await readDatabase(BACKUP)).stores[0]?.rows ?? [];
  if (backupId !== id) return {};
  replaceItems(localStorage, local);
  if (files) await replacePrivateFiles(files);
  for (const name of await siteDatabases()) await deleteDatabase(name);
  for (const name of await backupCopies())
    await createDatabase({ ...(await readDatabase(name)), name: name.slice(BACKUP.length + 1) });
  return {};
}

export const storageTools = {
  exportStorage,
  exportSession,
  takePart,
  addPart,
  importStorage,
  backUpStorage,
  rollBackStorage,
  dropStorageBackup,
};
