// The question and its moves. They are drawn as fully as fits without scrolling.

import { split, wayNamed } from "./choices.js";
import { all, button, dialog, h, paragraphs, put } from "./dom.js";
import { slot, subjects, thing } from "./things.js";

/** @import {Choices} from "./choices.js" */
/** @import {Child} from "./dom.js" */
/** @import {Choice, Move, Update} from "./types" */
/**
 * @typedef {object} Hands What the dock's buttons do.
 * @property {(move: Move) => void} make
 * @property {(move: Move) => void} propose Shows a move, to be confirmed.
 * @property {(node: HTMLElement) => void} read
 */

const HELPED_ENOUGH = 2; // After so many times, a question's help gives way to what its moves do.
const LONGEST_RULE = 200; // A longer one is not written out beside the question that it asks.

/** What each button in the dock stands for. @type {WeakMap<Element, Move>} */
export const buttons = new WeakMap();

/** A label with its price, and perhaps what it does. @param {Choice} choice @param {string} note @param {Child} [icons] */
export function worded(choice, note, icons) {
  const { main, aside } = split(choice.label);
  return [
    h("span.label", null, h("b", null, main), aside && h("span.price", null, ` (${aside})`), icons),
    note && h("small", null, note),
  ];
}

/** @param {Choice} choice */
export const closedLine = (choice) => h(".shut", null, worded(choice, choice.note));

/** The digit that presses each button. Where moves are called by numbers, `4` makes only the move `4`. @param {Move[]} moves */
function shortcuts(moves) {
  const isNumbered = moves.some(({ label }) => /^\d+$/.test(label));
  return moves.map(
    ({ label }, index) => (isNumbered ? label : `${index + 1}`).match(/^[1-9]$/)?.[0],
  );
}

export class Dock {
  #prompt = h(".prompt", { "aria-live": "polite" });
  #help = h(".advice");
  #offered = h(".spread.offered");
  list = h(".moves");
  node = h(
    "section.dock",
    { "aria-label": "Your move" },
    this.#prompt,
    this.#help,
    this.#offered,
    this.list,
  );
  /** @type {Update | null} */
  #asked = null;
  /** @type {Map<string, number>} */
  #timesHelped = new Map();

  /** @param {Choices} choices @param {Hands} hands */
  constructor(choices, hands) {
    this.choices = choices;
    this.hands = hands;
  }

  /** @param {Child} words @param {Child} [more] */
  tell(words, more) {
    this.#asked = null;
    put(this.#prompt, words);
    put(this.#help);
    put(this.#offered);
    put(this.list, more);
    this.choices.offer([], []);
  }

  /** @param {Child} mover @param {Update} now */
  ask(mover, now) {
    this.#asked = now;
    this.#timesHelped.set(`${now.help}`, (this.#timesHelped.get(`${now.help}`) ?? 0) + 1);
    const explain = button("?", () => this.#explain(now), {
      class: "round quiet",
      "aria-label": "Explain my choices",
    });
    put(this.#prompt, mover, h("b", null, now.prompt || "Your move."), explain);
    put(
      this.#offered,
      now.asker &&
        thing(now.asker, (now.asker.rules ?? "").length < LONGEST_RULE ? "line" : "chip"),
      now.offered.map((face) => thing(face, now.offered.length > 1 ? "chip" : "line")),
    );
    this.choices.offer(now.moves, now.closed);
    this.fit();
  }

  /** Tries ever shorter forms: without notes, without closed moves, by thing, and on the table only. */
  fit() {
    const now = this.#asked;
    if (!now) return;
    const { moves, closed } = now;
    const more = (/** @type {string} */ label) =>
      button(label, () => this.#explain(now), { class: "quiet" });
    const notOpen = () => closed.length > 0 && more(`Not available (${closed.length})`);
    const labels = () =>
      closed.map((choice) =>
        button(choice.label, () => this.#explain(now), { class: "shut", title: choice.note }),
      );
    const loose = moves.filter(
      (move) => move.id === this.choices.hinted || !this.choices.nodeOf(move),
    );
    const isNew = (this.#timesHelped.get(`${now.help}`) ?? 0) <= HELPED_ENOUGH;
    const onTable = loose.length < moves.length && [
      h("p.help", null, "Pick it on the table, or from the list."),
      more(`All ${moves.length} moves`),
    ];
    /** @type {[room: "help" | "usual" | "tall", draw: () => Child][]} */
    const forms = [
      ["help", () => [this.#buttons(moves, true), closed.map(closedLine)]],
      [isNew ? "help" : "usual", () => [this.#buttons(moves, true), labels()]],
      ["help", () => [this.#buttons(moves, false), labels()]],
      ["help", () => [this.#buttons(moves, false), notOpen()]],
      ["usual", () => [this.#buttons(moves, false), notOpen()]],
      ["help", () => [this.#grouped(moves), notOpen()]],
      ["usual", () => [this.#grouped(moves), notOpen()]],
      ["tall", () => [this.#grouped(moves), notOpen()]],
      ["tall", () => [onTable, this.#buttons(loose, false)]],
    ];
    for (const [room, draw] of forms) {
      this.node.classList.toggle("tall", room === "tall");
      put(this.#help, room === "help" && paragraphs(now.help));
      put(this.list, draw());
      if (this.node.scrollHeight <= this.node.clientHeight + 1) return;
    }
  }

  focus() {
    (all(this.list, ".hinted")[0] ?? all(this.list, "button, a")[0])?.focus({
      preventScroll: true,
    });
  }

  /** One button for each thing that several moves are about. @param {Move[]} moves */
  #grouped(moves) {
    const groups = Map.groupBy(
      moves,
      (move) => (move.id !== this.choices.hinted && this.choices.nodeOf(move)) || move,
    );
    const single = [...groups.values()].filter((group) => group.length === 1).flat();
    const several = [...groups].map(
      ([node, group]) =>
        node instanceof HTMLElement &&
        group.length > 1 &&
        button(
          worded(
            { label: `${subjects.get(node)?.title} (${group.length} options)`, keys: [], note: "" },
            "",
          ),
          () => this.hands.read(node),
          { class: "group" },
        ),
    );
    return [several, this.#buttons(single, false)];
  }

  /** @param {Move[]} moves @param {boolean} withNotes @param {() => void} [first] */
  #buttons(moves, withNotes, first) {
    const keys = shortcuts(moves);
    return moves.map((move, index) => {
      const isHinted = move.id === this.choices.hinted;
      const note =
        withNotes && moves.findIndex((other) => other.note === move.note) === index
          ? move.note
          : "";
      const press = () => {
        first?.();
        if (this.#asked?.final) this.hands.propose(move);
        else this.hands.make(move);
      };
      const [point, leave] = [() => this.choices.point(move), () => this.choices.point(null)];
      const face = this.choices.faceOf(move);
      const action = this.choices.actionOf(move);
      const icons = action
        ? slot(
            "middle",
            action.corner?.map((price) => wayNamed(price, move.label)),
          )
        : face?.title === move.label && slot("middle", face.middle);
      const node = button(
        [isHinted && h("span.tip", null, "Hint"), worded(move, note, icons)],
        press,
        {
          class: `move ${isHinted ? "hinted" : ""} ${note ? "noted" : ""}`,
          "data-id": move.id,
          "aria-keyshortcuts": keys[index],
          "data-shortcut": keys[index] !== move.label && keys[index],
          onpointerenter: point,
          onpointerleave: leave,
          onfocus: point,
          onblur: leave,
        },
      );
      buttons.set(node, move);
      return node;
    });
  }

  /** @param {Update} now */
  #explain(now) {
    const shown = dialog(
      now.prompt || "Your move",
      paragraphs(now.help),
      h(
        ".moves",
        null,
        this.#buttons(now.moves, true, () => shown.close()),
      ),
      now.closed.length > 0 && [
        h("h3", null, "Not available now"),
        h(".moves", null, now.closed.map(closedLine)),
      ],
    );
    shown.classList.add("passing");
  }
}
