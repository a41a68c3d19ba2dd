// node make/site.js ENGINES OUT: builds the playground's site, but for the scene that an export adds.
// ENGINES is the folder of the web build.
import { execFileSync } from "node:child_process";
import { createHash } from "node:crypto";
import fs from "node:fs";
import path from "node:path";
import { fileURLToPath } from "node:url";
import { buildSync } from "esbuild";
import { makeManual } from "./manual.js";

const [engines, out] = process.argv.slice(2).map((folder) => path.resolve(folder));
const root = fileURLToPath(new URL("../..", import.meta.url));
const FIRST_EXAMPLES = [
  "bouncing_circles",
  "platformer",
  "solar_system",
  "caves",
  "slingshot",
  "hill_climb",
  "horde",
  "billiards",
  "merge",
  "serpent",
];

/** @param {string} name From the top of the repository. */
const read = (name) => fs.readFileSync(path.resolve(root, name), "utf8");

/**
 * @param {string} name
 * @param {string | Buffer} contents
 */
function write(name, contents) {
  fs.mkdirSync(path.dirname(path.join(out, name)), { recursive: true });
  fs.writeFileSync(path.join(out, name), contents);
}

/**
 * Paths from the folder, in order.
 * @param {string} folder
 * @returns {string[]}
 */
function listFiles(folder) {
  if (!fs.existsSync(folder)) return [];
  const entries = fs.readdirSync(folder, { withFileTypes: true });
  return entries
    .flatMap((entry) =>
      entry.isFile() ? entry.name : listFiles(path.join(folder, entry.name)).map((name) => `${entry.name}/${name}`),
    )
    .sort();
}

/**
 * An example is a file, which opens with what it is about, and perhaps a folder of the same name.
 * @param {string} id
 */
function readExample(id) {
  const main = read(`scripts/scenes/${id}.lua`);
  const folder = path.join(root, "scripts/scenes", id);
  const assets = listFiles(folder).map((name) => [`${id}/${name}`, fs.readFileSync(path.join(folder, name), "base64")]);
  const name = /\btitle = "([^"]+)"/.exec(main)?.[1] ?? id[0].toUpperCase() + id.slice(1).replaceAll("_", " ");
  return { id, name, about: /^-- (.*)/.exec(main)?.[1], main, assets: Object.fromEntries(assets) };
}

function makeScenes() {
  const found = listFiles(path.join(root, "scripts/scenes"))
    .filter((name) => /^\w+\.lua$/.test(name))
    .map((name) => path.basename(name, ".lua"));
  const examples = [...new Set([...FIRST_EXAMPLES, ...found])].filter((id) => id !== "gallery").map(readExample);
  // Its opening comment is about saving files and the desktop's keys.
  const main = read("scripts/template/main.lua").replace(
    /^(--.*\n)+/,
    "-- Collect the coins. Edit this while you play: the game carries on with the new code.\n",
  );
  return { examples, template: { id: "new", name: "My game", main } };
}

/** Returns the files that went into the scripts. */
function bundle() {
  // esbuild supplies no missing features. These have :has(), ARIA properties and raw deflate streams.
  const target = ["chrome105", "firefox121", "safari16.4"];
  const common = {
    absWorkingDir: path.join(root, "playground"),
    outdir: out,
    bundle: true,
    minify: true,
    metafile: /** @type {const} */ (true),
    target,
  };
  // A sandboxed frame can load a module only from a server that allows every origin.
  const results = [
    buildSync({
      ...common,
      entryPoints: { app: "page/main.js", style: "page/style.css" },
      format: "esm",
      splitting: true,
      chunkNames: "parts/[hash]",
    }),
    buildSync({ ...common, entryPoints: { stage: "stage/main.js" }, format: "iife" }),
  ];
  return results.flatMap(({ metafile }) => Object.keys(metafile.inputs));
}

/** @param {string[]} inputs */
function makeLicences(inputs) {
  const folders = new Set(inputs.flatMap((input) => /^.*node_modules\/(@[^/]+\/)?[^/]+/.exec(input)?.[0] ?? []));
  const notices = Array.from(folders)
    .sort()
    .map((folder) => {
      const { name, version, license } = JSON.parse(read(`playground/${folder}/package.json`));
      const file = fs.readdirSync(path.join(root, "playground", folder)).find((entry) => /^licen[cs]e/i.test(entry));
      return `${name} ${version}\n\n${file ? read(`playground/${folder}/${file}`) : license}`;
    });
  return notices.join(`\n\n${"-".repeat(80)}\n`);
}

fs.rmSync(out, { recursive: true, force: true });
write("licenses/playground.txt", makeLicences(bundle()));
write("scenes.json", JSON.stringify(makeScenes()));
write("manual.json", JSON.stringify(makeManual(path.join(root, "docs"))));
write("api.json", execFileSync("lua5.4", ["playground/make/api.lua"], { cwd: root }));
write("orrery.svg", read("packaging/orrery.svg"));
fs.cpSync(path.join(root, "docs/images"), path.join(out, "images"), { recursive: true });
for (const name of ["engine.js", "engine.wasm"]) write(name, fs.readFileSync(path.join(engines, name)));
for (const name of ["orrery.js", "orrery.wasm", "web-licenses.txt"])
  write(`web/${name}`, fs.readFileSync(path.join(engines, name)));

const hash = createHash("sha256");
for (const name of listFiles(out)) hash.update(fs.readFileSync(path.join(out, name)));
const edition = hash.digest("hex").slice(0, 16);
for (const page of ["page/index.html", "stage/stage.html"]) {
  write(path.basename(page), read(`playground/${page}`).replaceAll("{{edition}}", edition));
}
