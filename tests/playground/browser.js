// Drives the playground as a user does, in Chromium, or in Firefox with PLAYGROUND_BROWSER=firefox.
"use strict";
const fs = require("node:fs");
const http = require("node:http");
const path = require("node:path");
const { once } = require("node:events");
const { createRequire } = require("node:module");
const { setTimeout: sleep } = require("node:timers/promises");

const installed = createRequire(path.join(__dirname, "../../playground/"));
const IS_FIREFOX = process.env.PLAYGROUND_BROWSER === "firefox";
const TYPES = { ".html": "text/html", ".js": "text/javascript", ".css": "text/css", ".svg": "image/svg+xml" };

// As plain a server as can be: no special headers, and not even the type of a .wasm file.
async function serve(folder) {
  const server = http.createServer((request, response) => {
    const file = path.join(folder, new URL(request.url, "http://x").pathname.replace(/\/$/, "/index.html"));
    fs.readFile(file, (error, contents) => {
      response.writeHead(error ? 404 : 200, {
        "Content-Type": TYPES[path.extname(file)] ?? "application/octet-stream",
      });
      response.end(contents);
    });
  });
  await once(server.listen(0, "127.0.0.1"), "listening");
  server.unref();
  return `http://127.0.0.1:${server.address().port}/`;
}

// Polls until `probe` gives something, and returns that.
async function until(probe, describe) {
  for (const deadline = Date.now() + 60000; Date.now() < deadline; await sleep(100)) {
    const found = await probe();
    if (found) return found;
  }
  throw new Error(`timed out waiting for ${await describe()}`);
}

function findProgram(...names) {
  const places = process.env.PATH.split(path.delimiter);
  const found = names
    .flatMap((name) => places.map((place) => path.resolve(place, name)))
    .find((file) => fs.existsSync(file));
  if (!found) throw new Error(`${names[0]} is not installed`);
  return found;
}

function launch() {
  const common = { protocolTimeout: 180000, timeout: 180000 };
  if (IS_FIREFOX) {
    return installed("puppeteer-core").launch({
      ...common,
      browser: "firefox",
      executablePath: findProgram(process.env.FIREFOX || "firefox-esr", "firefox"),
      // It has no WebGL without a display.
      headless: !process.env.DISPLAY,
      extraPrefsFirefox: {
        "webgl.force-enabled": true,
        "media.volume_scale": "0.0",
        "network.dns.forceResolve": "127.0.0.1",
      },
    });
  }
  const args = [
    "--use-angle=swiftshader",
    "--enable-unsafe-swiftshader",
    "--disable-gpu-compositing",
    "--mute-audio",
    "--no-first-run",
    "--disable-background-networking",
    "--disable-component-update",
    "--disable-sync",
    "--disable-quic",
    "--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1",
    ...(process.getuid() === 0 ? ["--no-sandbox"] : []),
  ];
  return installed("puppeteer-core").launch({
    ...common,
    executablePath: findProgram(process.env.CHROMIUM || "chromium"),
    pipe: true,
    args,
  });
}

// Runs in the page: keeps what it offers as downloads.
function catchDownloads() {
  const blobs = new Map();
  const create = URL.createObjectURL;
  window.downloads = [];
  URL.createObjectURL = (blob) => {
    const url = create(blob);
    blobs.set(url, blob);
    return url;
  };
  HTMLAnchorElement.prototype.click = function () {
    window.downloads.push({ name: this.download, blob: blobs.get(this.href) });
  };
}

class Tab {
  static async open(profile, url, viewport = { width: 840, height: 400 }) {
    const tab = new Tab();
    const page = await profile.newPage();
    Object.assign(tab, { page, log: [], read: 0, exceptions: [] });
    page.setDefaultTimeout(90000);
    page.on("console", (message) => tab.log.push(message.text()));
    page.on("pageerror", (error) => tab.exceptions.push(error.stack ?? String(error)));
    page.on("dialog", (dialog) => dialog.accept());
    await page.setViewport(viewport);
    await page.goto(url);
    return tab;
  }

  wait(probe, what) {
    const checked = () => {
      if (this.exceptions.length > 0) throw new Error(this.exceptions[0]);
      return probe();
    };
    return until(
      checked,
      async () =>
        `${what}, with this in the console:\n${this.log.join("\n")}\nand this on the page:\n${await this.text("body")}`,
    );
  }

  // Waits for a console line, after the last one waited for, and returns the match.
  printed(pattern) {
    return this.wait(() => {
      let match = null;
      while (!match && this.read < this.log.length) match = this.log[this.read++].match(pattern);
      return match;
    }, pattern);
  }

  // Empty if there is no such element, or it is hidden.
  text(selector) {
    return this.page.evaluate((wanted) => {
      const found = document.querySelector(wanted);
      return found?.checkVisibility() ? found.value || found.innerText : "";
    }, selector);
  }

  shows(selector, pattern) {
    return this.wait(async () => (await this.text(selector)).match(pattern), `${pattern} in ${selector}`);
  }

  status() {
    return this.page.evaluate(() => ({ ...document.getElementById("game").dataset }));
  }

  isIn(mode) {
    return this.wait(async () => (await this.status()).mode === mode, `the game to be ${mode}`);
  }

  async click(selector) {
    await (await this.page.waitForSelector(selector, { visible: true })).click();
  }

  async clickText(selector, text) {
    const find = async () => {
      for (const handle of await this.page.$$(selector)) {
        if (await handle.evaluate((node, wanted) => node.innerText.includes(wanted), text)) return handle;
      }
    };
    await (await this.wait(find, `${selector} with ${text}`)).click();
  }

  async chord(modifier, key) {
    await this.page.keyboard.down(modifier);
    await this.page.keyboard.press(key);
    await this.page.keyboard.up(modifier);
  }

  // Selects the first `old` in the editor, which must be in view.
  async select(old) {
    await this.click(".cm-line");
    await this.page.evaluate((wanted) => {
      const line = Array.from(document.querySelectorAll(".cm-line")).find((node) => node.textContent.includes(wanted));
      const locate = (offset) => {
        const walker = document.createTreeWalker(line, NodeFilter.SHOW_TEXT);
        while (offset > walker.nextNode().length) offset -= walker.currentNode.length;
        return [walker.currentNode, offset];
      };
      const start = line.textContent.indexOf(wanted);
      getSelection().setBaseAndExtent(...locate(start), ...locate(start + wanted.length));
      // The browser's own event may come late, after the editor has put its selection back.
      document.dispatchEvent(new Event("selectionchange"));
      return new Promise((resolve) => requestAnimationFrame(() => setTimeout(resolve)));
    }, old);
  }

  async paste(text) {
    await this.page.evaluate((pasted) => {
      const event = Object.assign(new Event("paste", { bubbles: true, cancelable: true }), {
        clipboardData: { getData: () => pasted },
      });
      document.querySelector(".cm-content").dispatchEvent(event);
    }, text);
  }

  async edit(old, text) {
    await this.select(old);
    await this.paste(text);
  }

  // Edits, and waits until the game has the new code.
  async reloadWith(old, text) {
    const { revision } = await this.status();
    await this.edit(old, text);
    await this.wait(async () => (await this.status()).revision !== revision, "a reload");
  }

  // Gives the game the keyboard, and presses a key.
  async play(key) {
    const { x, y, width, height } = await (await this.page.$("#stage")).boundingBox();
    await this.page.mouse.click(x + width - 4, y + height - 4);
    await this.page.waitForSelector("#stage.focused");
    await this.page.keyboard.press(key);
  }

  // `files` has a Buffer for each name.
  drop(files) {
    const encoded = Object.entries(files).map(([name, bytes]) => [name, Buffer.from(bytes).toString("base64")]);
    return this.page.evaluate((list) => {
      const dataTransfer = new DataTransfer();
      for (const [name, base64] of list)
        dataTransfer.items.add(new File([Uint8Array.from(atob(base64), (c) => c.charCodeAt(0))], name));
      document.body.dispatchEvent(new DragEvent("drop", { dataTransfer, bubbles: true, cancelable: true }));
    }, encoded);
  }

  // The download that `action` causes.
  async download(action) {
    await this.page.evaluate(catchDownloads);
    await action();
    const take = async () => {
      const offered = window.downloads.shift();
      if (!offered) return null;
      const reader = new FileReader();
      reader.readAsDataURL(offered.blob);
      await new Promise((resolve) => (reader.onload = resolve));
      return { name: offered.name, base64: reader.result.split(",")[1] };
    };
    const { name, base64 } = await this.wait(() => this.page.evaluate(take), "a download");
    return { name, bytes: Buffer.from(base64, "base64") };
  }

  async closeDialog() {
    await this.click("dialog[open]:last-of-type header button");
  }
}

module.exports = { Tab, installed, launch, serve, until };
