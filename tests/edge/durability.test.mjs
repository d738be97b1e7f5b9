import assert from "node:assert/strict";
import { randomBytes } from "node:crypto";
import { readdirSync, readFileSync, statSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";
import { setTimeout as sleep } from "node:timers/promises";
import { startEdge, times, until } from "./harness.mjs";

test("20 kills under write load lose no acknowledged write, and cut no request in two", async (t) => {
  const edge = await startEdge(t);
  const acknowledged = times(8, () => 0);
  const padding = randomBytes(30_000).toString("hex"); // enough for compactions to be among what is killed
  for (let kill = 0; kill < 20; kill++) {
    let writes = 0;
    const write = async (writer) => {
      for (;;) {
        const commands = [
          ["INCR", `first:${writer}`],
          ["SET", `padding:${writer}`, padding],
          ["INCR", `last:${writer}`],
        ];
        [acknowledged[writer]] = await edge.pipeline(commands);
        writes++;
      }
    };
    const writers = Promise.allSettled(times(8, write));
    await until(() => writes >= 20);
    await sleep(kill * 3);
    await edge.kill();
    for (const { reason } of await writers) assert.ok(reason instanceof TypeError, reason);
    await edge.restart();
    for (const [writer, count] of acknowledged.entries()) {
      const [first, last] = await edge.call("MGET", `first:${writer}`, `last:${writer}`);
      assert.equal(first, last);
      assert.ok([count, count + 1].includes(Number(first)), `${count} were acknowledged and ${first} stored`);
      acknowledged[writer] = Number(first);
    }
  }
});

test("the log is compacted, and large values are stored in pieces", async (t) => {
  const edge = await startEdge(t);
  const value = randomBytes(1_500_000).toString("hex");
  for (let n = 0; n < 20; n++) await edge.call("SET", "large", value + n);
  await edge.restart();
  assert.ok((await edge.call("GET", "large")) === `${value}19`);
  const folder = join(edge.directory, "redglass");
  const files = readdirSync(folder).filter((name) => name.endsWith(".sqlite"));
  const stored = files.reduce((sum, name) => sum + statSync(join(folder, name)).size, 0);
  assert.ok(stored < 14 * value.length, `${stored} bytes are stored`);
});

test("after a trap, the object goes on from storage", async (t) => {
  const edge = await startEdge(t, {}, { main: "tests/edge/caller.mjs" });
  const subscriber = await edge.socket();
  await subscriber.send("SET kept 1", "SUBSCRIBE news").expect(/:1\r\n$/);
  await edge.fetch("/arm");
  const [status, { error }] = await edge.post("/pipeline", [
    ["INCR", "kept"],
    ["ACL", "GENPASS"],
  ]);
  assert.equal(status, 500);
  assert.match(error, /the engine stopped/);
  assert.deepEqual([await edge.call("GET", "kept"), await edge.call("PUBLISH", "news", "back")], ["1", 1]);
  await subscriber.expect(/back\r\n$/);
});

test("a file from real Redis is imported, stored and exported", async (t) => {
  const edge = await startEdge(t);
  const dump = readFileSync("persist/testdata/redis-7.2/dump.rdb");
  await edge.call("SET", "mine", 1);
  const [status, { error }] = await edge.post("/admin/import?replace", dump.subarray(0, -20));
  assert.deepEqual([status, await edge.call("DBSIZE")], [400, 1], error);
  const [, { keys }] = await edge.post("/admin/import", dump);
  await edge.restart();
  assert.ok(keys > 10);
  assert.equal((await edge.stats()).shards[0].keys, keys + 1);

  const exported = new Uint8Array(await (await edge.fetch("/admin/export")).arrayBuffer());
  await edge.call("SET", "later", 1);
  assert.deepEqual(await edge.post("/admin/import?replace", exported), [200, { keys: keys + 1, expired: 0 }]);
  assert.deepEqual(await edge.call("MGET", "mine", "later"), ["1", null]);
});
