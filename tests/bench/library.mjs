// Times one command through Redglass and ioredis-mock in the same process, and prints the rates of each round.

import RedisMock from "ioredis-mock";
import { open } from "redglass";

const { name, rounds } = JSON.parse(process.argv[2]);
const KEYS = 10_000;
const ROUND_MS = 500;
const keys = Array.from({ length: KEYS }, (_, i) => `key:${i}`);
const value = "0123456789abcdef";
const script = "return redis.call('INCR', KEYS[1])";

const db = await open();
const mock = new RedisMock();

// Collections get up to 10,000 members: ioredis-mock slows as they grow, so that size is part of the result.
const [ours, theirs] = {
  SET: [(i) => db.call("SET", keys[i], value), (i) => mock.set(keys[i], value)],
  GET: [(i) => db.call("GET", keys[i]), (i) => mock.get(keys[i])],
  INCR: [(i) => db.call("INCR", keys[i]), (i) => mock.incr(keys[i])],
  LPUSH: [(i) => db.call("LPUSH", "list", keys[i]), (i) => mock.lpush("list", keys[i])],
  HSET: [(i) => db.call("HSET", "hash", keys[i], value), (i) => mock.hset("hash", keys[i], value)],
  SADD: [(i) => db.call("SADD", "set", keys[i]), (i) => mock.sadd("set", keys[i])],
  ZADD: [(i) => db.call("ZADD", "zset", i, keys[i]), (i) => mock.zadd("zset", i, keys[i])],
  EVAL: [(i) => db.call("EVAL", script, 1, keys[i]), (i) => mock.eval(script, 1, keys[i])],
}[name];

async function rate(call) {
  await Promise.all([db.call("FLUSHALL"), mock.flushall()]);
  if (name === "GET") for (const key of keys) await Promise.all([db.call("SET", key, value), mock.set(key, value)]);
  const start = performance.now();
  let calls = 0;
  while (performance.now() - start < ROUND_MS) {
    for (const end = calls + 100; calls < end; calls++) await call(calls % KEYS);
  }
  return (calls / (performance.now() - start)) * 1000;
}

const rates = { ours: [], theirs: [] };
await rate(ours);
await rate(theirs);
for (let round = 0; round < rounds; round++) {
  rates.ours.push(await rate(ours));
  rates.theirs.push(await rate(theirs));
}
console.log(JSON.stringify(rates));
