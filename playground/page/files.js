// The left pane's files: their tabs and menu, and the editor or a preview for the one that is shown.
import { Refusal, describeSize, editableText } from "../project/project.js";
import { isSound } from "../project/sounds.js";
import { askText, attempt, confirm, openMenu } from "./dialogs.js";
import { byId, download, element, icon } from "./dom.js";

/** @import { Editor, Problem } from "../editor/editor.js" */
/** @import { Bytes, Changes, Project } from "../project/project.js" */

/**
 * @typedef {object} FilesHost
 * @property {() => Project} project
 * @property {(changes: Changes, main?: string) => void} change It may throw a Refusal.
 * @property {() => void} addFiles Asks for some.
 * @property {() => void} shown
 */

// A project that has no more than these gets a tab for each file.
const FEW_FILES = 6;

/** @param {string} path */
const isImage = (path) => /\.(png|jpe?g|gif|bmp)$/i.test(path);

/**
 * A line of Lua that uses a file.
 * @param {string} path
 */
export function usageOf(path) {
  const quoted = JSON.stringify(path);
  if (isImage(path) || /\.ase(prite)?$/i.test(path)) return `draw.image(${quoted}, scene.center)`;
  if (isSound(path)) return `audio.play(${quoted})`;
  if (/\.(tmx|tmj|ldtk)$/i.test(path)) return `world.map(${quoted})`;
  if (/\.(ttf|otf)$/i.test(path)) return `draw.text("Hello", 20, 20, { font = ${quoted} })`;
  return null;
}

export class FilesPane {
  /** @type {string[]} */
  #tabs = [];
  #path = "";
  #failedPath = "";
  #previewUrl = "";
  #editor;
  #host;

  /**
   * @param {Editor} editor
   * @param {FilesHost} host
   */
  constructor(editor, host) {
    this.#editor = editor;
    this.#host = host;
    byId("files").onclick = () => this.#openList();
    byId("new-file").onclick = () => this.#create();
    byId("file-actions").onclick = () => this.#openActions();
  }

  /** For another project. */
  reset() {
    const { main, files } = this.#host.project();
    this.#editor.forget();
    this.#tabs = [...new Set([main, ...(files.size <= FEW_FILES ? files.keys() : [])])];
    this.#display(main);
  }

  /**
   * @param {string} path
   * @param {number} [line]
   */
  show(path, line) {
    if (!this.#host.project().files.has(path)) return;
    this.#display(path);
    this.#host.shown();
    if (line) this.#editor.focus(line);
  }

  /** @param {string} path */
  #display(path) {
    const bytes = /** @type {Bytes} */ (this.#host.project().files.get(path));
    const text = editableText(bytes);
    this.#path = path;
    if (!this.#tabs.includes(path)) this.#tabs.push(path);

    byId("editor").hidden = text === null;
    byId("preview").hidden = text !== null;
    byId("preview").replaceChildren(...(text === null ? this.#preview(path, bytes) : []));
    if (text !== null) this.#editor.show(path, text);
    this.#drawTabs();
  }

  /**
   * Follows changes that were not typed in the editor.
   * @param {Changes} changes
   */
  follow(changes) {
    for (const [path, bytes] of changes) {
      const text = bytes && editableText(bytes);
      if (text === null) this.#editor.forget(path);
      else this.#editor.replace(path, text);
    }

    const { main, files } = this.#host.project();
    this.#tabs = this.#tabs.filter((path) => files.has(path));
    this.#display(files.has(this.#path) ? this.#path : main);
  }

  /** @param {Problem | null} problem */
  showProblem(problem) {
    this.#failedPath = problem?.file ?? "";
    this.#editor.showProblem(problem);
    this.#drawTabs();

    const strip = byId("problem");
    strip.hidden = !problem;
    if (!problem) return;
    const place = problem.line > 0 ? `${problem.file}:${problem.line}` : problem.file;
    strip.replaceChildren(element("b", {}, place), element("span", {}, problem.message));
    strip.onclick = () => this.show(problem.file, problem.line);
  }

  #drawTabs() {
    const { main } = this.#host.project();
    const tabs = this.#tabs.map((path) => {
      const name = element("button", { title: path, onclick: () => this.show(path) }, path.split("/").pop());
      const close = element(
        "button",
        { ariaLabel: `Close ${path}`, onclick: () => this.#closeTab(path) },
        icon("close"),
      );
      const tab = element(
        "div",
        { className: path === this.#failedPath ? "failed" : "" },
        name,
        path !== main && close,
      );
      tab.ariaCurrent = String(path === this.#path);
      return tab;
    });
    byId("tabs").replaceChildren(...tabs);
    tabs[this.#tabs.indexOf(this.#path)]?.scrollIntoView({ block: "nearest", inline: "nearest" });
  }

  /** @param {string} path */
  #closeTab(path) {
    this.#tabs = this.#tabs.filter((other) => other !== path);
    this.#display(path === this.#path ? this.#host.project().main : this.#path);
  }

  /**
   * @param {string} path
   * @param {Bytes} bytes
   */
  #preview(path, bytes) {
    URL.revokeObjectURL(this.#previewUrl);
    // With no type of its own, the address can be shown only as a picture or a sound, never as a page.
    const src = (this.#previewUrl = URL.createObjectURL(new Blob([bytes], { type: "application/octet-stream" })));
    const caption = element("p", {}, `${path} · ${describeSize(bytes.length)}`);
    const usage = usageOf(path);
    const parts = [
      caption,
      usage ? element("code", {}, usage) : element("p", {}, "Only UTF-8 text of up to 2 MB can be edited here."),
    ];
    if (isSound(path)) return [element("audio", { src, controls: true }), ...parts];
    if (!isImage(path)) return parts;

    const image = element("img", { src, alt: path });
    image.onload = () => {
      caption.append(` · ${image.naturalWidth} × ${image.naturalHeight}`);
      image.classList.toggle("small", image.naturalWidth <= 128 && image.naturalHeight <= 128);
    };
    return [image, ...parts];
  }

  #openList() {
    const { main, files } = this.#host.project();
    const rows = Array.from(files).sort(([a], [b]) => Number(b === main) - Number(a === main) || a.localeCompare(b));
    openMenu(byId("files"), [
      { label: "New file…", run: () => this.#create() },
      { label: "Add images, sounds, maps…", hint: "or drop them", run: this.#host.addFiles },
      null,
      ...rows.map(([path, bytes]) => ({ label: path, hint: describeSize(bytes.length), run: () => this.show(path) })),
    ]);
  }

  #openActions() {
    const path = this.#path;
    const { main, files } = this.#host.project();
    const couldStart = path !== main && /^[^/]+\.lua$/.test(path);
    openMenu(byId("file-actions"), [
      { label: "Rename…", run: () => this.#rename(path) },
      {
        label: "Download",
        run: () => download(path.slice(path.lastIndexOf("/") + 1), new Blob([files.get(path) ?? ""])),
      },
      ...(couldStart
        ? [{ label: "Start the game from this file", run: () => this.#host.change(new Map(), path) }]
        : []),
      ...(path === main
        ? []
        : [{ label: "Delete…", run: () => attempt("The file was not deleted", () => this.#delete(path)) }]),
    ]);
  }

  /** @param {string} path */
  #checkIsFree(path) {
    if (this.#host.project().files.has(path)) throw new Refusal(`There is already a file called ${path}.`);
  }

  async #create() {
    const isMade = await askText("New file", "module.lua", "Create", (path) => {
      this.#checkIsFree(path);
      this.#host.change(new Map([[path, new Uint8Array()]]));
      this.show(path);
    });
    if (isMade) this.#editor.focus();
  }

  /** @param {string} old */
  #rename(old) {
    return askText("Rename", old, "Rename", (path) => {
      if (path === old) return;
      const { main, files } = this.#host.project();
      this.#checkIsFree(path);
      if (old === main && !/^[^/]+\.lua$/.test(path))
        throw new Refusal("The main file must end in .lua, and be in no folder.");
      this.#host.change(
        new Map([
          [old, null],
          [path, files.get(old) ?? null],
        ]),
        old === main ? path : undefined,
      );
      this.show(path);
    });
  }

  /** @param {string} path */
  async #delete(path) {
    if (await confirm("Delete the file?", `${path} will be gone for good.`, "Delete"))
      this.#host.change(new Map([[path, null]]));
  }
}
