// The service worker: it keeps the whole site, so that it opens with no network. A new edition is
// fetched in the background, and takes over when the site's only tab asks it to.

/** Filled in when the site is written. @type {{edition: string, files: string[]}} */
const SITE = JSON.parse("{}");
/** TypeScript cannot know a page's globals and a service worker's at once. @type {any} */
const worker = globalThis;
const FAMILY = `rulesdsl site ${new URL(worker.registration.scope).pathname} `;
const CACHE = FAMILY + SITE.edition;

async function install() {
  const requests = SITE.files.map((file) => new Request(file, { cache: "no-cache" }));
  await (await caches.open(CACHE)).addAll(requests);
}

async function activate() {
  const old = (await caches.keys()).filter((name) => name.startsWith(FAMILY) && name !== CACHE);
  await Promise.all([...old.map((name) => caches.delete(name)), worker.clients.claim()]);
}

/** @param {Request} request */
async function answer(request) {
  const url = request.url.replace(/[?#].*/, "").replace(/\/$/, "/index.html");
  const kept = await caches.match(url, { cacheName: CACHE, ignoreVary: true });
  // A browser refuses a page that came by a redirect, as from index.html to its folder.
  return kept?.redirected ? new Response(kept.body, kept) : (kept ?? fetch(request));
}

worker.oninstall = (/** @type {any} */ event) => event.waitUntil(install());
worker.onactivate = (/** @type {any} */ event) => event.waitUntil(activate());
worker.onmessage = async () => {
  const tabs = await worker.clients.matchAll({ includeUncontrolled: true });
  const isOurs = (/** @type {any} */ tab) =>
    tab.frameType === "top-level" && tab.url.startsWith(worker.registration.scope);
  if (tabs.filter(isOurs).length < 2) worker.skipWaiting();
};
worker.onfetch = (/** @type {any} */ event) => {
  if (event.request.method === "GET") event.respondWith(answer(event.request));
};
