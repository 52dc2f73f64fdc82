// The list of problems under the text, and the status line.

import { button, h, put } from "../../../tools/table/page/dom.js";
import { edited } from "./edits.js";
import { byId, counted, lineRange, withCode } from "./parts.js";
import { shortName } from "./writing.js";

/** @import { Checking, Problem } from "./checking.js" */
/** @import { Studio } from "./studio.js" */

/** @param {Studio} studio @param {Checking} checking */
export function showProblems(studio, checking) {
  let listed = "";
  checking.addEventListener("news", () => {
    const { problems, failure } = checking;
    const [mood, words] = status(checking);
    Object.assign(byId("status"), { className: mood, textContent: words });
    const key = JSON.stringify([problems, failure, checking.isPlaced && problems.length]);
    if (key === listed) return;
    listed = key;
    const items = problems.map((problem) => item(problem, studio, checking.isPlaced));
    const again = button("Check again", checking.again);
    if (failure) put(byId("problems"), h("p.bad", null, withCode(failure)), again);
    else put(byId("problems"), items.length > 0 && h("ul", null, items));
  });
}

/** @param {Checking} checking */
function status({ problems, failure, isCurrent, isPlaced, hasAnswered }) {
  const errors = problems.filter(({ isError }) => isError).length;
  if (isCurrent && failure) return ["bad", "The check did not finish"];
  if (isPlaced && errors) return ["bad", counted(errors, "problem")];
  if (!isCurrent)
    return ["busy", hasAnswered ? "Checking…" : "Starting the checker… (slow only the first time)"];
  return problems.length ? ["doubt", counted(problems.length, "warning")] : ["good", "No problems"];
}

/** @param {Problem} problem @param {Studio} studio @param {boolean} isPlaced */
function item({ file, range, message, isError, fix }, studio, isPlaced) {
  const text = studio.pack.files.get(file);
  const where = `${shortName(file)}, line ${range.start.line + 1}`;
  /** @param {string} newText */
  const mend = (newText) =>
    studio.pack.change({
      [file]: edited(String(studio.pack.files.get(file)), [{ range, newText }]),
    });
  return h(
    isError ? "li.error" : "li.warning",
    null,
    button(where, () => studio.show(file, range), { class: "link" }),
    withCode(message),
    fix &&
      typeof text === "string" &&
      h("button.fix", { onclick: () => mend(fix.text), disabled: !isPlaced }, withCode(fix.title)),
  );
}

/** @param {Studio} studio @param {Record<string, any>} place */
export function placeLink(studio, { file, line }) {
  const go = () => studio.show(file, lineRange(line));
  return button(`${shortName(file)}, line ${line}`, go, { class: "link" });
}

/** A message about a line, with a way there. @param {Studio} studio @param {Record<string, any>} told */
export const remark = (studio, told) =>
  h("p", null, placeLink(studio, told), " ", withCode(told.message));
