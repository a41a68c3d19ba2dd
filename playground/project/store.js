// Projects in the browser's IndexedDB. Each change is one transaction, so a crash leaves a project
// whole. A project has a revision, and a write that was not based on the latest is refused.
import { openDB } from "idb";

/** @import { Changes, Files, Project } from "./project.js" */
/** @typedef {{ id: string, name: string, main: string, revision: number, changed: number }} Entry */
/** @typedef {"files" | "saves"} FileStore Of a project's own files, and of its game's save data. */
/** @typedef {import("idb").IDBPTransaction<unknown, string[], "readwrite">} Transaction */

const VERSION = 1;
const STORES = ["projects", "files", "saves"];

/** Two playgrounds on one site keep their projects apart. */
export const STORE_NAME = `orrery-playground:${new URL(".", location.href).pathname}`;

/** @type {Promise<import("idb").IDBPDatabase> | null} */
let connection = null;

async function connect() {
  connection ??= openDB(STORE_NAME, VERSION, {
    upgrade(database) {
      database.createObjectStore("projects", { keyPath: "id" });
      database.createObjectStore("files");
      database.createObjectStore("saves");
    },
    blocking() {
      connection?.then((database) => database.close());
      connection = null;
    },
    terminated() {
      connection = null;
    },
  });
  try {
    return await connection;
  } catch (error) {
    connection = null;
    throw error;
  }
}

/**
 * Files are keyed by [id, path], and an array sorts after every string.
 * @param {string} id
 */
const filesOf = (id) => IDBKeyRange.bound([id], [id, []]);

/**
 * Runs `work` in a transaction, which is undone if it throws, and waits until that is on the disk.
 * @template Result
 * @param {(transaction: Transaction) => Promise<Result>} work
 */
async function transact(work) {
  const transaction = (await connect()).transaction(STORES, "readwrite", { durability: "strict" });
  const working = work(transaction).catch((error) => {
    if (!transaction.error) transaction.abort();
    throw error;
  });
  const [result] = await Promise.all([working, transaction.done]);
  return result;
}

/**
 * The one changed last comes first.
 * @returns {Promise<Entry[]>}
 */
export async function listProjects() {
  return (await (await connect()).getAll("projects")).sort((a, b) => b.changed - a.changed);
}

/**
 * @param {string} id
 * @returns {Promise<{ project: Project, revision: number, saves: Files } | null>}
 */
export async function loadProject(id) {
  const transaction = (await connect()).transaction(STORES);
  /** @param {FileStore} name */
  async function readFiles(name) {
    const store = transaction.objectStore(name);
    const [keys, values] = await Promise.all([store.getAllKeys(filesOf(id)), store.getAll(filesOf(id))]);
    return new Map(keys.map((key, i) => [/** @type {string[]} */ (key)[1], values[i]]));
  }

  const entry = transaction.objectStore("projects").get(id);
  const [found, files, saves] = await Promise.all([entry, readFiles("files"), readFiles("saves")]);
  return found ? { project: { name: found.name, main: found.main, files }, revision: found.revision, saves } : null;
}

/**
 * @param {Transaction} transaction
 * @param {FileStore} name
 * @param {string} id
 * @param {Changes} changes
 */
function writeFiles(transaction, name, id, changes) {
  const store = transaction.objectStore(name);
  // A view would be stored with the whole of its buffer.
  return Promise.all(
    Array.from(changes, async ([path, bytes]) =>
      bytes ? store.put(bytes.slice(), [id, path]) : store.delete([id, path]),
    ),
  );
}

/**
 * False, with nothing written, unless the stored revision is the one before the entry's. That of a
 * project that is not stored is 0.
 * @param {Entry} entry
 * @param {Changes} changes
 */
export function saveProject(entry, changes) {
  return transact(async (transaction) => {
    const projects = transaction.objectStore("projects");
    if (((await projects.get(entry.id))?.revision ?? 0) !== entry.revision - 1) return false;
    await Promise.all([projects.put(entry), writeFiles(transaction, "files", entry.id, changes)]);
    return true;
  });
}

/**
 * @param {string} id
 * @param {Changes} changes
 */
export function saveGameData(id, changes) {
  return transact((transaction) => writeFiles(transaction, "saves", id, changes));
}

/** @param {string} id */
export function deleteProject(id) {
  return transact((transaction) =>
    Promise.all(STORES.map((name) => transaction.objectStore(name).delete(name === "projects" ? id : filesOf(id)))),
  );
}
