// Builds elements. A text only ever becomes a text node, so nothing that a pack says is markup.

/**
 * @typedef {Node | string | number | false | null | undefined | Children} Child
 * @typedef {Child[]} Children
 * @typedef {Record<string, unknown> | null} Props
 */

/** @param {Children} children @returns {(Node | string)[]} */
const flat = (children) =>
  children.flatMap((child) => {
    if (Array.isArray(child)) return flat(child);
    return typeof child === "number" ? `${child}` : child || [];
  });

/**
 * @template {HTMLElement | SVGElement} T
 * @param {T} node @param {Props} props @param {Children} children
 */
function fill(node, props, children) {
  for (const [name, value] of Object.entries(props ?? {})) {
    if (value === undefined || value === null || value === false) continue;
    if (name.startsWith("on"))
      node.addEventListener(name.slice(2), /** @type {() => void} */ (value));
    else if (name.startsWith("--")) node.style.setProperty(name, `${value}`);
    else node.setAttribute(name, value === true ? "" : `${value}`);
  }
  node.append(...flat(children));
  return node;
}

/**
 * `h("p.note", {title: "…"}, "text")`
 * @param {string} selector @param {Props} [props] @param {Children} children
 */
export function h(selector, props = null, ...children) {
  const [tag, ...classes] = selector.split(".");
  const node = fill(document.createElement(tag || "div"), props, children);
  node.classList.add(...classes.filter(Boolean));
  return node;
}

/** @param {string} tag @param {Props} props @param {Children} children */
export const svg = (tag, props, ...children) =>
  fill(document.createElementNS("http://www.w3.org/2000/svg", tag), props, children);

/** @param {Element} node @param {Children} children */
export const put = (node, ...children) => node.replaceChildren(...flat(children));

/** @param {Child} label @param {(event: MouseEvent) => unknown} onclick @param {Props} [props] */
export const button = (label, onclick, props = {}) =>
  fill(document.createElement("button"), { type: "button", onclick, ...props }, [label]);

/** @param {Props} props */
export const input = (props) => fill(document.createElement("input"), props, []);

/** @param {[value: string | number, label: string][]} options @param {unknown} chosen @param {Props} props */
export const select = (options, chosen, props) =>
  fill(
    document.createElement("select"),
    props,
    options.map(([value, label]) => h("option", { value, selected: value === chosen }, label)),
  );

/** @param {ParentNode} root @param {string} selector */
export const all = (root, selector) =>
  /** @type {HTMLElement[]} */ ([...root.querySelectorAll(selector)]);

/** @param {string[]} lines */
export const paragraphs = (lines) => lines.map((line) => h("p", null, line));

let toastTimer = 0;
/** @param {string} text */
export function toast(text) {
  const [node] = all(document, "#toast");
  put(node, text);
  clearTimeout(toastTimer);
  toastTimer = setTimeout(() => put(node), 6000);
}

/** @param {string} title @param {Children} children */
export function dialog(title, ...children) {
  const node = document.createElement("dialog");
  const props = {
    "aria-label": title,
    onclose: () => node.remove(),
    onclick: (/** @type {Event} */ event) => event.target === node && node.close(),
  };
  const head = h(
    ".head",
    null,
    h("h2", null, title),
    button("Close", () => node.close()),
  );
  document.body.append(fill(node, props, [head, h(".inside", { tabindex: 0 }, children)]));
  node.showModal();
  return node;
}

/**
 * Shows an error: one of several lines stays until it is closed.
 * @param {Error} error
 */
export function complain(error) {
  if (error.message.includes("\n")) dialog("That did not work", h("pre", null, error.message));
  else toast(error.message);
}

/** @param {number} ms */
export const sleep = (ms) => new Promise((done) => setTimeout(done, ms));

/** Whether the window is too narrow for the table to have the question and the log beside it. */
export const isNarrow = () => matchMedia("(max-width: 1000px)").matches;
