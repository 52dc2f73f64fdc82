// The tabs beside the text, and the divider between the two.

import { button, h, put } from "../../../tools/table/page/dom.js";
import { byId } from "./parts.js";

/** @import { Studio } from "./studio.js" */

/**
 * @typedef {object} Pane
 * @property {string} name
 * @property {HTMLElement} node It is `hidden` while another is shown.
 * @property {HTMLElement[]} [tools]
 * @property {() => void} [onShow]
 */

/** On a narrow screen, the text is one more tab. */
const TEXT = "Text";

/** @param {Studio} studio @param {Pane[]} panes */
export function showPanes(studio, panes) {
  const names = [TEXT, ...panes.map(({ name }) => name)];
  const tabs = names.map((name) => button(name, () => select(name), { role: "tab", name }));
  put(byId("tabs"), tabs);
  for (const { name, node } of panes) {
    node.classList.add("pane");
    Object.assign(node, { role: "tabpanel", ariaLabel: name });
    byId("seeing").append(node);
  }

  /** @param {string} name */
  function select(name) {
    document.body.classList.toggle("writing", name === TEXT);
    const shown = panes.find((pane) => pane.name === name);
    if (!shown) return;
    for (const pane of panes) pane.node.hidden = pane !== shown;
    tabs.forEach((tab, index) => {
      tab.ariaSelected = String(names[index] === name);
    });
    put(byId("tab-tools"), shown.tools ?? []);
    shown.onShow?.();
  }

  select(panes[0].name);
  select(TEXT);
  studio.addEventListener("show", () => studio.place && select(TEXT));
  divide(byId("divider"));
  return { select };
}

/** @param {HTMLElement} divider */
function divide(divider) {
  /** @param {number} percent */
  const move = (percent) => {
    divider.ariaValueNow = String(Math.round(Math.min(80, Math.max(20, percent))));
    byId("panes").style.setProperty("--text", `${divider.ariaValueNow}%`);
  };
  divider.onpointerdown = (event) => divider.setPointerCapture(event.pointerId);
  divider.onpointermove = (event) => {
    if (divider.hasPointerCapture(event.pointerId)) move((100 * event.clientX) / innerWidth);
  };
  divider.onkeydown = ({ key }) => {
    if (key === "ArrowLeft" || key === "ArrowRight") {
      move(Number(divider.ariaValueNow) + (key === "ArrowLeft" ? -4 : 4));
    }
  };
}

/** What a pane shows while it has nothing else. @param {(string | Node)[]} children */
export const waiting = (...children) => h(".waiting", null, children);
