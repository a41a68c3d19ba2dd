// The exported page: its buttons, its notices, and what it does when things go wrong.
"use strict";
const assert = require("node:assert/strict");
const fs = require("node:fs");
const { at, exportSite, open, openGame, shows, test, write } = require("./harness.js");

const visibleText = (page) => page.evaluate(() => document.body.innerText);

test("a title stays text", async () => {
  const page = await openGame();
  const title = `<script>alert("x")</script> & 'co'`;
  const found = () => [document.title, document.querySelector("h1").textContent, document.scripts.length];
  assert.deepEqual(await page.evaluate(found), [title, title, 3]);
});

test("the buttons never cover the game, and the author can hide them", async () => {
  const page = await openGame({}, "?buttons");
  const measure = () => ["canvas", "buttons"].map((id) => document.getElementById(id).getBoundingClientRect().toJSON());
  for (const [width, height] of [[667, 320], [320, 180], [320, 568]]) {
    await page.call("Emulation.setDeviceMetricsOverride", { width, height, deviceScaleFactor: 1, mobile: false });
    await page.frames(2);
    const [game, buttons] = await page.evaluate(measure);
    assert.ok(buttons.width > 0 && (buttons.right <= game.left || buttons.bottom <= game.top), `${width}x${height}`);
    // Where the letterbox has room for them, the game is no smaller.
    if (height !== 180) assert.equal(Math.min(game.width / 16, game.height / 9), Math.min(width / 16, height / 9));
  }

  const [game, buttons] = await (await openGame()).evaluate(measure);
  assert.deepEqual([game.width, game.height, buttons.width], [320, 180, 0]);
});

test("after an error, a tap starts the game again", async () => {
  const page = await openGame({ width: 568, height: 280 });
  await page.tap("KeyE", "e");
  await page.says("<b>broken</b>");
  await page.findButton("Save recording");
  await page.touch("touchStart", await page.findButton("Start again"));
  await page.touch("touchEnd");
  await page.printed(/^loaded/);
  await page.until(() => document.getElementById("notice").hidden);
});

test("only the gallery has a button that goes back to it", async () => {
  assert.ok(await (await openGame()).evaluate(() => document.getElementById("gallery").hidden));

  exportSite("gallery", "gallery");
  const page = await open("gallery");
  await page.until(() => document.getElementById("notice").hidden);
  await page.tap("ArrowRight", "ArrowRight");
  await page.tap("Enter", "Enter");
  await page.until(() => document.title !== "Orrery");
  await page.press("Back to the gallery");
  await page.until(() => document.title === "Orrery");
});

test("a script that never ends is stopped, and the game can start again", async () => {
  const page = await openGame({}, "?time-limit=1");
  await page.tap("KeyX", "x");
  await page.printed(/^main\.lua:\d+: /);
  await page.tap("Enter", "Enter");
  await page.printed(/^loaded/);
});

test("F8 says only that a download was asked for", async () => {
  const page = await openGame();
  await page.browser.call("Browser.setDownloadBehavior", { behavior: "deny" });
  await page.tap("F8", "F8");
  await page.says("The browser was asked to download playtest-");
  assert.doesNotMatch(page.log.join("\n"), /saved/);
});

test("the game waits while its graphics are lost, and is drawn again when they are back", async () => {
  const page = await openGame();
  const tick = async () => Number((await page.printed(/^tick\t(\d+)/))[1]);
  await page.evaluate(() => {
    window.graphics = document.getElementById("canvas").getContext("webgl2").getExtension("WEBGL_lose_context");
    window.graphics.loseContext();
  });
  await page.says("The game is paused");

  await page.tap("KeyK", "k");
  await page.frames(20);
  assert.ok(!page.log.some((line) => line.startsWith("tick")), "a tick has run");

  await page.evaluate(() => window.graphics.restoreContext());
  assert.ok((await tick()) > 0);
  await shows(page, 160, 90, "#ff0000");
  assert.equal(await page.pixel(230, 75), "#0000ff");
});

const cut = (bytes) => bytes.subarray(0, bytes.length >> 1);
const asPage = () => "<!doctype html><title>Not found</title>";
for (const [file, how, damage, message] of [
  ["orrery.js", "missing", null, "orrery.js is missing or damaged"],
  ["orrery.js", "cut short", cut, "orrery.js is missing or damaged"],
  ["orrery.wasm", "cut short", cut, "orrery.wasm is damaged or incomplete"],
  ["orrery.wasm", "a web page", asPage, "orrery.wasm is damaged or incomplete"],
  ["game.bundle", "missing", null, "game.bundle could not be loaded (status 404)"],
  ["game.bundle", "cut short", cut, "game.bundle is damaged or cut short"],
]) {
  test(`the page says so if ${file} is ${how}`, async () => {
    const site = `${file}-${how}`.replace(/\W/g, "-");
    fs.cpSync(at("game"), at(site), { recursive: true, filter: (name) => !name.endsWith(file) });
    if (damage) write(site, { [file]: damage(fs.readFileSync(at("game", file))) });
    const page = await open(site);
    await page.says(message);
    assert.doesNotMatch(await visibleText(page), /Loading/);
  });
}

test("the page says so if JavaScript is off", async () => {
  write("no-scripts", { "index.html": '<iframe sandbox="allow-same-origin" src="../game/index.html"></iframe>' });
  const page = await open("no-scripts");
  const text = await page.until(() => frames[0].document.readyState === "complete" && frames[0].document.body.innerText);
  assert.match(text, /needs JavaScript/);
  assert.doesNotMatch(text, /Loading/);
});

test("a bad option in the URL gets a plain message", async () => {
  await (await open("game", "?seed=seven")).says("seed needs a whole number, not 'seven'");
});

test("a small game is under 1.15 MB as a zip archive", () => {
  exportSite(at("source"), "game.zip");
  assert.ok(fs.statSync(at("game.zip")).size < 1.15e6);
});
