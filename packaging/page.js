// The script of page.html, which becomes the start of orrery.js: it fetches the engine and the
// game, and works the notice and the buttons. page_saves.js keeps the save data.

/** @typedef {Record<string, () => void>} Choices Buttons, by their labels. */
/** @typedef {{ restart: () => void, saveRecording: () => void, openGallery: (() => void) | null }} Run */

var Page = {
  URL_FLAGS: ["mute", "hash", "stats", "headless"],
  URL_VALUES: ["seed", "memory", "time-limit", "ticks"],
  REMARK_SECONDS: 5,
  query: new URLSearchParams(location.search),
  /** @type {string[]} The latest of stderr. */
  errors: [],
  /** @type {Run | null} Null until the game starts. */
  run: null,
  remarkTimer: 0,

  /** @param {string} id */
  element(id) {
    return /** @type {HTMLElement} */ (document.getElementById(id));
  },

  /**
   * Whether the URL turns a flag on, as `?mute` and `?mute=1` do, or off.
   * @param {string} name
   * @param {boolean} byDefault
   */
  flag(name, byDefault) {
    const value = Page.query.get(name);
    return value === null ? byDefault : !/^(0|false|no|off)$/i.test(value);
  },

  options() {
    const flags = Page.URL_FLAGS.filter((name) => Page.flag(name, false));
    const values = Page.URL_VALUES.filter((name) => Page.query.get(name));
    return [...flags.map((name) => `--${name}`), ...values.map((name) => `--${name}=${Page.query.get(name)}`)];
  },

  /**
   * The focus goes back to the game, or the next space bar would press the button again.
   * @param {HTMLElement} button
   * @param {() => void} action
   */
  connect(button, action) {
    button.onclick = () => {
      action();
      Module.canvas.focus({ preventScroll: true });
    };
    return button;
  },

  /** @param {Choices} choices */
  makeButtons(choices) {
    return Object.entries(choices).map(([textContent, action]) =>
      Page.connect(Object.assign(document.createElement("button"), { textContent }), action));
  },

  /**
   * Covers the game.
   * @param {string} message
   * @param {Choices} choices
   */
  show(message, choices, details = "") {
    Page.element("message").textContent = message;
    Page.element("details").textContent = details;
    Page.element("choices").replaceChildren(...Page.makeButtons(choices));
    Page.element("notice").hidden = false;
  },

  /** @param {string} message */
  fail(message, details = "") {
    Page.show(message, { "Try again": () => location.reload() }, details);
  },

  /** @param {string} text */
  remark(text) {
    const remark = Object.assign(Page.element("remark"), { textContent: text, hidden: false });
    clearTimeout(Page.remarkTimer);
    Page.remarkTimer = window.setTimeout(() => (remark.hidden = true), 1000 * Page.REMARK_SECONDS);
  },

  /** @param {string} name */
  async fetchFile(name) {
    try {
      const response = await fetch(`${name}?${Module.game.edition}`);
      if (!response.ok) throw new Error(`status ${response.status}`);
      return new Uint8Array(await response.arrayBuffer());
    } catch (error) {
      throw new Error(`${name} could not be loaded (${/** @type {Error} */ (error).message})`);
    }
  },

  /** @param {Error} error */
  failToLoad(error) {
    if (location.protocol !== "file:") return Page.fail(`The game cannot start: ${error.message}.`);
    Page.fail("A browser plays this game only from a web server.\n" +
      "In its folder, run: python3 -m http.server\nThen open http://localhost:8000");
  },

  /**
   * Not streamed, since that needs a server that knows the type of a .wasm file.
   * @param {WebAssembly.Imports} imports
   */
  async loadEngine(imports) {
    const bytes = await Page.fetchFile("orrery.wasm");
    try {
      return (await WebAssembly.instantiate(bytes, imports)).instance;
    } catch (error) {
      console.warn(String(error));
      // A server may cut the file short, or send a page of its own instead.
      if (bytes.length !== Module.game.engineSize) throw new Error("orrery.wasm is damaged or incomplete");
      throw new Error("it needs WebAssembly with SIMD, which this browser cannot run");
    }
  },

  async loadGame() {
    const name = Page.flag("replay", false) ? "replay.orrery" : "game.bundle";
    addRunDependency("game");
    FS.writeFile(name, await Page.fetchFile(name), { canOwn: true });
    removeRunDependency("game");
  },

  /**
   * @param {string} name
   * @param {Uint8Array<ArrayBuffer>} bytes
   */
  download(name, bytes) {
    const href = URL.createObjectURL(new Blob([bytes]));
    Object.assign(document.createElement("a"), { href, download: name }).click();
    setTimeout(() => URL.revokeObjectURL(href), 60000);
  },

  /** @param {Run} run */
  started(run) {
    Page.run = run;
    Page.connect(Page.element("recording"), run.saveRecording);
    Page.connect(Page.element("fullscreen"), () => document.documentElement.requestFullscreen().catch(console.warn));
    Page.element("fullscreen").hidden = !document.fullscreenEnabled;
    if (run.openGallery) Page.connect(Page.element("gallery"), run.openGallery).hidden = false;
    Page.playing();
  },

  playing() {
    Page.element("notice").hidden = true;
  },

  /**
   * Puts the buttons' strip on the side where it takes the least from the game.
   * @param {number} aspect Of the game.
   * @param {boolean} hasButtons
   */
  layOut(aspect, hasButtons) {
    const isHidden = !Page.flag("buttons", hasButtons) || document.fullscreenElement instanceof Element;
    Page.element("buttons").toggleAttribute("hidden", isHidden);
    document.body.classList.toggle("wide", innerWidth + 1 >= aspect * innerHeight);
  },

  /**
   * @param {string} message
   * @param {Choices} choices
   */
  showWithRecording(message, choices, details = "") {
    Page.show(message, Page.run ? { ...choices, "Save recording": Page.run.saveRecording } : choices, details);
  },

  /** @param {string} error */
  stopped(error) {
    const message = "The game has stopped. A recording lets its author see why.";
    if (Page.run) Page.showWithRecording(message, { "Start again": Page.run.restart }, error);
  },

  lostGraphics() {
    Page.show("The game is paused until the browser gives its graphics back.", { Reload: () => location.reload() });
  },

  /** @param {boolean} hasStarted */
  ended(hasStarted) {
    if (hasStarted) Page.showWithRecording("Thanks for playing.", { "Play again": () => location.reload() });
    else Page.fail("The game cannot start.", Page.errors.join("\n").replace(/^orrery: /gm, ""));
  },
};

Module.game = JSON.parse(String(Page.element("game").textContent));
Module.canvas = /** @type {HTMLCanvasElement} */ (Page.element("canvas"));
Module.arguments = Page.options();

Module.printErr = (line) => {
  console.warn(line);
  Page.errors = Page.errors.slice(-30).concat(line);
};
Module.onAbort = (reason) => Page.fail("The game has crashed.", String(reason));

Module.instantiateWasm = (imports, receive) => {
  Page.loadEngine(imports).then(receive).catch(Page.failToLoad);
  return {};
};

Module.preRun = () => {
  Saves.open();
  Page.loadGame().catch(Page.failToLoad);
};
