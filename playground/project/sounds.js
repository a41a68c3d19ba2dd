// The lengths of sound files. A game can see them, so they come from the files' headers and not from
// the browser's decoder, which resamples and differs from one browser to the next.

/** @import { Bytes, Changes } from "./project.js" */

/** @param {string} path */
export const isSound = (path) => /\.(wav|ogg|oga|opus|flac|mp3)$/i.test(path);

/** @param {Bytes} bytes */
async function measure(bytes) {
  const { parseBuffer } = await import("music-metadata");
  try {
    return (await parseBuffer(bytes, undefined, { duration: true, skipCovers: true })).format.duration ?? 0;
  } catch {
    return 0; // The engine says that it is no sound, at the line that plays it.
  }
}

/**
 * In seconds, by path.
 * @param {Changes} files
 */
export async function measureSounds(files) {
  /** @type {Map<string, number>} */
  const lengths = new Map();
  for (const [path, bytes] of files) {
    if (bytes && isSound(path)) lengths.set(path, await measure(bytes));
  }
  return lengths;
}
