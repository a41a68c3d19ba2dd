// node tests/bench/playground.js [EXAMPLE]: times the playground's start and its edits, in the browser
// of tests/playground/browser.js. Run scripts/dev/playground.sh first.
"use strict";
const { execFileSync } = require("node:child_process");
const fs = require("node:fs");
const os = require("node:os");
const path = require("node:path");
const { Tab, launch, serve } = require("../playground/browser.js");

const RUNS = 7;
const site = fs.mkdtempSync(path.join(os.tmpdir(), "orrery-bench-"));

// Runs in the page. The game's status arrives once the frame that it describes has been drawn.
function keepTimes() {
  window.times = {};
  addEventListener("keydown", (event) => (window.times = { key: event.timeStamp }), true);
  new MutationObserver(() => {
    const { mode, revision } = document.getElementById("game").dataset;
    if (mode === "live" && revision !== window.lastRevision) window.times.frame ??= performance.now();
    window.lastRevision = revision;
  }).observe(document, { subtree: true, attributeFilter: ["data-revision"] });
}

// Since the last key, or else since the page was asked for.
const elapsed = (tab) =>
  tab.wait(() => tab.page.evaluate(() => window.times.frame - (window.times.key ?? 0) || 0), "a frame");

async function main() {
  execFileSync(path.join(__dirname, "../../build/orrery"), [
    "export",
    process.argv[2] ?? "platformer",
    "--playground",
    "-o",
    site,
  ]);
  const origin = await serve(site);
  const browser = await launch();
  const times = {
    "From opening the page to playing": [],
    "From a digit to the new frame": [],
    "From a letter to the new frame": [],
  };
  const [starts, digits, letters] = Object.values(times);

  for (let run = 0; run < RUNS; run++) {
    const profile = await browser.createBrowserContext();
    const tab = await Tab.open(profile, "about:blank", { width: 1366, height: 680 });
    await tab.page.evaluateOnNewDocument(keepTimes);
    await tab.page.goto(origin);
    starts.push(await elapsed(tab));

    for (const [old, key, list] of [
      ["9", "8", digits],
      [".", "x", letters],
    ]) {
      await tab.select(old);
      await tab.page.keyboard.press(key);
      list.push(await elapsed(tab));
    }
    await profile.close();
  }

  await browser.close();
  for (const [name, list] of Object.entries(times)) {
    list.sort((a, b) => a - b);
    console.log(
      `${name}: median ${list[RUNS >> 1].toFixed(0)} ms, from ${list[0].toFixed(0)} to ${list.at(-1).toFixed(0)}`,
    );
  }
}

main().finally(() => fs.rmSync(site, { recursive: true, force: true }));
