// The pack that is open. Each change is stored at once, and never over someone else's.

import { isSame } from "./files.js";
import { keepVersion } from "./history.js";

/** @import { Content, Files } from "./files.js" */
/** @import { Store } from "./stores.js" */

const BETWEEN_VERSIONS = 60_000;

/** Sends `change` when its files change, and `storage` when `isSaved`, `trouble` or `clashes` do. */
export class Pack extends EventTarget {
  /**
   * @param {Store} store
   * @param {string} id
   * @param {Files} stored
   * @param {string} shelf Sets its versions apart from those of other folders' packs.
   */
  constructor(store, id, stored, shelf) {
    super();
    this.store = store;
    this.id = id;
    this.historyKey = `${shelf}/${id}`.replace(/^\//, "");
    this.files = new Map(Object.entries(stored));
    this.stored = new Map(this.files);
    /** Counts the changes. */
    this.edition = 0;
    /** What someone else stored meanwhile. @type {Map<string, {theirs: Content | null, when: number}>} */
    this.clashes = new Map();
    /** Why the last save failed. @type {Error | null} */
    this.trouble = null;
    /** When a version of each file was last kept. @type {Map<string, number>} */
    this.kept = new Map();
    /** Files that must not be overwritten before a version is kept. @type {Set<string>} */
    this.precious = new Set();
    /** @type {unknown} */
    this.stamp = null;
    /** Saves and refreshes go one at a time. */
    this.queue = Promise.resolve();
  }

  get isSaved() {
    return this.#differing(this.files).length === 0;
  }

  /**
   * Null removes a file. Unless it `isTyping`, what was there becomes an earlier version.
   * @param {Record<string, Content | null>} changes
   */
  change(changes, { isTyping = false } = {}) {
    const entries = Object.entries(changes).filter(([p, c]) => !isSame(this.files.get(p), c));
    if (!entries.length) return;
    for (const [path, content] of entries) {
      if (!isTyping) this.precious.add(path);
      set(this.files, path, content);
    }
    this.#changed();
    this.save();
  }

  /** Never fails: see `trouble`. */
  save() {
    return this.#inTurn(async () => {
      try {
        await this.#save();
        this.trouble = null;
      } catch (error) {
        this.trouble = /** @type {Error} */ (error);
      }
    });
  }

  /** Takes up what was stored by another tab or program, in files that have no changes here. */
  refresh() {
    return this.#inTurn(async () => {
      const stamp = await this.store.stamp(this.id);
      if (stamp === this.stamp) return;
      const now = new Map(Object.entries(await this.store.read(this.id)));
      this.stamp = stamp;
      const isUntouched = (/** @type {string} */ p) =>
        isSame(this.files.get(p), this.stored.get(p));
      const news = this.#differing(now).filter(isUntouched);
      for (const path of news) {
        const before = this.stored.get(path);
        if (before != null) this.#keepIfDue(path, before).catch(() => {});
        set(this.files, path, now.get(path));
        set(this.stored, path, now.get(path));
      }
      if (news.length) this.#changed();
    });
  }

  /** Ends a clash. The text that loses stays as an earlier version. @param {string} path */
  settle(path, { keepMine = false }) {
    const clash = this.clashes.get(path);
    if (!clash) return;
    this.clashes.delete(path);
    set(this.stored, path, clash.theirs);
    this.precious.add(path);
    if (!keepMine) set(this.files, path, clash.theirs);
    this.stamp = null;
    this.#changed();
    this.save();
  }

  async #save() {
    const changes = this.#differing(this.files)
      .filter((path) => !this.clashes.has(path))
      .map((path) => {
        const [content, expected] = [this.files.get(path) ?? null, this.stored.get(path) ?? null];
        return { path, content, expected };
      });
    for (const { path, expected } of changes) {
      if (expected !== null && this.precious.has(path)) {
        await keepVersion(this.historyKey, path, expected);
      } else if (expected !== null) await this.#keepIfDue(path, expected).catch(() => {});
      this.precious.delete(path);
    }
    const clashes = changes.length ? await this.store.write(this.id, changes) : [];
    for (const { path, content } of clashes) {
      this.clashes.set(path, { theirs: content, when: Date.now() });
    }
    for (const { path, content } of changes) {
      if (!this.clashes.has(path)) set(this.stored, path, content);
    }
    for (const [path, { when }] of this.clashes) {
      const mine = this.files.get(path);
      if (mine != null) await keepVersion(this.historyKey, path, mine, when);
    }
  }

  /** @param {string} path @param {Content} content */
  async #keepIfDue(path, content) {
    if (Date.now() - (this.kept.get(path) ?? 0) < BETWEEN_VERSIONS) return;
    this.kept.set(path, Date.now());
    await keepVersion(this.historyKey, path, content);
  }

  /** The paths at which `files` is not what was last stored. @param {Map<string, Content>} files */
  #differing(files) {
    const paths = new Set([...files.keys(), ...this.stored.keys()]);
    return [...paths].filter((path) => !isSame(files.get(path), this.stored.get(path)));
  }

  #changed() {
    this.edition++;
    this.dispatchEvent(new Event("change"));
    this.dispatchEvent(new Event("storage"));
  }

  /** @param {() => Promise<void>} work */
  #inTurn(work) {
    const turn = this.queue.then(work).finally(() => this.dispatchEvent(new Event("storage")));
    this.queue = turn.catch(() => {});
    return this.queue;
  }
}

/** @param {Map<string, Content>} files @param {string} path @param {Content | null} [content] */
function set(files, path, content) {
  if (content == null) files.delete(path);
  else files.set(path, content);
}
