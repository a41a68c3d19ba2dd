// The languages that the editor and the manual colour. page/code.css has the colours.
import { StreamLanguage } from "@codemirror/language";
import { shader } from "@codemirror/legacy-modes/mode/clike";
import { json } from "@codemirror/legacy-modes/mode/javascript";
import { lua } from "@codemirror/legacy-modes/mode/lua";
import { xml } from "@codemirror/legacy-modes/mode/xml";
import { tags } from "@lezer/highlight";

// "elsei" keeps the line still while `elseif` is typed.
const BLOCK_END = /^(end|until|else|elsei|elseif)\b/;

/**
 * The stock mode indents twice after `f(function()`, and takes `ending` for an `end`. This one goes a
 * step further in than the line that opened the block.
 * @type {import("@codemirror/language").StreamParser<{ blocks: { column: number, end: RegExp }[] }>}
 */
const indentedLua = {
  name: lua.name,
  startState: (unit) => ({ .../** @type {object} */ (lua.startState?.(unit)), blocks: [] }),
  token(stream, state) {
    const style = lua.token(stream, state);
    const word = style === "string" || style === "comment" ? "" : stream.current();
    if (/^(function|if|repeat|do)$/.test(word)) state.blocks.push({ column: stream.indentation(), end: BLOCK_END });
    if (/^[({]$/.test(word)) state.blocks.push({ column: stream.indentation(), end: /^[)}]/ });
    if (/^(end|until|[)}])$/.test(word)) state.blocks.pop();
    return style;
  },
  indent({ blocks }, line, { unit }) {
    const block = blocks.at(-1);
    return block ? block.column + (block.end.test(line) ? 0 : unit) : 0;
  },
  languageData: { ...lua.languageData, indentOnInput: /^\s*((end|until|else|elsei|elseif)\w?|[)}])$/ },
};

/** @type {[RegExp, StreamLanguage<unknown>][]} */
const LANGUAGES = [
  [/\.lua$/i, StreamLanguage.define(indentedLua)],
  [/\.(glsl|frag|vert)$/i, StreamLanguage.define(shader)],
  [/\.(json|tmj|tsj|ldtkl?)$/i, StreamLanguage.define({ ...json, tokenTable: { property: tags.propertyName } })],
  [/\.(xml|tmx|tsx|tx)$/i, StreamLanguage.define(xml)],
];

/** @param {string} path */
export const languageOf = (path) => LANGUAGES.find(([pattern]) => pattern.test(path))?.[1];
