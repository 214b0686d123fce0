// CodeMirror, set up for the language. The server counts characters, and CodeMirror counts UTF-16 units.
import * as cm from "./codemirror.min.js";

const KEYWORDS = new Set(`and or not is has if else then roll new on before modify by times to let set change say result
  expect while repeat for each every any where choose chooses instead give until from signal enhance cost`.split(/\s+/));

const language = cm.StreamLanguage.define({
  token(stream) {
    const isFirst = stream.sol();
    if (stream.eatSpace()) return null;
    if (stream.match(/\|[^|]*\|?/)) return "string"; // a row of a map, where `#` is a cell
    if (stream.match(/#.*/)) return "comment";
    if (stream.match(/["“](?:\\.|\{[^}]*\}|[^"”])*["”]?/)) return "string";
    if (stream.match(/\+?[◆♦]+|»|>>?(?=\s*\p{L})/u)) return "operator";
    if (stream.match(/\d*d[\d%][\w!]*|\d+/i)) return "number";
    const word = stream.match(/\p{L}[\p{L}\p{M}\p{N}'’-]*/u);
    if (!word) return stream.next() && null;
    if (stream.peek() === ":" && !isFirst) return "propertyName";
    return isFirst || KEYWORDS.has(word[0].toLowerCase()) ? "keyword" : null;
  },
  languageData: { commentTokens: { line: "#" }, wordChars: "-'" },
});

const colours = cm.HighlightStyle.define([
  { tag: cm.tags.comment, color: "var(--faint)", fontStyle: "italic" },
  { tag: cm.tags.string, color: "var(--good)" },
  { tag: [cm.tags.keyword, cm.tags.operator], color: "var(--accent)" },
  { tag: cm.tags.number, color: "var(--warn)" },
  { tag: cm.tags.propertyName, color: "var(--second)" },
]);

function offset(doc, number, column) {
  const line = doc.line(Math.min(number, doc.lines));
  return line.from + [...line.text].slice(0, column - 1).join("").length;
}

function place(doc, at) {
  const line = doc.lineAt(at);
  return { line: line.number, column: [...line.text.slice(0, at - line.from)].length + 1 };
}

export class Editor {
  /** `hooks` has `edited(text)`, `moved()` and `complete(place)`. */
  constructor(parent, hooks) {
    this.hooks = hooks;
    this.view = new cm.EditorView({ parent });
  }

  show(text, isReadOnly) {
    const listener = cm.EditorView.updateListener.of((update) => {
      if (update.docChanged) this.hooks.edited(update.state.doc.toString());
      else if (update.selectionSet) this.hooks.moved();
    });
    const keys = [{ key: "Tab", run: cm.acceptCompletion }, cm.indentWithTab, ...cm.defaultKeymap, ...cm.historyKeymap];
    const extensions = [
      cm.lineNumbers(), cm.lintGutter(), cm.highlightActiveLine(), cm.history(), cm.keymap.of(keys), listener,
      language, cm.syntaxHighlighting(colours), cm.EditorView.lineWrapping, cm.EditorState.readOnly.of(isReadOnly),
      cm.EditorView.contentAttributes.of({ "aria-label": "Rules. Escape and then Tab leaves the editor." }),
      // Nothing is picked until an arrow is pressed, so that Enter still ends a line.
      cm.autocompletion({ override: [(context) => this.complete(context)], selectOnOpen: false, icons: false }),
    ];
    this.view.setState(cm.EditorState.create({ doc: text, extensions }));
  }

  async complete(context) {
    if (!context.explicit && !context.matchBefore(/[\p{L}.]|[>»] /u)) return null;
    const at = place(context.state.doc, context.pos);
    const { column, items } = await this.hooks.complete(at);
    if (!items) return null;
    const options = items.map(({ text, sort, detail }) => ({ label: text, detail: sort, info: detail || undefined }));
    return { from: offset(context.state.doc, at.line, column), options, validFor: /^[\p{L}\p{N}'-]*$/u };
  }

  get cursor() {
    return place(this.view.state.doc, this.view.state.selection.main.head);
  }

  mark(diagnostics) {
    const { doc } = this.view.state;
    const marks = diagnostics.map((one) => ({
      from: offset(doc, one.line, one.column),
      to: offset(doc, one.line, one.end),
      severity: one.severity === "note" ? "info" : one.severity,
      message: `${one.message}\n${one.help}`,
    }));
    this.view.dispatch(cm.setDiagnostics(this.view.state, marks));
  }

  goTo(line, column = 1) {
    this.view.dispatch({ selection: { anchor: offset(this.view.state.doc, line, column) }, scrollIntoView: true });
    this.view.focus();
  }

  mend(line, { column, end, text }) {
    const { doc } = this.view.state;
    this.view.dispatch({ changes: { from: offset(doc, line, column), to: offset(doc, line, end), insert: text } });
    this.view.focus();
  }

  type(text) {
    if (!this.view.state.readOnly) this.view.dispatch(this.view.state.replaceSelection(text));
    this.view.focus();
  }

  replaceAll(text) {
    const { line } = this.cursor;
    this.view.dispatch({ changes: { from: 0, to: this.view.state.doc.length, insert: text } });
    this.goTo(line);
  }
}
