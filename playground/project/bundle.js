// The format of game.bundle, which docs/formats.md describes. A link carries one too.
import { Refusal, checkLimits, decode, encode } from "./project.js";

/** @import { Bytes, Project } from "./project.js" */

const HEADING = "ORRERY BUNDLE 1\n";
// A string is framed by its size before it and a zero byte after it.
const SIZE_BYTES = 4;
const FRAME_BYTES = SIZE_BYTES + 1;
// What a link has besides a project's files.
const EXTRA_FILES = 2;

/** @param {Project} project */
export function writeBundle({ name, main, files }) {
  const entries = Array.from(files).flatMap(([path, bytes]) => [encode(path), bytes]);
  const strings = [encode(main), encode(name), ...entries, encode("")];
  const bundle = new Uint8Array(strings.reduce((sum, string) => sum + string.length + FRAME_BYTES, HEADING.length));
  bundle.set(encode(HEADING));

  let offset = HEADING.length;
  for (const string of strings) {
    new DataView(bundle.buffer).setUint32(offset, string.length, true);
    bundle.set(string, offset + SIZE_BYTES);
    offset += string.length + FRAME_BYTES;
  }
  return bundle;
}

/**
 * Its paths are not checked.
 * @param {Bytes} bundle
 * @returns {Project}
 */
export function readBundle(bundle) {
  const damaged = new Refusal("The game's files are damaged or cut short.");
  if (decode(bundle.subarray(0, HEADING.length)) !== HEADING) throw damaged;

  const view = new DataView(bundle.buffer, bundle.byteOffset, bundle.length);
  let offset = HEADING.length;
  function takeString() {
    if (offset + FRAME_BYTES > bundle.length) throw damaged;
    const start = offset + SIZE_BYTES;
    const end = start + view.getUint32(offset, true);
    if (bundle[end] !== 0) throw damaged;
    offset = end + 1;
    return bundle.slice(start, end);
  }

  const main = decode(takeString());
  const name = decode(takeString());
  const files = new Map();
  for (let path = decode(takeString()), count = 1; path; path = decode(takeString()), count++) {
    checkLimits(count - EXTRA_FILES, 0);
    files.set(path, takeString());
  }
  return { name, main, files };
}
