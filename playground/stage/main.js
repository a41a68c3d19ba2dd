// The stage: one run of a game, with the tools over it. It is a sandboxed frame with no origin, so
// nothing that runs here can reach the page or its storage. protocol.d.ts has all that they exchange.
import { Refusal, folderName } from "../project/project.js";
import { Engine } from "./engine.js";
import { describeKeys, listenForKeys } from "./keys.js";

/** @import { Bytes } from "../project/project.js" */
/** @import { Notices, Requests, Start, Status } from "./protocol.js" */

const SAVES = "/orrery"; // as process_data_folder has it
const CAPTURES = "/captures";
const RECORDING = "/tmp/moment.orrery";

const canvas = /** @type {HTMLCanvasElement} */ (document.getElementById("canvas"));
const engine = new Engine();
/** @type {MessagePort} */
let port;
/** @type {Status | null} Null unless the engine is running. */
let status = null;
let folder = "";
let scene = "";
let hasPrinted = false;
let clipboard = "";
let mayHaveCopied = false;

/**
 * @template {keyof Notices} Name
 * @param {Name} name
 * @param {Parameters<Notices[Name]>} args
 */
const tell = (name, ...args) => port?.postMessage({ name, args });

/** @param {unknown} error */
function crash(error) {
  console.error(error);
  status = null;
  tell("crashed", String(error instanceof Error ? error.message : error));
}

/** A running game's tick is no news. @param {Status | null} status */
const gist = (status) => JSON.stringify(status?.mode === "paused" ? status : { ...status, tick: 0 });

function runFrame() {
  const before = status;
  status = /** @type {Status} */ (JSON.parse(engine.call("frame", "string")));
  // A page has no command line.
  if (status.error) status.error.message = status.error.message.replace(/ \(--[^()]*\)$/, "");
  if (gist(status) !== gist(before)) tell("status", status);
  if (hasPrinted) tell("printed");
  hasPrinted = false;

  const text = mayHaveCopied ? engine.call("clipboard", "string") : clipboard;
  if (text !== clipboard) tell("copied", (clipboard = text));
  mayHaveCopied = false;
}

function onFrame() {
  if (!status) return;
  try {
    runFrame();
    requestAnimationFrame(onFrame);
  } catch (error) {
    crash(error);
  }
}

/**
 * @param {string} path
 * @param {Bytes | null} bytes
 */
function onWrite(path, bytes) {
  if (path.startsWith(`${SAVES}/`)) {
    tell("savedGameData", path.slice(SAVES.length + 1), bytes);
  } else if (bytes && path.startsWith(`${folder}/`)) {
    tell("edited", path.slice(folder.length + 1), bytes);
  } else if (bytes && !path.startsWith("/tmp/")) {
    // It is emptied and not removed, so that the next capture gets another name.
    const name = path.slice(path.lastIndexOf("/") + 1);
    tell("captured", name, bytes);
    engine.write(CAPTURES, new Map([[name, new Uint8Array()]]));
  }
}

/** @param {Map<string, number>} sounds */
function noteSounds(sounds) {
  for (const [path, length] of sounds)
    engine.soundLengths[engine.call("hash_file", "string", `${folder}/${path}`)] ??= length;
}

/** @param {Start} start */
async function start({ wasm, project, saves, sounds, moment }) {
  await engine.load(wasm, canvas, () => (hasPrinted = true));
  folder = `/projects/${folderName(project.name)}`;
  scene = `${folder}/${project.main}`;
  engine.write(folder, project.files);
  engine.write(SAVES, saves);
  engine.enter(CAPTURES);
  engine.followWrites(onWrite);
  Object.assign(engine.soundLengths, moment?.soundLengths);
  noteSounds(sounds);

  if (moment) {
    engine.write("/tmp", new Map([["moment.orrery", moment.recording]]));
    engine.attempt("continue", RECORDING, moment.tick, folder, describeKeys());
    engine.remove(RECORDING);
  } else {
    engine.attempt("start", scene, describeKeys());
  }
  runFrame();
  requestAnimationFrame(onFrame);
}

/** @type {Requests} */
const requests = {
  start,

  update(changes, sounds) {
    engine.write(folder, changes);
    noteSounds(sounds);
    engine.call("reload", null);
  },

  command(name, isDown) {
    engine.call("command", null, name, isDown);
  },

  capture() {
    runFrame();
    const problem = engine.call("record", "string", RECORDING);
    if (problem) throw new Refusal(`The play cannot be shared: ${problem}.`);

    const moment = { recording: engine.read(RECORDING), tick: status?.tick ?? 0, soundLengths: engine.soundLengths };
    engine.remove(RECORDING);
    return { moment, hash: engine.call("hash", "string") };
  },

  exportGame(runtime) {
    try {
      engine.write("/tmp/export/runtime", runtime);
      const warnings = engine.attempt("export", scene, "/tmp/export/runtime", "/tmp/export/site");
      const site = engine.readFolder("/tmp/export/site");
      site.delete(".exported");
      return { site, warnings };
    } finally {
      engine.remove("/tmp/export");
    }
  },

  focus() {
    canvas.focus({ preventScroll: true });
  },
};

/** @param {MessageEvent<{ id: number, name: keyof Requests, args: unknown[] }>} message */
async function answer({ data: { id, name, args } }) {
  try {
    if (!status && name !== "start") throw new Refusal("The game is not running.");
    port.postMessage({ id, result: await Reflect.apply(requests[name], null, args) });
  } catch (error) {
    port.postMessage({ id, problem: error instanceof Error ? error.message : String(error) });
    if (!(error instanceof Refusal)) crash(error);
  }
}

/** The desktop's function keys work too, but for those that are always the browser's. @param {KeyboardEvent} event */
function sortFunctionKey(event) {
  if (/^F1[12]$/.test(event.code)) event.stopImmediatePropagation();
  else if (/^F\d+$/.test(event.code) && !event.ctrlKey && !event.metaKey) event.preventDefault();
}

/** @type {Set<number>} The fingers that are standing in for the mouse. */
const mouseFingers = new Set();

/**
 * The tools know only the mouse, so while they are in use a finger acts as one.
 * @param {PointerEvent} event
 */
function lendFinger(event) {
  if (event.pointerType !== "touch") return;
  const { type, pointerId, clientX, clientY, buttons, isPrimary } = event;
  const areToolsInUse =
    status && (status.mode !== "live" || /(sliders|inspector|console|profiler|help) /.test(status.active));
  if (type === "pointerdown" && areToolsInUse) mouseFingers.add(pointerId);
  if (!mouseFingers.has(pointerId)) return;

  if (type === "pointerup" || type === "pointercancel") mouseFingers.delete(pointerId);
  event.stopImmediatePropagation();
  canvas.dispatchEvent(
    new PointerEvent(type, { pointerType: "mouse", pointerId, clientX, clientY, buttons, isPrimary }),
  );
}

addEventListener("message", (message) => {
  if (port || message.source !== parent) return;
  port = message.ports[0];
  port.onmessage = answer;
});

listenForKeys((name, isDown) => status && requests.command(name, isDown));
for (const type of /** @type {const} */ (["keydown", "keyup"])) addEventListener(type, sortFunctionKey, true);
for (const type of /** @type {const} */ (["pointerdown", "pointermove", "pointerup", "pointercancel"])) {
  addEventListener(type, lendFinger, true);
}
for (const type of ["keydown", "pointerup"]) addEventListener(type, () => (mayHaveCopied = true), true);

// This comes after the key that caused it, and before the frame in which the tools see that key.
addEventListener("paste", (event) => {
  const PASTE_LIMIT = 200_000; // It goes on the engine's stack.
  clipboard = event.clipboardData?.getData("text").slice(0, PASTE_LIMIT) ?? "";
  if (status) engine.call("set_clipboard", null, clipboard);
});
addEventListener("focus", () => tell("focused", true));
addEventListener("blur", () => tell("focused", false));
addEventListener("dragenter", (event) => event.dataTransfer?.types.includes("Files") && tell("dragged"));
for (const type of ["dragover", "drop"]) addEventListener(type, (event) => event.preventDefault());
