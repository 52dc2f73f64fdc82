// "How to play": the goal, the course of the game, the glossary, and how to use the table.

import { button, dialog, h, paragraphs } from "./dom.js";
import { recall, remember } from "./memory.js";

/** @import {Session} from "./session.js" */

const HANDLING = [
  "Tap or click any card, piece, space or number to read it. That never makes a move.",
  "What glows has a move. A move is made by its button, under the question or under what you are reading. The ? beside the question explains each one.",
  "An orange mark shows what has changed since your last move.",
];

/** @param {Session} session @param {"goal" | "phase"} [part] Where it opens. */
export async function showGuide(session, part = "goal") {
  const { about, goals, phases, terms } = await session.ask("guide");
  const current = session.now.phases[session.now.phase ?? -1];
  const course = phases.map(({ title, paragraphs: lines }) =>
    h(
      title === current ? "li.current" : "li",
      null,
      h("h4", null, title, title === current && h("span.turn", null, "now")),
      paragraphs(lines),
    ),
  );
  const glossary = terms.map((term) => [
    h("dt", null, term.title),
    h("dd", null, paragraphs(term.paragraphs)),
  ]);
  const shown = dialog(
    "How to play",
    about && h("p.lead", null, about),
    goals.length > 0 &&
      h(
        ".goals",
        null,
        h("h3", null, "How to win"),
        goals.map((goal) => paragraphs(goal.paragraphs)),
      ),
    phases.length > 0 && [h("h3", null, "How it goes"), h("ol.course", null, course)],
    h("h3", null, "At this table"),
    h(
      "ul",
      null,
      HANDLING.map((line) => h("li", null, line)),
    ),
    terms.length > 0 && [h("h3", null, "Glossary"), h("dl.glossary", null, glossary)],
  );
  shown.append(
    h(
      ".head",
      null,
      button("Play", () => shown.close(), { class: "primary onward" }),
    ),
  );
  if (part === "phase") shown.querySelector(".current")?.scrollIntoView({ block: "center" });
  return shown;
}

/** Opens the guide, until someone at this browser has closed a game's. @param {Session} session */
export async function teachOnce(session) {
  const [taught, { title }] = [recall("taught", []), session.game];
  if (taught.includes(title) || session.now.result) return;
  const shown = await showGuide(session);
  shown.addEventListener("close", () => remember("taught", [...recall("taught", []), title]));
}
