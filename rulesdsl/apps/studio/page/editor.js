// The text of one file at a time, in CodeMirror. Each file keeps its own cursor and undo.

import { completion, hover } from "./assistance.js";
import { colours, rulesLanguage } from "./colours.js";
import { difference, stretchOf } from "./edits.js";
import { withCode } from "./parts.js";
import * as cm from "./vendor/codemirror.js";

/** @import { Ask } from "./assistance.js" */
/** @import { Words } from "./colours.js" */
/** @import { Range } from "./edits.js" */
/** @import { Problem } from "./checking.js" */

/**
 * @typedef {object} Hooks
 * @property {Ask} ask
 * @property {(path: string, text: string, isTyping: boolean) => void} onEdit
 * @property {() => void} onMove
 * @property {Record<string, () => void>} keys
 */

/** An edit that takes out more is not typing: what was there becomes an earlier version. */
const MOST_TYPED_OVER = 40;
const fromOutside = cm.Annotation.define();

export class Editor {
  /** @type {Map<string, cm.EditorState>} */
  #states = new Map();
  path = "";

  /** @param {HTMLElement} parent @param {Words} words @param {Hooks} hooks */
  constructor(parent, words, hooks) {
    this.hooks = hooks;
    this.language = rulesLanguage(words);
    this.view = new cm.EditorView({ parent });
  }

  get cursor() {
    return this.view.state.selection.main.head;
  }

  /** For when another pack is opened. */
  forget() {
    this.#states.clear();
    this.path = "";
  }

  /** Also brings the file that is shown up to date. @param {string} path @param {string} text */
  show(path, text, { readOnly = false } = {}) {
    if (path !== this.path) {
      if (this.path) this.#states.set(this.path, this.view.state);
      this.path = path;
      this.view.setState(this.#states.get(path) ?? this.#stateOf(path, text, readOnly));
      this.view.dispatch({ scrollIntoView: true });
    }
    const before = this.view.state.doc.toString();
    if (before === text) return;
    this.view.dispatch({ changes: difference(before, text), annotations: fromOutside.of(true) });
  }

  /** @param {Range} range */
  select(range) {
    const { from, to } = stretchOf(this.view.state.doc, range);
    const effects = cm.EditorView.scrollIntoView(from, { y: "center" });
    this.view.dispatch({ selection: { anchor: from, head: to }, effects });
    this.view.focus();
  }

  /** @param {Problem[]} problems Those of the file that is shown. */
  mark(problems) {
    const { state } = this.view;
    const marks = problems.map((problem) => ({
      ...stretchOf(state.doc, problem.range),
      severity: /** @type {"error" | "warning"} */ (problem.isError ? "error" : "warning"),
      message: problem.message,
      renderMessage: () => withCode(problem.message),
      actions: problem.fix ? [action(problem.fix)] : [],
    }));
    this.view.dispatch(cm.setDiagnostics(state, marks));
  }

  /** @param {string} path @param {string} doc @param {boolean} readOnly */
  #stateOf(path, doc, readOnly) {
    const { ask, keys } = this.hooks;
    const isRules = /\.rules(\.template)?$/i.test(path);
    const own = Object.entries(keys).map(([key, act]) => ({
      key,
      run: () => {
        act();
        return true;
      },
    }));
    return cm.EditorState.create({
      doc,
      extensions: [
        cm.EditorState.readOnly.of(readOnly),
        cm.EditorView.contentAttributes.of({ "aria-label": `The text of ${path}` }),
        cm.EditorView.lineWrapping,
        cm.lineNumbers(),
        cm.lintGutter(),
        cm.history(),
        cm.drawSelection(),
        cm.highlightActiveLine(),
        cm.highlightActiveLineGutter(),
        cm.highlightSelectionMatches(),
        cm.highlightSpecialChars(),
        cm.indentUnit.of("  "),
        cm.indentService.of(indentation),
        cm.keymap.of([...own, { key: "Tab", run: completeWord }, cm.indentWithTab]),
        cm.keymap.of([...cm.closeBracketsKeymap, ...cm.defaultKeymap]),
        cm.keymap.of([...cm.searchKeymap, ...cm.historyKeymap]),
        isRules ? [this.language, colours, cm.closeBrackets()] : [],
        isRules && !readOnly ? [completion(ask), hover(ask)] : [],
        // A file that is dropped joins the pack, and is not pasted into the text.
        cm.EditorView.domEventHandlers({ drop: (event) => !!event.dataTransfer?.files.length }),
        cm.EditorView.updateListener.of((update) => this.#heard(path, update)),
      ],
    });
  }

  /** @param {string} path @param {cm.ViewUpdate} update */
  #heard(path, update) {
    const isOwn = !update.transactions.some((each) => each.annotation(fromOutside));
    if (update.docChanged && isOwn) {
      let removed = 0;
      update.changes.iterChangedRanges((from, to) => {
        removed += to - from;
      });
      this.hooks.onEdit(path, update.state.doc.toString(), removed <= MOST_TYPED_OVER);
    }
    if (update.selectionSet) this.hooks.onMove();
  }
}

/** Takes the word that is picked in the list, or else the first. @param {cm.EditorView} view */
function completeWord(view) {
  return (
    cm.acceptCompletion(view) ||
    (cm.moveCompletionSelection(true)(view) && cm.acceptCompletion(view))
  );
}

/** @param {NonNullable<Problem["fix"]>} fix */
function action({ title, text }) {
  /** @param {cm.EditorView} view @param {number} from @param {number} to */
  const apply = (view, from, to) => view.dispatch({ changes: { from, to, insert: text } });
  return { name: title.replaceAll("`", ""), apply };
}

/** A new line keeps the indent of the one before, and goes deeper after a colon.
 * @type {Parameters<typeof cm.indentService.of>[0]} */
function indentation(context, offset) {
  const { text } = context.lineAt(offset, -1);
  return context.lineIndent(offset, -1) + (/^[^#]*:\s*$/.test(text) ? context.unit : 0);
}
