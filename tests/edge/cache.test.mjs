// The HTTP cache between real clients and a real origin. Package httpcache tests its rules one by one.

import assert from "node:assert/strict";
import { once } from "node:events";
import { request } from "node:http";
import test from "node:test";
import { setTimeout as sleep } from "node:timers/promises";
import { gzipSync } from "node:zlib";
import { READ_ONLY_TOKEN, startEdge, startOrigin, TOKEN, times, until } from "./harness.mjs";

const [origin, stranger] = [await startOrigin(test), await startOrigin(test)];
const edge = await startEdge(test, { ORIGIN: origin.url });

const PUBLIC = { "Cache-Control": "max-age=600" };

/** Serves how often the path has been asked for. */
function serve(path, headers = PUBLIC, delay = 0) {
  origin.routes.set(path, async (_, response) => {
    const count = origin.to(path).length;
    await sleep(delay);
    response.writeHead(200, headers).end(`${count}`);
  });
}

async function visit(path, init) {
  const response = await edge.fetch(`/cache${path}`, { token: "", ...init });
  const { status, headers } = response;
  return { status, headers, body: await response.text(), cache: headers.get("Cache-Status") };
}

/** Sends the target as it is, where fetch would tidy it. */
async function rawStatus(target, path, headers) {
  const [response] = await once(request(target.url, { path, headers }).end(), "response");
  return response.resume().statusCode;
}

test("200 concurrent misses reach the origin once", async () => {
  serve("/hot", PUBLIC, 500);
  const responses = await Promise.all(times(200, () => visit("/hot")));
  assert.deepEqual(new Set(responses.map(({ body }) => body)), new Set(["1"]));
  assert.equal(origin.to("/hot").length, 1);
  assert.match((await visit("/hot")).cache, /^Redglass; hit; ttl=5\d\d$/);
  const { cache, shards } = await edge.stats();
  assert.ok(cache.collapsed > 0 && cache.hits > 0);
  assert.deepEqual([cache.hits + cache.misses, shards[0].keys], [201, 0]);
  const head = await visit("/hot", { method: "HEAD" });
  assert.deepEqual([head.body, head.headers.get("Content-Length")], ["", "1"]);
});

test("entries outlive a restart and FLUSHALL, and no path is a command", async () => {
  serve("/flushall");
  await edge.call("SET", "k", "v");
  await visit("/flushall", { token: TOKEN });
  assert.equal(await edge.call("DBSIZE"), 1);
  await edge.call("FLUSHALL");
  await edge.restart();
  assert.match((await visit("/flushall")).cache, /hit/);
});

test("a stale entry is revalidated, served meanwhile, and served if the origin fails", async () => {
  let failing = false;
  const headers = { ETag: '"v1"', Age: 10, "Cache-Control": "max-age=10, stale-if-error=60" };
  origin.routes.set("/tagged", ({ headers: { "if-none-match": etag }, socket }, response) =>
    failing ? socket.destroy() : response.writeHead(etag ? 304 : 200, headers).end("page"),
  );
  await visit("/tagged");
  const again = await visit("/tagged");
  assert.deepEqual([again.body, again.cache], ["page", "Redglass; fwd=stale; fwd-status=304; stored"]);
  assert.equal((await visit("/tagged", { headers: { "If-None-Match": '"v1"', "Cache-Control": "" } })).status, 304);
  failing = true;
  assert.equal((await visit("/tagged")).body, "page");
  assert.equal((await visit("/tagged?new")).status, 502);

  serve("/swr", { Age: 10, "Cache-Control": "max-age=10, stale-while-revalidate=60" });
  assert.deepEqual([(await visit("/swr")).body, (await visit("/swr")).body], ["1", "1"]);
  await until(async () => (await visit("/swr")).body !== "1");
});

test("private responses are never shared, even with those who waited", async () => {
  serve("/session", { ...PUBLIC, "Set-Cookie": ["a=1", "b=2"] }, 200);
  const responses = await Promise.all(times(10, () => visit("/session")));
  assert.equal(new Set(responses.map(({ body }) => body)).size, 10);
  assert.deepEqual(responses[0].headers.getSetCookie(), ["a=1", "b=2"]);

  serve("/account");
  const bodies = [];
  for (const headers of [{ Authorization: "Basic x" }, { Cookie: "id=1" }, {}, {}, { Authorization: "Basic x" }]) {
    bodies.push((await visit("/account", { headers })).body);
  }
  assert.deepEqual(bodies, ["1", "2", "3", "3", "4"]);
});

test("our tokens never reach the origin", async () => {
  await visit(`/leak?a=1&_token=${encodeURIComponent(READ_ONLY_TOKEN)}`, { token: TOKEN });
  await visit("/leak", { method: "POST", body: "form", token: READ_ONLY_TOKEN });
  const [got, posted] = origin.to("/leak");
  assert.deepEqual([got.url, posted.body], ["/leak?a=1", "form"]);
  assert.doesNotMatch(JSON.stringify(origin.requests), /token-for-tests/);
});

test("no other host is ever called", async () => {
  const { host } = new URL(stranger.url);
  origin.routes.set("/away", (_, response) => response.writeHead(302, { Location: stranger.url }).end());
  origin.routes.set("/moved", (_, response) => response.writeHead(301, { Location: `${origin.url}/hot` }).end());
  assert.equal((await visit("/away")).headers.get("Location"), stranger.url);
  assert.equal((await visit("/moved")).headers.get("Location"), "/cache/hot");
  for (const path of [`//${host}/`, `/\\${host}/`, `/@${host}/`, `/http://${host}/`, `?@${host}`]) {
    assert.equal(await rawStatus(edge, `/cache${path}`, { Host: host }), 404, path);
  }
  assert.equal((await edge.post("/admin/warm", { urls: [stranger.url] }))[0], 400);
  assert.deepEqual(stranger.requests, []);
});

test("oversized and compressed bodies arrive whole", async () => {
  const large = "0123456789".repeat(300_000);
  let finish;
  origin.routes.set("/large", (_, response) => {
    response.writeHead(200, PUBLIC).write(large);
    finish = () => response.end("end");
  });
  const response = await edge.fetch("/cache/large"); // before the origin has finished
  finish();
  assert.ok((await response.text()) === `${large}end`);
  assert.doesNotMatch(response.headers.get("Cache-Status"), /stored/);

  const headers = { ...PUBLIC, "Content-Encoding": "gzip", Vary: "Accept-Encoding" };
  origin.routes.set("/zipped", (_, response) => response.writeHead(200, headers).end(gzipSync("text")));
  assert.deepEqual([(await visit("/zipped")).body, (await visit("/zipped")).body], ["text", "text"]);
  assert.equal(origin.to("/zipped").length, 1);
});

test("warming and purging need the token", async () => {
  const paths = ["/one", "/two", "/three"];
  for (const path of paths) serve(path, { ...PUBLIC, "Cache-Tag": path === "/one" ? "other" : "news, other" });
  const bodies = () => Promise.all(paths.map(async (path) => (await visit(path)).body));
  const [, { warmed }] = await edge.post("/admin/warm", { urls: ["/one", `${origin.url}/two`, "/cache/three"] });
  assert.ok(warmed.every(({ cacheStatus }) => cacheStatus.endsWith("stored")));
  assert.equal((await edge.post("/admin/purge", { all: true }, { token: "" }))[0], 401);
  assert.equal((await edge.post("/admin/purge", { tag: "news" }))[0], 400);
  assert.deepEqual(await bodies(), ["1", "1", "1"]);
  assert.deepEqual(await edge.post("/admin/purge", { tags: ["news"] }), [200, { purged: 2 }]);
  assert.deepEqual(await bodies(), ["1", "2", "2"]);
  assert.deepEqual(await edge.post("/admin/purge", { urls: [`${edge.url}/cache/one`] }), [200, { purged: 1 }]);
  assert.deepEqual(await bodies(), ["2", "2", "2"]);
});

test("on a host name of its own, every path is the origin's, within its base", async (t) => {
  const hosted = await startEdge(t, { ORIGIN: `${origin.url}/base/`, CACHE_HOST: "cdn.test" });
  const headers = { Host: "cdn.test", Authorization: `Bearer ${TOKEN}` };
  serve("/base/admin/export");
  serve("/secret");
  assert.equal(await rawStatus(hosted, "/admin/export", headers), 200);
  for (const path of ["/../secret", "/%2e%2e/secret", "/..%2fsecret", "/..\\secret"])
    await rawStatus(hosted, path, headers);
  assert.deepEqual([origin.to("/base/admin/export").length, origin.to("/secret").length], [1, 0]);
  assert.equal(await hosted.call("PING"), "PONG");
});
