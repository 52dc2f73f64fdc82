// Shows what the rules and the other seats did, one line of the log at a time.

import { sleep } from "./dom.js";
import { recall } from "./memory.js";

/** @import {Line} from "./types" */

/** @type {[milliseconds: number, name: string][]} */
export const PACES = [
  [1400, "Slow"],
  [700, "Normal"],
  [250, "Fast"],
  [0, "Instant"],
];

export class Narrator {
  pace = recall("pace", 700);
  isBusy = false;
  /** The numbers of the lines that are still to be shown. @type {number[]} */
  #steps = [];
  #shownAt = Number.NEGATIVE_INFINITY;

  /**
   * @param {(index: number) => Promise<void>} show Draws the table as it was at a line.
   * @param {() => void} finish
   */
  constructor(show, finish) {
    this.show = show;
    this.finish = finish;
  }

  /**
   * Adds what the rules said from a line on, and others' moves that they then left unsaid.
   * @param {Line[]} lines @param {number} from @param {(seat: number) => boolean} isHere
   */
  add(lines, from, isHere) {
    const lastSaid = lines.findLastIndex((line) => line.said > 0);
    for (let index = from; this.pace && index < lines.length; index++) {
      const { said, seat, echoed } = lines[index];
      if (said || (seat !== null && index > lastSaid && !echoed && !isHere(seat)))
        this.#steps.push(index);
    }
  }

  skip() {
    this.#steps = [];
  }

  /** The next line shows at once. */
  hurry() {
    this.#shownAt = Number.NEGATIVE_INFINITY;
  }

  /** The last line needs no step of its own, unless the table is to be covered after it. @param {() => boolean} changesHands */
  async run(changesHands) {
    if (this.isBusy) return;
    this.isBusy = true;
    while (this.#steps.length) {
      const rest = this.#shownAt + this.pace - performance.now();
      if (rest > 0) {
        await sleep(Math.min(rest, 30));
        continue;
      }
      const [index] = this.#steps.splice(0, 1);
      this.#shownAt = performance.now();
      if (!this.#steps.length && !changesHands()) break;
      await this.show(index);
      if (!this.#steps.length) await sleep(Math.min(this.pace, 700));
    }
    this.isBusy = false;
    this.finish();
  }
}
