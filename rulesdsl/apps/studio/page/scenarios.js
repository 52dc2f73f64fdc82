// Runs the pack's scenarios, and random games under its invariants.

import { button, h, put } from "../../../tools/table/page/dom.js";
import { download } from "./files.js";
import { action, counted, lineRange } from "./parts.js";
import { remark } from "./problems.js";

/** @import { Checking } from "./checking.js" */
/** @import { Json } from "./lanes.js" */
/** @import { Pane } from "./layout.js" */
/** @import { Studio } from "./studio.js" */

const ABOUT = `A scenario sets up a position, lets something happen, and says what must hold.
To turn the game at the Table into one, choose “Save as scenario” in its Menu.`;

/** @param {Studio} studio @param {Checking} checking @returns {Pane} */
export function scenariosPane(studio, checking) {
  const summary = h("p", { role: "status" });
  const list = h("ul.cases");
  /** The outcomes for the text as it is now, by name. @type {Map<string, Json>} */
  const outcomes = new Map();
  let runs = 0;

  /** @param {string} words Empty for all. */
  async function run(words) {
    if (!(await checking.passes())) throw new Error("Mend the problems in the text first.");
    const own = ++runs;
    if (!words) outcomes.clear();
    show("Running…");
    try {
      let { cases } = await studio.call("game", "test", { words });
      while (cases.length && own === runs) {
        for (const outcome of cases) outcomes.set(outcome.name, outcome);
        show("Running…");
        ({ cases } = await studio.call("game", "test"));
      }
    } finally {
      if (own === runs) show();
    }
  }

  /** @param {string} [doing] */
  function show(doing) {
    /** @type {Json[]} */
    const scenarios = checking.facts?.scenarios ?? [];
    const all = [...outcomes.values()];
    const sound = all.filter(({ games, problems }) => games && !problems.length);
    const others = all.filter(
      (o) => !sound.includes(o) && !scenarios.some((s) => s.name === o.name),
    );
    put(list, [...scenarios, ...others].map(row), sound.length > 0 && randomGames(sound));
    const failed = all.filter(({ problems }) => problems.length).length;
    const tally = failed ? `${failed} failed.` : "All passed.";
    summary.className = doing || !outcomes.size ? "" : failed ? "bad" : "good";
    summary.textContent =
      doing ?? (outcomes.size ? tally : `${counted(scenarios.length, "scenario")}.`);
  }

  /** @param {Json} test */
  function row({ name, file, line }) {
    const outcome = outcomes.get(name);
    const state = outcome ? (outcome.problems.length ? "failed" : "passed") : "waiting";
    const title = outcome?.games ? `${name} (${counted(outcome.games, "random game")})` : name;
    return h(
      `li.is-${state}`,
      null,
      h("b", null, outcome ? state : ""),
      file
        ? button(name, () => studio.show(file, lineRange(line)), { class: "link" })
        : h("span", null, title),
      file && action("Run", () => run(name), { "aria-label": `Run ${name}` }),
      outcome?.problems.map(failure),
    );
  }

  /** One row for all the setups that had no fault. @param {Json[]} setups */
  function randomGames(setups) {
    const games = setups.reduce((sum, each) => sum + each.games, 0);
    const words = `${counted(games, "random game")} in ${counted(setups.length, "setup")}`;
    return h("li.is-passed", null, h("b", null, "passed"), `${words} ended, and broke no rule`);
  }

  /** @param {Json} problem */
  function failure(problem) {
    const { details, save } = problem;
    return h(
      ".failure",
      null,
      remark(studio, problem),
      details.length > 0 &&
        h("details", null, h("summary", null, "What happened"), h("pre", null, details.join("\n"))),
      save && button("Download that game", () => download("failed-game.json", save)),
    );
  }

  for (const type of ["change", "open"]) {
    studio.addEventListener(type, () => {
      runs++;
      outcomes.clear();
      if (type === "open" || !node.hidden) show();
    });
  }
  checking.addEventListener("sound", () => show());
  const runAll = action("Run all", () => run(""), { class: "primary" });
  const node = h(".sheet", null, h("p.note", null, ABOUT), h(".row", null, runAll, summary), list);
  return { name: "Scenarios", node, onShow: () => outcomes.size || show() };
}
