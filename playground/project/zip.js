// Projects as zip archives. This edition of zip.js has no codec: it deflates with the browser's streams.
import { Uint8ArrayReader, Uint8ArrayWriter, ZipReader, ZipWriter } from "@zip.js/zip.js/lib/zip-core-custom.js";
import { Refusal, SIZE_LIMIT, checkLimits, findProject, isHidden } from "./project.js";

/** @import { Files } from "./project.js" */

/**
 * @param {Files} files
 * @param {string} [folder] That they are put in, with a slash after it.
 */
export async function writeZip(files, folder = "") {
  const writer = new ZipWriter(new Uint8ArrayWriter(), { useWebWorkers: false });
  for (const [path, bytes] of files) await writer.add(folder + path, new Uint8ArrayReader(bytes));
  return new Blob([await writer.close()], { type: "application/zip" });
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
  if (file.size > 2 * SIZE_LIMIT) checkLimits(0, file.size);
  const archive = new Uint8ArrayReader(new Uint8Array(await file.arrayBuffer()));
  const reader = new ZipReader(archive, { normalizeFilename, checkCrc32: true, useWebWorkers: false });

  /** @type {Files} */
  const files = new Map();
  try {
    // The limits are checked by the archive's index. The reader stops at the sizes that it gives.
    const entries = (await reader.getEntries())
      .filter((entry) => !entry.directory)
      .filter(({ filename }) => !isHidden(filename));
    checkLimits(
      entries.length,
      entries.reduce((sum, entry) => sum + entry.uncompressedSize, 0),
    );
    for (const entry of entries) {
      // Its contents would be the path that it leads to.
      if (entry.symlink) throw new Error(`${entry.filename} is a symbolic link, not a file`);
      files.set(entry.filename, await entry.getData(new Uint8ArrayWriter()));
    }
  } catch (error) {
    if (error instanceof Refusal) throw error;
    throw new Refusal(`${file.name} could not be unpacked: ${/** @type {Error} */ (error).message}.`);
  }
  return findProject(file.name.replace(/\.zip$/i, ""), files);
}
