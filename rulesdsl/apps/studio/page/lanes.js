// A lane carries calls to one Python: in a web worker, or in the server that this page came from.

import { isSame } from "./files.js";

/** @import { Content } from "./files.js" */
/** @typedef {Record<string, any>} Json */
/** @typedef {{id: string, files: Map<string, Content>, queue?: Promise<void>}} Shown */

/**
 * @typedef {object} Lane
 * @property {(name: string, body?: Json, pack?: Shown) => Promise<Json>} call
 *   Python sees `pack` as it is now. A refusal is thrown as a `Refusal`.
 * @property {() => void} close Frees what it holds. The next call starts it again.
 */

/** @typedef {{name: string, body: Json, pack?: Shown} & PromiseWithResolvers<Json>} Call */

/** Seconds for which a worker may be silent. No sound pack comes near the usual. */
export const PATIENCE = { usual: 45, withStopButton: 600, withAnotherPackOpen: 2 };

/** Its status is HTTP's, and 0 if Python was stopped or cannot be reached. */
export class Refusal extends Error {
  /** @param {string} message @param {number} status */
  constructor(message, status) {
    super(message);
    this.status = status;
  }
}

/** @implements {Lane} */
export class ServerLane {
  /** @param {string} name Each lane has a thread of its own. */
  constructor(name) {
    this.name = name;
  }

  /** @type {Lane["call"]} */
  async call(name, body = {}, pack = undefined) {
    await pack?.queue;
    let response;
    let answer;
    try {
      const headers = { "Content-Type": "application/json" };
      const request = {
        method: "POST",
        headers,
        body: JSON.stringify({ ...body, ...named(pack) }),
      };
      response = await fetch(`api/${this.name}/${name}`, request);
      answer = await response.json();
    } catch {
      throw new Refusal("`rulesdsl studio` does not answer. Is it still running?", 0);
    }
    if (!response.ok) throw new Refusal(answer.error, response.status);
    return answer;
  }

  close() {}
}

/** @implements {Lane} */
export class WorkerLane {
  /** @type {Worker | null} */
  #worker = null;
  /** Oldest first, as they are answered. @type {Call[]} */
  #waiting = [];
  /** What the worker has of each pack. @type {Map<string, Map<string, Content>>} */
  #mirrored = new Map();
  #isUp = false;
  /** @type {ReturnType<typeof setTimeout> | undefined} */
  #watchdog;

  /** @param {string} engine As in site.json. @param {Promise<unknown>} [ready] To wait for at first. */
  constructor(engine, ready, patience = PATIENCE.usual) {
    this.patience = patience;
    this.engine = engine;
    this.ready = ready;
  }

  /** @type {Lane["call"]} */
  async call(name, body = {}, pack = undefined) {
    await this.ready;
    /** @type {Call} */
    const call = { name, body, pack, ...Promise.withResolvers() };
    this.#send(call);
    return call.promise;
  }

  close(reason = "It was stopped.") {
    this.#worker?.terminate();
    this.#worker = null;
    this.#isUp = false;
    this.#mirrored.clear();
    clearTimeout(this.#watchdog);
    for (const { reject } of this.#waiting.splice(0)) reject(new Refusal(reason, 0));
  }

  /** @param {Call} call */
  #send(call) {
    const { name, body, pack } = call;
    this.#worker ??= this.#start();
    const before = this.#waiting.at(-1);
    this.#waiting.push(call);
    if (!before || before.pack !== pack) this.#watch();
    const changes = pack ? this.#changesIn(pack) : [];
    this.#worker.postMessage({ name, body: { ...body, ...named(pack) }, changes });
  }

  #start() {
    const worker = new Worker(new URL("worker.js", import.meta.url), { type: "module" });
    worker.postMessage({ engine: this.engine });
    worker.onerror = () => this.close("The engine did not load. Check the network, and reload.");
    worker.onmessage = ({ data }) => {
      if (data.fatal) return this.close(data.fatal);
      this.#isUp = true;
      if (data.status) {
        const answer = this.#waiting.shift();
        if (data.status === 200) answer?.resolve(data.body);
        else answer?.reject(new Refusal(data.body.error, data.status));
      }
      this.#watch();
    };
    return worker;
  }

  #watch() {
    clearTimeout(this.#watchdog);
    if (!this.#isUp || !this.#waiting.length) return;
    const [{ pack }, open] = [this.#waiting[0], this.#waiting.at(-1)?.pack];
    const seconds = pack && open && pack !== open ? PATIENCE.withAnotherPackOpen : this.patience;
    this.#watchdog = setTimeout(() => this.#giveUp(seconds, open), seconds * 1000);
  }

  /** The calls that were only waiting their turn go to a new worker, if their pack is still open.
   * @param {number} seconds @param {Shown} [open] */
  #giveUp(seconds, open) {
    const others = this.#waiting.slice(1).filter(({ pack }) => pack && pack === open);
    this.#waiting = this.#waiting.filter((call) => !others.includes(call));
    this.close(
      `The rules ran for ${seconds} seconds without an answer, and were stopped. ` +
        "A rule may never end. If the computer was only busy, try again.",
    );
    for (const call of others) this.#send(call);
  }

  /** @param {Shown} pack @returns {[string, Content | null][]} */
  #changesIn({ id, files }) {
    const before = this.#mirrored.get(id) ?? new Map();
    this.#mirrored.set(id, new Map(files));
    return [...new Set([...before.keys(), ...files.keys()])]
      .filter((path) => !isSame(before.get(path), files.get(path)))
      .map((path) => [`${id}/${path}`, files.get(path) ?? null]);
  }
}

/** @param {Shown} [pack] */
const named = (pack) => (pack ? { pack: pack.id } : {});
