// Keeps an exported game's save data in the browser's local storage. The engine reads and writes
// files in memory; each is mirrored by an item, named by its path, with a byte a character.
//
// A game with no `id` puts its page's address before those names, since its default id may be
// another game's too. Where it has no such item, it reads the plain one, which Orrery 1.0 wrote.
var Saves = {
  FOLDER: "/orrery/", // as process_data_folder has it
  /** @type {Map<string, string>} What storage held when this tab last read or wrote it, by path. */
  known: new Map(),
  /** @type {Map<string, string>} What is still to be stored, by path. A deleted file is empty. */
  pending: new Map(),
  /** What the player has been told since the last save that worked. */
  told: "",

  prefix() {
    return Module.game.hasId ? "" : `${location.pathname.replace(/index\.html$/, "")} `;
  },

  /** @param {string} path */
  read(path) {
    const own = localStorage.getItem(Saves.prefix() + path);
    return own === null ? localStorage.getItem(path) || "" : own;
  },

  /**
   * @param {string} path
   * @param {string} contents
   */
  write(path, contents) {
    const prefix = Saves.prefix();
    // An empty item hides a plain one.
    if (contents || (prefix && localStorage.getItem(path))) localStorage.setItem(prefix + path, contents);
    else localStorage.removeItem(prefix + path);
    Saves.known.set(path, contents);
  },

  restore() {
    const prefix = Saves.prefix();
    for (const name of Object.keys(localStorage)) {
      const path = name.startsWith(prefix) ? name.slice(prefix.length) : name;
      const contents = path.startsWith(Saves.FOLDER) && Saves.read(path);
      if (!contents) continue;
      Saves.known.set(path, contents);
      FS.mkdirTree(path.slice(0, path.lastIndexOf("/")));
      FS.writeFile(path, Uint8Array.from(contents, (character) => character.charCodeAt(0)));
    }
  },

  /**
   * A game may save on every tick, so the same thing is said only once.
   * @param {string} message
   * @param {Choices} choices
   */
  tell(message, choices) {
    if (message === Saves.told) return;
    Saves.told = message;
    Page.element("saving-message").textContent = message;
    Page.element("saving-choices").replaceChildren(...Page.makeButtons(choices));
    Page.element("saving").hidden = !message;
    if (message) console.warn(message);
  },

  /** Whether another tab has saved something else where this one is about to. */
  hasConflict() {
    return Array.from(Saves.pending).some(([path, contents]) =>
      ![Saves.known.get(path) || "", contents].includes(Saves.read(path)));
  },

  /** @param {boolean} mayOverwrite */
  flush(mayOverwrite) {
    try {
      if (!mayOverwrite && Saves.hasConflict()) {
        return Saves.tell("This game was saved in another tab, so this tab is not saving.", {
          "Load that save": () => location.reload(),
          "Replace it": () => Saves.flush(true),
        });
      }
      for (const [path, contents] of Saves.pending) {
        Saves.write(path, contents);
        Saves.pending.delete(path);
      }
      Saves.tell("", {});
    } catch (error) {
      const isFull = error instanceof DOMException && error.name === "QuotaExceededError";
      Saves.tell(`Your progress is not being saved: the browser's storage is ${isFull ? "full" : "blocked"}.`, {
        OK: () => (Page.element("saving").hidden = true),
      });
    }
  },

  /**
   * @param {string} path
   * @param {Uint8Array} bytes
   */
  store(path, bytes) {
    if (!path.startsWith(Saves.FOLDER) || path.endsWith(".tmp")) return;
    Saves.pending.set(path, Array.from(bytes, (byte) => String.fromCharCode(byte)).join(""));
    Saves.flush(false);
  },

  open() {
    try {
      Saves.restore();
    } catch (blocked) {
      // The player is told if the game tries to save.
    }

    // The engine saves by renaming a whole file into place.
    const { rename, unlink } = FS;
    FS.rename = (from, to) => {
      rename(from, to);
      Saves.store(to, FS.readFile(to));
    };
    FS.unlink = (path) => {
      unlink(path);
      Saves.store(path, new Uint8Array());
    };
  },
};
