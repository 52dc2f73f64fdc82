// Small parts that the panes and dialogs share.

import { button, complain, dialog, h } from "../../../tools/table/page/dom.js";

/** @param {string} id */
export const byId = (id) => /** @type {HTMLElement} */ (document.getElementById(id));

/** A message, with what stands in backquotes as code. @param {string} message */
export function withCode(message) {
  const parts = message.split(/`([^`]*)`/);
  return h(
    "span.message",
    null,
    parts.map((part, n) => (n % 2 ? h("code", null, part) : part)),
  );
}

/** @param {number} count @param {string} noun */
export const counted = (count, noun) =>
  `${count.toLocaleString("en")} ${noun}${count === 1 ? "" : "s"}`;

/** The start of a line, counted from 1. @param {number} line */
export function lineRange(line) {
  const start = { line: line - 1, character: 0 };
  return { start, end: start };
}

/** For a click: whatever goes wrong is shown. @param {() => unknown} act */
export function guarded(act) {
  return async () => {
    try {
      await act();
    } catch (error) {
      complain(/** @type {Error} */ (error));
    }
  };
}

/** @param {string} label @param {() => unknown} act @param {Record<string, any>} [props] */
export const action = (label, act, props) => button(label, guarded(act), props);

/** @param {string} label @param {HTMLElement} control */
export const field = (label, control) => h("label.field", null, h("span", null, label), control);

/** @param {string} value */
export const textInput = (value) =>
  /** @type {HTMLInputElement} */ (h("input", { value, required: true, autocomplete: "off" }));

/** @param {[string, string][]} options Values and their labels. */
export function choice(options) {
  const nodes = options.map(([value, label]) => h("option", { value }, label));
  return /** @type {HTMLSelectElement} */ (h("select", null, nodes));
}

/**
 * A dialog that closes when `submit` has worked, and otherwise says why it has not.
 * @param {string} title @param {(Node | false)[]} fields @param {string} verb
 * @param {() => unknown} submit
 */
export function form(title, fields, verb, submit) {
  const note = h("p.note", { role: "alert" });
  const go = /** @type {HTMLButtonElement} */ (h("button.primary", null, verb));
  /** @param {Event} event */
  async function onsubmit(event) {
    event.preventDefault();
    go.disabled = true;
    note.replaceChildren("One moment…");
    try {
      await submit();
      box.close();
    } catch (error) {
      note.replaceChildren(h("span.bad", null, withCode(/** @type {Error} */ (error).message)));
    }
    go.disabled = false;
  }
  const box = dialog(title, h("form", { onsubmit }, fields, note, go));
  const first = box.querySelector("input:not([type]), form select");
  if (first instanceof HTMLElement) first.focus();
  if (first instanceof HTMLInputElement) first.select();
  return box;
}

/** A page that Python wrote. It can run no script. @param {string} title @param {string} html */
export function inertFrame(title, html) {
  const props = { title, sandbox: "allow-same-origin allow-modals" };
  const frame = /** @type {HTMLIFrameElement} */ (h("iframe", props));
  frame.srcdoc = html;
  frame.addEventListener("load", () => keepLinksInside(frame));
  return frame;
}

/** There, a link to a part of the page would load the studio. @param {HTMLIFrameElement} frame */
function keepLinksInside({ contentDocument: page }) {
  for (const link of page?.querySelectorAll("a[href]") ?? []) {
    const address = String(link.getAttribute("href"));
    if (!address) link.remove();
    link.addEventListener("click", (event) => {
      event.preventDefault();
      page?.getElementById(decodeURIComponent(address.split("#")[1] ?? ""))?.scrollIntoView();
    });
  }
}

/** Runs `work` when asked, after `delay`; asked while it runs, it runs once more afterwards.
 * @param {number} delay @param {() => Promise<void>} work */
export function debounced(delay, work) {
  /** @type {ReturnType<typeof setTimeout> | undefined} */
  let timer;
  let isRunning = false;
  let isWanted = false;
  async function run() {
    isWanted = isRunning;
    if (isRunning) return;
    isRunning = true;
    try {
      await work();
    } finally {
      isRunning = false;
      if (isWanted) run();
    }
  }
  return ({ now = false } = {}) => {
    clearTimeout(timer);
    isWanted = false;
    timer = setTimeout(run, now ? 0 : delay);
  };
}
