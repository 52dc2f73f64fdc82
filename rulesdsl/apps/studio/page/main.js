// Puts the window together, and opens the pack of a link or else the last one.

import { complain, h } from "../../../tools/table/page/dom.js";
import { balancePane } from "./balance.js";
import { cardsPane, showPreviews, wordsPane } from "./cards.js";
import { Checking } from "./checking.js";
import { acceptDrops } from "./filing.js";
import { showPanes } from "./layout.js";
import { byId } from "./parts.js";
import { tablePane } from "./playing.js";
import { showProblems } from "./problems.js";
import { showStorage } from "./safety.js";
import { scenariosPane } from "./scenarios.js";
import { openLink, showSharing } from "./sharing.js";
import { readSite } from "./site.js";
import { showPacks, showStarters } from "./starting.js";
import { Studio } from "./studio.js";
import { Writing } from "./writing.js";

async function start() {
  const studio = new Studio(await readSite());
  const checking = new Checking(studio);
  const writing = new Writing(studio, checking);
  // First, so that the card does not wait for the table's compiler and bots.
  showPreviews(studio, checking, writing);
  const table = tablePane(studio, checking);
  const panes = showPanes(studio, [
    table,
    cardsPane(studio, checking),
    scenariosPane(studio, checking),
    balancePane(studio, checking),
    wordsPane(studio, checking),
  ]);
  showPacks(studio);
  showStarters(studio, checking);
  showSharing(studio, checking);
  showStorage(studio);
  showProblems(studio, checking);
  acceptDrops(studio, writing);

  const follow = async () => (await openLink(studio)) && panes.select(table.name);
  addEventListener("hashchange", () => follow().catch(complain));
  await follow().catch(complain);
  if (!studio.pack.id) await studio.openLast();
}

start().catch((error) => {
  byId("banners").append(h(".banner", null, `The studio could not start. ${error.message}`));
  throw error;
});
