// The language server's places and edits, in CodeMirror's terms.

import { EditorState } from "./vendor/codemirror.js";

/** @typedef {EditorState["doc"]} Text */
/** @typedef {{line: number, character: number}} Position */
/** @typedef {{start: Position, end: Position}} Range */
/** @typedef {{range: Range, newText: string}} Edit */

/** @param {Text} text @param {Position} position */
export function offsetOf(text, { line, character }) {
  const { from, to } = text.line(Math.min(line + 1, text.lines));
  return Math.min(from + character, to);
}

/** @param {Text} text @param {number} offset @returns {Position} */
export function positionOf(text, offset) {
  const { number, from } = text.lineAt(offset);
  return { line: number - 1, character: offset - from };
}

/** @param {Text} text @param {Range} range */
export const stretchOf = (text, range) => ({
  from: offsetOf(text, range.start),
  to: offsetOf(text, range.end),
});

/** @param {string} before @param {Edit[]} edits */
export function edited(before, edits) {
  const state = EditorState.create({ doc: before });
  const changes = edits.map((edit) => ({
    ...stretchOf(state.doc, edit.range),
    insert: edit.newText,
  }));
  return state.update({ changes }).newDoc.toString();
}

/** One change, which leaves alone what both start and end with. @param {string} a @param {string} b */
export function difference(a, b) {
  let from = 0;
  while (from < a.length && a[from] === b[from]) from++;
  let tail = 0;
  while (tail < Math.min(a.length, b.length) - from && a.at(-1 - tail) === b.at(-1 - tail)) tail++;
  return { from, to: a.length - tail, insert: b.slice(from, b.length - tail) };
}
