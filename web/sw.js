// Keeps one whole release in a cache. `foreword site` puts RELEASE, with each file's hash, above.

const worker = /** @type {ServiceWorkerGlobalScope} */ (/** @type {unknown} */ (self));
const { scope } = worker.registration;
const FAMILY = `foreword ${scope} `; // other sites on this origin have caches too
const CACHE = FAMILY + RELEASE.name;

async function fill() {
  const cache = await caches.open(CACHE);
  const older = (await caches.keys()).filter((name) => name.startsWith(FAMILY));
  const keep = async (/** @type {[string, string]} */ [name, integrity]) => {
    const url = scope + name;
    if (await cache.match(url)) return;
    // Files in folders are named by their content, so an older release's copy is as good.
    for (const cacheName of name.includes("/") ? older : []) {
      const copy = await caches.match(url, { cacheName });
      if (copy) return cache.put(url, copy);
    }
    const again = () => fetch(url, { integrity, cache: "reload" });
    await cache.put(url, await fetch(url, { integrity }).catch(again));
  };
  await Promise.all(Object.entries(RELEASE.files).map(keep));
}

async function dropOlder() {
  const names = (await caches.keys()).filter((name) => name.startsWith(FAMILY) && name !== CACHE);
  await Promise.all(names.map((name) => caches.delete(name)));
  await worker.clients.claim();
}

/** A new release waits while another tab might still need the old one's files. */
async function takeOver() {
  const tabs = await worker.clients.matchAll({ type: "window", includeUncontrolled: true });
  const isAlone = tabs.filter(({ url }) => nameOf(url) in RELEASE.files).length <= 1;
  if (isAlone) worker.skipWaiting();
  return isAlone;
}

/** @param {string} url */
const nameOf = (url) =>
  url.startsWith(scope) ? url.slice(scope.length).split(/[?#]/)[0] || "index.html" : "";

worker.addEventListener("install", (event) => event.waitUntil(fill()));
worker.addEventListener("activate", (event) => event.waitUntil(dropOlder()));

worker.addEventListener("message", (event) => {
  const task =
    event.data === "take over"
      ? takeOver()
      : fill().then(
          () => true,
          () => false,
        );
  event.waitUntil(task.then((done) => event.ports[0].postMessage(done)));
});

worker.addEventListener("fetch", (event) => {
  const name = nameOf(event.request.url);
  if (event.request.method !== "GET" || !Object.hasOwn(RELEASE.files, name)) return;
  const cached = caches.match(scope + name, { cacheName: CACHE }).catch(() => undefined);
  event.respondWith(cached.then((response) => response ?? fetch(event.request)));
});
