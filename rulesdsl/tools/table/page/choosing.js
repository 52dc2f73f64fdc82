// Ties the legal moves to what is on the table: highlights it, and turns a click into a move.

import { button, h, put } from "./dom.js";

/** If more moves than this can be clicked on the table, they get no buttons. */
const many = () => (innerWidth < 600 ? 3 : 8);

/** The digit that makes each move. Where moves are called by numbers, `4` makes only the move `4`. */
function shortcuts(moves) {
  const labels = moves.map((move) => move.label);
  const isNumbered = labels.some((label) => /^\d+$/.test(label));
  return labels.map((label, index) => (isNumbered ? label : `${index + 1}`).match(/^[1-9]$/)?.[0]);
}

export class Choosing {
  /** `list` is the element for the moves' buttons. `make(id)` makes a move. */
  constructor(root, list, make) {
    Object.assign(this, { root, list, make });
    this.offer([]);
  }

  offer(moves) {
    Object.assign(this, { moves, picked: [], hinted: null, showsAll: false });
    this.draw();
  }

  hint(id) {
    Object.assign(this, { picked: [], hinted: id });
    this.draw();
    this.list.querySelector(".hinted")?.focus();
  }

  cancel() {
    const [first] = this.picked;
    this.picked = [];
    this.draw();
    first?.focus({ preventScroll: true });
  }

  /** Goes forward or back among the things that can be picked. */
  focusNext(step) {
    const nodes = [...this.root.querySelectorAll(".legal:not(.aside)")];
    const index = nodes.indexOf(document.activeElement);
    nodes.at(index < 0 ? Math.min(step, 0) : (index + step) % nodes.length)?.focus();
  }

  /** Returns whether the element is one that a move is about. */
  click(node) {
    const moves = this.targets.get(node);
    if (!moves) return false;
    // A click makes the move at once only where no click could have meant several.
    const isPlain = [...this.targets.values()].every((those) => those.length === 1);
    if (this.picked.includes(node)) this.cancel();
    else if (isPlain || (moves.length === 1 && this.picked.length && this.left().includes(moves[0]))) {
      this.make(moves[0].id);
    } else {
      const both = this.left().filter((move) => moves.includes(move));
      if (this.picked.length && both.length === 1) this.make(both[0].id);
      else this.pick(both.length ? [...this.picked, node] : [node]);
    }
    return true;
  }

  pick(nodes) {
    this.picked = nodes;
    this.draw();
    this.list.querySelector("button")?.focus({ preventScroll: true });
  }

  left() {
    return this.moves.filter((move) => this.picked.every((node) => this.targets.get(node)?.includes(move)));
  }

  draw() {
    this.targets = new Map();
    const nodes = [...this.root.querySelectorAll("[data-key], [data-move]")];
    for (const node of nodes) {
      const { key, move: id } = node.dataset;
      const moves = this.moves.filter((move) => move.id === id || move.keys.includes(key));
      if (moves.length) this.targets.set(node, moves);
    }
    const left = this.left();
    for (const node of nodes) {
      const moves = this.targets.get(node) ?? [];
      node.classList.toggle("legal", moves.length > 0);
      node.classList.toggle("aside", moves.length > 0 && !moves.some((move) => left.includes(move)));
      node.classList.toggle("picked", this.picked.includes(node));
      node.classList.toggle("hinted", moves.some((move) => move.id === this.hinted));
      if (moves.length) Object.assign(node, { tabIndex: 0, role: "button" });
      else node.classList.remove("pointed");
    }
    const onTable = new Set([...this.targets.values()].flat());
    const isShort = onTable.size > many() && !this.picked.length && !this.showsAll;
    const listed = left.filter((move) => !isShort || !onTable.has(move) || move.id === this.hinted);
    const keys = shortcuts(listed);
    const all = () => {
      this.showsAll = true;
      this.pick([]);
    };
    put(
      this.list,
      listed.length < left.length && h("span.help", null, "Pick something outlined."),
      listed.map((move, index) => this.button(move, keys[index])),
      listed.length < left.length && button(`All ${left.length} moves`, all, { class: "quiet" }),
      this.picked.length > 0 && button("Back", () => this.cancel(), { class: "quiet" }),
    );
  }

  /** Scrolls to what can be clicked, if none of it is in sight. */
  bringIntoView() {
    const bottom = this.list.parentNode.getBoundingClientRect().top;
    const nodes = [...this.targets.keys()].filter((node) => !this.list.parentNode.contains(node));
    const isSeen = (box) => box.top >= 0 && box.bottom <= bottom + 8;
    if (!nodes.some((node) => isSeen(node.getBoundingClientRect()))) nodes[0]?.scrollIntoView({ block: "center" });
  }

  button(move, key) {
    const point = (on) => () => {
      for (const [node, moves] of this.targets) node.classList.toggle("pointed", on && moves.includes(move));
    };
    const isHinted = move.id === this.hinted;
    // The second click of a double click would land on the next question's button.
    const make = (event) => event.detail < 2 && this.make(move.id);
    return button([isHinted && "Hint: ", move.label], make, {
      class: isHinted ? "move hinted" : "move",
      "aria-keyshortcuts": key,
      "data-shortcut": key !== move.label && key,
      onpointerenter: point(true),
      onpointerleave: point(false),
      onfocus: point(true),
      onblur: point(false),
    });
  }
}
