// What is printed: the card at the cursor, the pack's sheets, and the list of the game's words.

import { dialog, h, put } from "../../../tools/table/page/dom.js";
import { waiting } from "./layout.js";
import { action, byId, debounced, inertFrame } from "./parts.js";
import { remark } from "./problems.js";

/** @import { Checking } from "./checking.js" */
/** @import { Pane } from "./layout.js" */
/** @import { Studio } from "./studio.js" */
/** @import { Writing } from "./writing.js" */

const MARGIN = 8;
/** Of the printed size. What would be smaller than this is scrolled. */
const SMALLEST = 0.65;

/**
 * @param {Studio} studio @param {Checking} checking @param {Writing} writing
 */
export function showPreviews(studio, checking, writing) {
  const node = byId("preview");
  let shown = "";
  /** @type {ReturnType<typeof fitted> | null} */
  let box = null;
  const draw = debounced(100, async () => {
    if (!checking.isSound) return;
    const { edition, path: file } = studio;
    const face = await studio.call("game", "face", { file, line: writing.line }).catch(() => null);
    if (edition !== studio.edition || (face?.html ?? "") === shown) return;
    shown = face?.html ?? "";
    box = face ? fitted(face.title, face.html, node) : null;
    put(node, box);
  });
  new ResizeObserver(() => box?.fit()).observe(node);
  writing.addEventListener("move", () => draw());
  checking.addEventListener("sound", () => draw({ now: true }));
  checking.addEventListener("news", () => node.classList.toggle("stale", !checking.isSound));
  studio.addEventListener("open", () => {
    shown = "";
    put(node);
  });
}

/** The card or mat, as large as there is `room` for. A click shows it at full size.
 * @param {string} title @param {string} html @param {HTMLElement} room */
function fitted(title, html, room) {
  const frame = inertFrame(title, html);
  Object.assign(frame, { inert: true });
  const enlarge = () => dialog(title, inertFrame(title, html));
  const box = h("button", { onclick: enlarge, title: `${title}, as it will print` }, frame);
  const fit = () => {
    const face = frame.contentDocument?.querySelector("article")?.getBoundingClientRect();
    if (!face?.width) return;
    const [width, height] = [room.clientWidth - 2 * MARGIN, room.clientHeight - 2 * MARGIN];
    const high = height / face.height;
    const scale = Math.min(width / face.width, high < SMALLEST ? 1 : high);
    const x = (room.clientWidth - scale * face.width) / 2 - scale * face.x;
    const y = MARGIN - scale * face.y;
    box.style.height = `${Math.floor(scale * face.height) + 2 * MARGIN}px`;
    frame.style.transform = `translate(${x}px, ${y}px) scale(${scale})`;
    frame.style.clipPath = `xywh(${face.x}px ${face.y}px ${face.width}px ${face.height}px)`;
    frame.style.visibility = "visible";
  };
  frame.onload = fit;
  return Object.assign(box, { fit });
}

/** @param {Studio} studio @param {Checking} checking @returns {Pane} */
export function cardsPane(studio, checking) {
  const pane = pagePane(studio, checking, "Cards", "cards");
  async function print() {
    if (!(await checking.passes())) throw new Error("Mend the problems in the text first.");
    (await pane.draw())?.contentWindow?.print();
  }
  return { ...pane, tools: [action("Print", print, { class: "primary" })] };
}

/** @param {Studio} studio @param {Checking} checking @returns {Pane} */
export const wordsPane = (studio, checking) => pagePane(studio, checking, "Words", "words");

/** A pane that shows a page, which is written anew while it is in view.
 * @param {Studio} studio @param {Checking} checking @param {string} name @param {string} which */
function pagePane(studio, checking, name, which) {
  const node = h(".page");
  /** @type {HTMLIFrameElement | null} */
  let frame = null;
  let drawn = "";

  async function draw() {
    const { edition } = studio;
    if (node.hidden || !checking.isSound || drawn === edition) return frame;
    const page = await studio.call("game", which).catch((error) => ({ error }));
    if (edition !== studio.edition) return frame;
    if ("html" in page) {
      const top = frame?.contentWindow?.scrollY ?? 0;
      const fresh = inertFrame(name, page.html);
      [frame, drawn] = [fresh, edition];
      const warnings = page.warnings.map((/** @type {any} */ each) => remark(studio, each));
      put(node, warnings.length > 0 && h(".remarks", { tabindex: 0 }, warnings), fresh);
      await new Promise((done) => fresh.addEventListener("load", done));
      fresh.contentWindow?.scrollTo(0, top);
    } else put(node, waiting(h("pre", null, page.error.message)));
    return frame;
  }

  checking.addEventListener("sound", draw);
  studio.addEventListener("open", () => {
    frame = null;
    put(node, waiting("This shows when the text has no problems."));
  });
  return { name, node, draw, onShow: draw };
}
