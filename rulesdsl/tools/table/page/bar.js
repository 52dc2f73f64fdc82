// The bar above the table: the phase that the game is in, and the tools.

import { save, saveScenario, showInvitations } from "./dialogs.js";
import { button, complain, dialog, h, put, select } from "./dom.js";
import { showGuide } from "./guide.js";
import { remember } from "./memory.js";
import { PACES } from "./narrator.js";

/** @import {Narrator} from "./narrator.js" */
/** @import {Session} from "./session.js" */

export class Bar {
  /**
   * @param {Session} session @param {Narrator} narrator
   * @param {{undo: () => void, hint: () => void, log: () => void}} actions
   */
  constructor(session, narrator, actions) {
    this.session = session;
    this.narrator = narrator;
    this.title = h("h1");
    this.phases = button("", () => showGuide(session, "phase").catch(complain), {
      class: "phases",
    });
    this.undo = button("Undo", actions.undo, { "aria-keyshortcuts": "u" });
    this.hint = button("Hint", actions.hint, { "aria-keyshortcuts": "h", class: "roomy" });
    this.log = button("Log", actions.log, { class: "cramped", "aria-expanded": "false" });
    const help = button(
      [h("span.roomy", null, "How to play"), h("span.cramped", null, "Rules")],
      () => showGuide(session).catch(complain),
    );
    const tools = h(
      "nav",
      { "aria-label": "Tools" },
      help,
      this.hint,
      this.undo,
      this.log,
      button("Menu", () => this.#menu()),
    );
    this.node = h("header", null, this.title, this.phases, tools);
  }

  /** @param {import("./types").Drawing} drawing */
  show({ phases, phase }) {
    this.phases.hidden = phase === null;
    put(
      this.phases,
      phases.map((name, index) =>
        h(index === phase ? "b" : "span", { "aria-current": index === phase && "step" }, name),
      ),
    );
  }

  #menu() {
    const { session, narrator } = this;
    /** @param {string} label @param {() => unknown} action */
    const entry = (label, action) =>
      button(label, async () => {
        shown.close();
        await Promise.resolve().then(action).catch(complain);
      });
    const onchange = () => {
      narrator.pace = remember("pace", Number(pace.value));
    };
    const pace = select(PACES, narrator.pace, { onchange });
    const shown = dialog(
      session.game.title,
      session.game.summary && h("p", null, session.game.summary),
      h(
        ".menu",
        null,
        !this.hint.disabled && entry("Hint", () => this.hint.click()),
        (session.now.host || session.now.result) && entry("Save", () => save(session)),
        session.now.author && entry("Save as scenario", () => saveScenario(session)),
        session.game.watch && entry("Invite", () => showInvitations(session)),
        h("label", null, "Pace of others' moves ", pace),
        h("a.button", { href: "#" }, "All games"),
      ),
    );
    shown.classList.add("slim");
  }
}
