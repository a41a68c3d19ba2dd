// Files and folders that are dropped on the page.
import { checkLimits, isHidden } from "../project/project.js";
import { attempt } from "./dialogs.js";
import { byId } from "./dom.js";

/** @typedef {Map<string, File>} Dropped By path. */

/** It covers the game too, whose frame would otherwise get the drop. */
export function showDropTarget() {
  byId("drop").hidden = false;
}

/**
 * @param {FileSystemEntry} entry
 * @param {Dropped} dropped
 */
async function collect(entry, dropped) {
  const path = entry.fullPath.slice(1);
  if (isHidden(path)) return;
  if (entry.isFile) {
    checkLimits(dropped.size + 1, 0);
    dropped.set(
      path,
      await new Promise((resolve, reject) => /** @type {FileSystemFileEntry} */ (entry).file(resolve, reject)),
    );
    return;
  }

  // A folder is listed a batch at a time.
  const reader = /** @type {FileSystemDirectoryEntry} */ (entry).createReader();
  /** @returns {Promise<FileSystemEntry[]>} */
  const readBatch = () => new Promise((resolve, reject) => reader.readEntries(resolve, reject));
  for (let batch = await readBatch(); batch.length > 0; batch = await readBatch()) {
    for (const inner of batch) await collect(inner, dropped);
  }
}

/** @param {DataTransfer} transfer */
async function gather(transfer) {
  // The items can be read only during the event, so before anything is waited for.
  const items = Array.from(transfer.items, (item) => ({ entry: item.webkitGetAsEntry(), file: item.getAsFile() }));
  /** @type {Dropped} */
  const dropped = new Map();
  for (const { entry, file } of items) {
    if (entry?.isDirectory) await collect(entry, dropped);
    else if (file) dropped.set(file.name, file);
  }
  return dropped;
}

/** @param {(dropped: Dropped) => Promise<void>} receive */
export function listenForDrops(receive) {
  const target = byId("drop");
  /** @param {DragEvent} event */
  const hasFiles = (event) => event.dataTransfer?.types.includes("Files") ?? false;

  addEventListener("dragenter", (event) => hasFiles(event) && showDropTarget());
  addEventListener("dragover", (event) => hasFiles(event) && event.preventDefault());
  addEventListener("drop", (event) => {
    if (!hasFiles(event)) return;
    event.preventDefault();
    target.hidden = true;
    const gathering = gather(/** @type {DataTransfer} */ (event.dataTransfer));
    attempt("The files were not added", async () => receive(await gathering));
  });
  // A pointer sends no moves while it drags.
  for (const type of ["dragleave", "pointermove"]) target.addEventListener(type, () => (target.hidden = true));
}
