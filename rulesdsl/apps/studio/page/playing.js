// The table beside the text. It starts by itself, and follows each edit that passes the check.

import { h, put } from "../../../tools/table/page/dom.js";
import { SITE } from "./database.js";
import { waiting } from "./layout.js";
import { action, debounced, withCode } from "./parts.js";
import { Transport } from "./transport.js";

/** @import { Checking } from "./checking.js" */
/** @import { Json } from "./lanes.js" */
/** @import { Pane } from "./layout.js" */
/** @import { Studio } from "./studio.js" */

const BOT = "search";

/** @param {Studio} studio @param {Checking} checking @returns {Pane} */
export function tablePane(studio, checking) {
  const node = h(".table");
  /** @type {HTMLIFrameElement | null} */
  let frame = null;
  /** How a new game starts. @type {Json | null} */
  let opening = null;

  const transport = new Transport(async (request) => {
    const { pack } = studio;
    const answer = await studio.call("game", "table", request).catch((error) => {
      if (pack === studio.pack) stop(error.message);
      throw error;
    });
    pack.change(answer.added);
    return answer;
  });

  /** @param {(string | Node)[]} words */
  function say(...words) {
    frame = null;
    put(node, waiting(...words));
  }

  /** @param {string} reason */
  function stop(reason) {
    say(
      h("pre", null, withCode(reason)),
      action("Try again", () => follow({ now: true })),
    );
  }

  /** The text or field that has the focus. @type {HTMLElement | null} */
  let typedIn = null;
  addEventListener("focusin", ({ target }) => {
    const isTyped = target instanceof HTMLElement && target.matches("input, [contenteditable]");
    typedIn = isTyped ? target : null;
  });

  /** The table moves the focus as its game goes on, which must not interrupt typing. Its address
   * is kept for when the page is reloaded. @param {Window} inner */
  function watch(inner) {
    inner.addEventListener(
      "pointerdown",
      () => {
        typedIn = null;
      },
      true,
    );
    inner.addEventListener("focus", () =>
      setTimeout(() => typedIn?.focus({ preventScroll: true })),
    );
    const note = () => history.replaceState({ ...history.state, table: inner.location.hash }, "");
    inner.addEventListener("hashchange", note);
    note();
  }

  /** @param {string} hash */
  function go(hash) {
    frame = /** @type {HTMLIFrameElement} */ (h("iframe", { title: "The table" }));
    Object.assign(frame, { transport: transport.send.bind(transport), watch });
    frame.src = new URL(`table.html${hash}`, SITE).href;
    put(node, frame);
  }

  async function startGame() {
    if (!opening) return;
    const { pack, players, settings } = opening;
    const seats = ["here", ...Array(players - 1).fill(BOT)];
    const { status, body } = await transport.send("start", { pack, seats, settings });
    if (opening?.pack !== pack) return;
    if (status === 200) go(`#play/${body.pass}`);
    else stop(body.error);
  }

  const follow = debounced(0, async () => {
    const { pack } = studio;
    try {
      const [before, now] = [opening, await studio.call("game", "follow")];
      if (pack !== studio.pack) return;
      opening = now;
      const kept = history.state?.table;
      const isAsBefore = JSON.stringify(before) === JSON.stringify(now);
      if (frame && isAsBefore) transport.wake();
      else if (!before && kept?.startsWith("#play/") && (await isOpen(kept.slice(6)))) go(kept);
      else await startGame();
    } catch (error) {
      if (pack === studio.pack) stop(/** @type {Error} */ (error).message);
    }
  });

  /** @param {string} pass */
  const isOpen = async (pass) => (await transport.send("look", { pass })).status === 200;

  studio.addEventListener("open", () => {
    opening = null;
    say("Setting the table…");
  });
  checking.addEventListener("sound", () => follow());
  checking.addEventListener("news", () => {
    if (opening || !checking.isCurrent) return;
    say(checking.isSound ? "Setting the table…" : "The game starts when the check has passed.");
  });

  const setUp = () => opening && go(`#new/${encodeURIComponent(opening.pack)}`);
  const tools = [
    action("Deal again", startGame, {
      title: "Start another game, with the rules as they are now",
    }),
    action("Set up…", setUp, { title: "Choose the players and settings, or load a saved game" }),
  ];
  return { name: "Table", node, tools };
}
