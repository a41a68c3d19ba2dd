// ESLint's recommended rules, with the globals that each kind of file has.
"use strict";
const { createRequire } = require("node:module");
const path = require("node:path");

const installed = createRequire(path.join(__dirname, "../../.tools/eslint/"));
const { browser, node } = installed("globals");

// The runtime's files are pasted into one script, beside what Emscripten defines. A C function is
// called by its name after an underscore.
const RUNTIME = `
  Canvas Page Speaker
  FS GLctx HEAP16 HEAP32 HEAPF64 HEAPU8 LibraryManager Module PATH UTF8ToString addRunDependency
  allocateUTF8OnStack err mergeInto removeRunDependency stackRestore stackSave
  _canvas_on_blur _canvas_on_finger _canvas_on_key _canvas_on_pointer _canvas_on_text
  _canvas_on_touch_screen _canvas_on_wheel _canvas_set_fullscreen _page_on_save_recording _speaker_stop`;
const runtime = Object.fromEntries(RUNTIME.match(/\w+/g).map((name) => [name, "readonly"]));

module.exports = [
  installed("@eslint/js").configs.recommended,
  {
    rules: {
      eqeqeq: "error",
      "no-redeclare": ["error", { builtinGlobals: false }],
      "no-unused-vars": ["error", { caughtErrors: "none" }],
    },
  },
  {
    files: ["engine/**", "packaging/**"],
    languageOptions: { sourceType: "script", globals: { ...browser, ...runtime } },
  },
  { files: ["scripts/**", "tests/**"], languageOptions: { sourceType: "commonjs", globals: node } },
  { files: ["playground/**"], languageOptions: { sourceType: "module", globals: browser } },
  { files: ["playground/make/**"], languageOptions: { globals: node } },
  // Some of their functions are sent to the page.
  { files: ["tests/web/**", "tests/playground/**", "tests/bench/**"], languageOptions: { globals: browser } },
];
