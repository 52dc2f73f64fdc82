// Ties the moves, open and closed, to the things on the table that they are about.

import { all } from "./dom.js";
import { subjects } from "./things.js";

/** @import {Choice, Move, Rich} from "./types" */

export class Choices {
  /** @type {Move[]} */
  moves = [];
  /** @type {Choice[]} */
  closed = [];
  /** The id of the move that a hint has named. @type {string | null} */
  hinted = null;
  /** @type {Map<HTMLElement, Move[]>} */
  targets = new Map();

  /** @param {HTMLElement} root */
  constructor(root) {
    this.root = root;
  }

  /** @param {Move[]} moves @param {Choice[]} closed */
  offer(moves, closed) {
    this.moves = moves;
    this.closed = closed;
    this.hinted = null;
    this.targets.clear();
    for (const node of all(this.root, ".readable")) {
      const about = moves.filter(isAbout(node));
      if (about.length) this.targets.set(node, about);
      node.classList.toggle("legal", about.length > 0);
    }
    this.point(null);
  }

  /** @param {HTMLElement} node */
  about(node) {
    return { moves: this.targets.get(node) ?? [], closed: this.closed.filter(isAbout(node)) };
  }

  /** The element for the last thing that a move names, which is mostly what it is done with. @param {Choice} choice */
  nodeOf(choice) {
    for (const key of choice.keys.toReversed()) {
      const node = all(this.root, "[data-key].readable").find((one) => one.dataset.key === key);
      if (node) return node;
    }
    return [...this.targets].find(([, moves]) => moves.some((move) => move === choice))?.[0];
  }

  /** @param {Choice} choice */
  faceOf(choice) {
    const node = this.nodeOf(choice);
    return node && !node.matches(".heading") ? subjects.get(node)?.face : undefined;
  }

  /** The face of an action that a move names, though it may name a target after it. @param {Choice} choice */
  actionOf(choice) {
    const node = all(this.root, ".line.readable").find((one) =>
      choice.keys.includes(one.dataset.key ?? ""),
    );
    return node && subjects.get(node)?.face;
  }

  /** Lights up what a move is about; or else what the hint is. @param {Move | null} move */
  point(move) {
    for (const node of all(this.root, ".pointed")) node.classList.remove("pointed");
    for (const [node, moves] of this.targets) {
      if (moves.some((one) => (move ? one === move : one.id === this.hinted)))
        node.classList.add("pointed");
    }
  }

  /** Goes forward or back among the things that moves are about. @param {number} step */
  focusNext(step) {
    const nodes = [...this.targets.keys()];
    const index = nodes.findIndex((node) => node.matches(":focus, .picked"));
    nodes.at(index < 0 ? Math.min(step, 0) : (index + step) % nodes.length)?.focus();
  }

  /** Scrolls to what can be picked: its whole map, or else some of it. @param {HTMLElement} board */
  bringIntoView(board) {
    const { top, bottom } = board.getBoundingClientRect();
    const nodes = [...this.targets.keys()].filter((node) => board.contains(node));
    const map = nodes.map((node) => node.closest(".map")).find(Boolean);
    if (map && map.clientHeight < board.clientHeight) map.scrollIntoView({ block: "nearest" });
    const isSeen = nodes
      .map((node) => node.getBoundingClientRect())
      .some((box) => box.top >= top && box.bottom <= bottom + 8);
    if (!isSeen) nodes[0]?.scrollIntoView({ block: "center" });
  }
}

/** An element stands for itself, for the pieces on it, and for the cell or the part that it is in. @param {HTMLElement} node */
function isAbout(node) {
  const cell = /** @type {HTMLElement | null} */ (node.closest(".cell"));
  const keys = new Set([node, cell, ...all(node, "[data-key]")].map((one) => one?.dataset.key));
  const id = node.closest("[data-move]")?.getAttribute("data-move") ?? null;
  return (/** @type {Choice & {id?: string}} */ choice) =>
    choice.id === id || choice.keys.some((key) => keys.has(key));
}

/**
 * Of a price with several ways to pay, the way that a label names; or all, if it names none.
 * @param {Rich} price @param {string} label
 */
export function wayNamed(price, label) {
  /** @type {Rich[]} */
  const ways = [[]];
  for (const run of price) {
    if (run === " / ") ways.push([]);
    else ways[ways.length - 1].push(run);
  }
  /** @param {Rich[number]} run */
  const isNamed = (run) => typeof run !== "string" && run.title && label.includes(run.title);
  const named = ways.filter((way) => way.every(isNamed));
  return named.toSorted((one, other) => other.length - one.length)[0] ?? price;
}

/** A label, and its last part in brackets, which mostly is a price. @param {string} label */
export function split(label) {
  const [, main, aside] = label.match(/^(.*\S)\s*\(([^()]*)\)$/) ?? [label, label, ""];
  return { main, aside };
}
