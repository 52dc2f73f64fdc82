// Shows the lobby, or the table that the address names. A pass stays after the `#`, out of logs.

import { call, recall, rememberGame, useTransport } from "./api.js";
import { button, h, put } from "./dom.js";
import { showLobby } from "./lobby.js";
import { Play } from "./play.js";

let app, play;

function notice(title, ...children) {
  put(app, h("main.lobby.narrow", null, h("h1", null, title), children));
}

// Joining waits for a click, so that a chat program's preview does not use the invitation up.
function invite(invitation) {
  const joined = recall("games", []).find((game) => game.invitation === invitation);
  if (joined) return location.replace(`#play/${joined.pass}`);
  const join = async () => {
    const { pass } = await call("join", { pass: invitation });
    rememberGame(pass, { title: "A game", invitation });
    location.replace(`#play/${pass}`);
  };
  notice("A seat is waiting for you", button("Take my seat", () => join().catch(fail), { class: "primary" }));
}

function fail(error) {
  notice("That did not work", h("pre", null, error.message), h("a", { href: "#" }, "All games"));
}

async function route() {
  play?.leave();
  document.querySelectorAll("dialog").forEach((open) => open.remove());
  document.body.style.removeProperty("--felt");
  const [page, pass] = location.hash.slice(1).split("/");
  if (page === "join") return invite(pass);
  if (page !== "play") return showLobby(app, page === "new" ? decodeURIComponent(pass) : null);
  play = new Play(app, pass);
  await play.enter();
}

export function startTable(root, transport) {
  app = root;
  useTransport(transport);
  addEventListener("hashchange", () => route().catch(fail));
  route().catch(fail);
}
