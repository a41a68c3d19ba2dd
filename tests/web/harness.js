// What the tests share: one browser, one server, and a scratch folder of exported sites.
"use strict";
const assert = require("node:assert/strict");
const { spawnSync } = require("node:child_process");
const fs = require("node:fs");
const os = require("node:os");
const path = require("node:path");
const { Browser, serve, until } = require("./browser.js");
const suite = require("./suite.js");

const scratch = fs.mkdtempSync(path.join(os.tmpdir(), "orrery-web-"));
const at = (...names) => path.join(scratch, ...names);
const inProject = (...names) => path.join(__dirname, "../..", ...names);
const { test } = suite;
let browser, origin;

function run(...words) {
  const env = { ...process.env, XDG_DATA_HOME: at("data") };
  const result = spawnSync(path.resolve(process.env.ORRERY), words.map(String), { encoding: "utf8", env, cwd: scratch });
  assert.equal(result.status, 0, result.stdout + result.stderr);
  return result;
}

const orrery = (...words) => run(...words).stdout;

// Returns its warnings.
const exportSite = (scene, site) => run("export", scene, "--web", "-o", at(site)).stderr;

// Writes files, by name, into a folder of the scratch folder.
function write(folder, files) {
  fs.mkdirSync(at(folder), { recursive: true });
  for (const [name, contents] of Object.entries(files)) fs.writeFileSync(at(folder, name), contents);
  return at(folder);
}

// Small, since every frame is drawn on the CPU.
const open = (site, query = "", options = {}) =>
  browser.open(`${origin}/${site}/index.html${query}`, { width: 320, height: 180, ...options });

// tests/web/game, which prints its input.
async function openGame(options = {}, query = "", site = "game") {
  const page = await open(site, query, options);
  await page.printed(/^loaded/);
  await page.until(() => document.getElementById("notice").hidden);
  return page;
}

const shows = (page, x, y, color) =>
  until(async () => (await page.pixel(x, y)) === color, () => `${color} at ${x}, ${y}`);

// Presses "Save recording", and returns the file.
async function downloadRecording(page) {
  const downloadPath = fs.mkdtempSync(at("downloads-"));
  await browser.call("Browser.setDownloadBehavior", { behavior: "allow", downloadPath });
  await page.press("Save recording");
  const find = () => fs.readdirSync(downloadPath).find((file) => file.endsWith(".orrery"));
  return path.join(downloadPath, await until(find, () => "the download"));
}

function wav({ format = 1, rate = 8000, bits = 8, block = bits / 8, extra = [] }, samples) {
  const words = (...numbers) => Buffer.from(new Uint16Array(numbers).buffer);
  const long = (number) => words(number & 0xffff, number >>> 16);
  const chunk = (name, ...parts) => Buffer.concat([Buffer.from(name), long(Buffer.concat(parts).length), ...parts]);
  const header = chunk("fmt ", words(format, 1), long(rate), long(rate * block), words(block, bits, ...extra));
  return chunk("RIFF", Buffer.from("WAVE"), header, chunk("data", Buffer.from(samples)));
}

async function runTests() {
  const tone = Array.from({ length: 8000 }, (_, i) => 128 + 60 * Math.sin((2 * Math.PI * 440 * i) / 8000));
  fs.cpSync(path.join(__dirname, "game"), at("source"), { recursive: true });
  exportSite(write("source", { "tone.wav": wav({}, tone) }), "game");
  origin = await serve(scratch);
  browser = new Browser(at("profile"));

  await suite.run(() => browser.closePages(origin));
  await browser.close();
}

const main = () => runTests().finally(() => fs.rmSync(scratch, { recursive: true, force: true, maxRetries: 5 }));

module.exports = {
  at, downloadRecording, exportSite, inProject, main, open, openGame, orrery, shows, test, until, wav, write,
};
