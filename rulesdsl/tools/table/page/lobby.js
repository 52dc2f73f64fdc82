// The first page: picks a game, goes back to an earlier one, or loads a saved one.

import { call } from "./api.js";
import { button, complain, dialog, h, input, put } from "./dom.js";
import { forgetGame, recall } from "./memory.js";
import { seatPicker, setUp, sit, words } from "./setup.js";

/** @import {KnownGame, Shelf} from "./types" */

/** @param {HTMLElement} root @param {string | null} chosen @param {boolean} isAgain */
export async function showLobby(root, chosen, isAgain) {
  document.title = "The table";
  const shelf = await call("packs");
  const name = chosen ?? (shelf.packs.length === 1 ? shelf.packs[0].name : null);
  const main = name
    ? setUp(name, await call("pack", { pack: name }), shelf, isAgain)
    : boxes(shelf);
  const back = name && shelf.packs.length > 1 && h("a.back-link", { href: "#" }, "← All games");
  put(root, h("main.lobby", null, back, main, earlier(), loader(shelf)));
}

/** @param {Shelf} shelf */
function boxes({ packs }) {
  const list = packs.map((pack, index) =>
    h(
      "a.box",
      { href: `#new/${encodeURIComponent(pack.name)}`, "--hue": (index * 137 + 10) % 360 },
      h("h2", null, words(pack.name)),
      h("p", null, pack.description),
    ),
  );
  return [h("h1", null, "Pick a game"), h(".shelf", null, list)];
}

function earlier() {
  /** @param {KnownGame} game */
  const line = (game) => {
    const when = new Date(game.when).toLocaleString([], {
      dateStyle: "medium",
      timeStyle: "short",
    });
    const state = game.outcome || (game.over ? "Finished" : `Move ${game.made ?? 0}`);
    const facts = [game.summary, game.who, state, when, `table ${game.pass.slice(0, 4)}`];
    const forget = () => {
      forgetGame(game.pass);
      item.remove();
    };
    const item = h(
      "li",
      null,
      h(
        "a",
        { href: `#play/${game.pass}` },
        h("b", null, game.title),
        h("small", null, facts.filter(Boolean).join(" · ")),
      ),
      button("Forget", forget, {
        class: "quiet",
        title: "Takes it off this list. The game is kept.",
      }),
    );
    return item;
  };
  const games = recall("games", []).slice(0, 12);
  return (
    games.length > 0 &&
    h("section", null, h("h2", null, "Your games"), h("ul.games", null, games.map(line)))
  );
}

/** @param {File} file @returns {Promise<string>} */
const inBase64 = (file) =>
  new Promise((done, fail) => {
    const reader = new FileReader();
    reader.onload = () => done(`${reader.result}`.replace(/^data:[^,]*,?/, ""));
    reader.onerror = () => fail(new Error("This file cannot be read."));
    reader.readAsDataURL(file);
  });

/** @param {Shelf} shelf */
function loader(shelf) {
  /** @param {File} file */
  const open = async (file) => {
    const save = await inBase64(file);
    const { players, moves } = await call("examine", { save });
    const seats = seatPicker(shelf, [], []);
    seats.resize(players);
    const go = button("Go on", () => sit("resume", { save, seats: seats.roles() }), {
      class: "primary",
    });
    dialog(file.name, h("p", null, `Moves so far: ${moves}. Who plays?`), seats.node, go);
  };
  const onchange = async () => {
    const file = field.files?.[0];
    if (file)
      await open(file).catch((error) => complain(new Error(`${file.name}: ${error.message}`)));
    field.value = "";
  };
  const field = input({ type: "file", onchange });
  return h("label.load", null, "Load a saved game: ", field);
}
