// The list of packs, and the buttons that start a new one from a template.

import { h, put } from "../../../tools/table/page/dom.js";
import { action, byId, choice, field, form, guarded, textInput } from "./parts.js";

/** @import { Checking } from "./checking.js" */
/** @import { Studio } from "./studio.js" */
/** @typedef {{game?: string, kind?: string}} Template With no `game`, it is the open pack's. */

const spaced = (/** @type {string} */ name) => name.replaceAll("_", " ");

/** @param {Studio} studio */
export function showPacks(studio) {
  const list = choice([]);
  list.onchange = guarded(() => studio.open(list.value).finally(fill));
  async function fill() {
    const stored = await studio.store.list().catch(() => []);
    const ids = [...new Set([studio.pack.id, ...stored])].sort();
    if (ids.join() !== [...list.options].map(({ value }) => value).join()) {
      put(
        list,
        ids.map((id) => h("option", { value: id }, id)),
      );
    }
    list.value = studio.pack.id;
    document.title = `${studio.pack.id} · rulesdsl studio`;
  }
  studio.addEventListener("open", fill);
  addEventListener("focus", () => studio.pack.id && fill());
  put(byId("packs"), field("Pack", list));
}

/** @param {Studio} studio @param {Checking} checking */
export function showStarters(studio, checking) {
  const starters = studio.site.templates.filter(({ isStarter }) => isStarter);
  put(
    byId("starters"),
    starters.map((starter) =>
      action(`New ${spaced(starter.kind)}`, () => askTitle(studio, checking, starter)),
    ),
    action("New game", () => askTitle(studio, checking, {})),
    action("More…", () => askTemplate(studio, checking)),
  );
}

/** @param {Studio} studio @param {Checking} checking @param {Template} template */
function askTitle(studio, checking, { game, kind }) {
  const noun = kind ? spaced(kind) : "game";
  const title = textInput(`My New ${noun.replace(/\b./g, (letter) => letter.toUpperCase())}`);
  const here = /** @type {HTMLInputElement} */ (h("input", { type: "checkbox" }));
  const canJoin = Boolean(checking.facts?.requires.includes(game));
  const fields = [
    field("Name", title),
    canJoin && h("label", null, here, ` Add it to ${studio.pack.id}, not to a pack of its own`),
  ];
  const submit = () => start(studio, { game: here.checked ? undefined : game, kind }, title.value);
  form(`New ${noun}`, fields, "Create", submit);
}

/** @param {Studio} studio @param {Checking} checking */
function askTemplate(studio, checking) {
  /** @type {Template[]} */
  const own = (checking.facts?.kinds ?? []).map((/** @type {string} */ kind) => ({ kind }));
  const templates = [...own, ...studio.site.templates];
  const list = choice([]);
  for (const [game, group] of Map.groupBy(templates, (template) => template.game)) {
    const label = game ? `In a new pack, for ${game}` : `In this pack, ${studio.pack.id}`;
    const options = group.map((each) =>
      h("option", { value: templates.indexOf(each) }, spaced(String(each.kind))),
    );
    list.append(h("optgroup", { label }, options));
  }
  const title = textInput("");
  const submit = () => start(studio, templates[Number(list.value)], title.value);
  form("Something new", [field("What", list), field("Name", title)], "Create", submit);
}

/** @param {Studio} studio @param {Template} template @param {string} title */
async function start(studio, { game, kind }, title) {
  const { pack } = studio;
  const { name, files } = await studio.call("typing", "start", { game, kind, title });
  if (name) return studio.add(name, files);
  pack.change(files);
  studio.show(Object.keys(files)[0]);
}
