// Shows the lobby, or the table that the address names. A pass stays after the `#`, out of logs.

import { call, useTransport } from "./api.js";
import { all, button, h, put } from "./dom.js";
import { showLobby } from "./lobby.js";
import { newKey, recall, remember, rememberGame } from "./memory.js";
import { Play } from "./play.js";

/** @param {HTMLElement} root @param {import("./types").Transport} transport */
export function startTable(root, transport) {
  /** @type {Play | undefined} */
  let play;

  /** @param {string} title @param {import("./dom.js").Children} children */
  const notice = (title, ...children) =>
    put(root, h("main.lobby.narrow", null, h("h1", null, title), children));

  /** @param {Error} error */
  const fail = (error) => {
    play?.leave();
    const words = h(error.message.includes("\n") ? "pre" : "p", null, error.message);
    notice("That did not work", words, h("a.primary", { href: "#" }, "All games"));
  };

  /**
   * Joining waits for a click, so that a chat program's preview does not use the invitation up.
   * The key is made here and kept first, so that asking twice leads to the same seat.
   * @param {string} invitation
   */
  const invite = (invitation) => {
    const joined = recall("games", []).find((game) => game.invitation === invitation);
    if (joined) return location.replace(`#play/${joined.pass}`);
    const fresh = newKey();
    const join = async () => {
      const key = remember("keys", { [invitation]: fresh, ...recall("keys", {}) })[invitation];
      const { pass } = await call("join", { pass: invitation, key });
      rememberGame(pass, { title: "A game", invitation });
      location.replace(`#play/${pass}`);
    };
    notice(
      "A seat is waiting for you",
      button("Take my seat", () => join().catch(fail), { class: "primary" }),
    );
  };

  const route = async () => {
    play?.leave();
    for (const open of all(document, "dialog")) open.remove();
    document.body.style.removeProperty("--felt");
    const [page, rest = ""] = location.hash.slice(1).split("/");
    // A link from a message may have brought the end of its sentence along.
    const pass = rest.toLowerCase().match(/^[0-9a-f]+\.[0-9a-f]+/)?.[0] ?? rest;
    if (page === "join") return invite(pass);
    if (page === "new" || page === "again")
      return showLobby(root, decodeURIComponent(rest), page === "again");
    if (page !== "play") return showLobby(root, null, false);
    play = new Play(pass, fail);
    await play.enter(root);
  };

  useTransport(transport);
  addEventListener("hashchange", () => route().catch(fail));
  route().catch(fail);
}
