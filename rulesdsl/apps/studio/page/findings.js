// What the bots' games have shown.

import { dialog, h } from "../../../tools/table/page/dom.js";
import { action, counted, inertFrame, lineRange } from "./parts.js";
import { placeLink, remark } from "./problems.js";

/** @import { Json } from "./lanes.js" */
/** @import { Studio } from "./studio.js" */

const MOST_ADVICE = 6;
/** @type {Record<string, string>} */
const MOODS = { "in band": "good", undecided: "doubt", "too easy": "bad", "too hard": "bad" };

const NO_BAND = `No verdict: the pack does not say how often a player should win.
To say so, put these two lines in pack.yaml:`;
const APPLIED = "Applied. Ctrl+Z in the text takes it back. Check the balance again to see it.";
const SEEKING = `The bots are trying your numbers and cards, one at a time. Edits that work will
appear here in a few minutes.`;

/** @param {Json} result @param {Studio} studio @param {() => void} onApply */
export function study({ verdict, band, lines, goals, faults = [], html, isOver }, studio, onApply) {
  const isUnderWay = !isOver && !goals[0]?.finished;
  const isOpen = isUnderWay && verdict === "undecided";
  const isSeeking = isUnderWay && verdict?.startsWith("too") && !goals.length;
  const heading = verdict === "in band" ? "about right: in band" : verdict;
  const report = () => dialog("The whole report", inertFrame("The whole report", html));
  return [
    verdict
      ? [
          h(`h2.verdict.${MOODS[verdict]}`, null, heading, isOpen && " so far"),
          gauge(band),
          lines.map((/** @type {string} */ line) => citing(line, band, studio)),
        ]
      : [h("p", null, NO_BAND), h("pre", null, "balance:\n  - wins: 40 to 60%")],
    faultsOf(faults, studio),
    goals.map((/** @type {Json} */ each) => goal(each, studio, onApply)),
    isSeeking && [h("h3", null, "What to change"), h("p.note", null, SEEKING)],
    html && h("p", null, action("The whole report, with plots", report)),
  ];
}

/** Rounds a half as Python does, in the sentence beside it. @param {number} number */
const evenly = (number) => (number % 2 === 0.5 ? number - 0.5 : Math.round(number));

/** The win rate and its margin, against the band. @param {Json} band */
function gauge({ ends, rate, low, high }) {
  const percent = (/** @type {number} */ share) => `${evenly(100 * share)}%`;
  /** @param {string} selector @param {number} from @param {number} to @param {string} [words] */
  const stretch = (selector, from, to, words) => h(selector, { "--from": from, "--to": to }, words);
  return h(
    "figure.gauge",
    null,
    h(
      ".scale",
      { "aria-hidden": "true" },
      stretch(".side", 0, ends[0], "too hard"),
      stretch(".band", ends[0], ends[1], ends.map(percent).join(" to ")),
      stretch(".side", ends[1], 1, "too easy"),
      stretch(".margin", low, high),
      stretch(".rate", rate, rate, percent(rate)),
    ),
    h(
      "figcaption.note",
      null,
      `Green is the band: how often the players are meant to win. The dot is how often the bots won.
      Luck plays a part, so the true rate may be anywhere along its line. More games shorten that.`,
    ),
  );
}

/** A sentence, with a link where it cites the band. @param {string} words @param {Json} band @param {Studio} studio */
function citing(words, band, studio) {
  const [before, after] = words.split(`${band.file}:${band.line}`);
  return h("p", null, before, after !== undefined && [placeLink(studio, band), after]);
}

/** @param {Json} goal @param {Studio} studio @param {() => void} onApply */
function goal({ title, advice, unclear, edits, note, missed }, studio, onApply) {
  const heading = edits.length > 1 ? "What to change: pick one" : "What to change";
  const others = `${counted(unclear, "change")} made no clear difference in the games played.`;
  return (
    advice.length + unclear + edits.length > 0 && [
      h("h3", null, missed ? heading : "What would move it"),
      h("p", null, `Now ${title}.`),
      edits.map((/** @type {Json} */ edit) => proposal(edit, studio, onApply)),
      advice.length > 0 &&
        h("p.note", null, "What each change would do to that, with its likely range:"),
      advice.slice(0, MOST_ADVICE).map((/** @type {Json} */ row) => remark(studio, row)),
      h("p.note", null, unclear > 0 && others, " ", !edits.length && note),
    ]
  );
}

/** Each edit is enough alone, so making one takes the others' buttons away.
 * @param {Json} edit @param {Studio} studio @param {() => void} onApply */
function proposal(edit, studio, onApply) {
  const { pack } = studio;
  async function apply() {
    const before = pack.files.get(edit.file);
    const { text } = await studio.call("typing", "make_edit", { ...edit, text: before ?? "" });
    if (pack.files.get(edit.file) !== before) throw new Error("The text changed. Try again.");
    onApply();
    pack.change({ [edit.file]: text });
    studio.show(edit.file, lineRange(edit.line));
    for (const each of document.querySelectorAll(".proposal .primary")) each.remove();
    node.append(h("p.good", { role: "status" }, APPLIED));
  }
  const node = h(
    ".proposal",
    null,
    remark(studio, edit),
    h("pre", null, h("del", null, edit.before), edit.after && h("ins", null, edit.after)),
    typeof pack.files.get(edit.file) === "string" && action("Apply", apply, { class: "primary" }),
  );
  return node;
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
