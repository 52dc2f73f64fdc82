// The table, in the studio's frame.

import { startTable } from "../../../tools/table/page/app.js";

const frame = /** @type {any} */ (frameElement);
if (frame?.transport) {
  frame.watch(window);
  startTable(/** @type {HTMLElement} */ (document.getElementById("app")), frame.transport);
} else location.replace("./");
