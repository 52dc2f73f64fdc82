// Starts Pyodide in a worker. The first start leaves a snapshot of its memory, with our modules
// imported, from which later ones take a tenth of the time.

import { SITE, SNAPSHOTS } from "./database.js";
import { bytesOf } from "./files.js";

/** @import { PyodideAPI } from "pyodide" */
/** @import { Content } from "./files.js" */

const HOME = new URL("pyodide/", SITE).href;
const LIBRARY = "/lib/rulesdsl";
const IMPORTS = `
import sys
sys.path.insert(0, "${LIBRARY}")
from rulesdsl.apps.studio import browser
browser.prepare()
`;

/** @param {PyodideAPI} python @param {string} folder @param {[string, Content | null][]} files */
export function putFiles({ FS }, folder, files) {
  for (const [name, content] of files) {
    const path = `${folder}/${name}`;
    if (content === null) FS.unlink(path);
    else {
      FS.mkdirTree(path.slice(0, path.lastIndexOf("/")));
      FS.writeFile(path, bytesOf(content));
    }
  }
}

/** Not every host compresses what it serves, so the large files come compressed. @param {string} path */
async function unpacked(path) {
  const response = await fetch(new URL(`${path}.gzip`, SITE));
  if (!response.ok || !response.body) throw new Error(`${path} is missing.`);
  return new Response(response.body.pipeThrough(new DecompressionStream("gzip"))).arrayBuffer();
}

/** @param {string} path */
async function imported(path) {
  return import(URL.createObjectURL(new Blob([await unpacked(path)], { type: "text/javascript" })));
}

/** @param {string} engine @returns {Promise<PyodideAPI>} */
export async function startPython(engine) {
  const [{ loadPyodide }, { default: create }, wasm, lock, library] = await Promise.all([
    /** @type {Promise<typeof import("pyodide")>} */ (imported("pyodide/pyodide.mjs")),
    imported("pyodide/pyodide.asm.mjs"),
    unpacked("pyodide/pyodide.asm.wasm"),
    unpacked("pyodide/pyodide-lock.json"),
    unpacked("python.json"),
  ]);
  const files = Object.entries(JSON.parse(new TextDecoder().decode(library)));
  const fetchAsUsual = fetch;
  globalThis.fetch = async (url, options) =>
    String(url) === `${HOME}pyodide.asm.wasm`
      ? new Response(wasm, { headers: { "Content-Type": "application/wasm" } })
      : fetchAsUsual(url, options);

  /** @param {ArrayBuffer} [snapshot] */
  async function load(snapshot) {
    const python = await loadPyodide({
      indexURL: HOME,
      lockFileContents: new TextDecoder().decode(lock),
      _makeSnapshot: !snapshot,
      _loadSnapshot: snapshot,
      // A snapshot is larger than the memory that Pyodide starts with.
      createPyodideModule: async (settings) => {
        const module = await create(settings);
        if (snapshot) module.growMemory(snapshot.byteLength);
        return module;
      },
    });
    putFiles(python, LIBRARY, files);
    if (!snapshot) python.runPython(IMPORTS);
    return python;
  }

  const key = new URL(`snapshot-${engine}`, SITE);
  const find = async () => {
    const found = await globalThis.caches?.match(key, { cacheName: SNAPSHOTS });
    return found?.arrayBuffer();
  };
  /** One worker makes the snapshot, while the others wait for it. */
  async function findOrMake() {
    const snapshot = await find().catch(() => undefined);
    if (snapshot) return snapshot;
    const python = await load();
    await keep(key, python).catch(() => {}); // With no room for it, each start is a slow one.
    return python;
  }

  if (!navigator.locks) return load();
  const found = await navigator.locks.request(SNAPSHOTS, findOrMake);
  if (!(found instanceof ArrayBuffer)) return found;
  return load(found).catch(async () => {
    await caches.delete(SNAPSHOTS);
    return load();
  });
}

/** @param {URL} key @param {PyodideAPI} python */
async function keep(key, python) {
  const snapshot = /** @type {Uint8Array<ArrayBuffer>} */ (python.makeMemorySnapshot());
  await caches.delete(SNAPSHOTS);
  await (await caches.open(SNAPSHOTS)).put(key, new Response(snapshot));
}
