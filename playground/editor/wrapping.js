// Long lines wrap, and what is carried over hangs further in than the line's own indentation.
import { Decoration, EditorView } from "@codemirror/view";

const HANG = 4;
const DEEPEST = 24;

/** @param {EditorView} view */
function hangLines({ state, viewport }) {
  const marks = [];
  for (let place = viewport.from; place <= viewport.to;) {
    const line = state.doc.lineAt(place);
    // A tab's width would be counted from the wrong edge.
    const spaces = line.text.startsWith("\t") ? -HANG : line.text.search(/[^ ]|$/);
    const style = `--hang: ${Math.min(spaces + HANG, DEEPEST)}ch`;
    marks.push(Decoration.line({ attributes: { style } }).range(line.from));
    place = line.to + 1;
  }
  return Decoration.set(marks);
}

export const wrapping = [EditorView.lineWrapping, EditorView.decorations.of(hangLines)];
