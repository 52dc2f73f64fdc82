// What the bots' games have shown.

import { dialog, h, toast } from "../../../tools/table/page/dom.js";
import { action, counted, inertFrame, lineRange } from "./parts.js";
import { remark } from "./problems.js";

/** @import { Json } from "./lanes.js" */
/** @import { Studio } from "./studio.js" */

const MOST_ADVICE = 6;
/** @type {Record<string, string>} */
const MOODS = { "in band": "good", undecided: "doubt", "too easy": "bad", "too hard": "bad" };

/** Until the study is over, there is only the verdict. @param {Json} result @param {Studio} studio */
export function study({ verdict, lines, goals = [], faults = [], html }, studio) {
  const noBand =
    "No verdict: the pack does not say how often a player should win. That goes under balance: in pack.yaml.";
  const report = () => dialog("The whole report", inertFrame("The whole report", html));
  return [
    verdict && h(`h2.verdict.${MOODS[verdict]}`, null, verdict),
    (verdict ? lines : [noBand]).map((/** @type {string} */ line) => h("p", null, line)),
    faultsOf(faults, studio),
    goals.map((/** @type {Json} */ each) => goal(each, studio)),
    html && h("p", null, action("The whole report, with plots", report)),
  ];
}

/** @param {Json} goal @param {Studio} studio */
function goal({ title, advice, edits, note }, studio) {
  return (
    advice.length > 0 && [
      h("h3", null, `Now ${title}`),
      edits.map((/** @type {Json} */ edit) => proposal(edit, studio)),
      h("p.note", null, "What changes that, in points:"),
      advice.slice(0, MOST_ADVICE).map((/** @type {Json} */ row) => remark(studio, row)),
      h("p.note", null, note),
    ]
  );
}

/** @param {Json} edit @param {Studio} studio */
function proposal(edit, studio) {
  const { pack } = studio;
  async function apply() {
    const before = pack.files.get(edit.file);
    const { text } = await studio.call("typing", "make_edit", { ...edit, text: before ?? "" });
    if (pack.files.get(edit.file) !== before) throw new Error("The text changed. Try again.");
    pack.change({ [edit.file]: text });
    studio.show(edit.file, lineRange(edit.line));
    toast("The edit is made. Ctrl+Z takes it back.");
  }
  return h(
    ".proposal",
    null,
    remark(studio, edit),
    h("pre", null, h("del", null, edit.before), edit.after && h("ins", null, edit.after)),
    typeof pack.files.get(edit.file) === "string" && action("Apply", apply, { class: "primary" }),
  );
}

/** @param {Json[]} faults @param {Studio} studio */
function faultsOf(faults, studio) {
  const title = h("h3.bad", null, "Some games did not end");
  return faults.length > 0 && [title, faults.map((fault) => remark(studio, fault))];
}

/** @param {Json} result @param {Studio} studio */
export function tally({ games, wins, reasons, faults, decisions, seconds, digest }, studio) {
  /** @param {string} label @param {number} count */
  const row = (label, count) =>
    h("tr", null, h("th", null, label), h("td", null, `${((100 * count) / games).toFixed(1)}%`));
  const pace = Math.round(decisions / seconds).toLocaleString("en");
  return [
    h("h2", null, `${counted(games, "game")} at random`),
    h(
      "table",
      null,
      wins.map((/** @type {number} */ won, /** @type {number} */ n) =>
        row(`Won by player ${n + 1}`, won),
      ),
      Object.entries(reasons).map(([reason, count]) => row(`Ended: ${reason}`, count)),
    ),
    faultsOf(faults, studio),
    h(
      "p.note",
      null,
      `${pace} decisions a second on each core. Digest `,
      h("code.digest", null, digest),
    ),
  ];
}
