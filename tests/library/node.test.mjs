import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import { test } from "node:test";
import { open, RedisError } from "redglass";

const bytes = (text) => new TextEncoder().encode(text);
const text = (data) => new TextDecoder().decode(data);

const withDatabase = (name, options, body) =>
  test(name, async (t) => {
    const db = await open(options);
    t.after(() => db.close());
    await body(db);
  });

withDatabase("replies become JavaScript values", {}, async (db) => {
  assert.equal(await db.call("SET", "k", "v"), "OK");
  assert.deepEqual(
    await db.pipeline([
      ["INCR", "n"],
      ["GET", "k"],
      ["GET", "none"],
    ]),
    [1, "v", null],
  );
  assert.deepEqual(await db.pipeline([]), []);
  assert.equal(await db.call("INCRBY", "n", Number.MAX_SAFE_INTEGER - 1), Number.MAX_SAFE_INTEGER);
  assert.equal(await db.call("INCRBY", "n", 2n), 2n ** 53n + 1n);
  assert.equal(await db.call("DECRBY", "m", 7), -7);
  await db.call("HSET", "h", "__proto__", "x", "f", 1.5);
  assert.deepEqual(await db.call("HGETALL", "h"), ["__proto__", "x", "f", "1.5"]);

  await db.call("HELLO", 3);
  assert.deepEqual(Object.entries(await db.call("HGETALL", "h")), [
    ["__proto__", "x"],
    ["f", "1.5"],
  ]);
  assert.equal(await db.call("ZINCRBY", "z", -Infinity, "m"), -Infinity);
  assert.match(await db.call("INFO", "server"), /^# Server/);
  assert.equal(await db.call("DEBUG", "PROTOCOL", "true"), true);
  assert.equal(await db.call("DEBUG", "PROTOCOL", "bignum"), 1234567999999999999999999999999999999n);
  assert.equal(typeof (await db.call("DEBUG", "PROTOCOL", "attrib")), "string");
});

withDatabase("text and bytes of every size come back unchanged", {}, async (db) => {
  for (const unit of ["a", "é", "你", "😀", "\r\n", "\ufeff", "\0"]) {
    for (const count of [0, 1, 9, 10, 32, 33, 99, 100, 256, 257, 999, 100_000, 1_000_000]) {
      const value = unit.repeat(count);
      assert.ok((await db.call("ECHO", value)) === value, `${count} of ${JSON.stringify(unit)}`);
    }
  }
  const everyByte = Uint8Array.from({ length: 256 }, (_, i) => i);
  await db.call("SET", everyByte, Buffer.from(everyByte));
  const kept = await db.callBytes("GET", everyByte);
  assert.deepEqual(await db.pipelineBytes([["KEYS", "*"], ["PING"]]), [[everyByte], "PONG"]);
  assert.deepEqual(kept, everyByte);
});

withDatabase("errors reject, and leave the connection usable", {}, async (db) => {
  await db.call("SET", "k", "text");
  await assert.rejects(db.call("LPUSH", "k", 1), { name: "RedisError", message: /^WRONGTYPE/ });
  const failure = await db
    .pipeline([
      ["INCR", "n"],
      ["INCR", "k"],
      ["INCR", "n"],
    ])
    .catch((error) => error);
  assert.match(failure.message, /not an integer/);
  assert.deepEqual(
    failure.replies.map((reply) => reply instanceof RedisError || reply),
    [1, true, 2],
  );
  for (const bad of [undefined, null, {}, ["a"], true, new Uint16Array(1)]) {
    await assert.rejects(
      db.pipeline([
        ["INCR", "n"],
        ["SET", "k", bad],
      ]),
      TypeError,
    );
  }
  await assert.rejects(db.call(), TypeError);
  await assert.rejects(db.pipeline(["GET", "k"]), TypeError);
  await assert.rejects(db.raw("PING\r\n"), TypeError);
  await assert.rejects(db.call("SETRANGE", "big", 500_000_000, "x"), /maximum allowed size/);
  assert.deepEqual(await db.call("MGET", "k", "n"), ["text", "2"]);
});

withDatabase("raw speaks RESP on the same connection", {}, async (db) => {
  assert.equal(text(await db.raw(bytes("SELECT 1\r\n*3\r\n$3\r\nSET\r\n$1\r\nk\r\n$1"))), "+OK\r\n");
  assert.equal(text(await db.raw(bytes("\r\nv\r\nNOSUCH\r\n"))).slice(0, 9), "+OK\r\n-ERR");
  assert.equal(await db.call("GET", "k"), "v");
  assert.match(text(await db.raw(bytes("*x\r\n"))), /^-ERR Protocol error/);
  await assert.rejects(db.call("PING"), /connection is closed/);
  assert.equal(await db.connect().call("DBSIZE"), 0);
});

withDatabase("connections block, queue and watch apart", {}, async (db) => {
  const other = db.connect();
  const answers = Promise.all([other.call("BLPOP", "q", 0), other.call("BLPOP", "q", 0.02), other.call("INCR", "n")]);
  assert.equal(await db.call("GET", "n"), null);
  await db.call("RPUSH", "q", "job");
  assert.deepEqual(await answers, [["q", "job"], null, 1]);

  await db.call("WATCH", "n");
  await other.call("INCR", "n");
  assert.deepEqual(await db.pipeline([["MULTI"], ["INCR", "n"], ["EXEC"]]), ["OK", "QUEUED", null]);

  const abandoned = assert.rejects(other.call("BLPOP", "q", 0), /connection is closed/);
  await other.close();
  await abandoned;
  assert.deepEqual(
    await db.pipeline([
      ["RPUSH", "q", "kept"],
      ["LLEN", "q"],
    ]),
    [1, 1],
  );
});

withDatabase("subscriptions", {}, async (db) => {
  const heard = [];
  const news = await db.subscribe(["news", "sport"], (message, channel) => heard.push([channel, message]));
  await db.psubscribe("n*", (message, channel) => heard.push([channel, message]), { binary: true });
  assert.equal(await db.call("PUBLISH", "news", "你好"), 2);
  await news.unsubscribe();
  assert.equal(await db.call("PUBLISH", "sport", "unheard"), 0);
  assert.deepEqual(heard, [
    ["news", "你好"],
    ["news", bytes("你好")],
  ]);
  await assert.rejects(
    db.subscribe([], () => {}),
    /wrong number of arguments/,
  );
});

withDatabase("pushes never take a reply's place", {}, async (db) => {
  const pushed = [];
  db.onPush((message) => pushed.push(message));
  await db.pipeline([
    ["HELLO", 3],
    ["CLIENT", "TRACKING", "ON"],
    ["GET", "k"],
  ]);
  await db.connect().call("SET", "k", 1);
  assert.equal(await db.call("SUBSCRIBE", "c"), null);
  assert.equal(await db.call("PUBLISH", "c", "m"), 1);
  assert.deepEqual(pushed, [
    ["invalidate", ["k"]],
    ["subscribe", "c", 1],
    ["message", "c", "m"],
  ]);
});

withDatabase("one clock drives expiry, TIME and timeouts", { now: new Date(1e12) }, async (db) => {
  await db.call("CONFIG", "SET", "notify-keyspace-events", "Ex");
  const expired = [];
  await db.subscribe("__keyevent@0__:expired", (key) => expired.push(key));
  await db.call("SET", "k", "v", "EX", 60);
  const blocked = db.connect().call("BLPOP", "q", 3600);
  db.advance(59_999);
  assert.deepEqual(await db.pipeline([["PTTL", "k"], ["TIME"]]), [1, ["1000000059", "999000"]]);
  db.advance(3_600_000);
  assert.equal(await blocked, null);
  assert.deepEqual(expired, ["k"]);
  assert.equal(db.now, 1e12 + 3_659_999);
  assert.throws(() => db.advance(-1), RangeError);
});

withDatabase(
  "on the real clock, keys expire with nobody calling",
  { settings: { "notify-keyspace-events": "Ex" } },
  async (db) => {
    const key = await new Promise((resolve) => {
      db.subscribe("__keyevent@0__:expired", resolve).then(() => db.call("SET", "k", "v", "PX", 10));
    });
    assert.equal(key, "k");
  },
);

test("databases are separate, and a closed one says so", async () => {
  const [a, b] = await Promise.all([open(), open()]);
  await a.call("SET", "k", "v");
  assert.equal(await b.call("GET", "k"), null);
  const blocked = assert.rejects(a.call("BLPOP", "q", 0), /database is closed/);
  await Promise.all([a.close(), a.close(), blocked]);
  await assert.rejects(a.call("PING"), /database is closed/);
  await assert.rejects(a.connect().call("PING"), /database is closed/);
});

withDatabase("SHUTDOWN ends every connection", {}, async (db) => {
  await assert.rejects(db.call("SHUTDOWN"), /connection is closed/);
  await assert.rejects(db.connect().call("PING"), /connection is closed/);
});

test("open refuses what it cannot honour", async () => {
  await assert.rejects(open({ name: "kept" }), /needs IndexedDB/);
  await assert.rejects(open({ settings: { maxmemory: "lots" } }), /maxmemory/);
  await assert.rejects(open({ now: "tomorrow" }), TypeError);
});

test("a database that is left open lets Node exit", () => {
  const script = 'const db = await (await import("redglass")).open(); console.log(await db.call("BLPOP", "q", 0.01))';
  assert.equal(
    execFileSync(process.execPath, ["--input-type=module", "-e", script], { encoding: "utf8", timeout: 60_000 }),
    "null\n",
  );
});

withDatabase("churn does not grow memory without bound", {}, async (db) => {
  await db.call("DEBUG", "POPULATE", 100_000);
  const before = process.memoryUsage().external;
  const value = "x".repeat(200);
  for (let i = 0; i < 500_000; i++) await db.call("SET", `key:${i % 1000}`, value.slice(i % 100));
  assert.ok(process.memoryUsage().external - before < 40e6);
});

withDatabase("a plain reply reads the same alone as in a pipeline", { now: 1000 }, async (db) => {
  await db.pipeline([
    ["MSET", "empty", "", "ok", "OK", "safe", 2n ** 53n - 1n, "unsafe", 2n ** 53n + 1n, "negative", -7],
    ["RPUSH", "list", "a"],
  ]);
  const commands = [
    ...["empty", "ok", "missing"].map((key) => ["GET", key]),
    ...["safe", "unsafe", "negative", "zero"].map((key) => ["INCRBY", key, 0]),
    ["SET", "k", "v"],
    ["TYPE", "k"],
    ["LRANGE", "list", 0, -1],
  ];
  const expected = ["", "OK", null, 2 ** 53 - 1, 2n ** 53n + 1n, -7, 0, "OK", "string", ["a"]];
  assert.deepEqual(await db.pipeline(commands), expected);
  for (const [i, command] of commands.entries()) assert.deepEqual(await db.call(...command), expected[i]);
});
