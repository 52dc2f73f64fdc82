// Colours rule text, a line at a time. The keywords come from the language's own table.

import { HighlightStyle, StreamLanguage, syntaxHighlighting, tags } from "./vendor/codemirror.js";

/** @typedef {{opening: string[], reserved: string[]}} Words Those that start a line, and the rest. */

const WORD = /^[\p{L}\p{M}\p{N}_']+/u;
const TITLE = /^["“](?:[^"”\\]|\\.)*["”]?/;
/** As in `card Ambush:` or `card "Long Winter":`. */
const HEADING = /^\s*[\p{L}_]+ (?:[\p{L}\p{N}_']+|(?:[\p{L}\p{N}_']+ )?".*"):\s*(#.*)?$/u;

/** @param {string[]} phrases */
function anyOf(phrases) {
  const longestFirst = phrases.toSorted((a, b) => b.length - a.length);
  return new RegExp(`^(?:${longestFirst.join("|")})(?![\\p{L}\\p{N}_'])`, "u");
}

/** @param {Words} words */
export function rulesLanguage(words) {
  const [opening, reserved] = [anyOf(words.opening), anyOf(words.reserved)];
  return StreamLanguage.define({
    languageData: { commentTokens: { line: "#" }, closeBrackets: { brackets: ["(", '"'] } },
    token(stream) {
      if (stream.eatSpace()) return null;
      const isFirst = !stream.string.slice(0, stream.pos).trim();
      if (stream.match(/^##.*/)) return "docComment";
      if (stream.match(/^#.*/)) return "comment";
      if (stream.match(TITLE)) return "string";
      if (stream.match(/^\d+\b/)) return "number";
      if ((isFirst && stream.match(opening)) || stream.match(reserved)) return "keyword";
      if (stream.match(WORD)) {
        if (isFirst && stream.peek() === ":") return "propertyName";
        if (isFirst && (stream.start === 0 || HEADING.test(stream.string))) return "typeName";
        return /^\p{Lu}/u.test(stream.current()) ? "className" : null;
      }
      stream.next();
      return "punctuation";
    },
  });
}

export const colours = syntaxHighlighting(
  HighlightStyle.define([
    { tag: tags.keyword, color: "#8a2b7d", fontWeight: "600" },
    { tag: tags.typeName, color: "#1c55a8", fontWeight: "600" },
    { tag: tags.className, color: "#8a4b08" },
    { tag: tags.propertyName, color: "#0d6470" },
    { tag: tags.string, color: "#22682d" },
    { tag: tags.number, color: "#b0331d" },
    { tag: tags.docComment, color: "#5a5233", fontStyle: "italic" },
    { tag: [tags.comment, tags.punctuation], color: "#6f6a60" },
  ]),
);
