// The left of the window: the pack's files, the editor, and its commands.

import { button, h, put, toast } from "../../../tools/table/page/dom.js";
import { placeIn } from "./assistance.js";
import { Editor } from "./editor.js";
import { edited } from "./edits.js";
import { fileMenu, pictureAddress } from "./filing.js";
import { action, byId, field, form, guarded, textInput } from "./parts.js";

/** @import { Checking } from "./checking.js" */
/** @import { Edit } from "./edits.js" */
/** @import { Studio } from "./studio.js" */

export const isOthers = (/** @type {string} */ path) => path.startsWith("other:");
export const shortName = (/** @type {string} */ path) =>
  isOthers(path) ? path.split("/").slice(-2).join("/") : path;

/** Sends `move` when the cursor has moved, or another file is shown. */
export class Writing extends EventTarget {
  /** The last of the pack's own files that was shown. */
  #lastOwn = "";

  /** @param {Studio} studio @param {Checking} checking */
  constructor(studio, checking) {
    super();
    this.studio = studio;
    this.checking = checking;
    this.editor = new Editor(byId("editor"), studio.site.words, {
      ask: (name, state, offset) =>
        studio.call("typing", name, { file: studio.path, ...placeIn(state, offset) }),
      onEdit: (path, text, isTyping) => studio.pack.change({ [path]: text }, { isTyping }),
      onMove: () => this.dispatchEvent(new Event("move")),
      keys: {
        F2: guarded(() => this.rename()),
        F12: guarded(() => this.lookUp()),
        "Shift-Alt-f": guarded(() => this.format()),
        "Mod-s": () => toast("Each change is saved as you make it."),
      },
    });
    put(
      byId("tools"),
      action("Format", () => this.format(), { title: "Lay this file out neatly (Shift+Alt+F)" }),
      action("Rename", () => this.rename(), { title: "Rename the word at the cursor (F2)" }),
      action("Look up", () => this.lookUp(), { title: "Go to where the word is defined (F12)" }),
      action("Files…", () => fileMenu(studio, this)),
    );
    studio.addEventListener("open", () => this.editor.forget());
    studio.addEventListener(
      "show",
      guarded(() => this.#show()),
    );
    studio.addEventListener("change", () => this.#refresh());
    checking.addEventListener("news", () => this.#mark());
  }

  /** Counted from 1. */
  get line() {
    return this.editor.view.state.doc.lineAt(this.editor.cursor).number;
  }

  async format() {
    const { path, edition } = this.studio;
    const edits = await this.#ask("formatting");
    if (!edits) throw new Error("Mend this file's errors first.");
    if (!edits.length) toast("It is neat already.");
    this.#apply({ [path]: edits }, edition);
  }

  async rename() {
    const place = {
      file: this.studio.path,
      ...placeIn(this.editor.view.state, this.editor.cursor),
    };
    const { placeholder } = await this.#ask("prepare_rename");
    const name = textInput(placeholder);
    form(`Rename ${placeholder}`, [field("Its new name, everywhere", name)], "Rename", async () => {
      const { edition } = this.studio;
      const { changes } = await this.studio.call("typing", "rename", {
        ...place,
        name: name.value,
      });
      this.#apply(changes, edition);
    });
  }

  async lookUp() {
    const found = await this.#ask("definition");
    if (!found) throw new Error("Put the cursor on one of the game's words first.");
    this.studio.show(found.uri, found.range);
  }

  /** @param {string} name @returns {Promise<any>} */
  #ask(name) {
    const { path, pack } = this.studio;
    if (!/\.rules$/i.test(path) || typeof pack.files.get(path) !== "string") {
      throw new Error("That works in this pack's .rules files.");
    }
    return this.editor.hooks.ask(name, this.editor.view.state, this.editor.cursor);
  }

  /** @param {Record<string, Edit[]>} edits @param {string} edition That for which they were made. */
  #apply(edits, edition) {
    const { pack } = this.studio;
    if (edition !== this.studio.edition) throw new Error("The text changed meanwhile. Try again.");
    const changes = Object.entries(edits).map(([path, each]) => {
      const text = pack.files.get(path);
      if (typeof text !== "string") throw new Error(`${shortName(path)} cannot be edited here.`);
      return [path, edited(text, each)];
    });
    pack.change(Object.fromEntries(changes));
  }

  async #show() {
    const { path, place } = this.studio;
    if (isOthers(path)) {
      const { text } = await this.studio.call("game", "source", { file: path });
      if (path !== this.studio.path) return;
      this.editor.show(path, text, { readOnly: true });
    }
    this.#refresh();
    if (place && this.editor.path === path) this.editor.select(place);
    this.#mark();
    this.dispatchEvent(new Event("move"));
  }

  #refresh() {
    const { path, pack, firstFile } = this.studio;
    const content = pack.files.get(path);
    if (content === undefined && !isOthers(path) && path !== firstFile) {
      return this.studio.show(firstFile);
    }
    const isText = typeof content === "string" || isOthers(path);
    byId("editor").hidden = !isText;
    byId("other").hidden = isText;
    if (typeof content === "string") this.editor.show(path, content);
    else if (content) put(byId("other"), otherFile(path, content.base64));
    this.#listFiles();
    byId("borrowed").hidden = !isOthers(path);
    if (!isOthers(path)) this.#lastOwn = path;
    else {
      const back = button(`Back to ${this.#lastOwn}`, () => this.studio.show(this.#lastOwn));
      put(byId("borrowed"), `${shortName(path)} can only be read.`, back);
    }
  }

  #listFiles() {
    const { path: shown, pack, firstFile } = this.studio;
    const paths = [...new Set([firstFile, ...[...pack.files.keys()].sort()])];
    const list = byId("files");
    const key = JSON.stringify([paths, shown]);
    if (list.dataset.key === key) return;
    list.dataset.key = key;
    const tabs = paths.map((path) =>
      button(path, () => this.studio.show(path), { "aria-current": `${path === shown}` }),
    );
    put(list, tabs);
    tabs[paths.indexOf(shown)]?.scrollIntoView({ block: "nearest", inline: "nearest" });
  }

  #mark() {
    if (!this.checking.isPlaced || this.editor.path !== this.studio.path) return;
    this.editor.mark(this.checking.problems.filter(({ file }) => file === this.editor.path));
  }
}

/** @param {string} path @param {string} base64 */
function otherFile(path, base64) {
  const src = pictureAddress(path, base64);
  if (src)
    return [
      h("img", { src, alt: path }),
      h("p", null, "To use it: ", h("code", null, `image: "${path}"`)),
    ];
  const words = /\.(xls.?|ods)$/i.test(path)
    ? "is a spreadsheet. The Cards tab shows what it holds. Change it in your spreadsheet program"
    : "cannot be edited here, as it is not Unicode text. Change it elsewhere";
  return h("p", null, `${path} ${words}, and drop the new copy on this page.`);
}
