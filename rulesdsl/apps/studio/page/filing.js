// Adds, renames and removes a pack's files, and takes in those that are dropped on the page.

import { dialog, h, toast } from "../../../tools/table/page/dom.js";
import { bytesOf, isPlainPath } from "./files.js";
import { action, choice, field, form, guarded, textInput } from "./parts.js";
import { contentOf, filePicker, MOST_BYTES, openZip } from "./sharing.js";

/** @import { Studio } from "./studio.js" */
/** @import { Writing } from "./writing.js" */

const MANIFEST = "pack.yaml";
/** @type {Record<string, string>} */
const PICTURES = { png: "png", jpg: "jpeg", jpeg: "jpeg" };
const OTHER_PICTURES = /\.(avif|bmp|gif|heic|heif|psd|svg|tiff?|webp)$/i;
const pictureType = (/** @type {string} */ path) =>
  PICTURES[path.replace(/.*\./, "").toLowerCase()];

/** Null if it is no picture. @param {string} path @param {string} base64 */
export const pictureAddress = (path, base64) =>
  pictureType(path) ? `data:image/${pictureType(path)};base64,${base64}` : null;

/** @param {Studio} studio @param {Writing} writing */
export function acceptDrops(studio, writing) {
  const hasFiles = (/** @type {DragEvent} */ event) => event.dataTransfer?.types.includes("Files");
  addEventListener("dragover", (event) => hasFiles(event) && event.preventDefault());
  addEventListener("drop", (event) => {
    if (!hasFiles(event)) return;
    event.preventDefault();
    const files = [...(event.dataTransfer?.files ?? [])];
    guarded(async () => {
      for (const file of files) await takeIn(studio, writing, file);
    })();
  });
}

/** @param {Studio} studio @param {Writing} writing */
export function fileMenu(studio, writing) {
  const { pack, path } = studio;
  /** @param {string} label @param {() => unknown} act */
  const item = (label, act) =>
    action(label, () => {
      box.close();
      return act();
    });
  const picker = filePicker("Add a spreadsheet, picture or other file…", "", (file) => {
    box.close();
    return takeIn(studio, writing, file);
  });
  const isLoose = pack.files.has(path) && path !== MANIFEST;
  const box = dialog(
    "Files",
    h(
      ".menu",
      null,
      item("New file…", () => askName(studio, "New file", "more.rules", "")),
      picker,
      isLoose && item(`Rename ${path}…`, () => askName(studio, "Rename the file", path, path)),
      isLoose && item(`Remove ${path}`, () => remove(studio, path)),
      studio.store.remove && item(`Delete the pack ${pack.id}…`, () => deletePack(studio)),
    ),
    h("p.note", null, "You can also drop files anywhere on the text."),
  );
}

/** @param {Studio} studio @param {string} path */
function remove(studio, path) {
  studio.pack.change({ [path]: null });
  toast(`${path} is removed. Earlier versions can bring it back.`);
}

/** @param {Studio} studio */
function deletePack(studio) {
  const { id } = studio.pack;
  const words = `${id} and its earlier versions will be gone for good. Download it first to keep a copy.`;
  form(`Delete ${id}?`, [h("p", null, words)], "Delete", () => studio.removePack());
}

/** @param {Studio} studio @param {string} title @param {string} offered @param {string} old */
function askName(studio, title, offered, old) {
  const name = textInput(offered);
  form(title, [field("File name", name)], old ? "Rename" : "Create", () => {
    const typed = name.value.trim();
    const path = typed.includes(".") ? typed : `${typed}.rules`;
    if (path === old) return;
    refuseName(studio, path);
    studio.pack.change({ ...(old && { [old]: null }), [path]: studio.pack.files.get(old) ?? "" });
    studio.show(path);
  });
}

/** @param {Studio} studio @param {string} path */
function refuseName({ pack }, path) {
  if (!isPlainPath(path)) {
    throw new Error(`A file cannot be called ${path}: leave out \\ : * ? " < > | and a first dot.`);
  }
  const folded = `${path.toLowerCase()}/`;
  for (const other of pack.files.keys()) {
    const known = `${other.toLowerCase()}/`;
    if (known.startsWith(folded) || folded.startsWith(known)) {
      throw new Error(`The pack has ${other} already.`);
    }
  }
}

/** A file of the same name is replaced, and becomes an earlier version.
 * @param {Studio} studio @param {Writing} writing @param {File} file */
async function takeIn(studio, writing, file) {
  if (/\.zip$/i.test(file.name)) return openZip(studio, file);
  const { pack } = studio;
  const name = file.name.normalize();
  if (OTHER_PICTURES.test(name)) throw new Error(`Save ${name} as PNG or JPEG, and drop that.`);
  const known = [...pack.files.keys()].find((path) => `/${path}`.endsWith(`/${name}`));
  const path = known ?? (pictureType(name) ? `images/${name}` : name);
  if (!known) refuseName(studio, path);
  const others = [...pack.files].filter(([other]) => other !== path);
  if (others.reduce((size, [, each]) => size + bytesOf(each).length, file.size) > MOST_BYTES) {
    throw new Error(`${name} is too large: a pack may have ${MOST_BYTES / 1e6} MB in all.`);
  }
  const manifest = () => String(pack.files.get(MANIFEST) ?? "");
  const body = { file: path, content: await contentOf(file), manifest: manifest() };
  const { content, meanings } = await studio.call("game", "take_in", body);
  if (meanings?.length) {
    const list = choice(
      meanings.map((/** @type {any} */ m, /** @type {number} */ n) => [n, m.label]),
    );
    const note = h(
      "p.note",
      null,
      "Its first row names the columns. One is called name, and the others are fields.",
    );
    const box = form(`Add ${name}`, [field("Each row is", list), note], "Add", async () => {
      const asked = { file: path, manifest: manifest(), entry: meanings[Number(list.value)].entry };
      const listed = await studio.call("typing", "list_sheet", asked);
      pack.change({ [path]: content, [MANIFEST]: listed.manifest });
      studio.show(path);
    });
    return new Promise((done) => box.addEventListener("close", done));
  }
  const used = pictureType(path) && !known && (await pictured(studio, writing, path));
  pack.change({ [path]: content, ...used });
  if (used) toast(`The picture is added, as ${path}.`);
  else studio.show(path);
}

/** The text with the picture on the thing at the cursor, if there is one.
 * @param {Studio} studio @param {Writing} writing @param {string} picture */
async function pictured(studio, writing, picture) {
  const { path: file, pack } = studio;
  const text = pack.files.get(file);
  if (typeof text !== "string" || !writing.checking.isSound) return null;
  const found = await studio.call("game", "add_picture", { file, line: writing.line, picture });
  return found && pack.files.get(file) === text ? { [file]: found.text } : null;
}
