// One run of a game: its sandboxed frame, and the page's end of stage/protocol.d.ts.
import { Refusal } from "../project/project.js";
import { measureSounds } from "../project/sounds.js";
import { element } from "./dom.js";
import { EDITION, fetchFile, loadEngine } from "./site.js";

/** @import { Changes, Files, Project } from "../project/project.js" */
/** @import { Moment, Notices, Requests } from "../stage/protocol.js" */

const WEB_RUNTIME = ["orrery.js", "orrery.wasm", "web-licenses.txt"];

export class Runner {
  #frame = element("iframe", {
    title: "The game",
    src: `stage.html${EDITION}`,
    allow: "autoplay *; gamepad *; fullscreen *",
  });
  #channel = new MessageChannel();
  /** @type {Map<number, { resolve: (result: any) => void, reject: (error: Error) => void }>} */
  #waiting = new Map();
  #lastId = 0;
  /** @type {Promise<unknown>} Requests go in order, though some must first wait for a sound or the engine. */
  #queue = Promise.resolve();

  /**
   * @param {HTMLElement} parent
   * @param {Notices} listener
   */
  constructor(parent, listener) {
    this.#frame.setAttribute("sandbox", "allow-scripts");
    this.#frame.addEventListener("load", () => this.#frame.contentWindow?.postMessage("", "*", [this.#channel.port2]), {
      once: true,
    });
    parent.append(this.#frame);

    this.#channel.port1.onmessage = ({ data: { id, result, problem, name, args } }) => {
      if (Object.hasOwn(listener, name)) return Reflect.apply(Reflect.get(listener, name), listener, args);
      const request = this.#waiting.get(id);
      this.#waiting.delete(id);
      return problem === undefined ? request?.resolve(result) : request?.reject(new Refusal(String(problem)));
    };
  }

  /** Requests that are under way are never answered. */
  close() {
    this.#channel.port1.close();
    this.#frame.remove();
  }

  /**
   * @template {keyof Requests} Name
   * @param {Name} name
   * @param {() => Parameters<Requests[Name]> | Promise<Parameters<Requests[Name]>>} prepare
   * @returns {Promise<ReturnType<Requests[Name]>>}
   */
  #request(name, prepare) {
    const answered = this.#queue.then(prepare).then(
      (args) =>
        new Promise((resolve, reject) => {
          this.#waiting.set(++this.#lastId, { resolve, reject });
          this.#channel.port1.postMessage({ id: this.#lastId, name, args });
        }),
    );
    this.#queue = answered.catch(() => {});
    return answered;
  }

  /**
   * @param {Project} project
   * @param {Files} saves
   * @param {Moment} [moment]
   */
  start(project, saves, moment) {
    return this.#request("start", async () => {
      const [wasm, sounds] = await Promise.all([loadEngine(), measureSounds(project.files)]);
      return [{ wasm, project, saves, sounds, moment }];
    });
  }

  /** @param {Changes} changes */
  update(changes) {
    return this.#request("update", async () => [changes, await measureSounds(changes)]);
  }

  /**
   * @param {string} name
   * @param {boolean} isDown
   */
  command(name, isDown) {
    return this.#request("command", () => [name, isDown]);
  }

  capture() {
    return this.#request("capture", () => []);
  }

  /** The files of the finished web game. */
  exportGame() {
    return this.#request("exportGame", async () => {
      const contents = await Promise.all(WEB_RUNTIME.map((name) => fetchFile(`web/${name}`)));
      return [new Map(WEB_RUNTIME.map((name, i) => [name, new Uint8Array(contents[i])]))];
    });
  }

  focus() {
    this.#frame.focus({ preventScroll: true });
    this.#request("focus", () => []).catch(() => {});
  }
}
