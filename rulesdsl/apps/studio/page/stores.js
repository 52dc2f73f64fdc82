// Where packs are kept: in this browser, or in a folder of the machine that serves the page.

import { result, transact, under } from "./database.js";
import { isSame } from "./files.js";

/** @import { Content, Files } from "./files.js" */
/** @import { Lane } from "./lanes.js" */

/** @typedef {{path: string, content: Content | null, expected: Content | null}} Change */
/** @typedef {{path: string, content: Content | null}} Clash What was found instead. */

/**
 * @typedef {object} Store
 * @property {() => Promise<string[]>} list The one that was changed last comes first.
 * @property {() => Promise<string[]>} taken The names that a new pack cannot have.
 * @property {(pack: string) => Promise<Files>} read
 * @property {(pack: string) => Promise<unknown>} stamp It differs after a change.
 * @property {(pack: string, changes: Change[]) => Promise<Clash[]>} write
 *   A file is changed only while it holds what is `expected`. Null stands for no file.
 * @property {(pack: string) => Promise<void>} [remove]
 */

/** @type {Store} */
export const browserStore = {
  async list() {
    const all = await transact(["packs"], "readonly", (packs) => result(packs.getAll()));
    return all.sort((a, b) => b.changed - a.changed).map(({ id }) => id);
  },

  taken: () => browserStore.list(),

  async read(pack) {
    const all = await transact(["files"], "readonly", (files) => result(files.getAll(under(pack))));
    return Object.fromEntries(all.map(({ path, content }) => [path, content]));
  },

  async stamp(pack) {
    return (await transact(["packs"], "readonly", (packs) => result(packs.get(pack))))?.stamp;
  },

  write(pack, changes) {
    return transact(["packs", "files"], "readwrite", async (packs, files) => {
      const clashes = [];
      for (const { path, content, expected } of changes) {
        const found = (await result(files.get([pack, path])))?.content ?? null;
        if (!isSame(found, expected) && !isSame(found, content)) {
          clashes.push({ path, content: found });
        } else if (content === null) files.delete([pack, path]);
        else files.put({ pack, path, content });
      }
      packs.put({ id: pack, changed: Date.now(), stamp: Math.random() });
      return clashes;
    });
  },

  remove(pack) {
    return transact(["packs", "files", "versions"], "readwrite", async (packs, ...others) => {
      packs.delete(pack);
      for (const store of others) store.delete(under(pack));
    });
  },
};

/** @param {Lane} server @returns {Store} */
export function folderStore(server) {
  return {
    list: async () => (await server.call("packs")).packs,
    taken: async () => (await server.call("packs")).taken,
    read: async (pack) => (await server.call("read", { pack })).files,
    stamp: async (pack) => (await server.call("stamp", { pack })).stamp,
    write: async (pack, changes) => (await server.call("write", { pack, changes })).clashes,
  };
}
