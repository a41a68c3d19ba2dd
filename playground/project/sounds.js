// The lengths of sound files. A game can see them, so they must be the desktop's: a count of samples
// over the file's own rate, and not what is left once a browser has resampled it.

/** @import { Bytes, Changes } from "./project.js" */

/** @param {string} path */
export const isSound = (path) => /\.(wav|ogg|oga|opus|flac|mp3)$/i.test(path);

/** @type {WeakMap<Bytes, number>} */
const measured = new WeakMap();

/** @param {Bytes} bytes */
async function measure(bytes) {
  const { parseBuffer } = await import("music-metadata");
  try {
    const {
      container,
      duration = 0,
      sampleRate = 0,
    } = (await parseBuffer(bytes, undefined, { duration: true, skipCovers: true })).format;
    if (container !== "MPEG") return duration;

    // An MP3's frames include the encoder's padding, which a decoder drops.
    const decoded = await new OfflineAudioContext(1, 1, sampleRate).decodeAudioData(bytes.slice().buffer);
    return decoded.length / sampleRate;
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
    if (!bytes || !isSound(path)) continue;
    const length = measured.get(bytes) ?? (await measure(bytes));
    measured.set(bytes, length);
    lengths.set(path, length);
  }
  return lengths;
}
