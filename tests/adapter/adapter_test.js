// Drives `orrery debug` with VS Code's own test client. ctest runs this, with $ORRERY set.
"use strict";
const assert = require("node:assert/strict");
const { spawn, spawnSync } = require("node:child_process");
const { once } = require("node:events");
const fs = require("node:fs");
const { createRequire } = require("node:module");
const os = require("node:os");
const path = require("node:path");
const { test } = require("node:test");

const SKIPPED = 77;
const PATIENCE = 30000;

function loadClient() {
  try {
    return createRequire(path.join(__dirname, "../../.tools/dap/"))("@vscode/debugadapter-testsupport");
  } catch {
    console.log("@vscode/debugadapter-testsupport is missing; ./test.sh installs it");
    return process.exit(process.env.CI === "true" ? 1 : SKIPPED);
  }
}
const { DebugClient } = loadClient();

const GAME = `local score, hero = 0, { hp = 10, bag = { "axe" } }

local function add(amount)
  local sum = score + amount
  return sum
end

function scene.update()
  local tick = scene.tick
  print("before " .. tick)
  if tick % 10 == 0 then
    score = add(tick)
  end
  print("after " .. tick)
  if tick == 35 then scene.quit(3) end
end

function scene.init()
  print(scene.args[1], scene.seed)
end
`;

const thread = { threadId: 1 };

// A client on an adapter of its own, and a folder with the scene.
async function open(context, source, env = {}) {
  const folder = fs.realpathSync(fs.mkdtempSync(path.join(os.tmpdir(), "orrery-dap-")));
  const program = path.join(folder, "main.lua");
  fs.writeFileSync(program, source);

  const options = { env: { ...process.env, XDG_DATA_HOME: folder, ...env } };
  const client = new DebugClient(process.env.ORRERY, "debug", "orrery", options);
  client.defaultTimeout = PATIENCE;
  await client.start();
  context.after(async () => {
    await client.stop();
    fs.rmSync(folder, { recursive: true, force: true });
  });

  const output = { stdout: "", stderr: "", console: "" };
  client.on("output", ({ body }) => (output[body.category] += body.output));
  const next = async (name) => (await once(client, name, { signal: AbortSignal.timeout(PATIENCE) }))[0].body;

  // Sends a request, and returns the stop that it leads to, with its frames.
  async function go(command, args = thread) {
    const [stop] = await Promise.all([next("stopped"), client.customRequest(command, args)]);
    const frames = (await client.stackTraceRequest(thread)).body.stackFrames;
    return { ...stop, frames, line: frames[0].line };
  }

  const evaluate = async (expression, more = { frameId: 1 }) =>
    (await client.evaluateRequest({ expression, ...more })).body.result;
  const breakAt = async (...breakpoints) =>
    (await client.setBreakpointsRequest({ source: { path: program }, breakpoints })).body.breakpoints;
  const variables = async (variablesReference) => (await client.variablesRequest({ variablesReference })).body.variables;

  async function launch(more = {}) {
    await Promise.all([next("initialized"), client.initializeRequest()]);
    await client.launchRequest({ program, headless: true, ...more });
  }

  async function printed(pattern, category = "stdout") {
    while (!pattern.test(output[category])) await next("output");
  }
  return { client, folder, program, output, next, go, evaluate, breakAt, variables, launch, printed };
}

const values = (variables) => Object.fromEntries(variables.map(({ name, value }) => [name, value]));

test("the client's own sequence hits a breakpoint", async (context) => {
  const { client, program } = await open(context, GAME);
  await client.hitBreakpoint({ program, headless: true }, { path: program, line: 4 });
});

test("a game runs to its end, with its arguments, seed, printing and status", async (context) => {
  const { client, output, next, launch } = await open(context, GAME);
  await launch({ args: ["ünï"], seed: 42 });
  const [exited] = await Promise.all([next("exited"), next("terminated"), client.configurationDoneRequest()]);
  assert.equal(exited.exitCode, 3);
  const ticks = Array.from({ length: 35 }, (_, i) => `before ${i + 1}\nafter ${i + 1}\n`);
  assert.equal(output.stdout, "ünï\t42\n" + ticks.join(""));
});

test("breakpoints, the stack, variables and expressions", async (context) => {
  const { client, program, output, go, evaluate, breakAt, variables, launch } = await open(context, GAME);
  await launch();
  const set = await breakAt({ line: 5, condition: "sum > 10" }, { line: 17 }, { line: 99 }, { line: 4, condition: "(" });
  assert.deepEqual(set.map((point) => point.verified), [true, true, false, false]);
  assert.equal(set[1].line, 18);

  assert.equal((await go("configurationDone", {})).frames[0].name, "the top level");
  assert.deepEqual((await go("continue")).hitBreakpointIds, [set[1].id]); // Lua comes back to store the function.
  const stop = await go("continue");
  assert.equal(stop.reason, "breakpoint");
  assert.deepEqual(stop.hitBreakpointIds, [set[0].id]);
  assert.deepEqual(
    stop.frames.map((frame) => [frame.name, frame.line, frame.source.path]),
    [["add", 5, program], ["scene.update", 12, program]],
  );
  assert.match(output.stdout, /after 19\nbefore 20\n$/);

  const scopes = (await client.scopesRequest({ frameId: 1 })).body.scopes;
  const [locals, upvalues, globals] = await Promise.all(scopes.map((scope) => variables(scope.variablesReference)));
  assert.deepEqual([values(locals), values(upvalues)], [{ amount: "20", sum: "30" }, { score: "10" }]);
  const hero = await variables(globals.find(({ name }) => name === "hero").variablesReference);
  const [axe] = await variables(hero.find(({ name }) => name === "bag").variablesReference);
  assert.deepEqual([axe.value, axe.evaluateName], ['"axe"', "hero.bag[1]"]);

  assert.equal(await evaluate("sum + amount + hero.hp"), "60");
  assert.equal(await evaluate("tick", { frameId: 2 }), "20");
  assert.equal(await evaluate('"\\xff"'), '"\ufffd"');
  await assert.rejects(evaluate("sum.x.y"), /attempt to index a number/);
  await assert.rejects(evaluate("score = 1"), /cannot be changed/);
  assert.equal(await evaluate("table.remove(hero.bag)"), '"axe"');
  assert.equal(await evaluate("#hero.bag"), "1");
});

test("what a client may send beyond the usual is honoured, or refused by name", async (context) => {
  const { client, program, go, breakAt, launch } = await open(context, GAME);
  await launch();
  for (const point of await breakAt({ line: 4, logMessage: "{sum}" }, { line: 4, hitCondition: "3" }))
    assert.deepEqual([point.verified, /not supported/.test(point.message)], [false, true]);
  const absent = { source: { name: "no.lua", path: program + "x", sourceReference: 0 }, breakpoints: [{ line: 1 }] };
  assert.equal((await client.setBreakpointsRequest(absent)).body.breakpoints[0].verified, false);

  await client.setBreakpointsRequest({ source: { path: program }, lines: [5] });
  assert.equal((await go("configurationDone", {})).line, 5);
  const { variablesReference } = (await client.scopesRequest({ frameId: 1 })).body.scopes[0];
  for (const [filter, count] of [["named", 2], ["indexed", 0]])
    assert.equal((await client.variablesRequest({ variablesReference, filter })).body.variables.length, count);
});

test("without debugging, neither a breakpoint nor the entry stops the game", async (context) => {
  const { client, next, breakAt, launch } = await open(context, GAME);
  await launch({ noDebug: true, stopOnEntry: true });
  await breakAt({ line: 4 });
  const [exited] = await Promise.all([next("exited"), client.configurationDoneRequest()]);
  assert.equal(exited.exitCode, 3);
});

test("steps go in, over, out and back, across ticks, and continue goes both ways", async (context) => {
  const { output, go, evaluate, breakAt, launch } = await open(context, GAME);
  await launch();
  await breakAt({ line: 12 });
  await go("configurationDone", {});
  const walk = [
    ["stepIn", 4], ["next", 5], ["stepBack", 4], ["stepOut", 12], ["next", 14], ["stepBack", 5],
    ["stepOut", 12], ["next", 14], ["next", 15], ["next", 16], ["next", 9], ["stepBack", 16],
  ];
  for (const [command, line] of walk) assert.deepEqual([command, (await go(command)).line], [command, line]);
  assert.match(output.stdout, /before 10\nafter 10\n$/);

  for (const [command, tick] of [["continue", 20], ["continue", 30], ["reverseContinue", 20], ["reverseContinue", 10], ["continue", 20]]) {
    assert.equal((await go(command)).reason, "breakpoint");
    assert.equal(await evaluate("tick"), String(tick));
  }
  await breakAt();
  const start = await go("reverseContinue");
  assert.deepEqual([start.reason, start.line], ["entry", 1]);
  assert.equal(output.stdout.match(/before 20/g).length, 1);
});

test("data breakpoints go both ways, on variables, on a local's field and on the physics", async (context) => {
  const source = `local Enemy, ball = {}, nil
local enemy = { hp = 9 }
local function think(self)
  if scene.tick % 7 == 0 then
    self.hp = self.hp - 1
  end
end
function scene.update() think(enemy) end
function scene.init()
  wall = world.box { 400, 0, 20, 700 }
  ball = world.circle { x = 95, y = 100, vx = 600, radius = 10 }
end`;
  const { client, go, evaluate, breakAt, variables, launch } = await open(context, source);
  async function watch(args) {
    const { dataId } = (await client.dataBreakpointInfoRequest(args)).body;
    return dataId && (await client.setDataBreakpointsRequest({ breakpoints: [{ dataId }] })).body.breakpoints[0].verified;
  }
  await launch();
  await breakAt({ line: 4 });
  await go("configurationDone", {});
  await breakAt();

  const locals = (await client.scopesRequest({ frameId: 1 })).body.scopes[0].variablesReference;
  assert.equal(await watch({ variablesReference: locals, name: "self" }), null);
  assert.ok(await watch({ variablesReference: (await variables(locals))[0].variablesReference, name: "hp" }));
  for (const [command, text] of [["continue", "9 → 8, at tick 7"], ["continue", "8 → 7, at tick 14"], ["reverseContinue", "9 → 8, at tick 7"]]) {
    const stop = await go(command);
    assert.deepEqual([stop.reason, stop.line, stop.description], ["data breakpoint", 5, `self.hp: ${text}, by main.lua:5`]);
  }

  assert.ok(await watch({ name: "ball.vx", frameId: 1 }));
  const bounce = await go("continue");
  assert.match(bounce.description, /at tick 30, by the physics; it touched wall .*main.lua:10/);
  assert.equal(bounce.frames[0].name, "the physics");

  assert.equal((await go("evaluate", { expression: "why enemy.hp", context: "repl" })).line, 5);
  assert.equal(await evaluate("scene.tick"), "28");
});

test("a data breakpoint on a large table keeps its order among line breakpoints", async (context) => {
  const source = `crowd = {}
function scene.init() for i = 1, 5000 do crowd[i] = { x = 0 } end end
function scene.update()
  for i, member in ipairs(crowd) do
    local is_moved = i == 3000 or i == 3002
    if is_moved then member.x = member.x + 1 end
  end
end`;
  const { client, go, evaluate, breakAt, launch } = await open(context, source);
  await launch();
  await breakAt({ line: 5, condition: "i == 1 or i == 3001" });
  await go("configurationDone", {});
  await client.setDataBreakpointsRequest({ breakpoints: [{ dataId: "crowd" }] });
  const walk = [
    ["continue", 6, 3000], ["continue", 5, 3001], ["continue", 6, 3002], ["continue", 5, 1],
    ["reverseContinue", 6, 3002], ["reverseContinue", 5, 3001], ["reverseContinue", 6, 3000],
  ];
  for (const [command, ...place] of walk)
    assert.deepEqual([command, (await go(command)).line, Number(await evaluate("i"))], [command, ...place]);
});

test("an error stops the game at its line, and a saved fix carries on", async (context) => {
  const source = GAME.replace("score + amount", "score + amont");
  const { client, program, output, next, go, evaluate, launch } = await open(context, source);
  await launch();
  const stop = await go("configurationDone", {});
  assert.deepEqual([stop.reason, stop.line], ["exception", 4]);
  assert.match((await client.exceptionInfoRequest(thread)).body.description, /amont/);
  assert.match(output.stderr, /main.lua:4: /);
  assert.equal(await evaluate("amount"), "10");
  assert.equal((await go("continue")).reason, "exception");
  assert.equal((await go("stepBack")).line, 12);

  await Promise.all([next("continued"), next("terminated"), fs.promises.writeFile(program, GAME)]);
  assert.match(output.stdout, /after 35\n$/);
});

test("a scene that does not compile, and an endless loop, stop at their lines", async (context) => {
  const { program, next, go, launch, client } = await open(context, "local a = 1\nlocal = 2");
  await launch();
  assert.equal((await go("configurationDone", {})).line, 2);
  const endless = "function scene.update()\n  while scene.tick == 3 do end\nend";
  await Promise.all([next("stopped"), fs.promises.writeFile(program, endless)]);
  assert.equal((await client.stackTraceRequest(thread)).body.stackFrames[0].line, 2);
});

test("a running game reloads, takes console lines and breakpoints, and pauses", async (context) => {
  const source = "local WORD, n = 'old', 0\nfunction scene.update()\n  n, ran = n + 1, true\n  print(WORD)\nend";
  const { client, program, go, evaluate, breakAt, launch, printed } = await open(context, source);
  await launch({ realtime: true });
  await client.configurationDoneRequest();
  await printed(/old/);
  fs.writeFileSync(program, "\n" + source.replace("old", "new"));
  await printed(/new/);
  await evaluate("n, WORD = -1000, 'set'", { context: "repl" });
  await printed(/set/);
  await assert.rejects(client.nextRequest(thread), /running/);
  assert.equal((await go("pause")).reason, "pause");
  assert.ok(Number(await evaluate("n")) < 0);

  // The code of before the edit is served as it was.
  const old = (await go("evaluate", { expression: "why ran", context: "repl" })).frames[0];
  assert.equal(old.line, 3);
  assert.equal((await client.sourceRequest({ sourceReference: old.source.sourceReference })).body.content, source);

  await client.continueRequest(thread);
  const stop = await go("setBreakpoints", { source: { path: program }, breakpoints: [{ line: 5, condition: "n < 0" }] });
  assert.equal(stop.line, 5);
  await breakAt();
});

test("a save at a stop takes effect after that tick, and a task's breakpoint moves with its line", async (context) => {
  const source = `local n = 0
function scene.init()
  timer.task(function()
    while true do
      timer.wait(0.1)
      n = n + 1
    end
  end)
end
function scene.update()
  local word = "old"
  print(word)
end`;
  const { program, go, evaluate, breakAt, launch, printed } = await open(context, source);
  await launch();
  await breakAt({ line: 11, condition: "scene.tick == 8" });
  await go("configurationDone", {});
  fs.writeFileSync(program, "\n\n" + source.replace("old", "new"));
  while (!(await go("next")).frames[0].source.sourceReference) await go("stepBack");
  assert.equal(await evaluate("word"), '"old"');

  await breakAt({ line: 8 });
  const stop = await go("continue");
  assert.deepEqual([stop.line, stop.frames[0].source.path, await evaluate("n")], [8, program, "1"]);
  await printed(/old\nnew\n/);
});

test("a long search reports its progress, and only its own id cancels it", async (context) => {
  const source = "local fixed = 1\nfunction scene.update()\n  fixed = 1\nend";
  const { client, next, go, breakAt, program } = await open(context, source);
  await client.initializeRequest({ adapterID: "orrery", supportsProgressReporting: true });
  await client.launchRequest({ program, headless: true });
  await breakAt({ line: 3, condition: "scene.tick == 2000" });
  await go("configurationDone", {});

  const why = { expression: "why (function() for _ = 1, 1e6 do end return fixed end)()", context: "repl" };
  const ids = [];
  for (let i = 0; i < 2; i++) {
    const [{ progressId }] = await Promise.all([next("progressStart"), client.evaluateRequest(why)]);
    await Promise.all([client.customRequest("cancel", { progressId: "another" }), next("progressUpdate")]);
    const [end, stop] = await Promise.all([next("progressEnd"), go("cancel", { progressId })]);
    assert.deepEqual([end.progressId, stop.line], [progressId, 3]);
    ids.push(progressId);
  }
  assert.notEqual(ids[0], ids[1]);
});

test("at a stop, any arguments get an answer in the user's terms", async (context) => {
  const { client, go, evaluate, breakAt, launch } = await open(context, GAME);
  await launch();
  await breakAt({ line: 4 });
  await go("configurationDone", {});

  const odd = [null, true, -1, 0, 1, 2 ** 31, 2 ** 53, 1.5, "", "@", "\t", "l1 \n(", [], [{}], { line: 0 }];
  const requests = {
    stackTrace: ["startFrame", "levels"], scopes: ["frameId"], variables: ["variablesReference"],
    evaluate: ["expression", "frameId", "context"], source: ["source", "sourceReference"], cancel: ["progressId"],
    dataBreakpointInfo: ["name", "variablesReference", "frameId"], setDataBreakpoints: ["breakpoints"],
    setBreakpoints: ["source", "breakpoints"],
  };
  for (const [command, names] of Object.entries(requests))
    for (const name of names)
      for (const value of odd) {
        const args = { expression: "sum", name: "sum", frameId: 1, source: {}, [name]: value };
        const refusal = await client.customRequest(command, args).then(() => "", (error) => error.message);
        assert.doesNotMatch(refusal, /(adapter|debugger)\/|bad argument/, JSON.stringify([command, args]));
      }
  assert.equal(await evaluate("amount"), "10");
});

test("a recording is debugged like a game", async (context) => {
  const { folder, program, go, evaluate, launch } = await open(context, GAME);
  const recording = path.join(folder, "run.orrery");
  spawnSync(process.env.ORRERY, [program, "--headless", "--ticks", "25", "--record", recording]);
  await launch({ program: recording });
  assert.equal((await go("configurationDone", {})).description, "At the end of the recording");
  assert.equal((await go("evaluate", { expression: "why score", context: "repl" })).line, 12);
  assert.equal(await evaluate("tick"), "20");
});

test("it debugs a game in a window", async (context) => {
  const words = "-displayfd 1 -nolisten tcp -noreset -screen 0 640x480x24".split(" ");
  const server = spawn("Xvfb", words, { stdio: ["ignore", "pipe", "ignore"] });
  const display = ":" + String(await once(server.stdout, "data")).trim();
  try {
    const env = { DISPLAY: display, ASAN_OPTIONS: "detect_leaks=0", ALSOFT_DRIVERS: "null" };
    const source = GAME.replace("\n\n", "\nlocal START = 0\n").replace("print(scene.args[1], scene.seed)", "score = START");
    const { client, program, next, go, evaluate, breakAt, launch } = await open(context, source, env);
    await launch({ headless: false });
    await breakAt({ line: 15, condition: "tick == 5 or tick == 35" });
    await go("configurationDone", {});
    assert.equal(await evaluate("tick"), "5");

    // The window shows an edit that only init uses by running again, which replaces the stop's history.
    const [stop] = await Promise.all([next("stopped"), fs.promises.writeFile(program, source.replace("START = 0", "START = 7"))]);
    assert.deepEqual([stop.description, await evaluate("score")], ["The game has run again from the start", "7"]);
    await go("continue");
    assert.equal(await evaluate("score"), "67");
    await Promise.all([next("terminated"), client.continueRequest(thread)]);
  } finally {
    context.after(() => server.kill());
  }
});

test("a malformed message gets an error, and the next is answered", () => {
  const frame = (text) => `Content-Length: ${Buffer.byteLength(text)}\r\n\r\n${text}`;
  const request = (command, args) => frame(JSON.stringify({ seq: 7, type: "request", command, arguments: args }));
  const bad = [
    frame("{ not json"), frame(""), frame("[1]"), frame("{}"), frame('{"type":"request","seq":"x","command":3}'),
    frame("[".repeat(5000)), frame(`"${"x".repeat(2 << 20)}"`), "Content-Length: -4\r\n\r\n", "Hello\r\n\r\n",
    request("dance"), request("stackTrace", thread), request("launch"), request("launch", 5),
    request("launch", { program: "no such scene", headless: true }),
    request("launch", { program: "billiards", args: [1] }), request("launch", { program: "billiards", seed: 0.5 }),
    request("setBreakpoints", { source: {}, breakpoints: [null] }), request("setDataBreakpoints", { breakpoints: {} }),
  ];
  const run = spawnSync(process.env.ORRERY, ["debug"], { input: bad.join("") + request("threads"), encoding: "utf8" });
  assert.deepEqual([run.status, run.stderr], [0, ""]);

  const responses = run.stdout.split(/Content-Length: \d+\r\n\r\n/).slice(1).map((text) => JSON.parse(text));
  assert.deepEqual(responses.map((response) => response.success), [...bad.map(() => false), true]);
  for (const response of responses.slice(0, -1)) assert.doesNotMatch(response.message, /adapter\//);
});
