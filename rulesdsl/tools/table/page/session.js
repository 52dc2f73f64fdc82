// Keeps one seat's knowledge of a table up to date. Requests go one at a time, so none overtakes.

import { call } from "./api.js";
import { sleep } from "./dom.js";

export class Session {
  /** `onUpdate(before)` hears of each update, and `onContact(error)` of a lost or regained server. */
  constructor(pass, onUpdate, onContact) {
    Object.assign(this, { pass, onUpdate, onContact, now: null, game: null, lines: 0 });
    this.queue = Promise.resolve();
    this.leaving = new AbortController();
  }

  ask(name, body = {}) {
    return call(name, { pass: this.pass, ...body }, this.leaving.signal);
  }

  /** A request that is answered with an update. With `unless`, it may turn out not to be needed. */
  send(name, body = {}, unless = () => false) {
    const turn = this.queue.then(async () => {
      if (unless()) return;
      const before = this.now;
      const known = !before ? { seat: -1 } : { seat: before.seat ?? -1, story: before.story, lines: this.lines };
      const now = await this.ask(name, { ...known, ...body });
      this.lines = now.log.from + now.log.lines.length;
      Object.assign(this, { now, game: now.game ?? this.game });
      this.onUpdate(before);
    });
    this.queue = turn.catch(() => {});
    return turn;
  }

  async listen() {
    let isLost = false;
    while (!this.leaving.signal.aborted) {
      try {
        const { stamp } = isLost ? { stamp: "?" } : await this.ask("look", { stamp: this.now.stamp, briefly: true });
        if (stamp) await this.send("look", {}, () => stamp === this.now.stamp);
        else await sleep(300);
        if (isLost) this.onContact(null);
        isLost = false;
      } catch (error) {
        if (this.leaving.signal.aborted) return;
        isLost = true;
        this.onContact(error);
        await sleep(1000);
      }
    }
  }
}
