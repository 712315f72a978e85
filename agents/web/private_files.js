// Reads and writes the origin private file system.

/** @typedef {{name: string, bytes?: ArrayBuffer, entries?: Entry[]}} Entry A file has `bytes`, and a folder `entries`. */
/** @typedef {FileSystemDirectoryHandle & {values: () => AsyncIterable<Folder | FileSystemFileHandle>}} Folder */

const MAX_LOCK_WAIT_MS = 3000;

/** @type {() => Promise<Folder | undefined>} A file's page and an insecure one have none. */
const rootFolder = async () =>
  /** @type {Folder | undefined} */ (await navigator.storage?.getDirectory().catch(() => undefined));

/** @type {(folder: Folder) => Promise<Entry[]>} */
async function readFolder(folder) {
  const entries = [];
  for await (const handle of folder.values()) {
    const { name } = handle;
    if (handle.kind === "directory") entries.push({ name, entries: await readFolder(handle) });
    else entries.push({ name, bytes: await (await handle.getFile()).arrayBuffer() });
  }
  return entries;
}

/** @type {(folder: FileSystemDirectoryHandle, entries: Entry[]) => Promise<void>} */
async function writeFolder(folder, entries) {
  for (const { name, bytes, entries: children = [] } of entries) {
    if (bytes) {
      const file = await (await folder.getFileHandle(name, { create: true })).createWritable();
      await file.write(bytes);
      await file.close();
    } else {
      await writeFolder(await folder.getDirectoryHandle(name, { create: true }), children);
    }
  }
}

/** @type {(folder: Folder, name: string) => Promise<void>} A closed page's worker keeps its files locked for a moment. */
async function removeEntry(folder, name) {
  const deadline = performance.now() + MAX_LOCK_WAIT_MS;
  for (;;) {
    try {
      return await folder.removeEntry(name, { recursive: true });
    } catch (error) {
      if (performance.now() > deadline) throw error;
    }
  }
}

/** @type {() => Promise<Entry[]>} */
export async function readPrivateFiles() {
  const root = await rootFolder();
  return root ? readFolder(root) : [];
}

/** @type {(entries: Entry[]) => Promise<void>} */
export async function replacePrivateFiles(entries) {
  const root = await rootFolder();
  if (!root) return;
  const names = [];
  for await (const { name } of root.values()) names.push(name);
  for (const name of names) await removeEntry(root, name);
  await writeFolder(root, entries);
}
