// ESLint's recommended rules, with the globals that each kind of file has.
"use strict";
const { createRequire } = require("node:module");
const path = require("node:path");

const installed = createRequire(path.join(__dirname, "../../.tools/eslint/"));
const { browser, node } = installed("globals");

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
    // The runtime's files are pasted into one script. tsc checks their names, by packaging/runtime.d.ts.
    files: ["engine/**", "packaging/**"],
    languageOptions: { sourceType: "script" },
    rules: { "no-undef": "off", "no-unused-vars": ["error", { caughtErrors: "none", vars: "local" }] },
  },
  {
    files: ["engine/**"],
    rules: {
      "no-restricted-syntax": ["error", {
        selector: "ObjectPattern, ArrayPattern, ChainExpression, ObjectExpression > SpreadElement",
        message: "The minifier of Emscripten 3.1.6 drops or refuses this.",
      }],
    },
  },
  { files: ["scripts/**", "tests/**"], languageOptions: { sourceType: "commonjs", globals: node } },
  { files: ["playground/**"], languageOptions: { sourceType: "module", globals: browser } },
  { files: ["playground/make/**"], languageOptions: { globals: node } },
  // Some of their functions are sent to the page.
  { files: ["tests/web/**", "tests/playground/**", "tests/bench/**"], languageOptions: { globals: browser } },
];
