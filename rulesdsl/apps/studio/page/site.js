// What kind of site this is, and its copy for use with no network.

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
  try {
    const keeper = navigator.serviceWorker;
    const registering = keeper.register(new URL("offline.js", SITE));
    if (keeper.controller?.scriptURL === new URL("offline.js", SITE).href) {
      registering.catch(() => {});
      return;
    }
    const { installing } = await registering;
    await new Promise((done) => {
      if (!installing) return done(null);
      installing.onstatechange = () => {
        if (["activated", "redundant"].includes(installing.state)) done(null);
        if (installing.state === "installed") setTimeout(done, 1000);
      };
    });
  } catch {
    // Browsers keep sites only from https or localhost, and some not in a private window.
  }
}
