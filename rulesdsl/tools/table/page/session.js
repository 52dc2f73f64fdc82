// Keeps one seat's knowledge of a table up to date. Requests go one at a time, so none overtakes.

import { call, Refused } from "./api.js";
import { sleep } from "./dom.js";
import { newKey, recall, remember } from "./memory.js";

/** @import {Answers, Game, Update} from "./types" */

const NO_SEAT = -1;

export class Session {
  /** @type {Update | null} */
  #now = null;
  /** @type {Game | null} */
  #game = null;
  #lines = 0;
  /** @type {Promise<unknown>} */
  #queue = Promise.resolve();
  leaving = new AbortController();

  /**
   * @param {string} pass
   * @param {(before: Update | null) => void} onUpdate
   * @param {(error: Refused | null) => void} onContact Hears of a lost or regained table.
   */
  constructor(pass, onUpdate, onContact) {
    this.pass = pass;
    this.onUpdate = onUpdate;
    this.onContact = onContact;
  }

  /** Both are there after the first `send`. */
  get now() {
    return /** @type {Update} */ (this.#now);
  }

  get game() {
    return /** @type {Game} */ (this.#game);
  }

  /** @template {keyof Answers} Name @param {Name} name @param {object} [body] */
  ask(name, body = {}) {
    return call(name, { pass: this.pass, ...body }, this.leaving.signal);
  }

  /**
   * A request that is answered with an update. With `unless`, it may turn out not to be needed.
   * @param {"look" | "move" | "undo" | "invite"} name @param {object} [body]
   */
  send(name, body = {}, unless = () => false) {
    const turn = this.#queue.then(async () => {
      if (unless()) return;
      const before = this.#now;
      const known = { seat: before?.seat ?? NO_SEAT, story: before?.story, lines: this.#lines };
      const now = await this.ask(name, { ...known, ...body });
      this.#lines = now.log.from + now.log.lines.length;
      this.#now = now;
      this.#game = now.game ?? this.#game;
      this.onUpdate(before);
    });
    this.#queue = turn.catch(() => {});
    return turn;
  }

  /** A server lets only a few of a browser's tabs wait at once. The others rest, and ask again. */
  async listen() {
    const browser = remember("browser", recall("browser", newKey()));
    let isLost = false;
    while (!this.leaving.signal.aborted) {
      try {
        const waiting = { stamp: this.now.stamp, briefly: true, browser };
        const { stamp } = isLost ? { stamp: "?" } : await this.ask("look", waiting);
        if (stamp) await this.send("look", {}, () => stamp === this.now.stamp);
        else await sleep(document.hidden ? 3000 : 400);
        if (isLost) this.onContact(null);
        isLost = false;
      } catch (error) {
        if (this.leaving.signal.aborted) return;
        if (!(error instanceof Refused)) throw error;
        isLost = true;
        this.onContact(error);
        await sleep(1000);
      }
    }
  }
}
