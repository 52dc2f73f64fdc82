// Chooses a game's settings and its seats.

import { call } from "./api.js";
import { complain, h, input, paragraphs, select } from "./dom.js";
import { recall, remember } from "./memory.js";
import { disc } from "./things.js";

/** @import {Pack, Setting, Settings, Shelf} from "./types" */

/** @type {Record<string, string>} */
const STRENGTHS = { random: "plays at random", greedy: "easy", search: "strong" };

/** @param {string} name */
export const words = (name) => name[0].toUpperCase() + name.slice(1).replace(/[_-]/g, " ");

/** @param {string} name @param {Settings} settings @param {string[]} seats */
export function rememberSetup(name, settings, seats) {
  remember("setups", { ...recall("setups", {}), [name]: { settings, seats } });
}

/** @param {"start" | "resume"} how @param {object} body */
export async function sit(how, body) {
  await call(how, body).then(({ pass }) => location.assign(`#play/${pass}`), complain);
}

/** @param {string} name @param {Pack} pack @param {Shelf} shelf @param {boolean} isAgain */
export function setUp(name, pack, shelf, isAgain) {
  document.body.style.setProperty("--felt", pack.felt);
  const last = isAgain ? recall("setups", {})[name] : undefined;
  const [fewest, usual, most] = pack.players;
  const players = Math.min(most, Math.max(fewest, last?.seats.length ?? usual));
  const seats = seatPicker(shelf, pack.colors, last?.seats ?? []);
  seats.resize(players);
  const counts = Array.from({ length: most - fewest + 1 }, (_, index) => fewest + index).map(
    (count) =>
      option({ type: "radio", name: "players", checked: count === players }, `${count}`, "", () =>
        seats.resize(count),
      ),
  );
  const kept = Object.entries(last?.settings ?? {}).filter(([key, value]) =>
    pack.settings.some((one) => one.name === key && fits(one, value)),
  );
  const chosen = { ...pack.chosen, ...Object.fromEntries(kept) };
  let companion = false;
  const following = option(
    { type: "checkbox", name: "companion" },
    "Follow a real table",
    "You play with real cards and dice, and say what they show. The program does the rest.",
    (isOn) => {
      companion = isOn;
      seats.allowBots(!isOn);
    },
  );
  const go = h("button.primary", null, "Start the game");
  /** @param {Event} event */
  const onsubmit = async (event) => {
    event.preventDefault();
    go.toggleAttribute("disabled", true);
    await sit("start", { pack: name, seats: seats.roles(), settings: chosen, companion });
    go.toggleAttribute("disabled", false);
  };
  return h(
    "form.sheet",
    { onsubmit },
    h("h1", null, pack.title),
    paragraphs(pack.goals.length ? pack.goals : [pack.about]),
    pack.settings.map((one) => group(words(one.name), one.doc, setting(one, chosen))),
    counts.length > 1 && group("Players", "", counts),
    group("Seats", "", seats.node),
    group("Companion", "", following),
    go,
  );
}

/** Whether a pack that may have been edited since still offers a value. @param {Setting} one @param {Settings[string]} value */
const fits = ({ choices }, value) =>
  value !== null &&
  (!choices.length || [value].flat().every((item) => choices.includes(`${item}`)));

/** @param {string} title @param {string} doc @param {import("./dom.js").Child} children */
function group(title, doc, children) {
  const help = doc && h("p.help", null, doc);
  return h("fieldset", null, h("legend", null, title), help, h(".options", null, children));
}

/** @param {object} props @param {string} label @param {string} note @param {(isOn: boolean) => unknown} change */
function option(props, label, note, change) {
  const box = input({ ...props, onchange: () => change(box.checked) });
  const text = h("span", null, h("b", null, label), note && h("small", null, note));
  return h(`label.option.${note ? "noted" : ""}`, null, box, text);
}

/**
 * What the user touches goes into `chosen`. A list keeps the order of the clicks.
 * @param {Setting} one @param {Settings} chosen
 */
function setting({ name, kind, choices, titles, notes, low, high, default: usual }, chosen) {
  const value = () => chosen[name] ?? usual;
  const picked = () => [value() ?? []].flat().map(String);
  /** @param {Settings[string]} given */
  const choose = (given) => Object.assign(chosen, { [name]: given });
  if (kind === "flag") return option({ type: "checkbox", checked: value() }, "Yes", "", choose);
  if (!choices.length) {
    const type = kind === "number" ? "number" : "text";
    const field = input({
      type,
      min: low,
      max: high,
      value: value(),
      "aria-label": name,
      onchange: () => choose(field.value),
    });
    return field;
  }
  return choices.map((choice, index) => {
    const props = {
      type: kind === "list" ? "checkbox" : "radio",
      name: `setting ${name}`,
      checked: picked().includes(choice),
    };
    return option(props, titles[index], notes[index], (isOn) => {
      const others = picked().filter((other) => other !== choice);
      choose(kind === "list" ? [...others, ...(isOn ? [choice] : [])] : choice);
    });
  });
}

/** @param {Shelf} shelf @param {string[]} colors @param {string[]} usual */
export function seatPicker({ bots, links }, colors, usual) {
  /** @type {[string, string][]} */
  const roles = [["here", "At this screen"]];
  if (links) roles.push(["link", "A friend, by private link"]);
  for (const bot of bots) roles.push([bot, `The ${bot} bot (${STRENGTHS[bot] ?? "a program"})`]);
  const node = h(".seats");
  /** @param {number} index */
  const seat = (index) => {
    const chosen = usual[index] ?? (index ? bots.at(-1) : "here");
    return h(
      "label",
      null,
      disc(index, colors[index]),
      select(roles, chosen, { "aria-label": `Player ${index + 1}` }),
    );
  };
  let hasBots = true;
  const sift = () => {
    for (const role of node.querySelectorAll("option")) {
      role.disabled = !hasBots && bots.includes(role.value);
      if (role.disabled) role.selected = false;
    }
  };
  return {
    node,
    /** @param {boolean} areAllowed */
    allowBots(areAllowed) {
      hasBots = areAllowed;
      sift();
    },
    roles: () => [...node.querySelectorAll("select")].map((one) => one.value),
    /** @param {number} count */
    resize(count) {
      while (node.children.length > count) node.lastChild?.remove();
      while (node.children.length < count) node.append(seat(node.children.length));
      sift();
    },
  };
}
