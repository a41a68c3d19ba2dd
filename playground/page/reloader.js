// Decides when the game gets the edits that are being typed.

/** @import { Bytes, Changes } from "../project/project.js" */

// Half a word can be valid code that resets a variable, so code waits for a pause in the typing. A
// number has no such stage.
const PAUSE_MILLISECONDS = 150;

export class Reloader {
  /** Without this, typed edits wait for `flush`. */
  isAutomatic = true;
  /** @type {Changes} */
  #pending = new Map();
  #timer = 0;
  #send;
  #onWaiting;

  /**
   * @param {(changes: Changes) => void} send
   * @param {(isWaiting: boolean) => void} onWaiting Whether there are edits that only `flush` will send.
   */
  constructor(send, onWaiting) {
    this.#send = send;
    this.#onWaiting = onWaiting;
  }

  /**
   * @param {string} path
   * @param {Bytes} bytes
   * @param {boolean} isNumber
   */
  typed(path, bytes, isNumber) {
    const isAlone = this.#pending.size === 0;
    this.#pending.set(path, bytes);
    clearTimeout(this.#timer);
    if (!this.isAutomatic) this.#onWaiting(true);
    else if (isNumber && isAlone) this.flush();
    else this.#timer = window.setTimeout(() => this.flush(), PAUSE_MILLISECONDS);
  }

  /** @param {string} path */
  isWaiting(path) {
    return this.#pending.has(path);
  }

  /** @param {Changes} [more] To go with those that are waiting. */
  flush(more = new Map()) {
    const changes = new Map([...this.#pending, ...more]);
    this.clear();
    if (changes.size > 0) this.#send(changes);
  }

  clear() {
    clearTimeout(this.#timer);
    this.#pending = new Map();
    this.#onWaiting(false);
  }
}
