// The text editor. Each file keeps its own cursor and undo history, its line ends and any byte order mark.
import { acceptCompletion, closeBrackets, closeBracketsKeymap } from "@codemirror/autocomplete";
import { defaultKeymap, history, historyKeymap, indentWithTab, isolateHistory } from "@codemirror/commands";
import { bracketMatching, indentOnInput, indentUnit, syntaxHighlighting } from "@codemirror/language";
import { highlightSelectionMatches, search, searchKeymap } from "@codemirror/search";
import { Annotation, EditorState, StateEffect, StateField } from "@codemirror/state";
import {
  Decoration,
  EditorView,
  WidgetType,
  drawSelection,
  highlightActiveLine,
  highlightActiveLineGutter,
  keymap,
  lineNumbers,
} from "@codemirror/view";
import { classHighlighter } from "@lezer/highlight";
import { element } from "../page/dom.js";
import { assist } from "./assist.js";
import { languageOf } from "./languages.js";
import { wrapping } from "./wrapping.js";

/** @import { Transaction } from "@codemirror/state" */
/** @import { DecorationSet } from "@codemirror/view" */
/** @import { Assistance } from "./assist.js" */
/** @typedef {{ file: string, line: number, message: string }} Problem */
/** @typedef {{ state: EditorState, mark: string, lineEnd: string, scroll?: StateEffect<unknown> }} Document */

const BYTE_ORDER_MARK = "\ufeff";

/** @type {import("@codemirror/state").AnnotationType<boolean>} */
const fromOutside = Annotation.define();
/** @type {import("@codemirror/state").StateEffectType<DecorationSet>} */
const setProblem = StateEffect.define();
/** @type {import("@codemirror/state").StateEffectType<DecorationSet>} */
const setFlash = StateEffect.define();

/** @param {import("@codemirror/state").StateEffectType<DecorationSet>} setter */
function decorationField(setter) {
  return StateField.define({
    create: () => Decoration.none,
    update: (marks, transaction) =>
      transaction.effects.find((effect) => effect.is(setter))?.value ?? marks.map(transaction.changes),
    provide: (field) => EditorView.decorations.from(field),
  });
}

class ProblemWidget extends WidgetType {
  /** @param {string} message */
  constructor(message) {
    super();
    this.message = message;
  }

  toDOM() {
    return element("div", { className: "cm-problem" }, this.message);
  }
}

const COMMON = [
  lineNumbers(),
  highlightActiveLine(),
  highlightActiveLineGutter(),
  highlightSelectionMatches({ minSelectionLength: 2 }),
  drawSelection(),
  history(),
  indentOnInput(),
  indentUnit.of("  "),
  bracketMatching(),
  closeBrackets(),
  search({ top: true }),
  syntaxHighlighting(classHighlighter),
  decorationField(setProblem),
  decorationField(setFlash),
  EditorState.allowMultipleSelections.of(true),
  EditorView.darkTheme.of(true),
  wrapping,
  // The page takes dropped files as files.
  EditorView.domEventHandlers({ drop: (event) => event.dataTransfer?.types.includes("Files") }),
  keymap.of([
    { key: "Tab", run: acceptCompletion },
    indentWithTab,
    ...closeBracketsKeymap,
    ...defaultKeymap,
    ...historyKeymap,
    ...searchKeymap,
  ]),
];

/** @param {string} text */
function splitFormat(text) {
  const mark = text.startsWith(BYTE_ORDER_MARK) ? BYTE_ORDER_MARK : "";
  return { mark, lineEnd: /\r\n?|\n/.exec(text)?.[0] ?? "\n", body: text.slice(mark.length).replace(/\r\n?/g, "\n") };
}

/**
 * The one span that differs between two texts.
 * @param {string} before
 * @param {string} after
 */
function difference(before, after) {
  const most = Math.min(before.length, after.length);
  let from = 0;
  while (from < most && before[from] === after[from]) from++;
  let kept = 0;
  while (kept < most - from && before[before.length - 1 - kept] === after[after.length - 1 - kept]) kept++;
  return { from, to: before.length - kept, insert: after.slice(from, after.length - kept) };
}

/**
 * Whether an edit leaves a number a number and touches nothing else, so that it cannot be half done.
 * @param {Transaction} transaction
 */
function changesOnlyNumber({ changes, startState, newDoc }) {
  let isNumber = true;
  changes.iterChanges((fromBefore, toBefore, from, to, inserted) => {
    const line = newDoc.lineAt(from);
    const word = /[\w.]*$/.exec(newDoc.sliceString(Math.max(line.from, from - 40), to))?.[0] ?? "";
    const rest = /^[\w.]*/.exec(newDoc.sliceString(to, to + 40))?.[0] ?? "";
    const isDigits = /^[\d.]*$/.test(startState.sliceDoc(fromBefore, toBefore) + inserted);
    const wasNumber = toBefore > fromBefore || word.length + rest.length > inserted.length;
    isNumber &&= isDigits && wasNumber && /^\d+\.?\d*$/.test(word + rest);
  });
  return isNumber;
}

export class Editor {
  /** @type {Map<string, Document>} The state of the one that is shown is the view's. */
  #documents = new Map();
  /** @type {string | null} */
  #path = null;
  /** @type {Problem | null} */
  #problem = null;
  #flashTimer = 0;
  #view;
  #assist;
  #onEdit;

  /**
   * @param {HTMLElement} parent
   * @param {Assistance} assistance
   * @param {(path: string, text: string, isNumber: boolean) => void} onEdit Hears only the user's own.
   */
  constructor(parent, assistance, onEdit) {
    this.#assist = assist(assistance);
    this.#onEdit = onEdit;
    this.#view = new EditorView({
      parent,
      dispatchTransactions: (transactions, view) => {
        view.update(transactions);
        const edits = transactions.filter(
          (transaction) => transaction.docChanged && !transaction.annotation(fromOutside),
        );
        if (edits.length > 0) this.#report(edits.every(changesOnlyNumber));
      },
    });
  }

  /** @param {boolean} isNumber */
  #report(isNumber) {
    const shown = this.#documents.get(this.#path ?? "");
    if (!shown || !this.#path) return;
    const { doc } = this.#view.state;
    this.#onEdit(this.#path, shown.mark + doc.sliceString(0, doc.length, shown.lineEnd), isNumber);
  }

  /**
   * @param {string} path
   * @param {string} text Used only if the file has not been shown before.
   */
  show(path, text) {
    if (path === this.#path) return;
    const leaving = this.#documents.get(this.#path ?? "");
    if (leaving) Object.assign(leaving, { state: this.#view.state, scroll: this.#view.scrollSnapshot() });

    const coming = this.#documents.get(path) ?? this.#makeDocument(path, text);
    this.#documents.set(path, coming);
    this.#path = path;
    this.#view.setState(coming.state);
    this.#view.dispatch({ effects: coming.scroll ?? EditorView.scrollIntoView(0) });
    this.showProblem(this.#problem);
  }

  /**
   * @param {string} path
   * @param {string} text
   * @returns {Document}
   */
  #makeDocument(path, text) {
    const { mark, lineEnd, body } = splitFormat(text);
    const label = EditorView.contentAttributes.of({ "aria-label": path });
    const extensions = [COMMON, label, languageOf(path) ?? [], path.endsWith(".lua") ? this.#assist : []];
    return { state: EditorState.create({ doc: body, extensions }), mark, lineEnd };
  }

  /** @param {string} [path] Without one, every file. */
  forget(path) {
    if (path) this.#documents.delete(path);
    else this.#documents.clear();
    if (!path || path === this.#path) this.#path = null;
  }

  /**
   * Takes a change that was made elsewhere, as by a slider. It can be undone.
   * @param {string} path
   * @param {string} text
   */
  replace(path, text) {
    const changed = this.#documents.get(path);
    if (!changed) return;
    const { mark, lineEnd, body } = splitFormat(text);
    Object.assign(changed, { mark, lineEnd });

    const isShown = path === this.#path;
    const changes = difference((isShown ? this.#view.state : changed.state).doc.toString(), body);
    const annotations = [fromOutside.of(true), isolateHistory.of("full")];
    if (!isShown) {
      changed.state = changed.state.update({ changes, annotations }).state;
      return;
    }

    this.#view.dispatch({ changes, annotations });
    // The attribute makes it a new decoration each time, so that its animation runs again.
    const flash = Decoration.line({ class: "cm-flash", attributes: { "data-flash": String(Date.now()) } });
    const { from } = this.#view.state.doc.lineAt(changes.from);
    this.#view.dispatch({
      effects: [setFlash.of(Decoration.set(flash.range(from))), EditorView.scrollIntoView(from, { yMargin: 60 })],
    });
    clearTimeout(this.#flashTimer);
    this.#flashTimer = window.setTimeout(() => this.#view.dispatch({ effects: setFlash.of(Decoration.none) }), 1500);
  }

  /** @param {number} number It may be past the end, as that of a missing `end` is. */
  #line(number) {
    const { doc } = this.#view.state;
    return doc.line(Math.max(1, Math.min(number, doc.lines)));
  }

  /** @param {Problem | null} problem */
  showProblem(problem) {
    this.#problem = problem;
    let marks = Decoration.none;
    if (problem && problem.file === this.#path) {
      const { from, to } = this.#line(problem.line);
      const message = Decoration.widget({ widget: new ProblemWidget(problem.message), block: true, side: 1 });
      marks = Decoration.set([Decoration.line({ class: "cm-failed" }).range(from), message.range(to)], true);
    }
    this.#view.dispatch({ effects: setProblem.of(marks) });
  }

  /** @param {number} [line] To put the cursor at. */
  focus(line) {
    if (line) {
      const { to } = this.#line(line);
      this.#view.dispatch({ selection: { anchor: to }, effects: EditorView.scrollIntoView(to, { y: "center" }) });
    }
    this.#view.focus();
  }
}
