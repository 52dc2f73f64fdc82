// What opens over the table: a rule's source, invitations, saving.

import { button, complain, dialog, h, input, put, toast } from "./dom.js";

/** @import {Session} from "./session.js" */

/** @param {Session} session @param {import("./types").Source} source */
export async function showSource(session, [file, number]) {
  const { text } = await session.ask("source", { file });
  const lines = text
    .split("\n")
    .map((line, index) => h(index + 1 === number ? "li.this" : "li", null, line));
  const shown = dialog(
    `${file.split("/").slice(-3).join("/")}, line ${number}`,
    h("ol.source", null, lines),
  );
  shown.querySelector(".this")?.scrollIntoView({ block: "center" });
}

/** @param {Session} session */
export function showInvitations(session) {
  const [table] = session.pass.split(".");
  /** @param {string} label @param {string} page @param {string} key */
  const link = (label, page, key) => {
    const value = `${location.origin}${location.pathname}#${page}/${table}.${key}`;
    const field = input({ readonly: true, value, onfocus: () => field.select() });
    return h("label", null, label, field);
  };
  const list = h("div");
  /** @param {number} guest */
  const seat = (guest) => {
    const open = Object.entries(session.now.invitations).find(([, at]) => at === guest)?.[0];
    const renew = button("New link", () => session.send("invite", { guest }).then(draw, complain));
    const name = `Player ${guest + 1}`;
    return h(
      ".invitation",
      null,
      open ? link(name, "join", open) : h("span", null, `${name} has joined.`),
      renew,
    );
  };
  const guests = session.game.seats.flatMap(({ role }, index) =>
    role === "link" && session.now.host ? [index] : [],
  );
  const draw = () => put(list, guests.map(seat));
  draw();
  const isLocal = ["localhost", "127.0.0.1", "[::1]"].includes(location.hostname);
  dialog(
    "Invite your friends",
    guests.length > 0 &&
      h(
        "p",
        null,
        "Send each player their link. It works once. A new link shuts out whoever used the old one.",
      ),
    list,
    session.game.watch && [
      h("p", null, "Anyone with this link can watch. They see no player's secrets."),
      h(".watching", null, link("To watch", "play", session.game.watch)),
    ],
    isLocal &&
      h("p.help", null, "These work only on this computer. For others, serve with --host 0.0.0.0."),
  );
}

/** @param {Session} session */
export async function save(session) {
  const { save, file } = await session.ask("save");
  if (save === undefined) {
    const why =
      "A running game holds your guests' secrets, so its file stays on the server's computer:";
    dialog("Saved", h("p", null, why), h("pre", null, file));
    return;
  }
  const { game, now, pass } = session;
  const words = `${game.title} ${game.summary}`.toLowerCase().match(/[\p{L}\p{N}]+/gu) ?? [];
  const download = `${[...words.slice(0, 10), pass.slice(0, 4), "move", now.made].join("-")}.json`;
  const href = URL.createObjectURL(new Blob([save], { type: "application/json" }));
  h("a", { href, download }).click();
  setTimeout(() => URL.revokeObjectURL(href), 60000);
  toast(`Saved as ${download}.`);
}

/** @param {Session} session */
export function saveScenario(session) {
  const name = input({ required: true, "aria-label": "The scenario's name", autofocus: true });
  const failure = h("pre", { role: "alert" });
  /** @param {Event} event */
  const onsubmit = (event) => {
    event.preventDefault();
    session.ask("scenario", { name: name.value }).then(
      ({ file }) => {
        shown.close();
        toast(`Wrote ${file}. The pack's tests now play this game again.`);
      },
      (error) => put(failure, error.message),
    );
  };
  const form = h(
    "form",
    { onsubmit },
    h("p", null, "What does this game show?"),
    name,
    " ",
    h("button.primary", null, "Write it"),
    failure,
  );
  const shown = dialog("Save as scenario", form);
}
