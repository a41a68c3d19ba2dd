// The page: it opens what the address names, and carries changes between the editor, the store and
// the game.
import { Api } from "../editor/api.js";
import { Editor } from "../editor/editor.js";
import { NAME_LIMIT, Refusal, checkLimits, editableText, encode, findProject, folderName } from "../project/project.js";
import { FILE_EXTENSION, fromFile } from "../project/share.js";
import { Workspace } from "../project/workspace.js";
import { readZip, writeZip } from "../project/zip.js";
import { attempt, banner, confirm, openMenu, tell, toast } from "./dialogs.js";
import { byId, chooseFiles, download } from "./dom.js";
import { listenForDrops, showDropTarget } from "./dropping.js";
import { FilesPane, usageOf } from "./files.js";
import { GamePane } from "./game.js";
import { showExamples, showProjects } from "./library.js";
import { setManualShown, showManual } from "./manual.js";
import { Reloader } from "./reloader.js";
import { openAddress, openSiteScene } from "./routes.js";
import { showSharing } from "./sharing.js";
import { loadApi, loadEngine } from "./site.js";
import { enableSplitter } from "./splitter.js";

/** @import { Assistance } from "../editor/assist.js" */
/** @import { Bytes, Changes, Files } from "../project/project.js" */
/** @import { Dropped } from "./dropping.js" */
/** @import { Source } from "./routes.js" */

const nameField = /** @type {HTMLInputElement} */ (byId("name"));
/** @type {Workspace} The page takes no input until there is one. */
let workspace;
/** The fragment that opens what is open. */
let address = "";

/** @type {Assistance} */
const assistance = {
  api: null,
  paths: () => Array.from(workspace.project.files.keys()),
  showReference: (section) => attempt("The manual did not open", () => showManual(`api/${section}`)),
};

const editor = new Editor(byId("editor"), assistance, (path, text, isNumber) =>
  attempt("The edit was not kept", () => {
    const bytes = encode(text);
    workspace.change(new Map([[path, bytes]]));
    reloader.typed(path, bytes, isNumber);
  }),
);

const reloader = new Reloader(
  // With no game, the next run will have the changes.
  (changes) => game.runner?.update(changes).catch(() => {}),
  (isWaiting) => (byId("apply").hidden = !isWaiting),
);

const files = new FilesPane(editor, {
  project: () => workspace.project,
  change,
  addFiles: () => attempt("The files were not added", async () => receiveFiles(byName(await chooseFiles()))),
  shown: () => setManualShown(false),
});

const game = new GamePane({
  edited: takeToolsEdit,
  savedGameData: (path, bytes) => workspace.changeGameData(new Map([[path, bytes]])),
  captured: (name, bytes) => /\.(png|gif|orrery)$/.test(name) && download(name, new Blob([bytes])),
  dragged: showDropTarget,
  failed: (error) => files.showProblem(error),
  startAgain: () => startGame(),
});

/** @param {Source["moment"]} [moment] */
function startGame(moment) {
  reloader.clear();
  game.start(workspace.project, workspace.saves, moment);
}

/**
 * A change that was not typed.
 * @param {Changes} changes
 * @param {string} [main]
 */
function change(changes, main) {
  workspace.change(changes, main ? { main } : {});
  follow(changes, !!main);
}

/**
 * @param {Changes} changes
 * @param {boolean} hasNewMain
 */
function follow(changes, hasNewMain) {
  files.follow(changes);
  if (hasNewMain) startGame();
  else reloader.flush(changes);
}

/**
 * @param {string} path
 * @param {Bytes} bytes
 */
function takeToolsEdit(path, bytes) {
  if (!workspace.project.files.has(path)) return;
  if (reloader.isWaiting(path))
    return toast(`That was not written to ${path}, which has edits that the game has not had yet.`);
  const changes = new Map([[path, bytes]]);
  workspace.change(changes);
  files.follow(changes);
  if (byId("manual").hidden) files.show(path);
}

/** @param {string} hash */
function setAddress(hash) {
  address = hash;
  if (location.hash !== hash) history.replaceState(null, "", hash || location.pathname + location.search);
}

/** @param {Error} problem */
function describeStorageProblem(problem) {
  const cause =
    problem.name === "QuotaExceededError"
      ? "the browser's storage is full"
      : "the browser does not let this page store them";
  return `Your changes are not saved: ${cause}. Download the project before you close this tab.`;
}

function showSaveState() {
  const { id, problem, project, hasUnsavedEdits } = workspace;
  const state = problem ? "failed" : hasUnsavedEdits ? "saving" : id ? "saved" : "unstored";
  const label = byId("saved");
  label.dataset.state = state;
  // A save takes a few milliseconds, and saying so at each key would flicker.
  if (state !== "saving")
    label.textContent = { failed: "Not saved", saved: "Saved in this browser", unstored: "Edit to make it yours" }[
      state
    ];

  const actions = [
    { label: "Download", run: downloadProject },
    { label: "Try again", run: () => workspace.save() },
  ];
  banner("storage-problem", problem && describeStorageProblem(problem), ...actions);
  if (document.activeElement !== nameField) nameField.value = project.name;
  document.title = `${project.name} · Orrery`;
  if (id && location.hash === address) setAddress(`#project=${id}`);
}

/** @param {Source} source */
function open(source) {
  workspace?.close();
  const opened = new Workspace(source, {
    saveStateChanged: () => opened === workspace && showSaveState(),
    changedElsewhere: follow,
    warn: (message) => banner("other-tab", message),
  });
  workspace = opened;

  banner("other-tab", null);
  setManualShown(false);
  files.reset();
  showSaveState();
  startGame(source.moment);
  document.body.classList.add("ready");
}

/** Whether the open project may be put away. */
async function mayLeave() {
  await workspace?.save();
  if (!workspace?.hasUnsavedEdits) return true;
  return confirm(
    "Lose your changes?",
    `The changes to “${workspace.project.name}” could not be saved in this browser.`,
    "Lose them",
  );
}

let navigations = 0;

async function followAddress() {
  const turn = ++navigations;
  const { hash } = location;
  const [, page] = /^#manual=?(.*)/.exec(hash) ?? [];

  try {
    if (page === undefined || !workspace) {
      const source = await openAddress(hash);
      if (turn !== navigations) return;
      if (!(await mayLeave())) return setAddress(address);
      address = hash;
      open(source);
    }
    if (page !== undefined) await showManual(page);
    setAddress(address);
  } catch (error) {
    if (!(error instanceof Refusal)) console.error(error);
    if (!workspace) open(await openSiteScene());
    setAddress(address);
    tell("This could not be opened", /** @type {Error} */ (error).message);
  }
}

/**
 * Opens what has no address of its own until it is stored.
 * @param {Source} source
 */
async function openAsNew(source) {
  if (!(await mayLeave())) return;
  history.pushState(null, "", (address = "#new"));
  open(source);
  workspace.change(new Map());
}

/** @param {File[]} list */
const byName = (list) => new Map(list.map((file) => [file.name, file]));

/** @param {Dropped} dropped */
async function receiveFiles(dropped) {
  const [first] = dropped.values();
  if (!first) return;
  if (dropped.size === 1) {
    if (/\.zip$/i.test(first.name)) return openAsNew({ project: await readZip(first) });
    if (first.name.endsWith(FILE_EXTENSION)) return openAsNew(await fromFile(first));
    if (first.name.endsWith(".orrery"))
      throw new Refusal(`${first.name} is a recording, which \`orrery replay\` plays on a desktop.`);
  }

  checkLimits(
    dropped.size,
    Array.from(dropped.values()).reduce((sum, file) => sum + file.size, 0),
  );
  /** @type {Files} */
  const contents = new Map();
  // macOS keeps an accent apart from its letter, and a keyboard types them as one.
  for (const [path, file] of dropped) contents.set(path.normalize(), new Uint8Array(await file.arrayBuffer()));

  const isProject = Array.from(contents.keys()).some((path) => /^[^/]+\/main\.lua$/.test(path));
  return isProject ? openAsNew({ project: findProject("", contents) }) : addFiles(contents);
}

/** @param {Files} added */
async function addFiles(added) {
  const paths = Array.from(added.keys());
  const taken = paths.filter((path) => workspace.project.files.has(path));
  const named = taken.slice(0, 5).join(", ") + (taken.length > 5 ? ` and ${taken.length - 5} more` : "");
  if (taken.length > 0 && !(await confirm("Replace what is there?", `The project already has ${named}.`, "Replace")))
    return;

  change(added);
  const [[path, bytes]] = added;
  const usage = usageOf(path);
  if (added.size === 1 && !usage && editableText(bytes) !== null) files.show(path);
  toast(added.size > 1 ? `Added ${added.size} files.` : `Added ${path}.${usage ? ` Use it as in ${usage}` : ""}`);
}

function downloadProject() {
  const { name, files } = workspace.project;
  const folder = folderName(name);
  attempt("The project was not downloaded", async () => download(`${folder}.zip`, await writeZip(files, `${folder}/`)));
}

async function downloadGame() {
  reloader.flush();
  if (!game.runner) throw new Refusal("The game is not running.");
  const { site, warnings } = await game.runner.exportGame();
  download(`${folderName(workspace.project.name)}-web.zip`, await writeZip(site));
  if (warnings) tell("Before you publish it", warnings);
}

function openProjects() {
  const { project } = workspace;
  return showProjects(workspace, {
    importProject: () =>
      attempt("The project was not imported", async () =>
        receiveFiles(byName(await chooseFiles(`.zip,${FILE_EXTENSION}`))),
      ),
    duplicate: () => openAsNew({ project: { ...project, name: `${project.name.slice(0, NAME_LIMIT - 7)} (copy)` } }),
  });
}

function connectHeader() {
  byId("show-examples").onclick = () => attempt("The examples did not load", showExamples);
  byId("show-projects").onclick = openProjects;
  byId("show-manual").onclick = () =>
    byId("manual").hidden ? attempt("The manual did not open", showManual) : setManualShown(false);
  byId("download").onclick = () =>
    openMenu(byId("download"), [
      { label: "The project", hint: "a zip for the desktop", run: downloadProject },
      {
        label: "The finished game",
        hint: "a zip for itch.io or any site",
        run: () => attempt("The game was not exported", downloadGame),
      },
    ]);
  byId("share").onclick = () => {
    reloader.flush();
    attempt("This cannot be shared", () => showSharing(workspace.project, game.runner));
  };

  nameField.maxLength = NAME_LIMIT;
  nameField.addEventListener("keydown", (event) => event.key === "Enter" && nameField.blur());
  nameField.addEventListener(
    "change",
    () => nameField.value.trim() && workspace.change(new Map(), { name: nameField.value.trim() }),
  );
  nameField.addEventListener("blur", showSaveState);
}

function connectReloading() {
  byId("apply").onclick = () => reloader.flush();
  byId("live").onclick = () => {
    reloader.isAutomatic = !reloader.isAutomatic;
    byId("live").ariaPressed = String(reloader.isAutomatic);
    reloader.flush();
  };

  /** @param {KeyboardEvent} event */
  function onKey(event) {
    if (!(event.ctrlKey || event.metaKey) || event.altKey || (event.key !== "s" && event.key !== "Enter")) return;
    event.preventDefault();
    event.stopPropagation();
    reloader.flush();
    if (event.key === "Enter") game.runner?.focus();
  }
  addEventListener("keydown", onKey, true);
}

connectHeader();
connectReloading();
enableSplitter();
listenForDrops(receiveFiles);
addEventListener("hashchange", followAddress);
addEventListener("beforeunload", (event) => workspace?.hasUnsavedEdits && event.preventDefault());
// A tab that the browser has put to sleep hears nothing from the others.
addEventListener("visibilitychange", () => document.hidden || workspace?.follow());

// The game's cover reports an engine that does not load, and the editor works without the API.
loadEngine().catch(() => {});
loadApi().then((items) => (assistance.api = new Api(items)), console.error);
followAddress().catch((error) => (byId("unready").textContent = error.message));
