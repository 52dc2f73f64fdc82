// The earlier versions of files. They are kept in the browser, wherever the pack itself is.

import { result, transact, under } from "./database.js";
import { isSame } from "./files.js";

/** @import { Content } from "./files.js" */
/** @typedef {{pack: string, path: string, when: number, tab: number, content: Content}} Version */

const RECENT = 50;
const DAY = 86_400_000;
const TAB = Math.random();

/**
 * Of a file's versions, the latest 50 stay, and the last of each day before them.
 * A version with the `when` of one that this tab kept takes its place.
 * @param {string} pack @param {string} path @param {Content} content
 */
export function keepVersion(pack, path, content, when = Date.now()) {
  return transact(["versions"], "readwrite", async (versions) => {
    const keys = /** @type {any[][]} */ (await result(versions.getAllKeys(under(pack, path))));
    const last = keys.length ? await result(versions.get(keys[keys.length - 1])) : null;
    if (isSame(last?.content, content)) return;
    versions.put({ pack, path, when, tab: TAB, content });
    keys.slice(0, -RECENT).forEach((key, index) => {
      if (Math.floor(key[2] / DAY) === Math.floor(keys[index + 1][2] / DAY)) versions.delete(key);
    });
  });
}

/** The latest first. @param {string} pack @returns {Promise<Version[]>} */
export async function versionsOf(pack) {
  const all = await transact(["versions"], "readonly", (kept) => result(kept.getAll(under(pack))));
  return all.sort((a, b) => b.when - a.when);
}
