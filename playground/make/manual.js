// Turns docs/ into the manual of the page: HTML, text to search, and the snippets that open in the editor.
import fs from "node:fs";
import path from "node:path";
import { classHighlighter, highlightCode } from "@lezer/highlight";
import { Marked } from "marked";
import { languageOf } from "../editor/languages.js";

/** @typedef {{ place: string, title: string, text: string }} Section */
/** @typedef {{ id: string, title: string, html: string, sections: Section[] }} Page */
/** @typedef {{ pages: Page[], snippets: import("../project/project.js").Example[] }} Manual */

// These come first, and the rest in the order of their names.
const FIRST_PAGES = ["playground", "tutorial", "cheatsheet", "api"];
const FRAGMENT_NOTE = "-- This is a fragment from the manual. It needs a scene around it.\n";

/** @param {string} text */
const escape = (text) => text.replace(/[&<>"']/g, (character) => `&#${character.charCodeAt(0)};`);

/** @param {string} markdown */
const plainText = (markdown) =>
  markdown
    .replace(/!?\[([^\]]*)\]\([^)]*\)/g, "$1")
    .replace(/[`*\\|]|-{3,}/g, "")
    .replace(/\s+/g, " ")
    .trim();

/**
 * As GitHub names a heading.
 * @param {string} title
 */
const anchorOf = (title) =>
  title
    .toLowerCase()
    .replace(/[^\p{L}\p{N} _-]/gu, "")
    .replaceAll(" ", "-");

/**
 * @param {string} code
 * @param {string} extension
 */
function colour(code, extension) {
  const language = languageOf(`.${extension}`);
  if (!language) return escape(code);
  let html = "";
  const put = (/** @type {string} */ text, /** @type {string} */ classes) =>
    (html +=
      classes && classes !== "tok-variableName" ? `<span class="${classes}">${escape(text)}</span>` : escape(text));
  highlightCode(code, language.parser.parse(code), classHighlighter, put, () => (html += "\n"));
  return html;
}

/**
 * @param {string} id
 * @param {string} markdown
 * @param {string[]} ids Of every page.
 * @param {Manual["snippets"]} snippets Is added to.
 * @returns {Page}
 */
function renderPage(id, markdown, ids, snippets) {
  /** @type {Section[]} */
  const sections = [];
  /** @type {Map<string, number>} */
  const anchorCounts = new Map();
  let snippetCount = 0;

  /** @type {import("marked").RendererObject} */
  const renderer = {
    html: ({ text }) => (text.startsWith("<!--") ? "" : escape(text)),

    heading({ text, tokens, depth }) {
      const title = plainText(text);
      const earlier = anchorCounts.get(anchorOf(title)) ?? 0;
      anchorCounts.set(anchorOf(title), earlier + 1);
      const place = `${id}/${anchorOf(title)}${earlier ? `-${earlier}` : ""}`;
      sections.push({ place, title, text: "" });
      return `<h${depth} id="${escape(place)}">${this.parser.parseInline(tokens)}</h${depth}>`;
    },

    code({ text, lang = "" }) {
      const [language, sort] = lang.split(" ");
      const block = `<pre><code>${colour(text, language)}</code></pre>`;
      if (language !== "lua") return `<figure>${block}</figure>`;

      const snippet = `${id}-${++snippetCount}`;
      const main = `${sort === "fragment" ? FRAGMENT_NOTE : ""}${text}\n`;
      snippets.push({ id: snippet, name: sections.at(-1)?.title ?? id, main });
      return `<figure>${block}<a href="#snippet=${snippet}">Open in the editor</a></figure>`;
    },

    // The site has the docs, but not the rest of the repository.
    link({ href, tokens }) {
      const label = this.parser.parseInline(tokens);
      if (/^https?:/.test(href)) return `<a href="${escape(href)}" target="_blank" rel="noreferrer">${label}</a>`;
      const [file, anchor] = href.split("#");
      const page = file ? file.replace(/\.md$/, "") : id;
      const [, example] = /scripts\/scenes\/(\w+)\.lua$/.exec(file) ?? [];
      if (example && example !== "gallery") return `<a href="#example=${example}">${label}</a>`;
      return ids.includes(page)
        ? `<a href="#manual=${escape(anchor ? `${page}/${anchor}` : page)}">${label}</a>`
        : label;
    },
  };

  const marked = new Marked({ renderer });
  let html = "";
  for (const token of marked.lexer(markdown)) {
    html += marked.parser([token]);
    const section = sections.at(-1);
    if (section && token.type !== "heading") section.text = `${section.text} ${plainText(token.raw)}`.trim();
  }
  return { id, title: sections[0].title, html, sections };
}

/**
 * @param {string} folder
 * @returns {Manual}
 */
export function makeManual(folder) {
  const found = fs
    .readdirSync(folder)
    .filter((name) => name.endsWith(".md"))
    .map((name) => path.basename(name, ".md"));
  const ids = [...new Set([...FIRST_PAGES, ...found.sort()])];
  /** @type {Manual["snippets"]} */
  const snippets = [];
  const pages = ids.map((id) => renderPage(id, fs.readFileSync(path.join(folder, `${id}.md`), "utf8"), ids, snippets));
  return { pages, snippets };
}
