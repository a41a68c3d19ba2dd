// The parts of the playground that need no browser: links, zips, and what the editor knows of the API.
"use strict";
const assert = require("node:assert/strict");
const fs = require("node:fs");
const path = require("node:path");
const zlib = require("node:zlib");
const { File } = require("node:buffer");
const { installed } = require("./browser.js");
const { run, test } = require("../web/suite.js");

const { unzipSync, zipSync } = installed("fflate");
const load = (name) => import(`../../playground/${name}.js`);
const built = (name) => JSON.parse(fs.readFileSync(path.join(__dirname, "../../build/playground", name), "utf8"));
const bytes = (text) => new TextEncoder().encode(text);

// The Lehmer generator.
function randomFrom(seed) {
  return (limit) => (seed = (seed * 48271) % 2147483647) % limit;
}

function randomShare(random) {
  const noise = () => Uint8Array.from({ length: random(300) }, () => random(256));
  const files = new Map([["main.lua", noise()]]);
  for (let i = random(5); i > 0; i--) files.set(`${["", "art/", "é 音/"][random(3)]}${i}.png`, noise());
  const moment = random(2)
    ? { recording: noise(), tick: random(1e6), soundLengths: { abc: random(1000) / 7 } }
    : undefined;
  return { project: { name: `Spiel ${random(100)} ♥`, main: "main.lua", files }, moment };
}

test("what is shared comes back the same, as a link and as a file", async () => {
  const { pack, toFragment, fromFragment, toFile, fromFile } = await load("project/share");
  const random = randomFrom(1);
  for (let i = 0; i < 40; i++) {
    const share = randomShare(random);
    const packed = await pack(share);
    assert.deepEqual(await fromFragment(toFragment(packed)), share);
    assert.deepEqual(await fromFile(toFile(packed)), share);
  }
});

test("a link that is cut anywhere, or has a character changed, is refused", async () => {
  const { pack, toFragment, fromFragment } = await load("project/share");
  const random = randomFrom(2);
  const fragment = toFragment(await pack(randomShare(random)));
  for (let i = 0; i < 100; i++) {
    await assert.rejects(fromFragment(fragment.slice(0, random(fragment.length))), /damaged or cut short/);
    // Past gzip's header, which has a time and a system that nothing reads.
    const place = 20 + random(fragment.length - 40);
    const changed = fragment.slice(0, place) + (fragment[place] === "A" ? "B" : "A") + fragment.slice(place + 1);
    await assert.rejects(fromFragment(changed), /damaged or cut short/);
  }
});

test("a link that is newer, too large, or names a file outside its project says so", async () => {
  const { pack, toFragment, fromFragment } = await load("project/share");
  await assert.rejects(fromFragment("2.AAAA"), /newer Orrery \(format 2\)/);
  await assert.rejects(fromFragment(`1.${"A".repeat(1e6)}`), /too large/);
  await assert.rejects(
    fromFragment(`1.${zlib.gzipSync(Buffer.alloc(129 << 20), { level: 4 }).toString("base64url")}`),
    /unpacks to over 128 MB/,
  );

  for (const name of ["../up.lua", "/orrery/best.save", "main.lua/inner", "a\\b"]) {
    const files = new Map([
      ["main.lua", bytes("")],
      [name, bytes("")],
    ]);
    const fragment = toFragment(await pack({ project: { name: "x", main: "main.lua", files } }));
    await assert.rejects(fromFragment(fragment), /not a path inside|both a file and a folder|cannot have/);
  }
});

test("the kept link of version 1 is read in full", async () => {
  const { fromFragment } = await load("project/share");
  const [fragment, tick] = fs.readFileSync(path.join(__dirname, "../fixtures/share1.txt"), "utf8").split("\n");
  const { project, moment } = await fromFragment(fragment);
  assert.deepEqual(
    [project.name, project.main, [...project.files.keys()]],
    ["<b>Jump</b> & run", "main.lua", ["main.lua"]],
  );
  assert.match(Buffer.from(project.files.get("main.lua")).toString(), /JUMP = tweak\(300/);
  assert.equal(Buffer.from(moment.recording.slice(1, 7)).toString(), "ORRERY");
  assert.equal(`tick ${moment.tick}`, tick);
});

test("zips from macOS and PowerShell open as clean ones do", async () => {
  const { readZip } = await load("project/zip");
  const open = (names) =>
    readZip(new File([zipSync(Object.fromEntries(names.map((name) => [name, bytes("x")])))], "hop.zip"));
  const clean = await open(["main.lua", "art/a.png"]);
  assert.deepEqual([clean.name, [...clean.files.keys()]], ["hop", ["main.lua", "art/a.png"]]);
  assert.deepEqual(
    await open(["hop/", "hop/main.lua", "hop/art/a.png", "hop/.DS_Store", "__MACOSX/hop/._main.lua"]),
    clean,
  );
  assert.deepEqual(await open(["hop\\main.lua", "hop\\art\\a.png"]), clean);
  assert.deepEqual(await open(["./", "./main.lua", "./art/a.png"]), clean);

  await assert.rejects(open(["a.png"]), /no Lua file/);
  await assert.rejects(open(Array.from({ length: 2001 }, (_, i) => `${i}.lua`)), /at most 2000 files/);
  const link = zipSync({ "main.lua": [bytes("../real.lua"), { os: 3, attrs: 0o120777 << 16 }] });
  await assert.rejects(readZip(new File([link], "hop.zip")), /main.lua is a symbolic link/);
  await assert.rejects(readZip(new File(["not a zip"], "hop.zip")), /hop.zip could not be unpacked/);
});

test("a zip's names are read as Finder and Explorer write them, without the flag for UTF-8", async () => {
  const { readZip } = await load("project/zip");
  for (const name of [Buffer.from("cafe\u0301.lua"), Buffer.from("caf\x82.lua", "latin1")]) {
    const blank = "#".repeat(name.length);
    const plain = Buffer.from(zipSync({ [blank]: bytes("x") }, { mtime: "2000-01-01" })).toString("latin1");
    const zip = Buffer.from(plain.replaceAll(blank, name.toString("latin1")), "latin1");
    assert.equal((await readZip(new File([zip], "hop.zip"))).main, "caf\u00e9.lua");
  }
});

test("a project comes back from its zip; with any byte changed, it is the same or refused", async () => {
  const { readZip, writeZip } = await load("project/zip");
  const { files } = randomShare(randomFrom(3)).project;
  const zip = new Uint8Array(await (await writeZip(files)).arrayBuffer());
  assert.deepEqual(new Map(Object.entries(unzipSync(zip))), files);
  assert.deepEqual((await readZip(new File([zip], "hop.zip"))).files, files);

  const text = bytes("return 'all work and no play'");
  for (const level of [0, 6]) {
    const sound = zipSync({ "main.lua": text }, { level });
    for (let place = 0; place < sound.length; place++) {
      const changed = new File([sound.with(place, sound[place] ^ 4)], "hop.zip");
      await readZip(changed).then(
        (project) => assert.deepEqual([...project.files.values()], [text]),
        (error) => assert.match(error.message, /could not be unpacked|no Lua file|at most|cannot have/),
      );
    }
  }
});

test("completion follows modules, variables, option tables and strings", async () => {
  const api = new (await load("editor/api")).Api(built("api.json"));
  const names = (source) => api.complete(source, source.length).entries.map(({ name }) => name);
  for (const [source, wanted, unwanted] of [
    ["dr", "draw", "circle"],
    ["draw.ci", "circle", "gravity"],
    ["math.", "clamp", "circle"],
    ["input.mouse:", "normalized", "remove"],
    ["local Ball = kind {\n radius = 1 }\nlocal b = Ball { x = 1 }\nb:", "remove", "normalized"],
    ["function Ball:update() self.vel:", "normalized", "remove"],
    ["timer.after(1, f):", "cancel", "remove"],
    ["kind { radius = f(1, 2), ", "bounce", "draw"],
    ['draw.text("a, (", 1, 2, { ', "size", "bounce"],
    ['draw.text("a", 1, 2, { align = "', "center", "space"],
    ['input.pressed "', "space", "center"],
    ['timer.tween(a, 1, {}, "', "quad_in", "space"],
    ["local velocity = 1\nprint(vel", "velocity", "vel"],
  ]) {
    assert.ok(names(source).includes(wanted) && !names(source).includes(unwanted), `${source}: ${names(source)}`);
  }
  assert.deepEqual(names("-- draw."), []);
  assert.equal(api.describe("world.gravity = 1", 13).title, "world.gravity");
  assert.equal(api.describe("kind { bounce = 1 }", 13).title, "Body.bounce");
  const call = api.callAt("draw.circle(vec(1, 2), ", 23);
  assert.deepEqual([call.callee.title, call.index], ["draw.circle", 1]);
});

test("Lua is indented one step for each line that opens a block", async () => {
  const module = (name) => load(`node_modules/@codemirror/${name}/dist/index`);
  const [{ EditorState }, { getIndentation, indentRange }] = await Promise.all(["state", "language"].map(module));
  const wanted = `function f()
  timer.after(1, function()
    ending, Repeat = "do", 1 -- if
  end)
  if a then
    world.wall({
      x = 1,
    })
  elseif b then
    elsewhere()
  end
end
f()`;
  const extensions = (await load("editor/languages")).languageOf("main.lua");
  const state = EditorState.create({ doc: wanted.replace(/^ +/gm, ""), extensions });
  assert.equal(indentRange(state, 0, state.doc.length).apply(state.doc).toString(), wanted);

  // The editor has closed the bracket, and Enter takes it along to the function's first line.
  assert.equal(getIndentation(EditorState.create({ doc: "f(function()\n)", extensions }), 13), 2);
});

test("every example has the files of the desktop's, byte for byte", async () => {
  const { copyExample } = await load("project/project");
  const folder = path.join(__dirname, "../../scripts/scenes");
  const copied = built("scenes.json").examples.flatMap((example) =>
    Array.from(copyExample(example).files, ([name, contents]) => [
      name === "main.lua" ? `${example.id}.lua` : name,
      Buffer.from(contents),
    ]),
  );
  const names = fs
    .readdirSync(folder, { recursive: true })
    .filter((name) => name.includes(".") && name !== "gallery.lua");
  assert.deepEqual(new Map(copied), new Map(names.map((name) => [name, fs.readFileSync(path.join(folder, name))])));
});

test("every link within the manual leads to a page and a heading, and every snippet is there", () => {
  const { pages, snippets } = built("manual.json");
  const places = new Set(pages.flatMap((page) => [page.id, ...page.sections.map(({ place }) => place)]));
  for (const { id, html } of pages) {
    for (const [, place] of html.matchAll(/href="#manual=([^"]*)"/g))
      assert.ok(places.has(place), `${id} links to ${place}`);
    const blocks = fs.readFileSync(path.join(__dirname, `../../docs/${id}.md`), "utf8").match(/^ *```lua/gm) ?? [];
    assert.equal(snippets.filter((snippet) => snippet.id.replace(/-\d+$/, "") === id).length, blocks.length, id);
  }
});

run();
