// Completion, help on hovering, and the signature of the call that is being typed.
import { autocompletion } from "@codemirror/autocomplete";
import { StateField } from "@codemirror/state";
import { hoverTooltip, showTooltip } from "@codemirror/view";
import { element } from "../page/dom.js";

/** @import { CompletionContext, CompletionResult } from "@codemirror/autocomplete" */
/** @import { EditorState } from "@codemirror/state" */
/** @import { Tooltip } from "@codemirror/view" */
/** @import { Api, ApiValue, Entry } from "./api.js" */

/**
 * @typedef {object} Assistance
 * @property {Api | null} api Null until it has loaded.
 * @property {() => string[]} paths Of the project's files.
 * @property {(section: string) => void} showReference
 */

/**
 * Text in which backticks mark code.
 * @param {string} text
 */
function prose(text) {
  const plain = text.replace(/```[^]*/, "").replace(/\[([^\]]+)\]\([^)]+\)/g, "$1");
  return element("p", {}, ...plain.split("`").map((part, i) => (i % 2 ? element("code", {}, part) : part)));
}

/**
 * @param {Entry} entry
 * @param {ApiValue[]} [form]
 * @param {number} [marked] The parameter to mark.
 */
function signature(entry, form, marked) {
  const line = element("div", { className: "signature" }, element("b", {}, entry.title));
  form?.forEach(({ name, type, optional }, i) => {
    line.append(
      i > 0 ? ", " : "(",
      element(i === marked ? "mark" : "span", {}, `${name}${optional ? "?" : ""}: `, element("i", {}, type)),
    );
  });
  if (form) line.append(form.length > 0 ? ")" : "()");
  if (entry.type && entry.sort !== "namespace") line.append(": ", element("i", {}, entry.type));
  return line;
}

/**
 * @param {Entry} entry
 * @param {Assistance} assistance
 */
function help(entry, assistance) {
  const { doc, section, forms } = entry;
  const link = element("button", { className: "link" }, "In the manual");
  link.addEventListener("mousedown", (event) => event.preventDefault());
  link.addEventListener("click", () => assistance.showReference(section ?? ""));
  const signatures = forms?.length ? forms.map((form) => signature(entry, form)) : [signature(entry)];
  return element("div", { className: "help" }, ...signatures, doc && prose(doc), link);
}

/**
 * @param {CompletionContext} context
 * @param {Assistance} assistance
 * @returns {CompletionResult | null}
 */
function complete(context, assistance) {
  if (!assistance.api || !(context.explicit || context.matchBefore(/[\w.:"'/]/))) return null;
  const { entries, typed, isKey } = assistance.api.complete(context.state.doc.toString(), context.pos);

  const path = context.matchBefore(/(?:image|sprite|play|music|map|assets\.\w+|font =|shader =)\s?\(?["'][^"']*/);
  if (path) {
    const paths = assistance.paths().filter((name) => !name.endsWith(".lua"));
    const options = [...entries.map(({ name }) => name), ...paths].map((label) => ({ label, type: "constant" }));
    return { from: context.pos - typed, options };
  }

  const options = entries.map((entry) => ({
    label: entry.name,
    type: entry.sort,
    detail: entry.forms?.length
      ? `(${entry.forms[0].map(({ name }) => name).join(", ")})`
      : entry.sort === "property"
        ? entry.type?.slice(0, 24)
        : undefined,
    info: entry.title ? () => help(entry, assistance) : undefined,
    apply: isKey ? `${entry.name} = ` : undefined,
  }));
  return { from: context.pos - typed, options, validFor: /^\w*$/ };
}

/**
 * @param {EditorState} state
 * @param {Assistance} assistance
 * @returns {Tooltip | null}
 */
function signatureTooltip(state, { api }) {
  const pos = state.selection.main.head;
  const call = api?.callAt(state.doc.toString(), pos);
  if (!call) return null;
  const lines = call.callee.forms.map((form) => signature(call.callee, form, call.index));
  return { pos, above: true, create: () => ({ dom: element("div", { className: "help call" }, ...lines) }) };
}

/** @param {Assistance} assistance */
export function assist(assistance) {
  const hover = hoverTooltip(({ state }, place) => {
    const word = state.wordAt(place);
    const entry = word && assistance.api?.describe(state.doc.toString(), word.to);
    return word && entry ? { pos: word.from, end: word.to, create: () => ({ dom: help(entry, assistance) }) } : null;
  });

  // It shows while one types, and goes when the cursor is moved.
  const call = StateField.define({
    create: () => /** @type {Tooltip | null} */ (null),
    update(tooltip, transaction) {
      if (transaction.isUserEvent("input") || transaction.isUserEvent("delete"))
        return signatureTooltip(transaction.state, assistance);
      return transaction.selection || transaction.docChanged ? null : tooltip;
    },
    provide: (field) => showTooltip.from(field),
  });

  return [autocompletion({ override: [(context) => complete(context, assistance)], icons: false }), hover, call];
}
