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
  /** @type {Partial<import("music-metadata").IFormat>} */
  let format = {};
  // It throws at a tag that it cannot read, which is no reason to refuse the sound.
  await parseBuffer(bytes, undefined, {
    duration: true,
    skipCovers: true,
    observer: ({ metadata }) => (format = metadata.format),
  }).catch(() => {});

  // Only Ogg always states its length. A FLAC from a pipe has none, and an MP3's includes padding.
  const { container, duration = 0, sampleRate = 0 } = format;
  if (container === "Ogg") return duration;
  try {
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
