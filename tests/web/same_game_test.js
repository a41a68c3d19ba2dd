// One game everywhere: the web has the desktop's hashes and pictures, and each replays the other's recordings.
"use strict";
const assert = require("node:assert/strict");
const fs = require("node:fs");
const { at, downloadRecording, exportSite, inProject, open, openGame, orrery, shows, test, write } = require("./harness.js");

const HASHED_TICKS = process.env.HASHED_TICKS;
const CROWDED = ["galaxy", "horde", "swarm"];
const lines = (text) => text.trim().split("\n");
const printedByGame = (page) => page.log.filter((line) => !line.startsWith("seed: "));

// What a site prints, up to its hash.
async function runHeadless(site, query) {
  const page = await open(site, `?headless&hash&${query}`);
  await page.until(() => document.querySelector("#choices button"));
  assert.match(page.log.at(-1), /^hash: /);
  return page.log;
}

async function compare(scene, site, ticks) {
  exportSite(scene, site);
  const printed = await runHeadless(site, `ticks=${ticks}&time-limit=60`);
  assert.deepEqual(printed, lines(orrery(scene, "--headless", "--hash", "--ticks", ticks, "--time-limit", 60)));
}

for (const file of fs.readdirSync(inProject("scripts/scenes")).filter((name) => name.endsWith(".lua"))) {
  const name = file.replace(".lua", "");
  const ticks = HASHED_TICKS || (CROWDED.includes(name) ? 10 : 120);
  test(`${name} has the desktop's hash after ${ticks} ticks`, () => compare(name, name, ticks));
}

test("Lua's library gives the desktop's results", () => compare(inProject("tests/web/library"), "library", 1));

test("NaN, packing and dates are the desktop's", () => {
  const source = write("portable-source", { "main.lua": fs.readFileSync(inProject("tests/fixtures/portable.lua")) });
  return compare(source, "portable", 1);
});

// It prints what shows that each of its parts has been at work.
function exportFeatures() {
  fs.cpSync(inProject("tests/web/features"), at("features-source"), { recursive: true });
  fs.copyFileSync(inProject("tests/fixtures/sheet.png"), at("features-source/sheet.png"));
  exportSite(at("features-source"), "features");
}
const AT_WORK = ["landed on Tiled", "landed on LDtk", "jumped", "broke", "arrived", "as predicted"];
const assertAtWork = (printed) => assert.deepEqual(AT_WORK.filter((line) => !printed.includes(line)), []);

test("shapes, joints, maps, characters, flows and predictions: the web replays the desktop", async () => {
  exportFeatures();
  orrery("test", at("features-source"));
  const desktop = lines(orrery("replay", at("replay.orrery"), "--headless", "--hash"));
  assertAtWork(desktop);

  fs.renameSync(at("replay.orrery"), at("features/replay.orrery"));
  assert.deepEqual(await runHeadless("features", "replay"), desktop);
});

test("shapes, joints, maps, characters, flows and predictions: the desktop replays the web", async () => {
  exportFeatures();
  const page = await open("features", "?hash");
  await page.printed(/^landed on Tiled/);
  await page.touch("touchStart", { x: 250, y: 40 });
  await page.touch("touchEnd");
  await page.tap("Space", " ");
  await page.printed(/^hash: /);

  const web = printedByGame(page);
  assertAtWork(web);
  assert.deepEqual(lines(orrery("replay", await downloadRecording(page), "--headless", "--hash")), web);
});

test("a playtest that has saved data replays on the desktop", async () => {
  const page = await openGame({}, "?hash");
  await page.click(100, 50);
  await page.tap("KeyS", "s");
  await page.printed(/^saved/);
  await page.tap("KeyQ", "q");
  await page.printed(/^hash: /);

  const web = printedByGame(page);
  assert.deepEqual(lines(orrery("replay", await downloadRecording(page), "--headless", "--hash")), web);
});

test("a concave polygon keeps its notch, drawn straight to the canvas", async () => {
  const page = await openGame();
  await shows(page, 230, 75, "#0000ff");
  assert.equal(await page.pixel(260, 75), "#102030");
});

test("text, images, lights, layers, canvases and shaders look as they do on the desktop", async () => {
  fs.cpSync(inProject("tests/web/picture"), at("picture-source"), { recursive: true });
  orrery("bouncing_circles", "--headless", "--ticks", 1, "--screenshot", at("picture-source/image.png"));
  const printed = orrery(at("picture-source"), "--headless", "--hash", "--ticks", 3, "--screenshot", at("desktop.png"));
  exportSite(at("picture-source"), "picture");
  const page = await open("picture", "?seed=1&ticks=3&hash", { width: 640, height: 360 });
  await page.printed(/^hash/);
  await page.evaluate(() => document.getElementById("notice").remove());
  const shareThatDiffers = async (...pngs) => {
    const [a, b] = await Promise.all(pngs.map(async (png) => {
      const image = await createImageBitmap(await (await fetch(`data:image/png;base64,${png}`)).blob());
      const context = new OffscreenCanvas(640, 360).getContext("2d");
      context.drawImage(image, 0, 0);
      return context.getImageData(0, 0, 640, 360).data;
    }));
    return a.filter((value, i) => Math.abs(value - b[i]) > 32).length / a.length;
  };
  const desktop = fs.readFileSync(at("desktop.png"), "base64");
  const share = await page.evaluate(shareThatDiffers, desktop, await page.screenshot());
  assert.ok(share < 0.001, `${share} of the picture differs`);
  assert.deepEqual(page.log, lines(printed));
});
