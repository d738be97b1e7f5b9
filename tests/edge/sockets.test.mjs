// RESP over WebSockets, and what outlives hibernation.

import assert from "node:assert/strict";
import { readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { describe, test } from "node:test";
import { setTimeout as sleep } from "node:timers/promises";
import { READ_ONLY_TOKEN, resp, startEdge, times, until } from "./harness.mjs";

const OK = "+OK\r\n";
const QUEUED = "+QUEUED\r\n";
const ENDLESS_WRITER = "redis.call('SET', 'half', 1) while true do end";

const runID = async (edge) => (await edge.call("INFO", "server")).match(/run_id:(\w+)/)[1];
const blocked = async (edge) => Number((await edge.call("INFO", "clients")).match(/blocked_clients:(\d+)/)[1]);

/** Leaves connections in every kind of state, has `lose` take the object's memory, and checks that they go on. */
async function outlive(t, lose) {
  const edge = await startEdge(t);
  const [subscriber, named, watcher, spoiled, expiring, queuer, first, second, partial, reader] = await Promise.all([
    ...times(9, () => edge.socket()),
    edge.socket({ token: READ_ONLY_TOKEN }),
  ]);
  const sha = await edge.call("SCRIPT", "LOAD", "return 'kept'");
  await edge.call("MSET", ...times(200, (n) => [`scan:${n}`, n]).flat());
  const page = await edge.call("SCAN", 0, "COUNT", 100, "MATCH", "scan:*");

  await subscriber.send("SUBSCRIBE news", "PSUBSCRIBE n*").expect(/:2\r\n$/);
  await named.send("HELLO 3", "SELECT 5", "CLIENT SETNAME me", "SET here 1", "PING").expect(/PONG\r\n$/);
  const id = await named.send("CLIENT ID").expect(/^:\d+\r\n$/);
  await watcher.send("WATCH untouched").expect(OK);
  await spoiled.send("WATCH touched").expect(OK);
  await edge.call("SET", "touched", 1);
  await expiring.send("SET brief 1 PX 900", "WATCH brief").expect(OK + OK);
  await queuer.send("MULTI", ...times(500, () => "INCR counter")).expect(OK + QUEUED.repeat(500));
  second.send("BLPOP jobs 0", "ECHO behind");
  await until(async () => (await blocked(edge)) === 1);
  first.send("BLPOP jobs 0");
  await until(async () => (await blocked(edge)) === 2);
  partial.socket.send(resp("ECHO", "whole").slice(0, -4));
  const before = await runID(edge);

  await lose(edge);

  assert.equal(await edge.call("PUBLISH", "news", "hi"), 2);
  assert.notEqual(await runID(edge), before, "the object was never reloaded");
  await subscriber.expect(resp("message", "news", "hi") + resp("pmessage", "n*", "news", "hi"));
  await named.send("GET here", "GET none", "CLIENT GETNAME", "CLIENT ID").expect(`$1\r\n1\r\n_\r\n$2\r\nme\r\n${id}`);
  await watcher.send("MULTI", "PING", "EXEC").expect(`${OK}${QUEUED}*1\r\n+PONG\r\n`);
  for (const broken of [spoiled, expiring]) await broken.send("MULTI", "EXEC").expect(`${OK}*-1\r\n`);
  await queuer.send("EXEC").expect(/^\*500\r\n.*:500\r\n$/s);
  await edge.call("RPUSH", "jobs", "a", "b");
  await second.expect(`${resp("jobs", "a")}$6\r\nbehind\r\n`);
  await first.expect(resp("jobs", "b"));
  partial.socket.send("le\r\n");
  await partial.expect("$5\r\nwhole\r\n");
  await reader.send("SET k v").expect(/^-NOPERM/);
  assert.equal(await edge.call("EVALSHA", sha, 0), "kept");
  const rest = await edge.call("SCAN", page[0], "COUNT", 1000, "MATCH", "scan:*");
  assert.equal(new Set([...page[1], ...rest[1]]).size, 200, "a cursor from before skipped keys");
}

describe("connections", { concurrency: true }, () => {
  test("outlive hibernation", (t) => outlive(t, () => sleep(14_000)));

  test("outlive another client's stopped script", (t) =>
    outlive(t, async (edge) => {
      await sleep(2000);
      await assert.rejects(edge.call("EVAL", ENDLESS_WRITER, 0), /Script stopped/);
    }));

  test("are woken by an alarm when their wait times out, or a key expires", async (t) => {
    const edge = await startEdge(t, { NOTIFY_KEYSPACE_EVENTS: "Ex" });
    const [waiter, subscriber] = [await edge.socket(), await edge.socket()];
    const before = await runID(edge);
    await subscriber.send("SUBSCRIBE __keyevent@0__:expired").expect(/:1\r\n$/);
    await waiter.send("SET soon 1 PX 200", "SET late 1 EX 14", "BLPOP none 14").expect(OK + OK);
    await subscriber.expect(resp("message", "__keyevent@0__:expired", "soon"));
    await sleep(12_000);
    await subscriber.expect(resp("message", "__keyevent@0__:expired", "late"));
    await waiter.expect("*-1\r\n");
    assert.notEqual(await runID(edge), before, "waiting for the alarm kept the object awake");
  });

  test("are not needed for expiry, whose alarm outlives a kill", async (t) => {
    const edge = await startEdge(t);
    await edge.call("SET", "forgotten", 1, "PX", 1500);
    await edge.restart();
    const folder = join(edge.directory, "redglass");
    const isLogged = (file) => readFileSync(join(folder, file)).includes(resp("DEL", "forgotten"));
    await until(() => readdirSync(folder).some(isLogged));
  });

  test("do not fail the request that wakes them", async (t) => {
    const edge = await startEdge(t);
    const runaway = (await edge.socket()).send("BLPOP jobs 0", `EVAL "${ENDLESS_WRITER}" 0`);
    await until(async () => (await blocked(edge)) === 1);
    assert.equal(await edge.call("RPUSH", "jobs", "one"), 1);
    await runaway.expect(/^-ERR Script stopped/);
    assert.deepEqual(await edge.call("KEYS", "*"), ["jobs"]);
  });

  test("end cleanly", async (t) => {
    const edge = await startEdge(t);
    const [leaver, quitter, garbler, runaway] = await Promise.all(times(4, () => edge.socket()));
    leaver.send("BLPOP jobs 0");
    await until(async () => (await blocked(edge)) === 1);
    leaver.socket.close();
    await until(async () => (await blocked(edge)) === 0);
    await quitter.send("QUIT").expect(OK);
    await garbler.send("*1", "oops").expect(/^-ERR Protocol error/);
    await runaway.send("SET before 1", `EVAL "${ENDLESS_WRITER}" 0`).expect(/^-ERR Script stopped/);
    assert.deepEqual(await Promise.all([quitter.closed, garbler.closed, runaway.closed]), [1000, 1000, 1011]);
    assert.equal(await edge.call("DBSIZE"), 0);
    assert.equal((await edge.stats()).shards[0].connections, 0);
  });
});
