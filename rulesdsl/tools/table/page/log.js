// The log. It tells each event once: an answer gives way to a line of the rules that repeats it.

import { button, h } from "./dom.js";
import { painted } from "./things.js";

const wordsOf = (text) => text.toLowerCase().match(/[\p{L}\p{N}]+/gu) ?? [];

/** Whether a line has most of an answer's words, perhaps with an ending. Asides do not count. */
function repeats(line, answer) {
  const said = wordsOf(line.text);
  const words = wordsOf(answer.text.replace(/\(.*\)/, ""));
  const isSaid = (word) => said.includes(word) || (/\p{L}{3}/u.test(word) && ["s", "es", "d", "ed"].some((end) => said.includes(word + end)));
  return 2 * words.filter(isSaid).length > words.length;
}

/** A line as a sentence that stands alone. */
export function inFull({ seat, prompt, text }) {
  return seat === null ? text : `${prompt} Player ${seat + 1}: ${text}`.trim();
}

export class Log {
  /** `open(source)` shows a rule. */
  constructor(open) {
    this.open = open;
    const onscrollend = ({ target }) => (this.isBeingRead = target.scrollTop + 1.5 * target.clientHeight < target.scrollHeight);
    this.node = h("ol.log", { onscrollend });
  }

  /** Adds the lines of an update. */
  extend({ from, lines }, seats) {
    if (from === 0) {
      this.node.replaceChildren();
      this.isBeingRead = false;
      this.rows = [];
      this.answers = []; // The rows of one seat's answers that the next line may repeat.
    }
    this.seats = seats;
    for (const line of lines) line.seat === null ? this.said(line) : this.answered(line);
    if (!this.isBeingRead) requestAnimationFrame(() => (this.node.scrollTop = this.node.scrollHeight));
  }

  /** The lines in the log that came after so many moves. */
  since(moves) {
    return this.rows.slice(this.rows.findLastIndex(({ line }) => line.moves <= moves) + 1).map(({ line }) => line);
  }

  /** The last such line, in words. */
  latest(isWanted) {
    const row = this.rows.findLast(({ line }) => isWanted(line));
    return row && inFull(row.line);
  }

  said(line) {
    const repeated = this.answers.filter((row) => repeats(line, row.line));
    repeated.forEach((row) => row.node.remove());
    this.answers = [];
    for (const row of repeated) this.rows.splice(this.rows.lastIndexOf(row), 1);
    this.add({ line, seats: repeated.slice(0, 1).map((row) => row.line.seat), instead: repeated.map((row) => row.line) });
  }

  answered(line) {
    const last = this.rows.at(-1);
    if (last && last.line.seat !== null && last.line.text === line.text && last.line.prompt === line.prompt) {
      this.rows.pop().node.remove();
      this.add({ line, seats: [...last.seats, line.seat], instead: [] });
      this.answers = [];
    } else {
      const earlier = last?.line.seat === line.seat ? this.answers.slice(-3) : [];
      this.answers = [...earlier, this.add({ line, seats: [line.seat], instead: [] })];
    }
  }

  add(row) {
    const { line, seats, instead } = row;
    const token = (seat) => h("span.token", { ...painted(this.seats[seat].color), role: "img", "aria-label": `Player ${seat + 1}:` }, seat + 1);
    const who = [...new Set(seats)];
    const times = seats.length > who.length && ` ×${seats.length}`;
    const asked = line.prompt || (line.seat !== null && !line.text.startsWith("(") && "Chooses");
    const words = h("span", null, asked && h("small", null, `${asked} `), line.text, times);
    const title = [...instead.map(inFull), "Show the rule"].join("\n");
    const item = button([h("span.who", null, who.map(token)), words], () => this.open(line.source), { title });
    row.node = h(line.seat === null ? "li" : "li.answer", null, item);
    this.node.append(row.node);
    this.rows.push(row);
    return row;
  }
}
