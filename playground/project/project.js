// A project: a scene's files in memory, and the rules for their names, sizes and text.

/** @typedef {Uint8Array<ArrayBuffer>} Bytes */
/** @typedef {Map<string, Bytes>} Files By path. */
/** @typedef {Map<string, Bytes | null>} Changes By path; null for a file that is gone. */
/** @typedef {{ name: string, main: string, files: Files }} Project */

/**
 * A scene that comes with the site.
 * @typedef {object} Example
 * @property {string} id
 * @property {string} name
 * @property {string} [about]
 * @property {string} main Its code.
 * @property {Record<string, string>} [assets] In base64, by path.
 */

export const MAIN = "main.lua";
export const SIZE_LIMIT = 64 << 20;
export const COUNT_LIMIT = 2000;
export const NAME_LIMIT = 80;
const PATH_LIMIT = 255;
const EDITABLE_LIMIT = 2 << 20;

/** What the user is told as it stands. Any other error is a fault of the page. */
export class Refusal extends Error {}

/** @param {string} text */
export const encode = (text) => /** @type {Bytes} */ (new TextEncoder().encode(text));

/** @param {Bytes} bytes */
export const decode = (bytes) => new TextDecoder().decode(bytes);

/** @param {string} base64 */
export const fromBase64 = (base64) => Uint8Array.from(atob(base64), (character) => character.charCodeAt(0));

/**
 * A file's exact text, with any byte order mark, or null if the editor cannot show it.
 * @param {Bytes} bytes
 */
export function editableText(bytes) {
  if (bytes.length > EDITABLE_LIMIT || bytes.includes(0)) return null;
  try {
    return new TextDecoder("utf-8", { fatal: true, ignoreBOM: true }).decode(bytes);
  } catch {
    return null;
  }
}

/**
 * @param {Bytes | null | undefined} a
 * @param {Bytes | null | undefined} b
 */
export function sameBytes(a, b) {
  return a === b || (!!a && !!b && a.length === b.length && a.every((byte, i) => byte === b[i]));
}

/** @param {number} size */
export function describeSize(size) {
  if (size < 1000) return `${size} bytes`;
  return size < 1 << 20 ? `${Math.round(size / 1024)} KB` : `${(size / (1 << 20)).toFixed(1)} MB`;
}

/**
 * A project's name as that of a folder, which needs no quoting on any system.
 * @param {string} name
 */
export function folderName(name) {
  const words = name.toLowerCase().match(/[\p{L}\p{N}_]+/gu) ?? ["game"];
  return Array.from(words.join("-")).slice(0, 40).join("");
}

/** @param {string} path */
export const isHidden = (path) => path.split("/").some((part) => /^(\.[^.]|__MACOSX$|Thumbs\.db$)/.test(part));

/**
 * Refuses a path that would leave the folder, or that Windows could not unpack.
 * @param {string} path
 */
function checkPath(path) {
  const shown = JSON.stringify(path.slice(0, 60));
  if (encode(path).length > PATH_LIMIT) throw new Refusal(`The name ${shown}… is over ${PATH_LIMIT} bytes long.`);
  if (/[\p{Cc}\\:*?"<>|]/u.test(path)) throw new Refusal(`${shown}: a file's name cannot have \\ : * ? " < > or |.`);
  if (path.split("/").some((part) => ["", ".", ".."].includes(part))) {
    throw new Refusal(`${shown} is not a path inside the project, such as art/ship.png.`);
  }
}

/**
 * @param {number} count
 * @param {number} size
 */
export function checkLimits(count, size) {
  if (count > COUNT_LIMIT) throw new Refusal(`A project can have at most ${COUNT_LIMIT} files.`);
  if (size > SIZE_LIMIT) throw new Refusal(`A project can hold at most ${SIZE_LIMIT >> 20} MB.`);
}

/**
 * Refuses files that cannot be a folder on every system, or are past the limits.
 * @param {Files} files
 */
export function checkFiles(files) {
  checkLimits(
    files.size,
    Array.from(files.values()).reduce((sum, bytes) => sum + bytes.length, 0),
  );
  for (const path of files.keys()) {
    checkPath(path);
    for (let slash = path.indexOf("/"); slash >= 0; slash = path.indexOf("/", slash + 1)) {
      const folder = path.slice(0, slash);
      if (files.has(folder)) throw new Refusal(`${folder} cannot be both a file and a folder.`);
    }
  }
}

/**
 * @param {string} name
 * @param {string} main
 * @param {Files} files
 * @returns {Project}
 */
export function makeProject(name, main, files) {
  checkFiles(files);
  if (!files.has(main) || main.includes("/")) throw new Refusal("The project has no main file to start from.");
  return { name: name.trim().slice(0, NAME_LIMIT) || "Untitled", main, files };
}

/** @param {Example} example */
export function copyExample({ name, main, assets = {} }) {
  const files = new Map([[MAIN, encode(main)]]);
  for (const [path, base64] of Object.entries(assets)) files.set(path, fromBase64(base64));
  return makeProject(name, MAIN, files);
}

/**
 * The project in a folder or an archive. It starts at the main.lua that lies highest, or else at a
 * Lua file that looks like a scene.
 * @param {string} name
 * @param {Files} files
 */
export function findProject(name, files) {
  const depth = (/** @type {string} */ path) => path.split("/").length;
  const scripts = Array.from(files)
    .filter(([path]) => path.endsWith(".lua"))
    .sort(([a], [b]) => depth(a) - depth(b));
  const [start] =
    scripts.find(([path]) => path.split("/").pop() === MAIN) ??
    scripts.find(([, bytes]) => /\bfunction scene\./.test(decode(bytes))) ??
    scripts[0] ??
    [];
  if (!start) throw new Refusal(`${name} has no Lua file in it.`);

  const root = start.slice(0, start.lastIndexOf("/") + 1);
  const inside = Array.from(files).filter(([path]) => path.startsWith(root));
  const moved = new Map(inside.map(([path, bytes]) => [path.slice(root.length), bytes]));
  return makeProject(root.split("/").at(-2) ?? name, start.slice(root.length), moved);
}

/**
 * What turns one set of files into another.
 * @param {Files} before
 * @param {Files} after
 */
export function changesBetween(before, after) {
  /** @type {Changes} */
  const changes = new Map();
  for (const path of new Set([...before.keys(), ...after.keys()])) {
    if (!sameBytes(before.get(path), after.get(path))) changes.set(path, after.get(path) ?? null);
  }
  return changes;
}

/**
 * @param {Files} files
 * @param {Changes} changes
 */
export function applyChanges(files, changes) {
  for (const [path, bytes] of changes) {
    if (bytes) files.set(path, bytes);
    else files.delete(path);
  }
}
