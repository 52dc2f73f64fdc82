// A pack comes and goes as a link or a zip.

import { dialog, h, put, toast } from "../../../tools/table/page/dom.js";
import { download, isSame, toBase64 } from "./files.js";
import { holdsPack, linkTo, packIn } from "./links.js";
import { action, byId, field, guarded } from "./parts.js";
import { isLocal } from "./site.js";

/** @import { Checking } from "./checking.js" */
/** @import { Studio } from "./studio.js" */

export const MOST_BYTES = 20_000_000;

/** @param {Studio} studio @param {Checking} checking */
export function showSharing(studio, checking) {
  const upload = filePicker("Upload a zip", ".zip", (file) => openZip(studio, file));
  put(
    byId("sharing"),
    upload,
    action("Download", () => downloadPack(studio), { title: "This pack, as a zip" }),
    action("Share", () => share(studio, checking), { class: "primary" }),
  );
}

/** @param {string} label @param {string} accept @param {(file: File) => Promise<unknown>} take */
export function filePicker(label, accept, take) {
  const input = /** @type {HTMLInputElement} */ (
    h("input", { type: "file", accept, hidden: true })
  );
  input.onchange = guarded(async () => {
    const [file] = input.files ?? [];
    input.value = "";
    if (file) await take(file);
  });
  return [action(label, () => input.click()), input];
}

/** @param {File} file */
export async function contentOf(file) {
  if (file.size > MOST_BYTES) {
    throw new Error(`${file.name} is too large: a pack may have ${MOST_BYTES / 1e6} MB.`);
  }
  return { base64: toBase64(new Uint8Array(await file.arrayBuffer())) };
}

/** @param {Studio} studio @param {File} file */
export async function openZip(studio, file) {
  const { name, files } = await studio.call("typing", "from_zip", { zip: await contentOf(file) });
  await studio.add(name, files);
  toast(`${file.name} is open, as the pack ${studio.pack.id}.`);
}

/** @param {Studio} studio */
export async function downloadPack(studio) {
  const { id, files, stored } = studio.pack;
  const paths = [...files.keys(), ...stored.keys()].filter(
    (p) => !isSame(files.get(p), stored.get(p)),
  );
  const unsaved = Object.fromEntries(paths.map((path) => [path, files.get(path) ?? null]));
  const { zip } = await studio.call("typing", "to_zip", { unsaved });
  download(`${id.split("/").at(-1)}.zip`, zip);
}

/** Whether the address had a pack, which is now open beside the others. @param {Studio} studio */
export async function openLink(studio) {
  const { hash } = location;
  if (!holdsPack(hash)) return false;
  // Each is about the pack that was open.
  for (const box of document.querySelectorAll("dialog")) box.close();
  const { name, files } = await packIn(hash).catch((error) => {
    dialog("This link cannot be opened", h("p", null, error.message));
    return { name: "", files: null };
  });
  const { folder } = studio.site;
  // Any page can send a browser to a link, and this one would write to the disk.
  if (!files || (folder && !confirm(`Add the pack ${name} to ${folder}?`))) return false;
  await studio.add(name, files);
  return true;
}

/** @param {Studio} studio @param {Checking} checking */
async function share(studio, checking) {
  const { id, files } = studio.pack;
  const link = await linkTo(String(id.split("/").at(-1)), Object.fromEntries(files));
  const asZip = action("Download a zip", () => downloadPack(studio));
  if (!link) {
    const words = "This pack is too large for a link. Send it as a zip: your friend can upload it.";
    return dialog("Share", h("p", null, words), asZip);
  }
  const text = /** @type {HTMLInputElement} */ (h("input", { readonly: true, value: link }));
  text.onfocus = () => text.select();
  async function copy() {
    text.focus();
    await navigator.clipboard.writeText(text.value);
    toast("The link is copied.");
  }
  const hasErrors = checking.isCurrent && !checking.isSound;
  dialog(
    "Share",
    h("p", null, "This link holds the whole pack as it is now. It opens ready to play, as a copy."),
    field("Link", text),
    hasErrors && h("p.bad", null, "The pack has problems, so it cannot be played yet."),
    isLocal() &&
      h(
        "p.note",
        null,
        "This studio is on your own computer, so the link opens only here. For a friend elsewhere, download a zip.",
      ),
    h(
      ".row",
      null,
      navigator.clipboard && action("Copy the link", copy, { class: "primary" }),
      asZip,
    ),
  );
  text.focus();
}
