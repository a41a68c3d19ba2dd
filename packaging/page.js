// The script of page.html, which becomes the start of orrery.js: it fetches the engine and the
// game, keeps save data in the browser, and works the notice and the buttons.
var Page = {
  URL_OPTIONS: ["seed", "mute", "memory", "time-limit", "ticks", "hash", "stats", "headless"],
  SAVE_FOLDER: "/orrery/",
  errors: [],

  element: function (id) {
    return document.getElementById(id);
  },

  show: function (message, isError) {
    Page.element("message").textContent = message;
    Page.element("notice").className = isError ? "error" : "";
    Page.element("notice").hidden = false;
    Page.element("again").textContent = isError ? "Try again" : "Play again";
    Page.element("again").hidden = false;
  },

  fetchFile: async function (name) {
    var response = await fetch(name + "?" + Module.game.edition);
    if (!response.ok) throw new Error(name + " could not be loaded: status " + response.status);
    return new Uint8Array(await response.arrayBuffer());
  },

  failToLoad: function (error) {
    var fromDisk = "A browser plays this game only from a web server.\n" +
      "In its folder, run: python3 -m http.server\nThen open http://localhost:8000";
    Page.show(location.protocol === "file:" ? fromDisk : String(error.message || error), true);
  },

  // Each file of save data is an item of local storage, named by its path, with a byte a character.
  restoreSaves: function () {
    Object.keys(localStorage).forEach(function (path) {
      if (!path.startsWith(Page.SAVE_FOLDER)) return;
      FS.mkdirTree(PATH.dirname(path));
      FS.writeFile(path, Uint8Array.from(localStorage.getItem(path), function (c) { return c.charCodeAt(0); }));
    });
  },

  // The engine saves by renaming a whole file into place. A full store fails as a full disk does.
  followSaves: function () {
    var NO_SPACE = 51; // ENOSPC, as WASI numbers it
    var rename = FS.rename;
    var unlink = FS.unlink;
    FS.rename = function (from, to) {
      try {
        localStorage.setItem(to, Array.from(FS.readFile(from), function (b) { return String.fromCharCode(b); }).join(""));
      } catch (full) {
        throw new FS.ErrnoError(NO_SPACE);
      }
      rename(from, to);
    };
    FS.unlink = function (path) {
      localStorage.removeItem(path);
      unlink(path);
    };
  },

  download: function (name, bytes) {
    var link = document.createElement("a");
    link.href = URL.createObjectURL(new Blob([bytes]));
    link.download = name;
    link.click();
    setTimeout(function () { URL.revokeObjectURL(link.href); }, 60000);
  },

  // The focus goes back to the game, or the next space bar would press the button again.
  offer: function (id, action) {
    Page.element(id).hidden = false;
    Page.element(id).onclick = function () {
      action();
      Module.canvas.focus({ preventScroll: true });
    };
  },

  started: function (saveRecording) {
    Page.element("notice").hidden = true;
    Page.offer("recording", saveRecording);
    if (!document.fullscreenEnabled) return;
    Page.offer("fullscreen", function () { _canvas_set_fullscreen(!document.fullscreenElement); });
  },

  ended: function (hasStarted) {
    Page.show(hasStarted ? "Thanks for playing." : Page.errors.join("\n"), !hasStarted);
  },
};

Module.game = JSON.parse(Page.element("game").textContent);
Module.canvas = Page.element("canvas");
Module.arguments = Array.from(new URLSearchParams(location.search))
  .filter(function (option) { return Page.URL_OPTIONS.includes(option[0]); })
  .map(function (option) { return "--" + option[0] + (option[1] ? "=" + option[1] : ""); });

Module.printErr = function (line) {
  console.warn(line);
  Page.errors = Page.errors.slice(-30).concat(line);
};
Module.onAbort = function (reason) {
  Page.show("The game has crashed: " + reason, true);
};

// Not streamed, since that needs a server that knows the type of a .wasm file.
Module.instantiateWasm = function (imports, receive) {
  Page.fetchFile("orrery.wasm")
    .then(function (bytes) { return WebAssembly.instantiate(bytes, imports); })
    .then(function (result) { receive(result.instance); })
    .catch(Page.failToLoad);
  return {};
};

Module.preRun = function () {
  try {
    Page.restoreSaves();
    Page.followSaves();
  } catch (forbidden) {
    console.warn("This browser keeps no data for the page, so saves last only until it is closed.");
  }
  addRunDependency("game");
  Page.fetchFile("game.bundle")
    .then(function (bytes) {
      FS.writeFile("game.bundle", bytes, { canOwn: true });
      removeRunDependency("game");
    })
    .catch(Page.failToLoad);
};

Page.element("again").onclick = function () { location.reload(); };
Module.canvas.addEventListener("webglcontextlost", function () {
  Page.show("The browser has taken the graphics away from this page.", true);
});
