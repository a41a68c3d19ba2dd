// Save data, in the browser's local storage.
"use strict";
const assert = require("node:assert/strict");
const fs = require("node:fs");
const { at, exportSite, openGame, test, write } = require("./harness.js");

async function save(page) {
  await page.call("Page.bringToFront");
  await page.tap("KeyS", "s");
  await page.printed(/^saved/);
}

// How many saves the game finds. Its bytes must have survived too.
async function reload(page) {
  await page.call("Page.bringToFront");
  await page.call("Page.reload");
  return loaded(page);
}

const loaded = async (page) => Number((await page.printed(/^loaded\t(\d+)\ttrue$/))[1]);

test("save data survives a reload, under the name that 1.0 gave it", async () => {
  const page = await openGame();
  await save(page);
  assert.equal(await reload(page), 1);
  assert.deepEqual(await page.evaluate(() => Object.keys(localStorage)), ["/orrery/tested/data.save"]);
});

test("an older tab does not overwrite a newer one's save, unless its player says so", async () => {
  const older = await openGame();
  const newer = await openGame();
  for (let i = 0; i < 3; i++) await save(newer);
  await save(older);
  await older.says("This game was saved in another tab");
  await older.press("Load that save");
  assert.equal(await loaded(older), 3);

  await save(older);
  await save(older);
  await save(newer);
  await newer.press("Replace it");
  await newer.until(() => document.getElementById("saving").hidden);
  assert.equal(await reload(older), 4);
});

test("the player is told that storage is full, until a save works", async () => {
  const page = await openGame();
  await page.evaluate(() => {
    for (let size = 1 << 23; size > 0; size >>= 1) {
      try {
        localStorage.setItem(`filler ${size}`, "x".repeat(size));
      } catch (full) {
        continue;
      }
    }
  });
  await save(page);
  await page.says("the browser's storage is full");

  await page.evaluate(() => localStorage.clear());
  await save(page);
  await page.until(() => document.getElementById("saving").hidden);
  assert.equal(await reload(page), 2);
});

test("the player is told that storage is blocked, once the game saves", async () => {
  const block = () => Object.defineProperty(window, "localStorage", {
    get() {
      throw new DOMException("Access is denied", "SecurityError");
    },
  });
  const page = await openGame({ prepare: block });
  assert.ok(await page.evaluate(() => document.getElementById("saving").hidden));
  await save(page);
  await page.says("the browser's storage is blocked");
});

test("two games without an id keep their saves apart, and still read those of 1.0", async () => {
  const main = fs.readFileSync(at("source/main.lua"), "utf8").replace('id = "tested",', "");
  const source = write("jam", { "main.lua": main });
  assert.match(exportSite(source, "first"), /main\.lua saves data, but scene\.config has no id/);
  exportSite(source, "second");

  const first = await openGame({}, "", "first");
  await save(first);
  const second = await openGame({}, "", "second");
  assert.equal(await reload(second), 0);

  await second.evaluate(() => localStorage.setItem("/orrery/jam-main/data.save", Object.values(localStorage)[0]));
  assert.equal(await reload(second), 1);
  await second.tap("KeyD", "d");
  await second.printed(/^deleted/);
  assert.equal(await reload(second), 0);
  assert.equal(await reload(first), 1);
});
