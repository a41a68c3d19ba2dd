// Exports games and plays them in Chromium. `./test.sh web` runs this, with $ORRERY set.
"use strict";
const assert = require("node:assert/strict");
const { spawnSync } = require("node:child_process");
const fs = require("node:fs");
const os = require("node:os");
const path = require("node:path");
const { Browser, serve, until } = require("./browser.js");

const EXAMPLES = path.join(__dirname, "../../scripts/scenes");
const HASHED_TICKS = process.env.HASHED_TICKS || 120;
const scratch = fs.mkdtempSync(path.join(os.tmpdir(), "orrery-web-"));
const at = (...names) => path.join(scratch, ...names);
const tests = [];
const test = (name, body) => tests.push({ name, body });
let browser, origin;

function orrery(...words) {
  const env = { ...process.env, XDG_DATA_HOME: at("data") };
  const run = spawnSync(process.env.ORRERY, words.map(String), { encoding: "utf8", env, timeout: 120000 });
  assert.equal(run.status, 0, run.stderr);
  return run.stdout;
}

function open(site, query = "", options = {}) {
  return browser.open(`${origin}/${site}/index.html${query}`, options);
}

async function openGame(options, query = "") {
  const page = await open("game", query, options);
  await page.printed(/^loaded/);
  await until(() => page.evaluate(() => document.getElementById("notice").hidden), () => "the game");
  return page;
}

const shows = (page, x, y, color) =>
  until(async () => (await page.pixel(x, y)) === color, () => `${color} at ${x}, ${y}`);

// A second of a sine wave, as 8-bit mono at 8 kHz.
function wav(hertz) {
  const header = "52494646641f000057415645666d74201000000001000100401f0000401f00000100080064617461401f0000";
  const samples = Array.from({ length: 8000 }, (_, i) => 128 + 60 * Math.sin((2 * Math.PI * hertz * i) / 8000));
  return Buffer.concat([Buffer.from(header, "hex"), Buffer.from(samples)]);
}

test("keys and the mouse play the game, and its save data survives a reload", async () => {
  const page = await openGame();
  await shows(page, 320, 180, "#ff0000");
  assert.equal(await page.pixel(20, 20), "#102030");
  for (const [code, key, name] of [["Space", " ", "space"], ["ArrowLeft", "ArrowLeft", "left"],
    ["ShiftLeft", "Shift", "left_shift"], ["KeyA", "é", "a"]]) {
    await page.tap(code, key);
    await page.printed(new RegExp(`^pressed\t${name}\t`));
  }
  await page.printed(/^typed\té$/);
  await page.click(100, 50, "right");
  await page.printed(/^pressed\tmouse2\t100\t50$/);
  await page.call("Input.dispatchMouseEvent", { type: "mouseWheel", x: 9, y: 9, deltaX: 0, deltaY: -200 });
  await page.printed(/^wheel\t2/);
  await page.tap("KeyS", "s");
  await page.printed(/^saved/);
  await page.call("Page.reload");
  await page.printed(/^loaded\t1\ttrue$/);
  await shows(page, 320, 180, "#00ff00");
});

test("a concave polygon keeps its notch, drawn straight to the canvas", async () => {
  const page = await openGame();
  await shows(page, 460, 150, "#0000ff");
  assert.equal(await page.pixel(520, 150), "#102030");
});

test("a touch is the mouse, on a dense and letterboxed screen", async () => {
  const page = await openGame({ width: 320, height: 300, scale: 2 });
  await page.call("Input.dispatchTouchEvent", { type: "touchStart", touchPoints: [{ x: 80, y: 150 }] });
  await page.call("Input.dispatchTouchEvent", { type: "touchEnd", touchPoints: [] });
  await page.printed(/^pressed\tmouse1\t160\t180$/);
  assert.equal(await page.evaluate(() => document.getElementById("canvas").width), 640);
});

test("several fingers work the on-screen controls, below an upright game", async () => {
  orrery("export", path.join(__dirname, "touch"), "--web", "-o", at("touch"));
  const page = await open("touch", "", { width: 390, height: 844, scale: 2 });
  await page.printed(/^loaded/);
  const touch = (type, ...touchPoints) => page.call("Input.dispatchTouchEvent", { type, touchPoints });
  // The scene is 390 by 195 points, in the middle. Thumbs rest half way down the bar below it.
  const [free, stick, button] = [{ id: 7, x: 195, y: 422 }, { id: 8, x: 80, y: 682 }, { id: 9, x: 330, y: 682 }];
  await touch("touchStart", free);
  await page.printed(/^down\t1\tnil\t390\t19[56]$/);
  await touch("touchStart", free, stick);
  await page.printed(/^down\t2\tstick/);
  await touch("touchMove", free, { ...stick, x: 150 });
  await touch("touchStart", free, { ...stick, x: 150 }, button);
  await page.printed(/^jump\t1\t3\ttrue$/);
  await until(async () => (await page.pixel(660, 1310)) !== "#000000", () => "the button");
  await touch("touchCancel");
  await page.printed(/^up\t3\tjump/);
  await page.tap("KeyA", "a");
  await shows(page, 660, 1310, "#000000");
});

test("a gamepad that is plugged in later works", async () => {
  const page = await openGame();
  await page.evaluate(() => {
    navigator.getGamepads = () => [{ connected: true, buttons: [{ value: 1 }], axes: [1, 0, 0, 0] }];
  });
  await page.printed(/^pressed\tpad_a/);
  await page.printed(/^moving right/);
});

test("a synth and a file sound at their pitch", async () => {
  const tapOutput = () => {
    const connect = AudioNode.prototype.connect;
    AudioNode.prototype.connect = function (to) {
      if (to instanceof AudioDestinationNode) {
        window.analyser = connect.call(this, new AnalyserNode(to.context, { fftSize: 8192 }));
      }
      return connect.call(this, to);
    };
  };
  const loudestHertz = () => {
    const { analyser } = window;
    if (!analyser) return 0;
    const levels = new Float32Array(analyser.frequencyBinCount);
    analyser.getFloatFrequencyData(levels);
    const loudest = Math.max(...levels);
    return loudest > -50 ? (levels.indexOf(loudest) * analyser.context.sampleRate) / analyser.fftSize : 0;
  };
  const page = await openGame({ prepare: tapOutput });
  for (const [key, hertz] of [["n", 1000], ["m", 440]]) {
    await page.tap(`Key${key.toUpperCase()}`, key);
    await until(async () => Math.abs((await page.evaluate(loudestHertz)) - hertz) < 8, () => `${hertz} Hz`);
  }
});

test("a playtest's recording replays on the desktop, to the same hash", async () => {
  fs.mkdirSync(at("downloads"));
  await browser.call("Browser.setDownloadBehavior", { behavior: "allow", downloadPath: at("downloads") });
  const page = await openGame({}, "?hash");
  await page.click(200, 100);
  await page.tap("KeyS", "s");
  await page.printed(/^saved/);
  await page.tap("KeyQ", "q");
  const [hash] = await page.printed(/^hash: \w+/);
  await page.evaluate(() => document.getElementById("recording").click());
  const name = await until(() => fs.readdirSync(at("downloads")).find((file) => file.endsWith(".orrery")),
    () => "the download");
  const printed = orrery("replay", at("downloads", name), "--headless", "--hash");
  assert.match(printed, /pressed\tmouse1\t200\t100/);
  assert.equal(printed.trim().split("\n").pop(), hash);
});

test("a title stays text", async () => {
  const page = await openGame();
  const title = `<script>alert("x")</script> & 'co'`;
  const found = () => [document.title, document.querySelector("h1").textContent, document.scripts.length];
  assert.deepEqual(await page.evaluate(found), [title, title, 2]);
});

test("a script that never ends is stopped, and the game can start again", async () => {
  const page = await openGame({}, "?time-limit=2");
  await page.tap("KeyX", "x");
  await page.printed(/^main\.lua:\d+: /);
  await page.tap("Enter", "Enter");
  await page.printed(/^loaded/);
});

test("a site without its game says so", async () => {
  fs.cpSync(at("game"), at("broken"), { recursive: true, filter: (file) => !file.endsWith(".bundle") });
  const page = await open("broken");
  const message = () => document.getElementById("message")?.textContent.includes("game.bundle could not be loaded");
  await until(() => page.evaluate(message), () => "the message");
});

test("text, images, particles and shaders look as they do on the desktop", async () => {
  fs.cpSync(path.join(__dirname, "picture"), at("picture-source"), { recursive: true });
  orrery("bouncing_circles", "--headless", "--ticks", 1, "--screenshot", at("picture-source/image.png"));
  orrery(at("picture-source"), "--headless", "--ticks", 3, "--screenshot", at("desktop.png"));
  orrery("export", at("picture-source"), "--web", "-o", at("picture"));
  const page = await open("picture", "?seed=1&ticks=3&hash");
  await page.printed(/^hash/);
  await page.evaluate(() => document.querySelectorAll("#notice, nav").forEach((element) => element.remove()));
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
  assert.deepEqual(page.log.filter((line) => !line.startsWith("hash")), []);
});

test("numbers, packing and dates are the desktop's", async () => {
  fs.mkdirSync(at("portable-scene"));
  fs.copyFileSync(path.join(__dirname, "../fixtures/portable.lua"), at("portable-scene", "main.lua"));
  orrery("export", at("portable-scene"), "--web", "-o", at("portable"));
  const page = await open("portable", "?headless&hash&ticks=1");
  const [line] = await page.printed(/^(hash|main\.lua).*/);
  assert.equal(line, orrery(at("portable-scene"), "--headless", "--hash", "--ticks", 1).trim());
});

for (const file of fs.readdirSync(EXAMPLES).filter((name) => name.endsWith(".lua"))) {
  const name = path.basename(file, ".lua");
  test(`${name} has the desktop's hash after ${HASHED_TICKS} ticks`, async () => {
    orrery("export", name, "--web", "-o", at(name));
    const page = await open(name, `?headless&hash&ticks=${HASHED_TICKS}`);
    const desktop = orrery(name, "--headless", "--hash", "--ticks", HASHED_TICKS);
    assert.equal((await page.printed(/^hash: \w+/))[0], desktop.trim().split("\n").pop());
  });
}

test("Lua's library gives the desktop's results", async () => {
  const source = path.join(__dirname, "library");
  orrery("export", source, "--web", "-o", at("library"));
  const page = await open("library", "?headless&hash&ticks=1");
  await page.printed(/^hash/);
  assert.deepEqual(page.log, orrery(source, "--headless", "--hash", "--ticks", 1).trim().split("\n"));
});

test("the solar system is under 2 MB as a zip archive", () => {
  orrery("export", "solar_system", "--web", "-o", at("solar.zip"));
  assert.ok(fs.statSync(at("solar.zip")).size < 2e6);
});

async function main() {
  fs.cpSync(path.join(__dirname, "game"), at("source"), { recursive: true });
  fs.writeFileSync(at("source/tone.wav"), wav(440));
  orrery("export", at("source"), "--web", "-o", at("game"));
  origin = await serve(scratch);
  browser = new Browser(at("profile"));
  const chosen = tests.filter(({ name }) => name.match(process.argv[2] || ""));
  let failed = 0;
  for (const { name, body } of chosen) {
    try {
      await body();
      console.log(`ok    ${name}`);
    } catch (error) {
      failed++;
      console.log(`${error.stack}\nFAIL  ${name}`);
    }
    await browser.closePages(origin);
  }
  await browser.close();
  console.log(`${chosen.length - failed} passed, ${failed} failed`);
  process.exitCode = failed > 0 || chosen.length === 0 ? 1 : 0;
}

main().finally(() => fs.rmSync(scratch, { recursive: true, force: true, maxRetries: 5 }));
