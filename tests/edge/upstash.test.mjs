// Upstash's own clients, unmodified, and the parts of its REST protocol that they do not use.

import assert from "node:assert/strict";
import test from "node:test";
import { MultiRegionRatelimit, Ratelimit } from "@upstash/ratelimit";
import { READ_ONLY_TOKEN, startEdge, TOKEN, until } from "./harness.mjs";

const edge = await startEdge(test, {}, { main: "tests/edge/caller.mjs" });

for (const options of [{}, { responseEncoding: "base64" }, { responseEncoding: false, enableAutoPipelining: false }]) {
  test(`@upstash/redis with ${JSON.stringify(options)}`, async () => {
    const redis = edge.upstash(options);
    const user = { name: '张三 "😀"\n\\', tags: [1, null] };
    assert.equal(await redis.flushall(), "OK");
    assert.equal(await redis.ping(), "PONG");
    assert.equal(await redis.set("user", user, { exat: 2 ** 32 }), "OK");
    assert.deepEqual(await Promise.all([redis.get("user"), redis.get("none"), redis.persist("user")]), [user, null, 1]);
    await redis.mset({ ok: "OK", yes: true, big: 1e21, empty: "" });
    assert.deepEqual(await redis.mget("ok", "yes", "big", "empty"), ["OK", true, 1e21, ""]);
    await redis.hset("hash", { a: 1, b: "two" });
    assert.deepEqual(await redis.hgetall("hash"), { a: 1, b: "two" });
    await redis.zadd("board", { score: 1.5, member: "a" }, { score: 2, member: "b" });
    assert.deepEqual(await redis.zrange("board", 0, -1, { withScores: true }), ["a", 1.5, "b", 2]);
    await redis.xadd("stream", "1-1", { field: "value" });
    assert.deepEqual(await redis.xrange("stream", "-", "+"), { "1-1": { field: "value" } });
    assert.deepEqual(await redis.scan(0, { match: "boa*", count: 100 }), ["0", ["board"]]);
    await assert.rejects(redis.incr("hash"), /WRONGTYPE/);

    assert.deepEqual(await redis.pipeline().incr("n").rpush("list", "x", "y").lpop("list").exec(), [1, 2, "x"]);
    assert.deepEqual(await redis.multi().set("t", 1).incrby("t", 2).get("t").exec(), ["OK", 3, 3]);
    assert.deepEqual(await redis.eval("return {redis.status_reply('OK'), {ARGV[1]}}", [], ["x"]), ["OK", ["x"]]);
    assert.equal(await redis.createScript("return redis.call('INCR', KEYS[1])").exec(["n"], []), 2);
  });
}

const limiters = [
  [Ratelimit, "fixedWindow"],
  [Ratelimit, "slidingWindow"],
  [Ratelimit, "tokenBucket"],
  [Ratelimit, "cachedFixedWindow"],
  [MultiRegionRatelimit, "fixedWindow"],
  [MultiRegionRatelimit, "slidingWindow"],
];
for (const [index, [Limiter, kind]] of limiters.entries()) {
  test(`@upstash/ratelimit: ${Limiter.name}.${kind}`, async () => {
    const limit = new Limiter({
      redis: Limiter === Ratelimit ? edge.upstash() : [edge.upstash()],
      limiter: Limiter[kind](3, "1000 d", 3),
      prefix: `limiter${index}`,
      timeout: 0,
      analytics: true,
      ephemeralCache: kind.startsWith("cached") && new Map(),
    });
    const passed = [];
    for (let i = 0; i < 5; i++) {
      const { success, pending } = await limit.limit("user");
      passed.push(success);
      await pending;
    }
    assert.deepEqual(passed, [true, true, true, false, false]);
    assert.equal((await limit.getRemaining("user")).remaining, 0);
    await limit.resetUsedTokens("user");
    await until(async () => (await limit.getRemaining("user")).remaining === 3);
  });
}

test("subscriptions come as server-sent events, and end with their stream", async () => {
  const redis = edge.upstash();
  const seen = [];
  const [channel, pattern] = [redis.subscribe(["news/世界"]), redis.psubscribe("news*")];
  channel.on("message", (event) => seen.push(event));
  pattern.on("pmessage", (event) => seen.push(event));
  await until(async () => (await edge.stats()).shards[0].connections === 2);
  assert.equal(await redis.publish("news/世界", { a: "x,y" }), 2);
  await redis.publish("news/世界", "one\ndata: message,other,forged");
  await until(() => seen.length === 4);
  assert.deepEqual(
    seen.filter((event) => !event.pattern),
    [
      { channel: "news/世界", message: { a: "x,y" } },
      { channel: "news/世界", message: "one\\ndata: message,other,forged" },
    ],
  );
  await Promise.all([channel.unsubscribe(), pattern.unsubscribe()]);
  await until(async () => (await redis.publish("news/世界", "anybody?")) === 0);
});

test("/monitor streams the commands", async () => {
  const reader = (await edge.fetch("/monitor")).body.pipeThrough(new TextDecoderStream()).getReader();
  assert.equal((await reader.read()).value, "data: OK\n\n");
  await edge.call("GET", "watched");
  assert.match((await reader.read()).value, /^data: [\d.]+ .* "GET" "watched"\n\n$/);
  await reader.cancel();
});

test("the path form", async () => {
  const get = async (path, init) => (await edge.fetch(path, init)).json();
  assert.deepEqual(await get("/set/a%2Fb/1+1"), { result: "OK" });
  assert.deepEqual(await get(`/get/a%2Fb?_token=${TOKEN}`, { token: "" }), { result: "1+1" });
  assert.deepEqual(await edge.post("/set/blob?EXAT=4000000000", Uint8Array.of(0, 255)), [200, { result: "OK" }]);
  assert.deepEqual(await get("/expiretime/blob"), { result: 4000000000 });
  assert.deepEqual(await get("/get/blob", { headers: { "Upstash-Encoding": "base64" } }), { result: "AP8=" });
  const raw = await edge.fetch("/get/blob", { headers: { "Upstash-Response-Format": "resp2" } });
  assert.deepEqual(Buffer.from(await raw.arrayBuffer()), Buffer.from("$2\r\n\x00\xff\r\n", "latin1"));
});

test("status codes", async () => {
  const status = async (path, init) => (await edge.fetch(path, init)).status;
  assert.equal(await status("/ping", { token: "" }), 401);
  assert.equal(await status("/ping", { token: TOKEN.replace("f", "g") }), 401);
  assert.equal(await status("/ping", { method: "DELETE" }), 405);
  assert.equal(await status("/ping", { method: "HEAD" }), 200);
  assert.equal(await status("/get"), 400);
  assert.equal(await status("/post"), 400);
  assert.equal(await status("/get/%zz"), 400);
  assert.equal(await status("/admin/stats", { token: READ_ONLY_TOKEN }), 403);
  assert.equal(await status("/cache/page", { token: "" }), 401, "the HTTP cache is off");
  assert.equal((await edge.post("/", '["GET",'))[0], 400);
  assert.deepEqual(await edge.pipeline([["NOPE"], ["PING"]]), [
    "ERR unknown command 'NOPE', with args beginning with: ",
    "PONG",
  ]);
  const [code, { error }] = await edge.post("/multi-exec", [["SET", "half", 1], ["GET"]]);
  assert.deepEqual([code, await edge.call("EXISTS", "half")], [400, 0]);
  assert.match(error, /^EXECABORT .* wrong number of arguments/);
});

test("pages on other origins may call", async () => {
  const headers = { Origin: "https://app.example", "Access-Control-Request-Headers": "authorization" };
  const preflight = await edge.fetch("/pipeline", { method: "OPTIONS", token: "", headers });
  assert.equal(preflight.headers.get("Access-Control-Allow-Headers"), "authorization");
  for (const response of [preflight, await edge.fetch("/ping", { headers })]) {
    assert.equal(response.headers.get("Access-Control-Allow-Origin"), "*");
  }
});

test("Workers RPC", async () => {
  const rpc = async (method, ...args) => (await edge.post(`/rpc/${method}`, args))[1];
  assert.deepEqual(await rpc("call", "SET", "rpc", { bytes: [0, 255] }), { result: "OK" });
  assert.deepEqual(await rpc("callBytes", "GET", "rpc"), { result: { bytes: [0, 255] } });
  const commands = ["INCRBY calls 2", "MGET calls none"].map((line) => line.split(" "));
  assert.deepEqual(await rpc("pipeline", commands), { result: [2, ["2", null]] });
  assert.deepEqual(await rpc("transaction", commands), { result: [4, ["4", null]] });
  assert.match((await rpc("call", "LPOP", "rpc")).error, /^WRONGTYPE/);
  assert.match((await rpc("call", "GET", null)).error, /must be a string/);
  assert.match((await rpc("call", "SET", "big", "x".repeat(5 << 20))).error, /larger than 4 MiB/);
});

test("without a token, everybody is refused", async (t) => {
  const open = await startEdge(t, { TOKEN: "", READ_ONLY_TOKEN: " " });
  for (const path of ["/ping", "/ping?_token=", "/ping?_token=undefined", "/admin/export", "/subscribe/news"]) {
    for (const headers of [{}, { Authorization: "" }, { Authorization: "Bearer " }]) {
      assert.equal((await open.fetch(path, { token: "", headers })).status, 401);
    }
  }
  await assert.rejects(open.socket({ token: "" }), /401/);
});

test("a wrong variable is named", async (t) => {
  const wrong = await startEdge(t, { SHARDS: "17" });
  await assert.rejects(wrong.call("PING"), /SHARDS must be a whole number from 1 to 16/);
  await wrong.restart({ SHARDS: "", MAXMEMORY_POLICY: "lru" });
  await assert.rejects(wrong.call("PING"), /maxmemory-policy/);
});
