// The log. It shows no more than the table has got to.

import { button, h } from "./dom.js";
import { disc } from "./things.js";

/** @import {Game, Line, Source} from "./types" */

export class Log {
  /** @type {Line[]} */
  lines = [];
  #shown = 0;
  #isBeingRead = false;
  /** Where it was last scrolled to, and the number of the move whose lines are to be on top. */
  #top = 0;
  #from = Number.POSITIVE_INFINITY;
  /** The last row, which a like line is added to. @type {{line: Line, times: number, node: HTMLElement} | null} */
  #last = null;
  /** @type {Game["seats"]} */
  #seats = [];
  node = h("ol.log", { tabindex: 0, "aria-label": "Log" });

  /** @param {(source: Source) => void} showSource */
  constructor(showSource) {
    this.showSource = showSource;
    const { node } = this;
    node.addEventListener("scroll", () => {
      const isAtEnd = node.scrollTop + 1.5 * node.clientHeight >= node.scrollHeight;
      this.#isBeingRead = !isAtEnd && node.scrollTop < this.#top - node.clientHeight / 2;
    });
    new ResizeObserver(() => this.#follow()).observe(node);
  }

  /** @param {{from: number, lines: Line[]}} more @param {Game["seats"]} seats */
  extend({ from, lines }, seats) {
    if (from === 0) {
      this.node.replaceChildren();
      this.lines = [];
      this.#shown = 0;
      this.#isBeingRead = false;
      this.#last = null;
    }
    this.#seats = seats;
    for (const line of lines) this.lines.push(line);
  }

  /**
   * With `from`, what has happened since that move is to be read from its start.
   * @param {number} count @param {number} [from]
   */
  show(count, from = Number.POSITIVE_INFINITY) {
    this.#from = from;
    for (; this.#shown < count; this.#shown++) {
      const [line, before] = [this.lines[this.#shown], this.lines[this.#shown - 1]];
      if (!line.echoed) this.#add(line, before?.echoed ? before.seat : line.seat);
    }
    this.#follow();
  }

  /** Keeps the news in sight, unless earlier lines are being read. */
  #follow() {
    if (this.#isBeingRead) return;
    const { node } = this;
    const first = /** @type {HTMLElement | null} */ (
      node.querySelector(`[data-moves="${this.#from}"]`)
    );
    node.scrollTop = first?.offsetTop ?? node.scrollHeight;
    this.#top = node.scrollTop;
  }

  /** @param {Line} line @param {number | null} seat */
  #add(line, seat) {
    const last = this.#last;
    const isAgain =
      line.kind === "move" &&
      last?.line.sentence === line.sentence &&
      last.line.aside === line.aside;
    const times = isAgain ? last.times + 1 : 1;
    if (isAgain) last.node.remove();
    const words = h(
      "span",
      null,
      line.sentence,
      times > 1 && ` (${times} times)`,
      line.aside && h("small", null, line.aside),
    );
    const inside = [
      h("span.who", null, seat !== null && disc(seat, this.#seats[seat].color)),
      words,
    ];
    const { source } = line;
    const row = source
      ? button(inside, () => this.showSource(source), { title: "Show the rule", tabindex: -1 })
      : h("div", null, inside);
    this.#last = { line, times, node: h(`li.of-${line.kind}`, { "data-moves": line.moves }, row) };
    this.node.append(this.#last.node);
  }
}
