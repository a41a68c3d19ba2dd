// The tools' keys in a browser. It keeps the function keys for itself, and a Chromebook has none, so
// each tool is Alt and a letter that opens no browser's menu.

/** @type {Record<string, string>} By the command's name in scripts/tools. */
const LETTERS = {
  back: "J",
  pause: "K",
  forward: "L",
  restart: "R",
  rerun: "A",
  resume: "G",
  slow: "M",
  loop: "O",
  sliders: "U",
  inspector: "I",
  console: "C",
  debugger: "Y",
  timing: "W",
  profiler: "P",
  stats: "N",
  screenshot: "X",
  gif: "Z",
  help: "Q",
};

const MODIFIER = /Mac|iPhone|iPad/.test(navigator.platform) ? "⌥" : "Alt+";

/** @param {string} command */
export const keyOf = (command) => (LETTERS[command] ? MODIFIER + LETTERS[command] : "");

/** As tools_set_host takes them. */
export const describeKeys = () =>
  Object.keys(LETTERS)
    .map((command) => `${command}=${keyOf(command)}`)
    .join(" ");

/** @param {KeyboardEvent} event */
function commandOf(event) {
  if (!event.altKey || event.ctrlKey || event.metaKey || event.shiftKey) return undefined;
  // Some Mac layouts type @, | and brackets with Option, and code needs those.
  if (/^[!-~]$/.test(event.key) && !/^[a-z]$/i.test(event.key)) return undefined;
  const letter = /^[a-z]$/i.test(event.key) ? event.key.toUpperCase() : event.code.replace("Key", "");
  return Object.keys(LETTERS).find((command) => LETTERS[command] === letter);
}

/**
 * Takes these keys before anything else in the window sees them.
 * @param {(command: string, isDown: boolean) => void} press
 */
export function listenForKeys(press) {
  /** @type {Map<string, string>} Commands, by their key's position. */
  const held = new Map();
  /** @param {string} code */
  function release(code) {
    const command = held.get(code);
    held.delete(code);
    if (command) press(command, false);
  }

  /** @param {KeyboardEvent} event */
  function onKeyDown(event) {
    const command = commandOf(event);
    if (!command) return;
    event.preventDefault();
    event.stopImmediatePropagation();
    if (event.repeat) return;
    held.set(event.code, command);
    press(command, true);
  }

  addEventListener("keydown", onKeyDown, true);
  addEventListener("keyup", (event) => release(event.code), true);
  addEventListener("blur", () => Array.from(held.keys()).forEach(release));
}
