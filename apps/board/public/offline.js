// Service worker that caches the board's HTML and static assets, so the page can reload offline.
const PAGE_URL = self.registration.scope;
const openCache = () => caches.open("gesso-board");

/**
 * Caches the page only after all assets that it references are cached, so the cached page is always
 * complete. Then evicts the assets of earlier builds.
 */
async function cachePage(response) {
  const cache = await openCache();
  const html = await response.clone().text();
  if (!html.includes('id="app"') || html === (await (await cache.match(PAGE_URL))?.text())) return;
  const assetUrls = (html.match(/static\/[^"]+/g) ?? []).map((path) => PAGE_URL + path);
  await cache.addAll(assetUrls);
  await cache.put(PAGE_URL, response);
  for (const { url } of await cache.keys())
    if (url !== PAGE_URL && !assetUrls.includes(url)) await cache.delete(url);
}

async function fetchPageNetworkFirst(event) {
  const response = await fetch(event.request).catch(() => Response.error());
  if (response.ok) event.waitUntil(cachePage(response.clone()));
  const isServerUnavailable = response.type === "error" || response.status >= 500;
  return (isServerUnavailable && (await (await openCache()).match(PAGE_URL))) || response;
}

async function fetchAssetCacheFirst(request) {
  const cache = await openCache();
  const cachedResponse = await cache.match(request, { ignoreVary: true });
  if (cachedResponse) return cachedResponse;
  const response = await fetch(request);
  if (response.ok) await cache.put(request, response.clone());
  return response;
}

self.addEventListener("install", (event) => {
  event.waitUntil(fetch(PAGE_URL).then(cachePage));
  self.skipWaiting();
});

self.addEventListener("fetch", (event) => {
  const [url] = event.request.url.split(/[?#]/);
  if (url === PAGE_URL) event.respondWith(fetchPageNetworkFirst(event));
  else if (url.startsWith(`${PAGE_URL}static/`))
    event.respondWith(fetchAssetCacheFirst(event.request));
});
