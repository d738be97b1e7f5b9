import assert from "node:assert/strict";
import test from "node:test";
import { Ratelimit } from "@upstash/ratelimit";
import { READ_ONLY_TOKEN, resp, startEdge, times } from "./harness.mjs";

const edge = await startEdge(test, { SHARDS: "4", NOTIFY_KEYSPACE_EVENTS: "E$" }, { main: "tests/edge/caller.mjs" });
const keys = times(100, (n) => `key:${n}`);
const populate = (target) => target.pipeline(keys.map((key) => ["SET", key, key, "EX", 1000]));
// By their slots, these are on the shards 0 to 3.
const [onHome, , , onLast] = ["b", "c", "d", "a"];

test("commands on many keys span the shards", async () => {
  const redis = edge.upstash();
  await populate(edge);
  assert.ok((await edge.stats()).shards.every((shard) => shard.keys > 10));
  assert.deepEqual(await redis.mget("none", ...keys), [null, ...keys]);
  assert.deepEqual([await redis.dbsize(), await redis.exists(...keys, keys[0], "none")], [100, 101]);
  const scanned = [];
  for (let cursor = 0, page; cursor !== "0"; scanned.push(...page)) [cursor, page] = await redis.scan(cursor);
  assert.deepEqual(new Set(scanned), new Set(keys));
  assert.equal(await redis.del(...keys.slice(50)), 50);
  assert.deepEqual((await edge.post("/rpc/call", ["DBSIZE"]))[1], { result: 50 });
  assert.deepEqual([await redis.flushall(), await redis.dbsize()], ["OK", 0]);
  assert.match((await edge.post("/", ["FLUSHALL"], { token: READ_ONLY_TOKEN }))[1].error, /^NOPERM/);
});

test("others need one slot", async () => {
  const redis = edge.upstash();
  await assert.rejects(redis.mset({ [onHome]: 1, [onLast]: 2 }), /CROSSSLOT/);
  await assert.rejects(redis.multi().set(onHome, 1).set(onLast, 2).exec(), /CROSSSLOT/);
  assert.deepEqual(await redis.multi().set("{a}1", 1).rename("{a}1", "{a}2").exec(), ["OK", "OK"]);
  for (const kind of ["slidingWindow", "fixedWindow", "tokenBucket"]) {
    const limit = new Ratelimit({ redis, prefix: kind, limiter: Ratelimit[kind](1, "1000 d", 1), timeout: 0 });
    assert.deepEqual([(await limit.limit("{a}")).success, (await limit.limit("{a}")).success], [true, false]);
  }
});

test("scripts and messages reach every shard", async () => {
  const source = "return redis.call('PUBLISH', 'news', KEYS[1])";
  const subscriber = await edge.socket();
  await subscriber.send("SUBSCRIBE news __keyevent@0__:set").expect(/:2\r\n$/);
  const sha = await edge.call("SCRIPT", "LOAD", source);
  await edge.call("EVALSHA", sha, 1, onLast);
  await subscriber.expect(resp("message", "news", onLast));
  await edge.call("SET", onLast, 1);
  await subscriber.expect(resp("message", "__keyevent@0__:set", onLast));
  assert.equal(await edge.call("PUBLISH", "news", "direct"), 1);

  await edge.call("SCRIPT", "FLUSH");
  await assert.rejects(edge.call("EVALSHA", sha, 1, onLast), /NOSCRIPT/);
  await edge.call("EVAL", source, 1, onHome);
  assert.equal(await edge.call("EVALSHA", sha, 1, onLast), 0);
});

test("a socket goes to the shard of the key that it names", async () => {
  const [home, last] = [await edge.socket(), await edge.socket({ query: "&key=a" })];
  await home.send("GET a").expect(/^-CROSSSLOT .*\?key=/);
  await last.send("DBSIZE").expect(/^-CROSSSLOT/);
  last.send("BLPOP {a}jobs 0");
  await edge.call("RPUSH", "{a}jobs", "one");
  await last.expect(resp("{a}jobs", "one"));
});

test("SHARDS cannot change over data, which moves by export and import", async (t) => {
  const moving = await startEdge(t);
  await moving.call("PING");
  await moving.restart({ SHARDS: "2" }); // there is no data yet
  await populate(moving);
  await moving.call("FUNCTION", "LOAD", "#!lua name=lib\nredis.register_function('one', function() return 1 end)");
  for (const SHARDS of ["5", "1", "3"]) {
    await moving.restart({ SHARDS });
    for (const key of ["a", "b"]) await assert.rejects(moving.call("GET", key), /SHARDS is \d, but the stored data/);
    const file = new Uint8Array(await (await moving.fetch("/admin/export")).arrayBuffer());
    assert.equal((await moving.post("/admin/import", file))[0], 409);
    assert.equal((await moving.post("/admin/import?replace", file.subarray(0, -9)))[0], 400);
    assert.deepEqual(await moving.post("/admin/import?replace", file), [200, { keys: 100, expired: 0 }]);
    assert.deepEqual([await moving.call("MGET", ...keys), await moving.call("DBSIZE")], [keys, 100]);
    assert.ok((await moving.call("TTL", keys[7])) > 0);
    assert.equal(await moving.call("FCALL", "one", 1, "a"), 1);
  }
});
