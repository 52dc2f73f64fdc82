// Starts the page of `rulesdsl serve`, which reaches its tables over HTTP.

import { startTable } from "./app.js";

/** @type {import("./types").Transport} */
async function overHttp(name, body, signal) {
  const headers = { "Content-Type": "application/json" };
  const request = { method: "POST", headers, body: JSON.stringify(body), signal };
  const response = await fetch(`api/${name}`, request);
  const { status } = response;
  const type = response.headers.get("Content-Type") ?? "";
  if (type.startsWith("application/json")) return { status, body: await response.json() };
  if (type.startsWith("text/plain")) return { status, body: { error: await response.text() } };
  if (status >= 500) throw new Error("A proxy has no answer.");
  return { status, body: { error: `The request was refused on its way, with status ${status}.` } };
}

startTable(/** @type {HTMLElement} */ (document.getElementById("app")), overHttp);
