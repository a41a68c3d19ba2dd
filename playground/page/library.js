// The dialogs of the examples and of the user's projects.
import { deleteProject, listProjects } from "../project/store.js";
import { announce } from "../project/workspace.js";
import { attempt, confirm, openDialog } from "./dialogs.js";
import { element, icon } from "./dom.js";
import { loadScenes } from "./site.js";

/** @import { Entry } from "../project/store.js" */
/** @import { Workspace } from "../project/workspace.js" */

/**
 * Its links go somewhere else in the playground, and so close it.
 * @param {string} title
 * @param {string} className
 * @param {...Node} contents
 */
function openChooser(title, className, ...contents) {
  const dialog = openDialog(title, className, ...contents);
  dialog.addEventListener("click", (event) => /** @type {Element} */ (event.target).closest("a") && dialog.close());
  return dialog;
}

export async function showExamples() {
  const cards = (await loadScenes()).examples.map(({ id, name, about }) =>
    element("a", { href: `#example=${id}` }, element("b", {}, name), element("span", {}, about)),
  );
  openChooser("Examples", "examples", element("div", { className: "cards" }, ...cards));
}

/**
 * @param {Workspace} workspace
 * @param {{ importProject(): void, duplicate(): void }} actions
 */
export async function showProjects(workspace, actions) {
  const list = element("ul");
  /** @param {Entry} entry */
  async function remove({ id, name }) {
    if (!(await confirm("Delete the project?", `“${name}” will be gone for good, with its save data.`, "Delete")))
      return;
    await deleteProject(id);
    announce(id);
    await workspace.follow();
    await fill();
  }

  async function fill() {
    const rows = (await listProjects()).map((entry) => {
      const changed = new Date(entry.changed).toLocaleString(undefined, { dateStyle: "medium", timeStyle: "short" });
      const link = element(
        "a",
        { href: `#project=${entry.id}` },
        element("b", {}, entry.name),
        element("small", {}, changed),
      );
      const onclick = () => attempt("The project was not deleted", () => remove(entry));
      const row = element(
        "li",
        {},
        link,
        element("button", { className: "quiet", ariaLabel: `Delete ${entry.name}`, onclick }, icon("trash")),
      );
      row.ariaCurrent = String(entry.id === workspace.id);
      return row;
    });
    list.replaceChildren(
      ...(rows.length > 0
        ? rows
        : [element("li", { className: "empty" }, "None yet. Change any example, and it becomes yours.")]),
    );
  }

  /**
   * @param {string} label
   * @param {() => void} run
   */
  function button(label, run) {
    const made = element("button", {}, label);
    made.onclick = () => {
      dialog.close();
      run();
    };
    return made;
  }

  const note = element("p", {}, "Projects are kept in this browser only. Download one to keep it safe, or to move it.");
  const start = element("a", { className: "button primary", href: "#new" }, "New project");
  const footer = element(
    "footer",
    {},
    button("Duplicate", actions.duplicate),
    button("Import…", actions.importProject),
    start,
  );
  await fill().catch(() =>
    list.replaceChildren(element("li", { className: "empty" }, "This browser does not let the page store anything.")),
  );
  const dialog = openChooser("Projects", "projects", list, note, footer);
}
