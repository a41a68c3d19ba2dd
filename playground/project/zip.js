// Projects as zip archives. This edition of zip.js has no codec: it deflates with the browser's streams.
import { BlobReader, BlobWriter, Uint8ArrayReader, ZipReader, ZipWriter } from "@zip.js/zip.js/lib/zip-core-custom.js";
import { Refusal, checkLimits, findProject, isHidden } from "./project.js";

/** @import { Files } from "./project.js" */

/**
 * @param {Files} files
 * @param {string} [folder] That they are put in, with a slash after it.
 */
export async function writeZip(files, folder = "") {
  const writer = new ZipWriter(new BlobWriter("application/zip"), { useWebWorkers: false });
  for (const [path, bytes] of files) await writer.add(folder + path, new Uint8ArrayReader(bytes));
  return writer.close();
}

/**
 * PowerShell writes backslashes, `tar -a` a leading "./", and macOS an accent apart from its letter.
 * @param {string} name
 */
const normalizeFilename = (name) =>
  name
    .replaceAll("\\", "/")
    .replace(/^\.\/(?=.)/, "")
    .normalize();

/** @param {File} file */
export async function readZip(file) {
  const reader = new ZipReader(new BlobReader(file), { normalizeFilename, checkCrc32: true, useWebWorkers: false });

  /** @type {Files} */
  const files = new Map();
  let size = 0;
  try {
    for await (const entry of reader.getEntriesGenerator()) {
      if (entry.directory || isHidden(entry.filename)) continue;
      // The reader stops at the size that the archive's index gives.
      checkLimits(files.size + 1, (size += entry.uncompressedSize));
      files.set(entry.filename, new Uint8Array(await entry.arrayBuffer()));
    }
  } catch (error) {
    if (error instanceof Refusal) throw error;
    throw new Refusal(`${file.name} could not be unpacked: ${/** @type {Error} */ (error).message}.`);
  }
  return findProject(file.name.replace(/\.zip$/i, ""), files);
}
