// What kind of site this is, and its copy for use with no network.

import { toast } from "../../../tools/table/page/dom.js";
import { SITE } from "./database.js";

/** @import { Files } from "./files.js" */

/**
 * @typedef {object} Site
 * @property {string} engine A hash of its Python's files.
 * @property {string} folder The folder that `rulesdsl studio` serves. A static site has none.
 * @property {{game: string, kind: string, isStarter: boolean}[]} templates
 * @property {{name: string, files: Files}} starter
 * @property {import("./colours.js").Words} words
 */

/** @returns {Promise<Site>} */
export async function readSite() {
  return (await fetch(new URL("site.json", SITE))).json();
}

/**
 * Ends when the site is kept, or cannot be. Workers start after that, so that each file is
 * fetched once.
 */
export async function keepOffline() {
  const script = new URL("offline.js", SITE);
  try {
    const keeper = navigator.serviceWorker;
    if (keeper.controller?.scriptURL === script.href) {
      renew(script).catch(() => {}); // There may be no network.
    } else await settled((await keeper.register(script)).installing, "activated");
  } catch {
    // Browsers keep sites only from https or localhost, and some not in a private window.
  }
}

/** Moves on to a newer edition, or to whatever has taken this site's address. @param {URL} script */
async function renew(script) {
  const kept = await navigator.serviceWorker.ready;
  if (kept.waiting) {
    navigator.serviceWorker.oncontrollerchange = () => location.reload();
    kept.waiting.postMessage("take over");
  } else if ((await fetch(script, { method: "HEAD" })).status === 404 && isLocal()) {
    if (await kept.unregister()) location.reload();
  } else {
    await kept.update();
    await settled(kept.installing, "installed");
    if (kept.waiting) toast("A newer edition is ready. Reload the page to use it.");
  }
}

/** @param {ServiceWorker | null} worker @param {ServiceWorkerState} wanted */
function settled(worker, wanted) {
  return new Promise((done) => {
    if (!worker) return done(null);
    worker.onstatechange = () => {
      if ([wanted, "redundant"].includes(worker.state)) done(null);
      // It stays at that while an older one serves another tab.
      if (worker.state === "installed") setTimeout(done, 1000);
    };
  });
}

export const isLocal = () => /^(localhost|127\.0\.0\.1|\[::1\])$/.test(location.hostname);
