// Keys, the mouse, touch and pads.
"use strict";
const assert = require("node:assert/strict");
const { exportSite, inProject, open, openGame, shows, test, until, write } = require("./harness.js");

const TAB = ["Tab", "Tab", { windowsVirtualKeyCode: 9 }];
const hasFocus = (page, id) => page.until((wanted) => document.activeElement.id === wanted, id);

// A long page with a text box, and the game in a frame.
async function openHost() {
  write("host", {
    "index.html": `<body style="margin: 0; height: 3000px">
      <iframe id="frame" style="border: 0" width="280" height="140"></iframe><input id="box">`,
  });
  const page = await open("host");
  await page.until(() => document.getElementById("box"));
  await page.evaluate(() => {
    document.getElementById("box").focus();
    document.getElementById("frame").src = "../game/index.html?buttons";
  });
  await page.printed(/^loaded/);
  await page.until(() => frames[0].document.getElementById("notice").hidden);
  return page;
}

test("keys and the mouse play the game", async () => {
  const page = await openGame();
  await shows(page, 160, 90, "#ff0000");
  for (const [code, key, name] of [["Space", " ", "space"], ["ArrowLeft", "ArrowLeft", "left"],
    ["ShiftLeft", "Shift", "left_shift"], ["KeyA", "é", "a"]]) {
    await page.tap(code, key);
    await page.printed(new RegExp(`^pressed\t${name}\t`));
  }
  await page.printed(/^typed\té$/);
  await page.click(50, 25, "right");
  await page.printed(/^pressed\tmouse2\t100\t50$/);
});

test("a notch of the wheel is 1, however far it would scroll", async () => {
  const page = await openGame({ scale: 2 });
  for (const deltaY of [-53, -120]) {
    await page.call("Input.dispatchMouseEvent", { type: "mouseWheel", x: 9, y: 9, deltaX: 0, deltaY });
    assert.equal((await page.printed(/^wheel\t(.*)/))[1], "1.0");
  }
});

test("a key that is let go while a button is pressed does not stick", async () => {
  const page = await openGame({}, "?buttons");
  await page.key("keyDown", "KeyA", "a");
  await page.printed(/^pressed\ta\t/);
  await page.mouse("mousePressed", await page.findButton("Fullscreen"), 1);
  await page.key("keyUp", "KeyA", "a");
  await page.printed(/^released\ta$/);
});

test("a press that slides off a button leaves the keys to the game, and its host still", async () => {
  const page = await openHost();
  await page.mouse("mousePressed", { x: 14, y: 42 }, 1);
  await page.mouse("mouseMoved", { x: 150, y: 70 }, 1);
  await page.mouse("mouseReleased", { x: 150, y: 70 });
  await page.tap("Space", " ", { windowsVirtualKeyCode: 32, text: " " });
  assert.equal((await page.printed(/^pressed\t(\w+)/))[1], "space");
  await page.frames(10);
  assert.equal(await page.evaluate(() => scrollY), 0);
});

test("a host's text box keeps the focus, and Tab goes through the game", async () => {
  const page = await openHost();
  await page.frames(2);
  await hasFocus(page, "box");

  await page.click(150, 70);
  await hasFocus(page, "frame");
  // Past the two buttons.
  for (let i = 0; i < 3; i++) await page.tap(...TAB);
  await hasFocus(page, "box");
});

test("a game that uses Tab keeps it, and Shift+Tab leaves", async () => {
  const page = await openGame({}, "?buttons");
  await page.tap("KeyT", "t");
  await page.printed(/^typed\tt/);
  await page.frames(2);
  await page.tap(...TAB);
  assert.equal(await page.evaluate(() => document.activeElement.id), "canvas");

  await page.tap("Tab", "Tab", { ...TAB[2], modifiers: 8 });
  await page.until(() => document.activeElement.id !== "canvas");
});

test("keys are released with Cmd, since macOS does not say that they were let go", async () => {
  const page = await openGame();
  await page.key("keyDown", "MetaLeft", "Meta", { modifiers: 4 });
  await page.key("keyDown", "ArrowLeft", "ArrowLeft", { modifiers: 4 });
  await page.printed(/^pressed\tleft\t/);
  await page.key("keyUp", "MetaLeft", "Meta");
  await page.printed(/^released\tleft$/);
});

test("a touch is the mouse, on a dense and letterboxed screen", async () => {
  const page = await openGame({ width: 320, height: 300, scale: 2 });
  await page.touch("touchStart", { x: 80, y: 150 });
  await page.touch("touchEnd");
  await page.printed(/^pressed\tmouse1\t160\t180$/);
  assert.equal(await page.evaluate(() => document.getElementById("canvas").width), 640);
});

test("several fingers work the on-screen controls, below an upright game", async () => {
  exportSite(inProject("tests/web/touch"), "touch");
  const page = await open("touch", "", { width: 390, height: 844 });
  await page.printed(/^loaded/);
  // The scene is 390 by 195 points, in the middle. Thumbs rest half way down the bar below it.
  const [free, stick, button] = [{ id: 7, x: 195, y: 422 }, { id: 8, x: 80, y: 682 }, { id: 9, x: 330, y: 682 }];
  await page.touch("touchStart", free);
  await page.printed(/^down\t1\tnil\t390\t19[56]$/);
  await page.touch("touchStart", free, stick);
  await page.printed(/^down\t2\tstick/);
  await page.touch("touchMove", free, { ...stick, x: 150 });
  await page.touch("touchStart", free, { ...stick, x: 150 }, button);
  await page.printed(/^jump\t1\t3\ttrue$/);
  await until(async () => (await page.pixel(330, 655)) !== "#000000", () => "the button");
  await page.touch("touchCancel");
  await page.printed(/^up\t3\tjump/);
  await page.tap("KeyA", "a");
  await shows(page, 330, 655, "#000000");
});

test("a gamepad that is plugged in later works, and an unknown layout is not misread", async () => {
  const page = await openGame();
  const plugIn = (mapping, pressed, axes) => {
    const buttons = Array.from({ length: 11 }, (_, i) => ({ value: Number(pressed.includes(i)) }));
    navigator.getGamepads = () => [{ connected: true, mapping, buttons, axes }];
  };

  // As Linux has an Xbox pad: triggers rest at -1 among the axes, and Start is the eighth button.
  await page.evaluate(plugIn, "", [0, 7], [1, 0, -1, 0, 0, -1]);
  await page.printed(/^pressed\tpad_a/);
  await page.printed(/^moving right/);
  assert.deepEqual(page.log.filter((line) => /^aiming|pad_rt/.test(line)), []);

  await page.evaluate(plugIn, "standard", [7], [0, 0, -1, 0]);
  await page.printed(/^pressed\tpad_rt/);
  await page.printed(/^aiming/);
});
