// A project, and perhaps a moment of its play, as a link's fragment or a file. docs/formats.md has
// the layout.
import { readBundle, writeBundle } from "./bundle.js";
import { Refusal, SIZE_LIMIT, decode, encode, fromBase64, makeProject } from "./project.js";

/** @import { Bytes, Project } from "./project.js" */
/** @import { Moment } from "../stage/protocol.js" */
/** @typedef {{ project: Project, moment?: Moment }} Share */

const VERSION = 1;
const FILE_HEADING = "ORRERY SHARE ";
const RECORDING = "/recording";
const MOMENT = "/moment";

export const FILE_EXTENSION = ".orrery-share";
/** In characters: the longest link that is made. Safari opens little more. */
export const LINK_LIMIT = 64_000;
const READING_LIMIT = 1_000_000;
export const UNPACKED_LIMIT = 2 * SIZE_LIMIT;

/** @param {Share} share */
export async function pack({ project, moment }) {
  const files = new Map(project.files);
  if (moment) {
    files.set(RECORDING, moment.recording);
    files.set(MOMENT, encode(JSON.stringify({ tick: moment.tick, soundLengths: moment.soundLengths })));
  }

  const bundle = writeBundle({ ...project, files });
  if (bundle.length > UNPACKED_LIMIT) {
    throw new Refusal(`With its play, this is over the ${UNPACKED_LIMIT >> 20} MB that can be shared.`);
  }
  const packed = new Blob([bundle]).stream().pipeThrough(new CompressionStream("gzip"));
  return new Uint8Array(await new Response(packed).arrayBuffer());
}

/** @param {string} what */
const damaged = (what) => new Refusal(`This ${what} is damaged or cut short. Ask its sender for it again.`);

/**
 * A few bytes can unpack to any size, so they go in a little at a time, and the output is counted.
 * @param {Bytes} packed
 * @param {string} what
 */
async function gunzip(packed, what) {
  const STEP = 16 << 10;
  let offset = 0;
  const input = new ReadableStream({
    pull(controller) {
      if (offset < packed.length) controller.enqueue(packed.subarray(offset, (offset += STEP)));
      else controller.close();
    },
  });

  const reader = input.pipeThrough(new DecompressionStream("gzip")).getReader();
  const pieces = [];
  for (let size = 0; size <= UNPACKED_LIMIT;) {
    const { done, value } = await reader.read().catch(() => Promise.reject(damaged(what)));
    if (done) return new Uint8Array(await new Blob(pieces).arrayBuffer());
    pieces.push(value);
    size += value.length;
  }
  await reader.cancel();
  throw new Refusal(`This ${what} is too large: it unpacks to over ${UNPACKED_LIMIT >> 20} MB.`);
}

/**
 * @param {Bytes} recording
 * @param {Bytes | undefined} description
 * @returns {Moment | null}
 */
function readMoment(recording, description) {
  try {
    const { tick, soundLengths } = JSON.parse(decode(description ?? encode("")));
    const isSound = Number.isSafeInteger(tick) && tick >= 0 && Object.values(soundLengths).every(Number.isFinite);
    return isSound ? { recording, tick, soundLengths } : null;
  } catch {
    return null;
  }
}

/**
 * @param {Bytes} packed
 * @param {string} what
 * @returns {Promise<Share>}
 */
async function unpack(packed, what) {
  const { name, main, files } = readBundle(await gunzip(packed, what));
  const recording = files.get(RECORDING);
  const moment = recording && readMoment(recording, files.get(MOMENT));
  if (moment === null) throw damaged(what);

  files.delete(RECORDING);
  files.delete(MOMENT);
  return { project: makeProject(name, main, files), moment };
}

/**
 * @param {string | undefined} version
 * @param {string} what
 */
function checkVersion(version, what) {
  if (!version || Number(version) < 1) throw damaged(what);
  if (Number(version) > VERSION) {
    throw new Refusal(
      `This ${what} was made by a newer Orrery (format ${version}), which this playground cannot open.`,
    );
  }
}

/**
 * What follows "#share=" in a link, or null if that would be too long.
 * @param {Bytes} packed
 */
export function toFragment(packed) {
  if ((packed.length * 4) / 3 > LINK_LIMIT) return null;
  const base64 = btoa(Array.from(packed, (byte) => String.fromCharCode(byte)).join(""));
  return `${VERSION}.${base64.replaceAll("+", "-").replaceAll("/", "_").replaceAll("=", "")}`;
}

/** @param {string} fragment */
export async function fromFragment(fragment) {
  if (fragment.length > READING_LIMIT) throw new Refusal("This link is too large: it has over a million characters.");
  const [, version, rest] = /^(\d{1,6})\.(.*)$/s.exec(fragment) ?? [];
  checkVersion(version, "link");
  if (!/^[\w-]*$/.test(rest) || rest.length % 4 === 1) throw damaged("link");
  return unpack(fromBase64(rest.replaceAll("-", "+").replaceAll("_", "/")), "link");
}

/** @param {Bytes} packed */
export const toFile = (packed) => new Blob([`${FILE_HEADING}${VERSION}\n`, packed]);

/** @param {Blob} file */
export async function fromFile(file) {
  if (file.size > UNPACKED_LIMIT) throw new Refusal(`This file is too large: it is over ${UNPACKED_LIMIT >> 20} MB.`);
  const bytes = new Uint8Array(await file.arrayBuffer());
  const [heading = "", version] = new RegExp(`^${FILE_HEADING}(\\d{1,6})\n`).exec(decode(bytes.subarray(0, 32))) ?? [];
  checkVersion(version, "file");
  return unpack(bytes.subarray(heading.length), "file");
}
