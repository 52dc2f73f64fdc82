// The workers that play a balance study's games, as `studio/browser.py` uses them.

import { PATIENCE, WorkerLane } from "./lanes.js";

const MOST_WORKERS = 6;
const LONGEST_WAIT = 250;

export class Players {
  count = Math.min(navigator.hardwareConcurrency || 2, MOST_WORKERS);
  /** @type {{lane: WorkerLane, busy: number}[]} */
  #workers = [];
  /** @type {object[]} */
  #answers = [];
  #wake = () => {};

  /** @param {string} engine */
  constructor(engine) {
    this.engine = engine;
  }

  /** @param {string} job */
  send(job) {
    if (this.#workers.length < this.count && this.#workers.every(({ busy }) => busy)) {
      this.#workers.push({
        lane: new WorkerLane(this.engine, undefined, PATIENCE.withStopButton),
        busy: 0,
      });
    }
    const idlest = this.#workers.reduce((a, b) => (b.busy < a.busy ? b : a));
    idlest.busy++;
    idlest.lane
      .call("play", { job })
      .catch((error) => ({ error: error.message }))
      .then((answer) => {
        idlest.busy--;
        this.#answers.push(answer);
        this.#wake();
      });
  }

  close() {
    for (const { lane } of this.#workers.splice(0)) lane.close();
  }

  /** What has come back since it was last asked, as JSON. */
  received() {
    return JSON.stringify(this.#answers.splice(0));
  }

  /** Waits a moment, unless there is something to receive or nothing to wait for. */
  async news() {
    if (this.#answers.length || !this.#workers.some(({ busy }) => busy)) return;
    await new Promise((done) => {
      this.#wake = () => done(null);
      setTimeout(done, LONGEST_WAIT);
    });
  }
}
