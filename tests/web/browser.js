// Serves a folder on the loopback address, and drives a headless Chromium over its debugging pipe.
"use strict";
const { spawn } = require("node:child_process");
const { once } = require("node:events");
const fs = require("node:fs");
const http = require("node:http");
const path = require("node:path");
const { setTimeout: sleep } = require("node:timers/promises");

// As plain a server as can be: no special headers, and not even the type of a .wasm file.
async function serve(folder) {
  const server = http.createServer((request, response) => {
    fs.readFile(path.join(folder, new URL(request.url, "http://x").pathname), (error, contents) => {
      response.writeHead(error ? 404 : 200, request.url.includes(".html") ? { "Content-Type": "text/html" } : {});
      response.end(contents);
    });
  });
  await once(server.listen(0, "127.0.0.1"), "listening");
  server.unref();
  return `http://127.0.0.1:${server.address().port}`;
}

// Polls until `probe` gives something, and returns that.
async function until(probe, describe) {
  for (const deadline = Date.now() + 60000; Date.now() < deadline; await sleep(25)) {
    const found = await probe();
    if (found) return found;
  }
  throw new Error(`timed out waiting for ${describe()}`);
}

class Browser {
  constructor(profile) {
    const flags = [
      "--headless", "--remote-debugging-pipe", `--user-data-dir=${profile}`,
      "--use-angle=swiftshader", "--enable-unsafe-swiftshader", "--mute-audio",
      "--no-first-run", "--disable-background-networking", "--disable-component-update",
      "--disable-sync", "--disable-quic", "--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1",
    ];
    if (process.getuid() === 0) flags.push("--no-sandbox");
    this.process = spawn(process.env.CHROMIUM || "chromium", flags, {
      stdio: ["ignore", "ignore", "ignore", "pipe", "pipe"],
    });
    this.calls = new Map();
    this.callCount = 0;
    this.pages = new Map();
    let pending = "";
    this.process.stdio[4].setEncoding("utf8").on("data", (text) => {
      const messages = (pending + text).split("\0");
      pending = messages.pop();
      for (const message of messages) this.receive(JSON.parse(message));
    });
  }

  receive({ id, error, result, sessionId, method, params }) {
    if (!id) return this.pages.get(sessionId)?.notice(method, params);
    const { resolve, reject } = this.calls.get(id);
    return error ? reject(new Error(error.message)) : resolve(result);
  }

  call(method, params = {}, sessionId = undefined) {
    const id = ++this.callCount;
    this.process.stdio[3].write(JSON.stringify({ id, method, params, sessionId }) + "\0");
    return new Promise((resolve, reject) => this.calls.set(id, { resolve, reject }));
  }

  // `prepare` is a function to run in the page before its own scripts.
  async open(url, { width = 640, height = 360, scale = 1, prepare = () => {} } = {}) {
    const { targetId } = await this.call("Target.createTarget", { url: "about:blank" });
    const { sessionId } = await this.call("Target.attachToTarget", { targetId, flatten: true });
    const page = new Page(this, sessionId, targetId);
    this.pages.set(sessionId, page);
    await page.call("Runtime.enable");
    await page.call("Page.enable");
    await page.call("Page.addScriptToEvaluateOnNewDocument", { source: `(${prepare})()` });
    await page.call("Emulation.setDeviceMetricsOverride", { width, height, deviceScaleFactor: scale, mobile: false });
    await page.call("Page.navigate", { url });
    return page;
  }

  // Their local storage goes with them.
  async closePages(origin) {
    for (const page of this.pages.values()) {
      await page.call("Storage.clearDataForOrigin", { origin, storageTypes: "local_storage" });
      await this.call("Target.closeTarget", { targetId: page.targetId });
    }
    this.pages.clear();
  }

  async close() {
    this.call("Browser.close");
    await once(this.process, "exit");
  }
}

class Page {
  constructor(browser, sessionId, targetId) {
    Object.assign(this, { browser, sessionId, targetId, log: [], read: 0, exceptions: [] });
  }

  call(method, params) {
    return this.browser.call(method, params, this.sessionId);
  }

  notice(method, params) {
    if (method === "Runtime.consoleAPICalled") this.log.push(params.args.map((a) => a.value).join(" "));
    if (method === "Runtime.exceptionThrown") this.exceptions.push(JSON.stringify(params.exceptionDetails));
  }

  // Waits for a console line, after the last one waited for, and returns the match.
  printed(pattern) {
    const next = () => {
      if (this.exceptions.length > 0) throw new Error(this.exceptions[0]);
      let match = null;
      while (!match && this.read < this.log.length) match = this.log[this.read++].match(pattern);
      return match;
    };
    return until(next, () => `${pattern} in:\n${this.log.join("\n")}`);
  }

  async evaluate(fn, ...args) {
    const expression = `(${fn})(...${JSON.stringify(args)})`;
    const reply = await this.call("Runtime.evaluate", { expression, awaitPromise: true, returnByValue: true });
    if (reply.exceptionDetails) throw new Error(JSON.stringify(reply.exceptionDetails));
    return reply.result.value;
  }

  until(fn, ...args) {
    // The page may be between two documents.
    return until(() => this.evaluate(fn, ...args).catch(() => false), () => `${fn} for ${args}`);
  }

  // Waits until the page shows this text.
  says(text) {
    return this.until((wanted) => document.body.innerText.includes(wanted), text);
  }

  frames(count) {
    return this.evaluate(async (left) => {
      while (left-- > 0) await new Promise(requestAnimationFrame);
    }, count);
  }

  key(type, code, key, more = {}) {
    return this.call("Input.dispatchKeyEvent", { type, code, key, ...more });
  }

  async tap(code, key, more = {}) {
    for (const type of ["keyDown", "keyUp"]) await this.key(type, code, key, more);
  }

  // The centre of the button with this label that is not covered.
  findButton(label) {
    return this.until((wanted) => {
      for (const button of document.querySelectorAll("button")) {
        const box = button.getBoundingClientRect();
        const [x, y] = [box.left + box.width / 2, box.top + box.height / 2];
        const isOnTop = button.contains(document.elementFromPoint(x, y));
        if ((button.ariaLabel || button.textContent) === wanted && isOnTop) return { x, y };
      }
    }, label);
  }

  async press(label) {
    const { x, y } = await this.findButton(label);
    await this.click(x, y);
  }

  touch(type, ...touchPoints) {
    return this.call("Input.dispatchTouchEvent", { type, touchPoints });
  }

  mouse(type, { x, y }, buttons = 0) {
    return this.call("Input.dispatchMouseEvent", { type, x, y, buttons, button: "left", clickCount: 1 });
  }

  async click(x, y, button = "left") {
    for (const type of ["mousePressed", "mouseReleased"]) {
      await this.call("Input.dispatchMouseEvent", { type, x, y, button, clickCount: 1 });
    }
  }

  async screenshot() {
    return (await this.call("Page.captureScreenshot")).data;
  }

  // The colour on the screen at a pixel, as "#rrggbb".
  async pixel(x, y) {
    const read = async (png, left, top) => {
      const image = new Image();
      image.src = `data:image/png;base64,${png}`;
      await image.decode();
      const context = new OffscreenCanvas(1, 1).getContext("2d");
      context.drawImage(image, -left, -top);
      return [...context.getImageData(0, 0, 1, 1).data.slice(0, 3)];
    };
    return "#" + Buffer.from(await this.evaluate(read, await this.screenshot(), x, y)).toString("hex");
  }
}

module.exports = { Browser, serve, until };
