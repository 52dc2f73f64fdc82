// A web worker with one Python in it. It answers calls in the order in which they come.

import { Players } from "./players.js";
import { putFiles, startPython } from "./python.js";

const PACKS = "/packs";
const STOPPED =
  "The engine stopped. Your text is safe. Try again, with fewer tabs open if memory is short, or in a newer browser.";
/** TypeScript cannot know a page's globals and a worker's at once. @type {any} */
const worker = globalThis;

/** @param {string} engine */
async function start(engine) {
  const python = await startPython(engine);
  const players = new Players(engine);
  const answer = python.pyimport("rulesdsl.apps.studio.browser").start(PACKS, players);
  worker.postMessage({ isUp: true });
  return { python, players, answer };
}

/** @type {ReturnType<typeof start>} */
let started;
let queue = Promise.resolve();

/** @param {any} message */
async function take({ name, body, changes }) {
  const { python, players, answer } = await started;
  putFiles(python, PACKS, changes);
  if (name === "balance_step") await players.news();
  worker.postMessage(JSON.parse(answer(name, JSON.stringify(body))));
}

/** @param {any} error */
function die(error) {
  console.error(error);
  worker.postMessage({ fatal: STOPPED });
}

worker.onmessage = (/** @type {MessageEvent} */ { data }) => {
  if (data.engine) started = start(data.engine);
  else queue = queue.then(() => take(data)).catch(die);
};
