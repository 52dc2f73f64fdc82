// Carries the table page's calls to a Python that has no server around it, and stores its games.

import { result, transact } from "./database.js";

/** @import { Json } from "./lanes.js" */

const MOST_GAMES = 30;

export class Transport {
  /** What Python has written of each table, by file. @type {Map<string, Record<string, string>>} */
  #texts = new Map();
  #news = Promise.withResolvers();

  /** @param {(request: Json) => Promise<Json>} ask Makes the call `table`. */
  constructor(ask) {
    this.ask = ask;
  }

  /** Has a waiting `look` ask again. */
  wake() {
    this.#news.resolve(null);
    this.#news = Promise.withResolvers();
  }

  /**
   * As the table's server does, it holds a `look` until there is news.
   * @param {string} name @param {Json} body @param {AbortSignal} [signal]
   * @returns {Promise<{status: number, body: any}>}
   */
  async send(name, body, signal) {
    while (true) {
      signal?.throwIfAborted();
      const { promise: news } = this.#news;
      const answer = await this.#sendOnce(name, body);
      if (name !== "look") this.wake();
      if (name !== "look" || Object.keys(answer.body).length) return answer;
      await news;
    }
  }

  /** @param {string} name @param {Json} body */
  async #sendOnce(name, body) {
    let answer = await this.ask({ name, body });
    const table = String(body.pass ?? answer.body.pass).split(".")[0];
    if (answer.status === 404 && body.pass) {
      const stored = this.#texts.get(table) ?? (await storedGame(table));
      if (stored) answer = await this.ask({ name, body, stored });
    }
    const written = Object.entries(answer.written).filter(([file]) => file.startsWith(`${table}.`));
    if (written.length) {
      const before = this.#texts.get(table) ?? (await storedGame(table));
      this.#texts.set(table, { ...before, ...Object.fromEntries(written) });
      // With a full store, the game goes on until the page is closed.
      await storeGame(table, this.#texts.get(table)).catch(() => {});
    }
    return { status: answer.status, body: answer.body };
  }
}

/** @param {string} name @returns {Promise<Record<string, string> | undefined>} */
async function storedGame(name) {
  const found = transact(["tables"], "readonly", (tables) => result(tables.get(name)));
  return (await found.catch(() => undefined))?.texts;
}

/** @param {string} name @param {unknown} texts */
function storeGame(name, texts) {
  return transact(["tables"], "readwrite", async (tables) => {
    tables.put({ name, texts, when: Date.now() });
    const oldestFirst = await result(tables.index("when").getAllKeys());
    for (const key of oldestFirst.slice(0, -MOST_GAMES)) tables.delete(key);
  });
}
