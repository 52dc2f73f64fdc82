// Picks a game, its settings and its seats; or goes back to an earlier game.

import { call, recall } from "./api.js";
import { button, complain, dialog, h, put } from "./dom.js";
import { painted } from "./things.js";

const words = (name) => name[0].toUpperCase() + name.slice(1).replace(/[_-]/g, " ");

export async function showLobby(app, chosen) {
  document.title = "The table";
  const { packs, bots } = await call("packs");
  const name = chosen ?? (packs.length === 1 ? packs[0].name : null);
  const main = name ? setUp(name, await call("pack", { pack: name }), bots) : shelf(packs);
  const back = name && packs.length > 1 && h("a", { href: "#" }, "← All games");
  put(app, h("main.lobby", null, back, main, earlier(), loader(bots)));
}

function shelf(packs) {
  const box = (pack, index) =>
    h(
      "a.box",
      { href: `#new/${encodeURIComponent(pack.name)}`, "--hue": (index * 137 + 10) % 360 },
      h("h2", null, words(pack.name)),
      h("p", null, pack.description),
    );
  return [h("h1", null, "What shall we play?"), h(".shelf", null, packs.map(box))];
}

function setUp(name, pack, bots) {
  document.body.style.setProperty("--felt", pack.felt);
  const [fewest, usual, most] = pack.players;
  const seats = seatPicker(bots, pack.colors);
  seats.resize(usual);
  const counts = Array.from({ length: most - fewest + 1 }, (_, index) => fewest + index);
  const count = (n) =>
    option("radio", "players", n, n === usual, null, () => seats.resize(n));
  const chosen = {};
  const start = async (event) => {
    event.preventDefault();
    event.submitter.disabled = true;
    await sit("start", { pack: name, seats: seats.roles(), settings: chosen });
    event.submitter.disabled = false;
  };
  return h(
    "form.sheet",
    { onsubmit: start },
    h("h1", null, pack.title),
    pack.about && h("p", null, pack.about),
    pack.settings.map((one) => group(words(one.name), one.doc, setting(one, chosen))),
    counts.length > 1 && group("Players", "", counts.map(count)),
    group("Seats", "", seats.node),
    h("button.primary", null, "Start the game"),
  );
}

async function sit(how, body) {
  try {
    location.hash = `#play/${(await call(how, body)).pass}`;
  } catch (error) {
    complain(error);
  }
}

function group(title, doc, children) {
  const help = doc && h("p.help", null, doc);
  return h("fieldset", null, h("legend", null, title), help, h(".options", null, children));
}

function option(type, name, label, checked, note, onchange) {
  const input = h("input", { type, name, checked, onchange });
  const text = h("span", null, h("b", null, label), note && h("small", null, note));
  return h(`label.option.${note ? "noted" : ""}`, null, input, text);
}

/** Only what the user touches goes into `chosen`. A list keeps the order of the clicks. */
function setting({ name, kind, choices, titles, notes, low, high, default: usual }, chosen) {
  const id = `setting ${name}`;
  if (kind === "flag") {
    return option("checkbox", id, "Yes", usual, null, (event) => (chosen[name] = event.target.checked));
  }
  if (!choices.length) {
    const onchange = (event) => (chosen[name] = event.target.value);
    const type = kind === "number" ? "number" : "text";
    return h("input", { type, min: low, max: high, value: usual, "aria-label": name, onchange });
  }
  return choices.map((choice, index) => {
    if (kind === "choice") {
      return option("radio", id, titles[index], choice === usual, notes[index], () => (chosen[name] = choice));
    }
    return option("checkbox", id, titles[index], usual?.includes(choice), notes[index], (event) => {
      const others = (chosen[name] ?? usual ?? []).filter((other) => other !== choice);
      chosen[name] = event.target.checked ? [...others, choice] : others;
    });
  });
}

function seatPicker(bots, colors = []) {
  const roles = [
    ["here", "At this screen"],
    ["link", "A friend, by private link"],
    ...bots.map((bot) => [bot, `The ${bot} bot`]),
  ];
  const node = h(".seats");
  const seat = (index) => {
    const usual = index ? bots.at(-1) : "here";
    const options = roles.map(([value, label]) => h("option", { value, selected: value === usual }, label));
    const disc = h("span.token", painted(colors[index]), index + 1);
    return h("label", null, disc, h("select", { "aria-label": `Player ${index + 1}` }, options));
  };
  return {
    node,
    roles: () => [...node.querySelectorAll("select")].map((select) => select.value),
    resize(count) {
      while (node.children.length > count) node.lastChild.remove();
      while (node.children.length < count) node.append(seat(node.children.length));
    },
  };
}

function earlier() {
  const line = (game) =>
    h(
      "li",
      null,
      h("a", { href: `#play/${game.pass}` }, game.title),
      ` ${game.over ? "finished" : `move ${game.made ?? 0}`}, ${new Date(game.when).toLocaleString()}`,
    );
  const games = recall("games", []).slice(0, 12);
  return games.length > 0 && h("section", null, h("h2", null, "Your games"), h("ul", null, games.map(line)));
}

function loader(bots) {
  const open = async (file) => {
    const save = await new Promise((done, fail) => {
      const reader = new FileReader();
      reader.onload = () => done(reader.result.replace(/^data:[^,]*,?/, ""));
      reader.onerror = () => fail(new Error("This file cannot be read."));
      reader.readAsDataURL(file);
    });
    const { players, moves } = await call("examine", { save });
    const seats = seatPicker(bots);
    seats.resize(players);
    const go = button("Go on", () => sit("resume", { save, seats: seats.roles() }), { class: "primary" });
    dialog(file.name, h("p", null, `Moves so far: ${moves}. Who plays?`), seats.node, go);
  };
  const onchange = async ({ target }) => {
    if (target.files.length) await open(target.files[0]).catch(complain);
    target.value = "";
  };
  return h("label.load", null, "Load a saved game: ", h("input", { type: "file", onchange }));
}
