// The table alone, for a game that `rulesdsl export --to web` has written.

import { startTable } from "../../../tools/table/page/app.js";
import { h, put } from "../../../tools/table/page/dom.js";
import { WorkerLane } from "./lanes.js";
import { keepOffline, readSite } from "./site.js";
import { Transport } from "./transport.js";

const root = /** @type {HTMLElement} */ (document.getElementById("app"));
/** @param {string} words */
const say = (words) =>
  put(
    root,
    h("main.lobby.narrow", null, h("h1", null, document.title), h("p", { role: "status" }, words)),
  );

async function start() {
  say("Setting the table. The first visit takes a little while.");
  const { engine, game, files, settings } = /** @type {any} */ (await readSite());
  const lane = new WorkerLane(engine, keepOffline());
  const packs = { id: "game", files: new Map(Object.entries(files)) };
  const transport = new Transport((request) =>
    lane.call("table", { ...request, game, settings }, packs),
  );
  await transport.send("pack", { pack: game });
  startTable(root, (name, body, signal) => transport.send(name, body, signal));
}

start().catch((error) => say(`The game could not start. ${error.message}`));
