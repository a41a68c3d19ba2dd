// The engine's instance, as engine/app/playground/calls.h offers it, and its files in memory.
import { Refusal } from "../project/project.js";

/** @import { Bytes, Changes, Files } from "../project/project.js" */

/**
 * The part of Emscripten's file system that is used here.
 * @typedef {object} FileSystem
 * @property {(path: string) => Bytes} readFile
 * @property {(path: string, bytes: Bytes) => void} writeFile
 * @property {(path: string) => string[]} readdir
 * @property {(path: string) => { exists: boolean }} analyzePath
 * @property {(path: string) => { mode: number }} stat
 * @property {(mode: number) => boolean} isDir
 * @property {(path: string) => void} mkdirTree
 * @property {(path: string) => void} chdir
 * @property {(path: string) => void} rmdir
 * @property {(path: string) => void} unlink
 * @property {(from: string, to: string) => void} rename
 */

/**
 * @typedef {object} Module
 * @property {FileSystem} FS
 * @property {(name: string, returns: string | null, types: string[], args: unknown[]) => any} ccall
 */

const KEPT_LINES = 30;

export class Engine {
  /** @type {string[]} The latest of stderr. */
  #complaints = [];
  /** @type {Module} */
  #module = /** @type {never} */ (null);
  #isOwnChange = false;
  /** @type {Record<string, number>} Read by engine/assets/sound_web.c. */
  soundLengths = {};

  /**
   * @param {ArrayBuffer} wasmBinary
   * @param {HTMLCanvasElement} canvas
   * @param {() => void} onPrint
   */
  async load(wasmBinary, canvas, onPrint) {
    const createEngine = /** @type {(settings: object) => Promise<Module>} */ (Reflect.get(window, "createEngine"));
    this.#module = await createEngine({
      wasmBinary,
      canvas,
      game: { soundLengths: this.soundLengths },
      print(/** @type {string} */ line) {
        console.log(line);
        onPrint();
      },
      printErr: (/** @type {string} */ line) => {
        console.warn(line);
        this.#complaints = [...this.#complaints.slice(-KEPT_LINES), line];
      },
    });
  }

  /**
   * Calls playground_NAME.
   * @param {string} name
   * @param {"string" | "number" | null} returns
   * @param {...(string | number | boolean)} args
   */
  call(name, returns, ...args) {
    return this.#module.ccall(
      `playground_${name}`,
      returns,
      args.map((arg) => typeof arg),
      args,
    );
  }

  /**
   * For a function that returns false, having said why on stderr. Returns its warnings.
   * @param {string} name
   * @param {...(string | number)} args
   */
  attempt(name, ...args) {
    this.#complaints = [];
    const hasSucceeded = this.call(name, "number", ...args);
    const said = this.#complaints.join("\n").replace(/^orrery: /gm, "");
    if (!hasSucceeded) throw new Refusal(said);
    return said;
  }

  /**
   * @param {string} folder
   * @param {Changes} changes
   */
  write(folder, changes) {
    const { FS } = this.#module;
    FS.mkdirTree(folder);
    // Each file is made anew, so that the engine's watcher sees two edits within a millisecond.
    for (const path of changes.keys()) this.remove(`${folder}/${path}`);
    for (const [path, bytes] of changes) {
      if (!bytes) continue;
      const full = `${folder}/${path}`;
      const parent = full.slice(0, full.lastIndexOf("/"));
      FS.mkdirTree(parent);
      FS.writeFile(full, bytes);
    }
  }

  /** @param {string} path Of a file or a folder, which need not exist. */
  remove(path) {
    const { FS } = this.#module;
    if (!FS.analyzePath(path).exists) return;
    if (FS.isDir(FS.stat(path).mode)) {
      for (const name of this.#list(path)) this.remove(`${path}/${name}`);
      FS.rmdir(path);
      return;
    }
    this.#isOwnChange = true;
    FS.unlink(path);
    this.#isOwnChange = false;
  }

  /** @param {string} folder */
  #list(folder) {
    return this.#module.FS.readdir(folder).filter((name) => name !== "." && name !== "..");
  }

  /** @param {string} path */
  read(path) {
    return this.#module.FS.readFile(path);
  }

  /**
   * @param {string} folder
   * @returns {Files}
   */
  readFolder(folder) {
    const { FS } = this.#module;
    /** @type {Files} */
    const files = new Map();
    for (const name of this.#list(folder)) {
      const path = `${folder}/${name}`;
      if (!FS.isDir(FS.stat(path).mode)) files.set(name, FS.readFile(path));
      else for (const [inner, bytes] of this.readFolder(path)) files.set(`${name}/${inner}`, bytes);
    }
    return files;
  }

  /** @param {string} folder */
  enter(folder) {
    this.#module.FS.mkdirTree(folder);
    this.#module.FS.chdir(folder);
  }

  /**
   * Hears of each file that the engine writes, which it does by renaming a whole one into place, or
   * removes. A path is as the engine gave it.
   * @param {(path: string, bytes: Bytes | null) => void} listener
   */
  followWrites(listener) {
    const { FS } = this.#module;
    const { rename, unlink } = FS;
    FS.rename = (from, to) => {
      rename(from, to);
      listener(to, FS.readFile(to));
    };
    FS.unlink = (path) => {
      unlink(path);
      if (!this.#isOwnChange) listener(path, null);
    };
  }
}
