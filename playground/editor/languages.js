// The languages that the editor and the manual colour. page/code.css has the colours.
import { StreamLanguage } from "@codemirror/language";
import { shader } from "@codemirror/legacy-modes/mode/clike";
import { json } from "@codemirror/legacy-modes/mode/javascript";
import { lua } from "@codemirror/legacy-modes/mode/lua";
import { xml } from "@codemirror/legacy-modes/mode/xml";
import { tags } from "@lezer/highlight";

/** @type {[RegExp, StreamLanguage<unknown>][]} */
const LANGUAGES = [
  [/\.lua$/i, StreamLanguage.define(lua)],
  [/\.(glsl|frag|vert)$/i, StreamLanguage.define(shader)],
  [/\.(json|tmj|tsj|ldtkl?)$/i, StreamLanguage.define({ ...json, tokenTable: { property: tags.propertyName } })],
  [/\.(xml|tmx|tsx|tx)$/i, StreamLanguage.define(xml)],
];

/** @param {string} path */
export const languageOf = (path) => LANGUAGES.find(([pattern]) => pattern.test(path))?.[1];
