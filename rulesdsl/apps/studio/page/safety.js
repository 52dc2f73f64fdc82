// Says whether the work is stored, offers a way out when it is not, and brings versions back.

import { button, dialog, h, put } from "../../../tools/table/page/dom.js";
import { isFull } from "./database.js";
import { versionsOf } from "./history.js";
import { action, byId, withCode } from "./parts.js";
import { downloadPack } from "./sharing.js";

/** @import { Version } from "./history.js" */
/** @import { Studio } from "./studio.js" */

/** @param {Studio} studio */
export function showStorage(studio) {
  const { folder } = studio.site;
  const saved = h("span");
  const versions = action("Earlier versions", () => showVersions(studio), { class: "link" });
  put(byId("saved"), saved, versions);
  let shown = "";
  const show = () => {
    const { isSaved, trouble, clashes } = studio.pack;
    const isStuck = !isSaved && (trouble || clashes.size);
    saved.className = isStuck ? "bad" : "";
    saved.textContent = isSaved
      ? `Saved in ${folder || "this browser"}`
      : isStuck
        ? "Not saved"
        : "Saving…";
    const key = JSON.stringify([!isSaved && trouble?.message, [...clashes.keys()]]);
    if (key === shown) return;
    shown = key;
    const banners = [...clashes.keys()].map((path) => clashBanner(studio, path));
    put(byId("banners"), !isSaved && trouble && troubleBanner(studio, trouble), banners);
  };
  studio.addEventListener("storage", show);
  studio.addEventListener("open", show);
  // Without this, a browser that is short of room may clear the store.
  studio.addEventListener("change", () => folder || navigator.storage?.persist?.(), { once: true });
}

/** @param {Studio} studio @param {Error} trouble */
function troubleBanner(studio, trouble) {
  const cause = isFull(trouble) ? "This browser's storage is full." : trouble.message;
  return h(
    ".banner",
    null,
    withCode(`Your last changes are not saved. ${cause} What was saved before is safe.`),
    action("Download the pack", () => downloadPack(studio)),
  );
}

/** @param {Studio} studio @param {string} path */
function clashBanner({ pack, site }, path) {
  const who = site.folder ? "another tab or program" : "another tab";
  return h(
    ".banner",
    null,
    `${path} was changed in ${who} too. The text that you do not keep stays in Earlier versions.`,
    button("Keep this text", () => pack.settle(path, { keepMine: true })),
    button("Take the other", () => pack.settle(path, { keepMine: false })),
  );
}

/** @param {Studio} studio */
async function showVersions(studio) {
  const { pack } = studio;
  await pack.queue;
  const versions = await versionsOf(pack.historyKey);
  const text = h("pre", { tabindex: 0 });
  let picked = versions[0];
  /** @param {Version} version */
  function pick(version) {
    picked = version;
    const now = new Set(String(pack.files.get(version.path) ?? "").split("\n"));
    const lines =
      typeof version.content === "string" ? version.content.split("\n") : ["(It is not text.)"];
    put(
      text,
      lines.map((line) => (now.has(line) ? `${line}\n` : h("mark", null, `${line}\n`))),
    );
    text.querySelector("mark")?.scrollIntoView({ block: "center" });
    rows.forEach((row, index) => {
      row.ariaCurrent = String(versions[index] === version);
    });
  }
  const rows = versions.map((version) => {
    const when = new Date(version.when).toLocaleString([], {
      dateStyle: "medium",
      timeStyle: "medium",
    });
    return h("button", { onclick: () => pick(version) }, h("b", null, version.path), when);
  });
  function restore() {
    pack.change({ [picked.path]: picked.content });
    studio.show(picked.path);
    box.close();
  }
  const box = picked
    ? dialog(
        "Earlier versions",
        h(".versions", null, h("nav", { "aria-label": "Versions" }, rows), text),
        h("p.note", null, "Marked lines are not in the file now. The present text is kept too."),
        button("Bring this version back", restore, { class: "primary" }),
      )
    : dialog("Earlier versions", h("p", null, "There are none yet. They are kept as you edit."));
  if (picked) pick(picked);
}
