// The project that is open, and keeping it stored.
//
// An example or a link is not stored until it is changed, and then as a new project, so it can
// replace none. Each change is written at once. Other tabs hear of it and follow; if two tabs change
// a project at the same moment, the later one's version becomes a copy.
import { NAME_LIMIT, applyChanges, changesBetween, checkFiles } from "./project.js";
import { STORE_NAME, loadProject, saveGameData, saveProject } from "./store.js";

/** @import { Changes, Files, Project } from "./project.js" */

/**
 * @typedef {object} WorkspaceListener
 * @property {() => void} saveStateChanged Or the project's id or name.
 * @property {(changes: Changes, hasNewMain: boolean) => void} changedElsewhere
 * @property {(message: string) => void} warn
 */

/** @type {BroadcastChannel | undefined} */
let tabs;
try {
  tabs = new BroadcastChannel(STORE_NAME);
} catch {
  // Firefox refuses where storage is blocked, and then there is no stored project to hear of.
}

/**
 * Tells the other tabs that a project has changed or gone.
 * @param {string} id
 */
export const announce = (id) => tabs?.postMessage(id);

// Not randomUUID, which a page served without TLS lacks.
const newId = () => Array.from(crypto.getRandomValues(new Uint32Array(2)), (word) => word.toString(36)).join("");

export class Workspace {
  /** @type {Changes} */
  #unsaved = new Map();
  /** @type {Changes} */
  #unsavedGameData = new Map();
  #isDirty = false;
  #isWritingEdits = false;
  /** @type {Promise<void> | null} */
  #saving = null;
  #closing = new AbortController();
  #listener;
  #revision;

  /**
   * @param {{ project: Project, id?: string, revision?: number, saves?: Files }} source
   * @param {WorkspaceListener} listener
   */
  constructor({ project, id, revision = 0, saves = new Map() }, listener) {
    this.project = project;
    /** Null until it is stored. */
    this.id = id ?? null;
    this.saves = saves;
    /** @type {Error | null} Why the last write failed. */
    this.problem = null;
    this.#revision = revision;
    this.#listener = listener;
    tabs?.addEventListener("message", ({ data }) => data === this.id && this.follow(), {
      signal: this.#closing.signal,
    });
  }

  /** Whether closing the page would lose an edit. */
  get hasUnsavedEdits() {
    return this.#isDirty || this.#isWritingEdits;
  }

  close() {
    this.#closing.abort();
  }

  /**
   * All of the changes are made, or none and it throws a Refusal.
   * @param {Changes} changes
   * @param {{ name?: string, main?: string }} [fields]
   */
  change(changes, fields = {}) {
    const files = new Map(this.project.files);
    applyChanges(files, changes);
    checkFiles(files);

    this.project = { ...this.project, ...fields, files };
    for (const [path, bytes] of changes) this.#unsaved.set(path, bytes);
    this.#isDirty = true;
    this.save();
  }

  /**
   * What the game saves does not make a project of an example.
   * @param {Changes} changes
   */
  changeGameData(changes) {
    applyChanges(this.saves, changes);
    for (const [path, bytes] of changes) this.#unsavedGameData.set(path, bytes);
    if (this.id && !this.problem) this.save();
  }

  /** Resolves when all is written, or `problem` says why not. */
  save() {
    this.#saving ??= this.#writeAll().finally(() => {
      this.#saving = null;
      this.#listener.saveStateChanged();
    });
    this.#listener.saveStateChanged();
    return this.#saving;
  }

  async #writeAll() {
    try {
      while (this.#isDirty || (this.id && this.#unsavedGameData.size > 0)) {
        await (this.#isDirty ? this.#writeEdits() : this.#writeGameData());
      }
      this.problem = null;
    } catch (error) {
      this.problem = /** @type {Error} */ (error);
    }
  }

  async #writeEdits() {
    const { name, main, files } = this.project;
    const changes = this.id ? this.#unsaved : files;
    const entry = { id: this.id ?? newId(), name, main, revision: this.#revision + 1, changed: Date.now() };
    this.#unsaved = new Map();
    this.#isDirty = false;

    this.#isWritingEdits = true;
    try {
      if (!(await saveProject(entry, changes))) return this.#becomeCopy();
    } catch (error) {
      this.#unsaved = new Map([...changes, ...this.#unsaved]);
      this.#isDirty = true;
      throw error;
    } finally {
      this.#isWritingEdits = false;
    }

    // Otherwise a browser that is short of room may clear the site's data.
    if (!this.id) navigator.storage?.persist?.().catch(() => {});
    this.id = entry.id;
    this.#revision = entry.revision;
    announce(entry.id);
  }

  async #writeGameData() {
    const changes = this.#unsavedGameData;
    this.#unsavedGameData = new Map();
    try {
      await saveGameData(/** @type {string} */ (this.id), changes);
    } catch (error) {
      this.#unsavedGameData = new Map([...changes, ...this.#unsavedGameData]);
      throw error;
    }
  }

  #forgetStored() {
    this.id = null;
    this.#revision = 0;
    this.#unsavedGameData = new Map(this.saves);
  }

  #becomeCopy() {
    const name = `${this.project.name.slice(0, NAME_LIMIT - 7)} (copy)`;
    this.#listener.warn(`Another tab has changed this project too. Both versions are kept: this one is now “${name}”.`);
    this.project = { ...this.project, name };
    this.#forgetStored();
    this.#isDirty = true;
  }

  /** Takes up what is stored, unless there are edits here: those find the conflict as they are written. */
  async follow() {
    const { id } = this;
    const stored = id && (await loadProject(id).catch(() => undefined));
    if (!id || id !== this.id || stored === undefined || this.hasUnsavedEdits || this.#closing.signal.aborted) return;

    if (!stored) {
      this.#forgetStored();
      this.#listener.warn("This project has been deleted. It is still open here, and an edit will store it again.");
    } else if (stored.revision > this.#revision) {
      const before = this.project;
      this.project = stored.project;
      this.#revision = stored.revision;
      this.#listener.changedElsewhere(
        changesBetween(before.files, stored.project.files),
        before.main !== stored.project.main,
      );
    }
    this.#listener.saveStateChanged();
  }
}
