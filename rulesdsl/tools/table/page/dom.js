// Builds elements. A text only ever becomes a text node, so nothing that a pack says is markup.

function fill(node, props, children) {
  for (const [name, value] of Object.entries(props ?? {})) {
    if (value === undefined || value === null || value === false) continue;
    if (name.startsWith("on")) node.addEventListener(name.slice(2), value);
    else if (name.startsWith("--")) node.style.setProperty(name, value);
    else node.setAttribute(name, value === true ? "" : value);
  }
  node.append(...flat(children));
  return node;
}

function flat(children) {
  return children.flat(Infinity).filter((child) => child || child === 0);
}

/** `h("p.note", {title: "…"}, "text")` */
export function h(selector, props, ...children) {
  const [tag, ...classes] = selector.split(".");
  const node = fill(document.createElement(tag || "div"), props, children);
  node.classList.add(...classes.filter(Boolean));
  return node;
}

export function svg(tag, props, ...children) {
  return fill(document.createElementNS("http://www.w3.org/2000/svg", tag), props, children);
}

export function put(node, ...children) {
  node.replaceChildren(...flat(children));
}

export function button(label, onclick, props = {}) {
  return h("button", { type: "button", onclick, ...props }, label);
}

let toastTimer;
export function toast(text) {
  const node = document.getElementById("toast");
  node.textContent = text;
  clearTimeout(toastTimer);
  toastTimer = setTimeout(() => put(node), 5000);
}

export function dialog(title, ...children) {
  const close = button("Close", () => node.close());
  const node = h(
    "dialog",
    {
      "aria-label": title,
      onclose: () => node.remove(),
      onclick: (event) => event.target === node && node.close(),
    },
    h("header", null, h("h2", null, title), close),
    h(".inside", null, children),
  );
  document.body.append(node);
  node.showModal();
  return node;
}

/** Shows an error: one of several lines stays until it is closed. */
export function complain(error) {
  if (error.message.includes("\n")) dialog("That did not work", h("pre", null, error.message));
  else toast(error.message);
}

export const sleep = (ms) => new Promise((done) => setTimeout(done, ms));
