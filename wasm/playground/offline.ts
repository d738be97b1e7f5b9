// The service worker. It keeps a whole release, so that the site works offline. Online, the page itself always comes
// from the network, so a new release is used at the next load: it names its own assets by their hashes.

/** The build fills these in: a hash of the whole site, and the path of each file that is not in TEXTS. */
declare const RELEASE: string;
declare const FILES: string[];
/** The path of one file that holds all the lessons and exercises, which compress better together than apart. */
declare const TEXTS: string;

interface ExtendableEvent {
  request: Request;
  waitUntil(work: Promise<unknown>): void;
  respondWith(response: Promise<Response>): void;
}

const worker = self as unknown as {
  registration: ServiceWorkerRegistration;
  clients: { claim(): Promise<void> };
  skipWaiting(): Promise<void>;
  addEventListener(type: "install" | "activate" | "fetch", listener: (event: ExtendableEvent) => void): void;
};

const { scope } = worker.registration;
/** Several copies of the site may share an origin. */
const FAMILY = `redglass ${scope} `;
/** On a network that neither answers nor fails, the kept page is used after this long. */
const PATIENCE_MS = 3000;

worker.addEventListener("install", (event) => event.waitUntil(install()));
worker.addEventListener("activate", (event) => event.waitUntil(activate()));
worker.addEventListener("fetch", (event) => {
  if (event.request.method === "GET" && event.request.url.startsWith(scope)) event.respondWith(respond(event.request));
});

async function install(): Promise<void> {
  const cache = await caches.open(FAMILY + RELEASE);
  await cache.addAll(
    FILES.map((path) => new Request(path, { cache: isHashed(scope + path) ? "default" : "no-cache" })),
  );
  const texts: [path: string, content: string][] = await (await fetch(TEXTS)).json();
  await Promise.all(texts.map(([path, content]) => cache.put(path, new Response(content))));
  await worker.skipWaiting();
}

/** The release before this one stays, for tabs that still run it and may need to start its Worker again. */
async function activate(): Promise<void> {
  const older = (await caches.keys()).filter((name) => name.startsWith(FAMILY) && name !== FAMILY + RELEASE);
  await Promise.all(older.slice(0, -1).map((name) => caches.delete(name)));
  await worker.clients.claim();
}

function isHashed(url: string): boolean {
  return url.startsWith(`${scope}assets/`);
}

async function respond(request: Request): Promise<Response> {
  if (isHashed(request.url)) return (await caches.match(request.url)) ?? fetch(request);
  const path = request.url.replace(/[?#].*/, "").replace(/(?<=\/)index\.html$/, "");
  const kept = await caches.match(path, { cacheName: FAMILY + RELEASE });
  if (!kept) return fetch(request);
  const fresh = fetch(request, { cache: "no-cache" }).then(
    (response) => (response.status < 500 ? response : kept),
    () => kept,
  );
  return Promise.race([fresh, new Promise<Response>((resolve) => setTimeout(resolve, PATIENCE_MS, kept))]);
}

export {};
