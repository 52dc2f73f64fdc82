// What opens over the table: a thing up close, a pile, a rule's source, invitations, saving.

import { call } from "./api.js";
import { button, complain, dialog, h, toast } from "./dom.js";
import { rich, thing } from "./things.js";

export async function showSource(pass, [file, number]) {
  const { text } = await call("source", { pass, file });
  const lines = text.split("\n").map((line, index) => h(index + 1 === number ? "li.this" : "li", null, line));
  const shown = dialog(`${file.split("/").slice(-3).join("/")}, line ${number}`, h("ol.source", null, lines));
  shown.querySelector(".this")?.scrollIntoView({ block: "center" });
}

export function showThing(pass, face) {
  const source = () => showSource(pass, face.source).catch(complain);
  const words = h(
    ".about",
    null,
    h("p.help", null, face.kind),
    face.text && h("p", null, face.text),
    face.rules?.split("\n").map((line) => h("p.rule", null, line)),
    button("Show its rules as written", source),
  );
  dialog(face.title, h(".close-up", null, thing(face, "card"), words));
}

export function showPile(part) {
  const title = h("span", null, rich(part.title)).textContent || "The pile";
  dialog(title, h(".spread", null, part.things.map((face) => thing(face, "card"))));
}

export function showInvitations(invitations) {
  const link = ([invitation, seat]) => {
    const value = `${location.origin}${location.pathname}#join/${invitation}`;
    const field = h("input", { readonly: true, value, onfocus: (event) => event.target.select() });
    return h("label.invitation", null, `Player ${seat + 1} `, field);
  };
  const isLocal = ["localhost", "127.0.0.1", "[::1]"].includes(location.hostname);
  dialog(
    "Invite your friends",
    h("p", null, "Send each player their link. It works once."),
    invitations.map(link),
    isLocal && h("p.help", null, "These work only on this computer. For others, serve with --host 0.0.0.0."),
  );
}

export async function save(pass) {
  const answer = await call("save", { pass });
  if (answer.file) {
    const why = "A running game holds secrets, so its file stays on the server's computer:";
    return dialog("Saved", h("p", null, why), h("pre", null, answer.file));
  }
  const href = URL.createObjectURL(new Blob([answer.save], { type: "application/json" }));
  h("a", { href, download: "saved-game.json" }).click();
  setTimeout(() => URL.revokeObjectURL(href), 60000);
}

export function saveScenario(pass) {
  const name = h("input", { required: true, "aria-label": "The scenario's name", autofocus: true });
  const write = async (event) => {
    event.preventDefault();
    const { file } = await call("scenario", { pass, name: name.value });
    shown.close();
    toast(`Wrote ${file}. \`rulesdsl test\` now plays this game again.`);
  };
  const failure = h("pre", { role: "alert" });
  const onsubmit = (event) => write(event).catch((error) => (failure.textContent = error.message));
  const form = h("form", { onsubmit }, h("p", null, "What does this game show?"), name, " ", h("button.primary", null, "Write it"), failure);
  const shown = dialog("Save as scenario", form);
}
