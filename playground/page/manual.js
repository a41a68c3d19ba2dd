// The manual, in the left pane. make/manual.js has turned it into HTML.
import { byId, element } from "./dom.js";
import { loadManual } from "./site.js";

/** @import { Manual } from "../make/manual.js" */

const RESULT_LIMIT = 40;

const article = byId("manual-page");
const contents = /** @type {HTMLSelectElement} */ (byId("manual-contents"));
const query = /** @type {HTMLInputElement} */ (byId("manual-search"));
let currentPage = "";

/** @param {boolean} isShown */
export function setManualShown(isShown) {
  byId("manual").hidden = !isShown;
  byId("code").hidden = isShown;
  byId("show-manual").ariaPressed = String(isShown);
}

/**
 * @param {string} [place] As in "api" or "api/drawing". Without one, it opens where it was left.
 */
export async function showManual(place) {
  const manual = await loadManual();
  setManualShown(true);
  document.body.classList.remove("game-only");
  if (contents.options.length === 0) contents.append(...manual.pages.map(({ id, title }) => new Option(title, id)));
  if (!place && currentPage) return;

  const [id, heading] = (place ?? "").split("/");
  const page = manual.pages.find((candidate) => candidate.id === id) ?? manual.pages[0];
  if (page.id !== currentPage || query.value) article.innerHTML = page.html;
  contents.value = currentPage = page.id;
  query.value = "";
  article.scrollTop = 0;
  document.getElementById(`${page.id}/${heading}`)?.scrollIntoView();
}

/**
 * The sections that have all the words: first those with them in the heading, then by how often.
 * @param {Manual} manual
 * @param {string[]} words
 */
function findSections(manual, words) {
  const found = manual.pages.flatMap((page) =>
    page.sections.map((section) => ({ ...section, page: page.title, score: 0 })),
  );
  for (const section of found) {
    const text = `${section.title} ${section.text}`.toLowerCase();
    const counts = words.map((word) => text.split(word).length - 1);
    const isTitle = words.every((word) => section.title.toLowerCase().includes(word));
    section.score = Math.min(...counts) * (isTitle ? 100 : 1);
  }
  return found
    .filter(({ score }) => score > 0)
    .sort((a, b) => b.score - a.score)
    .slice(0, RESULT_LIMIT);
}

async function search() {
  const manual = await loadManual();
  const words = query.value.toLowerCase().split(/\s+/).filter(Boolean);
  if (words.length === 0) {
    article.innerHTML = manual.pages.find(({ id }) => id === currentPage)?.html ?? "";
    return;
  }

  const results = findSections(manual, words).map(({ place, page, title, text }) => {
    const start = Math.max(0, text.toLowerCase().indexOf(words[0]) - 40);
    const excerpt = `${start > 0 ? "…" : ""}${text.slice(start, start + 150)}…`;
    return element(
      "a",
      { className: "result", href: `#manual=${place}` },
      element("b", {}, title === page ? page : `${page} › ${title}`),
      excerpt,
    );
  });
  article.replaceChildren(
    ...(results.length > 0 ? results : [element("p", {}, "The manual has nothing with those words.")]),
  );
  article.scrollTop = 0;
}

contents.onchange = () => showManual(contents.value);
query.oninput = search;
byId("manual-close").onclick = () => setManualShown(false);

// Turning a page leaves the address, which is the project's, alone.
article.addEventListener("click", (event) => {
  const target = /** @type {HTMLElement} */ (event.target).closest("a")?.getAttribute("href");
  if (!target?.startsWith("#manual=") || event.ctrlKey || event.metaKey) return;
  event.preventDefault();
  showManual(target.slice("#manual=".length));
});
