// Exports the playground and uses it in a browser. `./test.sh web` runs this, with $ORRERY set.
"use strict";
const assert = require("node:assert/strict");
const { spawnSync } = require("node:child_process");
const { randomBytes } = require("node:crypto");
const fs = require("node:fs");
const os = require("node:os");
const path = require("node:path");
const { Tab, installed, launch, serve } = require("./browser.js");
const { run, test } = require("../web/suite.js");

const { unzipSync } = installed("fflate");
const FIXTURES = path.join(__dirname, "../fixtures");
const SOUNDS = path.join(__dirname, "../systems/sounds");
const LENGTHS = /^lasts(\s+0\.5){7}$/m;
const scratch = fs.mkdtempSync(path.join(os.tmpdir(), "orrery-playground-"));
const at = (...names) => path.join(scratch, ...names);
let browser, origin;
let profiles = [];

function orrery(...words) {
  const env = { ...process.env, XDG_DATA_HOME: at("data") };
  const result = spawnSync(process.env.ORRERY, words.map(String), { encoding: "utf8", env, timeout: 120000 });
  assert.equal(result.status, 0, result.stderr);
  return result.stdout;
}

async function freshProfile() {
  profiles.push(await browser.createBrowserContext());
  return profiles.at(-1);
}

async function visit(profile) {
  const tab = await Tab.open(profile ?? (await freshProfile()), `${origin}site/`);
  await tab.printed(/^started/);
  await tab.isIn("live");
  return tab;
}

async function jump(tab) {
  await tab.play(" ");
  return (await tab.printed(/^jump (\d+) rose (\d+)/)).slice(1).map(Number);
}

// A jump rises v^2 / 2g. Stepping it 60 times a second is out by less than a tick's travel.
function assertRise(rise, speed) {
  assert.ok(Math.abs(rise - speed ** 2 / 2000) < speed / 60, `rose ${rise} at ${speed}`);
}

async function readShare(tab) {
  await tab.click("#share");
  const [, tick, hash] = await tab.shows("#share-about", /tick (\d+) \(hash (\w{16})\)/);
  const { input: link } = await tab.shows("#share-link", /#share=1\./);
  await tab.closeDialog();
  return { tick: Number(tick), hash, link };
}

async function listProjects(tab) {
  await tab.click("#show-projects");
  await tab.shows(".projects", /kept in this browser/);
  const names = await tab.page.$$eval(".projects li b", (nodes) => nodes.map((node) => node.textContent));
  await tab.closeDialog();
  return names.sort();
}

function unzipInto(folder, bytes) {
  for (const [name, contents] of Object.entries(unzipSync(bytes))) {
    fs.mkdirSync(path.dirname(at(folder, name)), { recursive: true });
    fs.writeFileSync(at(folder, name), contents);
  }
}

test("a first visit plays; an edit keeps the game's state; a reload keeps the edit and the save data", async () => {
  const tab = await visit();
  await tab.shows("#editor", /local JUMP = tweak\(200/);
  await tab.shows("#saved", /Edit to make it yours/);
  assertRise((await jump(tab))[1], 200);

  await tab.select("hello");
  await tab.page.keyboard.type("howdy");
  await tab.chord("Control", "Enter");
  await tab.printed(/GREETING .* "howdy"/);
  await tab.play("g");
  await tab.printed(/^howdy after 1 jumps/);

  await tab.shows("#saved", /Saved in this browser/);
  await tab.page.reload();
  await tab.printed(/^started, best 1/);
  await tab.shows("#editor", /GREETING = "howdy"/);
});

test("errors show at their line, an endless loop is stopped, and each fix carries on", async () => {
  const tab = await visit();
  await jump(tab);
  await tab.edit("FLOOR = 160", "FLOOR = = 160");
  await tab.shows("#problem", /main\.lua:6/);
  await tab.shows(".cm-failed", /FLOOR = = 160/);
  assert.equal((await tab.status()).mode, "live");
  await tab.reloadWith("= = 160", "= 160");
  assert.equal(await tab.text(".cm-problem"), "");

  await tab.edit("function scene.layout", "function scene.hud() nothing.here() end function scene.layout");
  await tab.isIn("stopped");
  await tab.shows(".cm-problem", /nothing/);
  await tab.edit("nothing.here()", "while true do end");
  await tab.shows("#problem", /main\.lua:12\s.*(endless|infinite|longer|limit)/);
  await tab.edit("while true do end", "local _ = 1");
  await tab.isIn("live");
  assert.equal((await jump(tab))[0], 2);
});

test("a jump is tuned in a loop with a slider, which changes the text", async () => {
  const tab = await visit();
  await tab.play("g");
  await tab.chord("Alt", "r");
  await tab.printed(/^started/);
  await jump(tab);
  // The loop ends now, and the first jump will take twice as long to reach its top.
  await jump(tab);
  await tab.click("#tool-loop");
  await tab.isIn("looping");
  assertRise(Number((await tab.printed(/^jump 1 rose (\d+)/))[1]), 200);

  // The tools are laid out 760 units wide, and the first slider is at a fixed place in them.
  await tab.chord("Alt", "u");
  await tab.page.waitForSelector("#tool-sliders[aria-pressed=true]");
  const { x, y, width } = await (await tab.page.$("#stage")).boundingBox();
  const place = (left) => [x + (left * width) / 760, y + (148 * width) / 760];
  await tab.page.mouse.move(...place(100));
  await tab.page.mouse.down();
  await tab.page.mouse.move(...place(330), { steps: 3 });
  await tab.printed(/JUMP \d+ -> 400/);
  await tab.page.mouse.up();
  await tab.shows("#editor", /local JUMP = tweak\(400, 100, 400\)/);
  await tab.shows("#saved", /Saved in this browser/);
  assertRise(Number((await tab.printed(/^jump 1 rose ([7-9]\d)/))[1]), 400);
});

test("a link opens in a fresh profile at the same tick and hash, to rewind and edit", async () => {
  const sender = await visit();
  await jump(sender);
  await sender.reloadWith("tweak(200", "tweak(300");
  await jump(sender);
  await sender.click("#tool-pause");
  await sender.isIn("paused");
  await sender.click("#tool-back");
  const sent = await readShare(sender);
  await sender.page.close();

  const tab = await Tab.open(await freshProfile(), sent.link);
  await tab.isIn("paused");
  const received = await readShare(tab);
  assert.deepEqual([received.tick, received.hash], [sent.tick, sent.hash]);
  assert.deepEqual(await listProjects(tab), []);

  await tab.click("#tool-back");
  await tab.wait(async () => Number((await tab.status()).tick) < sent.tick, "a step back");
  await tab.reloadWith("hello", "received");
  await tab.click("#tool-pause");
  await tab.isIn("live");
  await tab.play("g");
  await tab.printed(/^received after 2 jumps/);

  // The run, with both people's edits, is a recording that the desktop plays to the same hash.
  await tab.click("#tool-pause");
  await tab.isIn("paused");
  const { hash } = await readShare(tab);
  await tab.click("#more-tools");
  const recording = await tab.download(() => tab.clickText(".menu button", "Save a recording"));
  fs.writeFileSync(at("run.orrery"), recording.bytes);
  assert.match(orrery("replay", at("run.orrery"), "--headless", "--hash"), new RegExp(`hash: ${hash}`));
});

test("a link of version 1 opens, its text stays text, and a damaged one is refused", async () => {
  const [fragment, tick, hash] = fs.readFileSync(path.join(FIXTURES, "share1.txt"), "utf8").split("\n");
  const tab = await Tab.open(await freshProfile(), `${origin}site/#share=${fragment}`);
  await tab.isIn("paused");
  const opened = await readShare(tab);
  assert.deepEqual([`tick ${opened.tick}`, `hash ${opened.hash}`], [tick, hash]);
  assert.equal(await tab.text("#name"), "<b>Jump</b> & run");
  assert.equal(await tab.page.$eval("#stage iframe", (frame) => frame.contentDocument), null);

  await tab.edit("function scene.layout", 'error "<b>bold</b>" function scene.layout');
  await tab.shows("#problem", /<b>bold<\/b>/);
  await tab.shows(".cm-problem", /<b>bold<\/b>/);
  await tab.shows("#saved", /Saved/);
  assert.deepEqual(await listProjects(tab), ["<b>Jump</b> & run"]);

  await tab.page.evaluate((cut) => (location.hash = `share=${cut}`), fragment.slice(0, -40));
  await tab.shows("dialog", /This link is damaged or cut short/);
  assert.match(tab.page.url(), /#project=/);
});

test("a second tab follows, edits at the same moment are both kept, and full storage is told", async () => {
  const profile = await freshProfile();
  const first = await visit(profile);
  await first.reloadWith("hello", "first");
  await first.shows("#saved", /Saved/);
  const second = await visit(profile);
  await second.reloadWith("first", "second");
  await first.page.bringToFront();
  await first.shows("#editor", /GREETING = "second"/);

  // The first tab's edit is written before the second has heard of it.
  await first.page.evaluate(() => (BroadcastChannel.prototype.postMessage = () => {}));
  await second.page.evaluate(() => Object.defineProperty(document, "hidden", { value: true }));
  await first.reloadWith("second", "third");
  await second.page.bringToFront();
  await second.edit("second", "fourth");
  await second.shows("#banners", /Both versions are kept/);
  await first.page.close();
  assert.deepEqual(await listProjects(second), ["jump", "jump (copy)"]);

  await second.page.evaluate(() => {
    window.realPut = IDBObjectStore.prototype.put;
    IDBObjectStore.prototype.put = function (value, key) {
      if (this.name === "files") throw new DOMException("full", "QuotaExceededError");
      return window.realPut.call(this, value, key);
    };
  });
  await second.edit("fourth", "fifth");
  await second.shows("#storage-problem", /not saved: the browser's storage is full/);
  await second.page.evaluate(() => (IDBObjectStore.prototype.put = window.realPut));
  await second.clickText("#storage-problem button", "Try again");
  await second.shows("#saved", /Saved/);
  await second.page.reload();
  await second.shows("#editor", /GREETING = "fifth"/);
  await second.click("#show-projects");
  await second.click(".projects li:last-child a");
  await second.shows("#editor", /GREETING = "third"/);
});

test("with storage blocked, the game plays, takes edits, and says that they are not saved", async () => {
  const tab = await Tab.open(await freshProfile(), "about:blank");
  // As in Firefox, when it blocks cookies.
  await tab.page.evaluateOnNewDocument(() => {
    window.BroadcastChannel = IDBFactory.prototype.open = function () {
      throw new DOMException("The operation is insecure.", "SecurityError");
    };
  });
  await tab.page.goto(`${origin}site/`);
  await tab.isIn("live");
  await tab.reloadWith("hello", "first");
  await tab.shows("#storage-problem", /not saved: the browser does not let/);
});

test("dropped files play; the project's zip opens on the desktop and here; the finished game runs", async () => {
  const tab = await visit();
  // Each tone lasts half a second.
  const tones = fs.readdirSync(SOUNDS).map((name) => [name, fs.readFileSync(path.join(SOUNDS, name))]);
  // A FLAC from a pipe has a count of no samples. A WAV's list of tags may have an odd size.
  const sound = (name) => fs.readFileSync(path.join(SOUNDS, name));
  const tagged = Buffer.concat([sound("tone.wav"), Buffer.from("LIST\x0f\0\0\0INFOISFT\x03\0\0\0ab\0\0")]);
  tagged.writeUInt32LE(tagged.length - 8, 4);
  tones.push(["piped.flac", sound("tone.flac").fill(0, 22, 26)], ["tagged.wav", tagged]);
  const lengths = tones.map(([name]) => `("%.17g"):format(audio.play("${name}").duration)`).join(", ");
  const module = `\ufeffreturn function()\r\n  return "length ", ${lengths}\r\nend\r\n`;
  await tab.drop({
    ...Object.fromEntries(tones),
    "sheet.png": fs.readFileSync(path.join(FIXTURES, "sheet.png")),
    "extra.lua": module,
  });
  await tab.shows("#toasts", /Added 9 files/);
  await tab.click("#files");
  await tab.clickText(".menu button", "extra.lua");
  await tab.edit("length ", "lasts ");
  await tab.clickText("#tabs button", "main.lua");
  const use =
    'local extra = require "extra"\nfunction scene.hud() draw.image("sheet.png", 20, 20) end\nfunction scene.init() print(extra())';
  await tab.reloadWith("function scene.init()", use);
  await tab.click("#tool-restart");
  await tab.printed(LENGTHS);

  await tab.click("#download");
  const project = await tab.download(() => tab.clickText(".menu button", "The project"));
  unzipInto("unzipped", project.bytes);
  assert.match(orrery(at("unzipped/jump"), "--headless", "--ticks", 2), LENGTHS);
  assert.match(
    fs.readFileSync(at("unzipped/jump/extra.lua"), "utf8"),
    /^\ufeffreturn function\(\)\r\n {2}return "lasts .*\r\nend\r\n$/,
  );

  await tab.click("#download");
  unzipInto("finished", (await tab.download(() => tab.clickText(".menu button", "The finished game"))).bytes);
  assert.match(fs.readFileSync(at("finished/licenses/web.txt"), "utf8"), /Mini-XML[^]*Apache License[^]*END OF TERMS/);
  await tab.shows("dialog", /saves data, but scene.config has no id/);
  await tab.closeDialog();
  await tab.drop({ "again.zip": project.bytes });
  await tab.printed(LENGTHS);

  // What does not fit in a link goes as a file.
  await tab.drop({ "noise.bin": randomBytes(60000) });
  await tab.shows("#toasts", /Added noise.bin/);
  await tab.click("#share");
  await tab.shows("#share-too-large", /too large for a link/);
  const [, tick] = await tab.shows("#share-about", /tick (\d+)/);
  const shared = await tab.download(() => tab.click("#share-file"));
  await tab.closeDialog();
  await tab.drop({ [shared.name]: shared.bytes });
  await tab.isIn("paused");
  assert.equal((await tab.status()).tick, tick);
  await tab.shows("#saved", /Saved/);
  assert.equal((await listProjects(tab)).length, 3);

  tab.read = tab.log.length;
  await tab.page.goto(`${origin}finished/`);
  await tab.printed(LENGTHS);
});

test("the editor completes, the console answers why, and a snippet of the manual opens", async () => {
  const tab = await visit();
  await tab.select('"hello"');
  await tab.page.keyboard.type("camera.sha");
  await tab.shows(".cm-completionInfo", /camera\.shake\(amount: number\)\s+Shakes the picture/);
  await tab.page.keyboard.press("Escape");

  await jump(tab);
  await tab.click("#tool-console");
  await tab.page.waitForSelector("#tool-console[aria-pressed=true]");
  await tab.page.keyboard.type("typed by mistake");
  // Ctrl+A as on AZERTY, where it is the key of Q.
  const stage = await (await tab.page.$("iframe")).contentFrame();
  await stage.evaluate(() => {
    const keys = { code: "KeyQ", key: "a", ctrlKey: true };
    for (const type of ["keydown", "keyup"]) dispatchEvent(new KeyboardEvent(type, keys));
  });
  await tab.page.keyboard.type("why jumps\n");
  await tab.page.waitForSelector("#tool-debugger[aria-pressed=true]");
  await tab.isIn("paused");

  await tab.click("#show-manual");
  await tab.click("#manual-search");
  await tab.page.keyboard.type("hot reload");
  await tab.click(".result[href='#manual=reload/hot-reload']");
  await tab.clickText("#manual-page a", "Open in the editor");
  await tab.shows("#editor", /local SPEED = 200/);
  await tab.isIn("live");
});

async function main() {
  orrery("export", path.join(__dirname, "jump"), "--playground", "-o", at("site"));
  origin = await serve(scratch);
  browser = await launch();
  await run(async () => {
    for (const profile of profiles) await profile.close();
    profiles = [];
  });
  await browser.close();
}

main().finally(() => fs.rmSync(scratch, { recursive: true, force: true, maxRetries: 5 }));
