// Shows something up close: what it says, what its words mean, and the moves that it allows.
// Opening it never moves. Its buttons do.

import { closedLine, worded } from "./dock.js";
import { all, button, h, isNarrow, paragraphs, put } from "./dom.js";
import { counted, drawn, slot } from "./things.js";

/** @import {Choice, Entry, Face, Move, Source, Subject} from "./types" */

const GAP = 14;
const MOST_EXPLAINED = 8; // Of more things, only the names show until one is opened.

/** @param {Face} face */
const wordsOf = (face) => [
  face.text && h("p", null, face.text),
  face.rules?.split("\n").map((line) => h("p.rule", null, line)),
];

export class Reader {
  node = h("section.reader", { role: "dialog", hidden: true, tabindex: -1 });
  /** @type {Record<string, Entry>} */
  meanings = {};
  /** @type {HTMLElement | null} */
  #from = null;

  /** @param {(move: Move) => void} make @param {(source: Source) => void} showSource */
  constructor(make, showSource) {
    this.make = make;
    this.showSource = showSource;
  }

  /** @param {HTMLElement} node */
  isOn(node) {
    return this.#from === node;
  }

  /**
   * @param {HTMLElement} from @param {Subject} subject
   * @param {{moves: Move[], closed: Choice[], prompt: string, warning: string}} choices
   */
  open(from, subject, { moves, closed, prompt, warning }) {
    this.close();
    this.#from = from;
    from.classList.add("picked");
    const { face, holds = [], note } = subject;
    const source = face?.source;
    const isCard =
      from.matches(".card, .tile, .chip") &&
      face &&
      (face.picture || face.middle || face.corner || face.foot);
    const facts = face?.facts?.map(([name, value]) =>
      h("span.fact", null, `${name}: `, h("b", null, value)),
    );
    const words = h(
      ".about",
      null,
      note && h("p", null, note),
      face && wordsOf(face),
      facts && h("p.facts", null, h("i", null, "As printed"), facts),
    );
    const buttons = moves.map((move) => {
      const isTold =
        move.note === note ||
        move.note === face?.rules?.replaceAll("\n", " ") ||
        move.note === face?.text;
      return button(worded(move, isTold ? "" : move.note), () => this.make(move), {
        class: "move primary",
        "data-id": move.id,
      });
    });
    this.node.ariaLabel = subject.title;
    put(
      this.node,
      h(
        ".head",
        null,
        h("h2", null, subject.title, face?.kind && h("small", null, ` ${face.kind}`)),
        button("Close", () => this.close(true)),
      ),
      h(
        ".inside",
        { tabindex: 0 },
        h(".close-up", null, isCard && drawn(face, "card"), words),
        holds.map((inner) => this.#held(inner, holds.length <= MOST_EXPLAINED)),
        this.#meanings(subject.about),
        source &&
          button("Show its rules as written", () => this.showSource(source), { class: "link" }),
      ),
      moves.length + closed.length > 0 &&
        h(
          ".moves",
          null,
          moves.length > 0 && h("p.help", null, prompt),
          buttons,
          closed.map(closedLine),
          warning && h("p.help", null, warning),
        ),
    );
    this.node.hidden = false;
    this.#place(from);
    (buttons[0] && from.matches(":focus-visible") ? buttons[0] : this.node).focus({
      preventScroll: true,
    });
  }

  close(giveFocusBack = false) {
    if (giveFocusBack) this.#from?.focus({ preventScroll: true });
    this.#from?.classList.remove("picked");
    this.#from = null;
    this.node.hidden = true;
    put(this.node);
  }

  /** @param {string[]} [keys] */
  #meanings(keys = []) {
    const entries = [...new Set(keys)].flatMap((key) => this.meanings[key] ?? []);
    return (
      entries.length > 0 &&
      h(
        "dl",
        null,
        entries.map((entry) => [
          h("dt", null, entry.title),
          h("dd", null, paragraphs(entry.paragraphs)),
        ]),
      )
    );
  }

  /** @param {Face} face @param {boolean} open */
  #held(face, open) {
    const summary = h(
      "summary",
      null,
      face.back ?? [drawn(face, "token"), counted(face), slot("middle", face.middle)],
    );
    return h(
      "details.held",
      { open },
      summary,
      wordsOf(face),
      this.#meanings(face.about?.slice(0, 1)),
    );
  }

  /** Beside what it is about, and never under the pointer. In a narrow window it is a sheet. @param {HTMLElement} from */
  #place(from) {
    if (isNarrow()) {
      this.node.style.cssText = "";
      return;
    }
    const box = from.getBoundingClientRect();
    const { offsetWidth: width, offsetHeight: height } = this.node;
    const right = all(document, ".board")[0].getBoundingClientRect().right;
    const sides = [box.right + GAP, box.left - GAP - width].filter(
      (left) => left >= 0 && left + width <= Math.max(right, box.left),
    );
    const top = sides.length ? box.top + box.height / 2 - height / 2 : box.bottom + GAP;
    const within = Math.max(GAP, Math.min(top, innerHeight - height - GAP));
    Object.assign(this.node.style, { left: `${sides[0] ?? box.left}px`, top: `${within}px` });
  }
}
