// What the address's fragment opens.
import { readBundle } from "../project/bundle.js";
import { MAIN, Refusal, copyExample, makeProject } from "../project/project.js";
import { fromFragment } from "../project/share.js";
import { listProjects, loadProject } from "../project/store.js";
import { fetchFile, loadManual, loadScenes } from "./site.js";

/** @import { Example, Files, Project } from "../project/project.js" */
/** @import { Moment } from "../stage/protocol.js" */

/**
 * @typedef {object} Source A project to open. One with no id is not stored.
 * @property {Project} project
 * @property {Moment} [moment]
 * @property {string} [id]
 * @property {number} [revision]
 * @property {Files} [saves]
 */

/**
 * The scene that the site was exported with. A built-in example's bundle has all the others too.
 * @returns {Promise<Source>}
 */
export async function openSiteScene() {
  const [bundle, { examples }] = await Promise.all([fetchFile("game.bundle", "no-cache"), loadScenes()]);
  const { name, main, files } = readBundle(new Uint8Array(bundle));
  const example = examples.find(({ id }) => name === "examples" && main === `${id}.lua`);
  return {
    project: example
      ? copyExample(example)
      : makeProject(main === MAIN ? name : main.replace(/\.lua$/, ""), main, files),
  };
}

/** @param {string} id */
async function openProject(id) {
  const stored = await loadProject(id);
  if (!stored)
    throw new Refusal(
      "This address names a project that is not in this browser. To send a project to someone, use Share.",
    );
  return { ...stored, id };
}

async function openLatest() {
  const [latest] = await listProjects().catch(() => []);
  return latest ? openProject(latest.id) : openSiteScene();
}

/**
 * @param {string} id
 * @param {Example[]} examples
 */
function findExample(id, examples) {
  const example = examples.find((candidate) => candidate.id === id);
  if (!example) throw new Refusal(`There is no example called ${JSON.stringify(id.slice(0, 60))}.`);
  return { project: copyExample(example) };
}

/**
 * @param {string} hash As location.hash has it.
 * @returns {Promise<Source>}
 */
export async function openAddress(hash) {
  const [, name, value] = /** @type {string[]} */ (/^#?([^=]*)=?(.*)$/s.exec(hash));
  switch (name) {
    case "share":
      return fromFragment(value);
    case "project":
      return openProject(value);
    case "example":
      return findExample(value, (await loadScenes()).examples);
    case "snippet":
      return findExample(value, (await loadManual()).snippets);
    case "new":
      return { project: copyExample((await loadScenes()).template) };
    case "start":
      return openSiteScene();
    case "":
    case "manual":
      return openLatest();
    default:
      throw new Refusal("This link is damaged: the playground does not know what its address names.");
  }
}
