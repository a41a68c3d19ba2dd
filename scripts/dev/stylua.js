// node stylua.js [--check] FILE...: formats Lua files as .stylua.toml says.
//
// StyLua's own WebAssembly build reads Lua 5.4, where conda-forge's program reads only Lua 5.1.
"use strict";
const fs = require("node:fs");
const path = require("node:path");

const root = path.join(__dirname, "../..");
const stylua = require(path.join(root, ".tools/stylua/node_modules/@johnnymorganz/stylua"));

const ENUMS = {
  syntax: stylua.LuaVersion,
  indent_type: stylua.IndentType,
  call_parentheses: stylua.CallParenType,
  collapse_simple_statement: stylua.CollapseSimpleStatement,
};

function readConfig() {
  const config = stylua.Config.new();
  const text = fs.readFileSync(path.join(root, ".stylua.toml"), "utf8");
  for (const [, key, value] of text.matchAll(/^(\w+) = (.+)$/gm)) {
    config[key] = value.startsWith('"') ? ENUMS[key][JSON.parse(value)] : JSON.parse(value);
  }
  return config;
}

function formatFile(file, checkOnly) {
  const source = fs.readFileSync(file, "utf8");
  const formatted = stylua.formatCode(source, readConfig(), undefined, stylua.OutputVerification.None);
  if (formatted === source) return;
  if (checkOnly) throw "not formatted; run ./test.sh format";
  fs.writeFileSync(file, formatted);
}

const checkOnly = process.argv[2] === "--check";
for (const file of process.argv.slice(checkOnly ? 3 : 2)) {
  try {
    formatFile(file, checkOnly);
  } catch (error) {
    console.error(`${file}: ${error}`);
    process.exitCode = 1;
  }
}
