// Completion and hover, from the language server.

import { h } from "../../../tools/table/page/dom.js";
import { offsetOf, positionOf, stretchOf } from "./edits.js";
import { autocompletion, hoverTooltip, snippet } from "./vendor/codemirror.js";

/** @import { EditorState } from "./vendor/codemirror.js" */
/** @typedef {(name: string, state: EditorState, offset: number) => Promise<any>} Ask */

/** By the protocol's CompletionItemKind. @type {Record<number, string>} */
const ICONS = {
  3: "function",
  5: "property",
  6: "variable",
  7: "class",
  14: "keyword",
  20: "enum",
};
const SNIPPET = 2;

/** What a request about a place in a file carries. @param {EditorState} state @param {number} offset */
export const placeIn = (state, offset) => ({
  text: state.doc.toString(),
  position: positionOf(state.doc, offset),
});

/** @param {Ask} ask */
export function completion(ask) {
  return autocompletion({
    // Enter ends a line: only a word that has been picked is put in.
    selectOnOpen: false,
    override: [
      async (context) => {
        const { state, pos, explicit } = context;
        const line = state.sliceDoc(state.doc.lineAt(pos).from, pos);
        if (!explicit && (line.includes("#") || !/(\p{L}[\p{L}\p{N}_']*|\.)$/u.test(line)))
          return null;
        const items = await ask("completion", state, pos).catch(() => null);
        if (!items?.length) return null;
        return {
          from: offsetOf(state.doc, items[0].textEdit.range.start),
          validFor: /^[\p{L}\p{N}_']*$/u,
          options: items.map(option),
        };
      },
    ],
  });
}

/** @param {any} item @param {number} rank */
function option(item, rank) {
  const text = item.textEdit.newText;
  return {
    label: item.filterText || item.label,
    displayLabel: item.label,
    type: ICONS[item.kind],
    info: item.documentation ?? undefined,
    boost: Math.max(-99, 99 - rank),
    apply: item.insertTextFormat === SNIPPET ? snippet(text) : text,
  };
}

/** @param {Ask} ask */
export function hover(ask) {
  return hoverTooltip(async ({ state }, offset) => {
    const found = await ask("hover", state, offset).catch(() => null);
    if (!found) return null;
    const { from, to } = stretchOf(state.doc, found.range);
    return { pos: from, end: to, create: () => ({ dom: explanation(found.contents.value) }) };
  });
}

/** The server's Markdown is a fenced heading, then paragraphs of escaped text. @param {string} markdown */
function explanation(markdown) {
  const [heading, ...paragraphs] = markdown.split("\n\n");
  return h(
    ".explanation",
    null,
    h("code", null, heading.split("\n").slice(1, -1).join("\n")),
    paragraphs.map((text) => h("p", null, text.replace(/\\(.)/g, "$1"))),
  );
}
