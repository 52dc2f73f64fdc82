// This site's IndexedDB. Sites under other paths of the host have their own.

export const SITE = new URL("../../../", import.meta.url);
export const SNAPSHOTS = `rulesdsl snapshot ${SITE.pathname}`;

/** @type {Promise<IDBDatabase> | undefined} */
let opened;

/** @template T @param {IDBRequest<T>} request @returns {Promise<T>} */
export function result(request) {
  return new Promise((resolve, reject) => {
    request.onsuccess = () => resolve(request.result);
    request.onerror = () => reject(request.error);
  });
}

async function open() {
  const request = indexedDB.open(`rulesdsl studio ${SITE.pathname}`, 1);
  request.onupgradeneeded = () => {
    const database = request.result;
    database.createObjectStore("packs", { keyPath: "id" });
    database.createObjectStore("files", { keyPath: ["pack", "path"] });
    database.createObjectStore("versions", { keyPath: ["pack", "path", "when", "tab"] });
    database.createObjectStore("tables", { keyPath: "name" }).createIndex("when", "when");
  };
  const database = await result(request);
  database.onclose = () => {
    opened = undefined;
  };
  return database;
}

/** The keys that start with these parts. @param {string[]} parts */
export const under = (...parts) => IDBKeyRange.bound(parts, [...parts, []]);

/**
 * Does all of `work` or none. If the store is full, what only saves time is cleared for it.
 * @template T
 * @param {string[]} names
 * @param {IDBTransactionMode} mode
 * @param {(...stores: IDBObjectStore[]) => Promise<T>} work
 * @returns {Promise<T>}
 */
export async function transact(names, mode, work) {
  try {
    opened ??= open();
    const transaction = (await opened).transaction(names, mode);
    const ended = new Promise((resolve, reject) => {
      transaction.oncomplete = resolve;
      transaction.onabort = () => reject(transaction.error ?? new Error("It was not stored."));
    });
    const stores = names.map((name) => transaction.objectStore(name));
    const working = work(...stores).catch((error) => {
      if (!transaction.error) transaction.abort();
      throw error;
    });
    return (await Promise.all([working, ended]))[0];
  } catch (error) {
    await opened?.catch(() => {
      opened = undefined;
    });
    if (!isFull(error) || !(await globalThis.caches?.delete(SNAPSHOTS))) throw error;
    return transact(names, mode, work);
  }
}

/** @param {unknown} error */
export const isFull = (error) => error instanceof Error && error.name === "QuotaExceededError";
