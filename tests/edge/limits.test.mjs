// Memory and size limits. Local workerd enforces none of its own, so these read linear memory.

import assert from "node:assert/strict";
import { randomBytes } from "node:crypto";
import { test } from "node:test";
import { startEdge, times } from "./harness.mjs";

const MiB = 1 << 20;
/** Leaves the rest of the isolate's 128 MB to JavaScript. */
const MAX_LINEAR_MEMORY = 100 * MiB;

async function assertBounded(t, edge, limit = MAX_LINEAR_MEMORY) {
  const { shards } = await edge.stats();
  const used = shards.reduce((sum, { usedBytes }) => sum + usedBytes, 0);
  const { linearMemoryBytes } = shards[0];
  t.diagnostic(
    `${(used / MiB).toFixed(1)} MiB of data in ${(linearMemoryBytes / MiB).toFixed(1)} MiB of linear memory`,
  );
  assert.ok(linearMemoryBytes < limit, `linear memory is ${linearMemoryBytes / MiB} MiB`);
  return used;
}

/** Writes new keys with values of that size until `total` bytes are sent or memory is full, and tells which. */
async function fill(edge, size, total) {
  const count = Math.ceil(MiB / 2 / (size + 64));
  for (let sent = 0; sent < total; sent += count * (size + 64)) {
    const text = randomBytes(count * size).toString("base64");
    const replies = await edge.pipeline(times(count, (n) => ["SET", `${sent}:${n}`, text.substr(n * size, size)]));
    const refusal = replies.find((reply) => reply !== "OK");
    if (refusal) return refusal;
  }
}

test("a churn of ten times maxmemory keeps linear memory bounded", async (t) => {
  const edge = await startEdge(t, { MAXMEMORY: "8mb", MAXMEMORY_POLICY: "allkeys-lru" });
  assert.equal(await fill(edge, 400, 80 * MiB), undefined);
  assert.ok((await assertBounded(t, edge, 48 * MiB)) > 6 * MiB);
});

test("with eviction on, shards share the isolate's budget", async (t) => {
  const edge = await startEdge(t, { SHARDS: "4", MAXMEMORY_POLICY: "allkeys-lfu" });
  assert.equal(await fill(edge, 100_000, 80 * MiB), undefined);
  assert.ok((await assertBounded(t, edge)) > 20 * MiB);
});

for (const size of [8, 100_000]) {
  test(`by default, values of ${size} bytes end in OOM, and all load, export and import again`, async (t) => {
    const edge = await startEdge(t);
    assert.match(await fill(edge, size, 100 * MiB), /^OOM/);
    const keys = await edge.call("DBSIZE");
    assert.ok((await assertBounded(t, edge)) > 15 * MiB);
    await edge.restart();
    assert.equal(await edge.call("DBSIZE"), keys);
    await assertBounded(t, edge);
    const file = new Uint8Array(await (await edge.fetch("/admin/export")).arrayBuffer());
    assert.deepEqual(await edge.post("/admin/import?replace", file), [200, { keys, expired: 0 }]);
    await assertBounded(t, edge);
    assert.deepEqual([await edge.call("FLUSHALL"), await edge.call("SET", "k", "v")], ["OK", "OK"]);
  });
}

test("a nearly full shard moves to several", async (t) => {
  const edge = await startEdge(t);
  await fill(edge, 100_000, 22 * MiB);
  const keys = await edge.call("DBSIZE");
  await edge.restart({ SHARDS: "3" });
  const file = new Uint8Array(await (await edge.fetch("/admin/export")).arrayBuffer());
  assert.deepEqual(await edge.post("/admin/import?replace", file), [200, { keys, expired: 0 }]);
  assert.equal(await edge.call("DBSIZE"), keys);
  await assertBounded(t, edge);
});

test("the largest requests leave room too", async (t) => {
  const edge = await startEdge(t, { MAXMEMORY_POLICY: "allkeys-lru" });
  const value = randomBytes(3 * MiB - 100).toString("base64");
  for (let n = 0; n < 16; n++) await edge.call("SET", n, value);
  assert.ok((await edge.upstash({ responseEncoding: "base64" }).get("15")) === value);
  await assertBounded(t, edge);
});

test("oversized requests and runaway scripts get an error, and leave nothing behind", async (t) => {
  const edge = await startEdge(t);
  const huge = JSON.stringify(["SET", "half", "x".repeat(4 * MiB)]);
  assert.equal((await edge.post("/", huge))[0], 413);
  const streamed = { method: "POST", body: new Blob([huge]).stream(), duplex: "half" };
  assert.equal((await edge.fetch("/", streamed)).status, 413);
  await assert.rejects(edge.call("SETRANGE", "half", 5 * MiB, "x"), /maximum allowed size/);

  await edge.call("SETRANGE", "large", 3 * MiB, "x");
  await assert.rejects(edge.call("MGET", ...times(100, () => "large")), /too large/);
  const write = "redis.call('SET', 'half', 1)";
  const runaways = [
    [["EVAL", `${write} while true do end`, 0]],
    [["EVAL", `${write} local t = {} while true do t[#t + 1] = string.rep('x', 1000) .. #t end`, 0]],
    [["EVAL", "local s = string.rep('x', 1e6) while true do redis.pcall('SET', 'half', s) end", 0]],
    times(1000, () => ["GETEX", "large"]),
    times(1000, () => ["EVAL", "while true do end", 0]),
  ];
  for (const commands of runaways) {
    const [status, { error }] = await edge.post("/pipeline", [["SET", "half", 0], ...commands]);
    assert.equal(status, 400);
    assert.match(error, /nothing in this request was stored/);
    assert.deepEqual(await edge.call("KEYS", "*"), ["large"]);
  }
  await assertBounded(t, edge);
});
