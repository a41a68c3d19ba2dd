// Projects as zip archives.
import { unzipSync, zipSync } from "fflate";
import { Refusal, SIZE_LIMIT, checkLimits, findProject, isHidden } from "./project.js";

/** @import { Bytes, Files } from "./project.js" */

/**
 * @param {Files} files
 * @param {string} [folder] That they are put in, with a slash after it.
 */
export function writeZip(files, folder = "") {
  const entries = Object.fromEntries(Array.from(files, ([path, bytes]) => [folder + path, bytes]));
  return new Blob([/** @type {Bytes} */ (zipSync(entries))], { type: "application/zip" });
}

/**
 * PowerShell writes backslashes, and `tar -a` a leading "./".
 * @param {string} name
 */
const pathOf = (name) => name.replaceAll("\\", "/").replace(/^\.\//, "");

/** @param {File} file */
export async function readZip(file) {
  if (file.size > 2 * SIZE_LIMIT) checkLimits(0, file.size);
  const archive = new Uint8Array(await file.arrayBuffer());

  // The limits are checked by the archive's index, before each file is unpacked.
  let count = 0;
  let size = 0;
  /** @param {import("fflate").UnzipFileInfo} entry */
  function filter({ name, originalSize }) {
    if (pathOf(name) === "" || pathOf(name).endsWith("/") || isHidden(pathOf(name))) return false;
    checkLimits(++count, (size += originalSize));
    return true;
  }

  try {
    const entries = Object.entries(unzipSync(archive, { filter }));
    const files = new Map(entries.map(([name, bytes]) => [pathOf(name), /** @type {Bytes} */ (bytes)]));
    return findProject(file.name.replace(/\.zip$/i, ""), files);
  } catch (error) {
    if (error instanceof Refusal) throw error;
    throw new Refusal(`${file.name} could not be unpacked: ${/** @type {Error} */ (error).message}.`);
  }
}
