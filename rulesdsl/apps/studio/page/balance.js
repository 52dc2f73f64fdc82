// Has bots play the pack in the background, and shows what they find.

import { button, h, input, put, select } from "../../../tools/table/page/dom.js";
import { study, tally } from "./findings.js";
import { action, counted, field, withCode } from "./parts.js";

/** @import { Checking } from "./checking.js" */
/** @import { Pane } from "./layout.js" */
/** @import { Studio } from "./studio.js" */

const LONGEST_STOP = 5000;

/** @param {Studio} studio @param {Checking} checking @returns {Pane} */
export function balancePane(studio, checking) {
  const players = select([], null, null);
  const games = input({ type: "number", min: 1, max: 1_000_000, value: 400 });
  const bar = /** @type {HTMLProgressElement} */ (h("progress", { "aria-label": "Progress" }));
  const doing = h("p", { role: "status" });
  const stale = h("p.doubt", { hidden: true }, "The text has changed since these games.");
  const findings = h(".findings");
  let isStopping = false;
  let hasPlayed = false;
  let isApplied = false;
  /** @type {ReturnType<typeof setTimeout> | undefined} */
  let ending;

  /** @param {boolean} atRandom */
  async function run(atRandom) {
    const show = atRandom ? tally : study;
    if (!games.reportValidity()) return;
    if (!(await checking.passes())) throw new Error("Mend the problems in the text first.");
    const { pack, edition } = studio;
    const request = {
      atRandom,
      players: Number(players.value) || null,
      games: Number(games.value),
    };
    [isStopping, hasPlayed, isApplied, stale.hidden] = [false, false, false, true];
    [choices.hidden, running.hidden] = [true, false];
    bar.removeAttribute("value");
    put(doing, "Getting the bots ready…");
    put(findings);
    try {
      await studio.call("balance", "balance", request);
      let step;
      do {
        step = await studio.lanes.balance.call("balance_step", { stop: isStopping });
        hasPlayed = step.games > 0;
        if (step.result && hasPlayed && pack === studio.pack && !isApplied)
          put(findings, show({ ...step.result, isOver: step.isOver }, studio, applied));
        if (!hasPlayed || isStopping) continue;
        Object.assign(bar, { max: step.wanted || 1, value: step.played });
        put(doing, `${step.title}… ${counted(step.games, "game")} so far`);
      } while (!step.isOver);
      stale.hidden = edition === studio.edition || !findings.hasChildNodes();
    } catch (error) {
      const { message } = /** @type {Error} */ (error);
      if (!isStopping) findings.append(h("p.bad", null, withCode(message)));
    } finally {
      clearTimeout(ending);
      ending = undefined;
      studio.lanes.balance.close();
      [choices.hidden, running.hidden] = [false, true];
    }
  }

  /** It waits a moment for what has been found, and then ends the workers. */
  function stop() {
    isStopping = true;
    put(doing, "Stopping…");
    ending ??= setTimeout(() => studio.lanes.balance.close(), hasPlayed ? LONGEST_STOP : 0);
  }

  /** The games under way are of the text as it was. */
  function applied() {
    isApplied = true;
    if (!running.hidden) stop();
  }

  const choices = h(
    ".row.choices",
    null,
    field("Players", players),
    field("Most games for a verdict", games),
    action("Check the balance", () => run(false), { class: "primary" }),
    action("Play at random", () => run(true), {
      title: "Much quicker: it shows how games end, but not whether they are fair",
    }),
  );
  const running = h(".row.running", { hidden: true }, button("Stop", stop), bar, doing);

  checking.addEventListener("sound", () => {
    const [fewest, usual, most] = checking.facts?.players ?? [];
    if (players.dataset.key === `${fewest} ${most}`) return;
    players.dataset.key = `${fewest} ${most}`;
    const counts = Array.from({ length: most - fewest + 1 }, (_, n) => fewest + n);
    const options = counts.map((n) => h("option", { value: n, selected: n === usual }, n));
    put(players, options, most > fewest && h("option", { value: "" }, "Each number"));
  });
  studio.addEventListener("change", () => {
    stale.hidden = !findings.hasChildNodes();
  });
  studio.addEventListener("open", () => {
    if (!running.hidden) stop();
    stale.hidden = true;
    put(findings);
  });
  const about = h(
    "p.note",
    null,
    `Bots play the game many times, here on your own computer. The verdict comes first, as soon as
    it is clear. Then more games find what to change. You can stop at any time, and go on writing
    meanwhile.`,
  );
  return { name: "Balance", node: h(".sheet", null, about, choices, running, stale, findings) };
}
