// The site's own files.
import { Refusal } from "../project/project.js";

/** @import { Example } from "../project/project.js" */
/** @typedef {{ examples: Example[], template: Example }} Scenes */

// make/site.js gives each build its own, which keeps a browser from mixing old files with new.
export const EDITION = new URL(/** @type {HTMLScriptElement} */ (document.getElementById("app")).src).search;

/**
 * @param {string} name
 * @param {RequestCache} [cache]
 */
export async function fetchFile(name, cache) {
  const response = await fetch(name + EDITION, { cache }).catch(() => null);
  if (!response?.ok) {
    throw new Refusal(
      `${name} could not be loaded: ${response ? `status ${response.status}` : "there is no connection"}.`,
    );
  }
  return response.arrayBuffer();
}

/**
 * A function that loads something once, or again if that failed.
 * @template Value
 * @param {() => Promise<Value>} load
 */
function once(load) {
  /** @type {Promise<Value> | null} */
  let loading = null;
  return () =>
    (loading ??= load().catch((error) => {
      loading = null;
      throw error;
    }));
}

/** @param {string} name */
const fetchJson = async (name) => JSON.parse(new TextDecoder().decode(await fetchFile(name)));

export const loadEngine = once(() => fetchFile("engine.wasm"));
/** @type {() => Promise<Scenes>} */
export const loadScenes = once(() => fetchJson("scenes.json"));
/** @type {() => Promise<import("../editor/api.js").ApiItem[]>} */
export const loadApi = once(() => fetchJson("api.json"));
/** @type {() => Promise<import("../make/manual.js").Manual>} */
export const loadManual = once(() => fetchJson("manual.json"));
