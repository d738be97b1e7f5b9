import assert from "node:assert/strict";
import { after, test } from "node:test";
import { openLibraryPage } from "../support/library-page.mjs";

const { page, close } = await openLibraryPage();
after(close);

/** Runs `body` in a page, with the library's `open`. */
const inPage = (body, target = page) => target.evaluate(`import("/browser.js").then(({ open }) => (${body})(open))`);

test("acknowledged writes survive a reload with no close", async () => {
  await inPage(async (open) => {
    const db = await open({ name: "kept" });
    await db.call("SET", "big", "x".repeat(3_000_000));
    await db.call("DEBUG", "POPULATE", 10);
    await db.call("BGREWRITEAOF").catch(() => {});
    await Promise.all(Array.from({ length: 500 }, () => db.call("INCR", "n")));
  });
  await page.reload();
  const found = await inPage(async (open) => {
    const [kept, other] = await Promise.all([open({ name: "kept" }), open({ name: "other" })]);
    const replies = [await kept.pipeline([["GET", "n"], ["STRLEN", "big"], ["DBSIZE"]]), await other.call("DBSIZE")];
    await Promise.all([kept.close(), other.close()]);
    return replies;
  });
  assert.deepEqual(found, [["500", 3_000_000, 12], 0]);
});

test("close stores what was sent before it, and frees the name at once", async () => {
  const value = await inPage(async (open) => {
    const db = await open({ name: "closing" });
    const written = db.call("SET", "k", "v");
    await db.close();
    return [await written, await (await open({ name: "closing" })).call("GET", "k")];
  });
  assert.deepEqual(value, ["OK", "v"]);
});

test("an endless script leaves nothing half-written", async () => {
  const [message, keys] = await inPage(async (open) => {
    const db = await open({ name: "endless", settings: { "lua-instruction-limit": 100_000 } });
    await db.call("SET", "before", 1);
    const error = await db.call("EVAL", "redis.call('SET', 'half', 1) while true do end", 0).catch((error) => error);
    return [error.message, await (await open({ name: "endless" })).call("KEYS", "*")];
  });
  assert.match(message, /open it again.*instruction/);
  assert.deepEqual(keys, ["before"]);
});

test("a second tab is refused until the first lets go", async () => {
  const tab = await page.context().newPage();
  await tab.goto(page.url());
  await inPage(async (open) => (await open({ name: "shared" })).call("SET", "k", "first"), tab);
  const read = async (open) => (await open({ name: "shared" })).call("GET", "k");
  await assert.rejects(inPage(read), /"shared" is already open/);
  await tab.close();
  assert.equal(await inPage(read), "first");
});

test("a write that does not fit is not acknowledged, and earlier ones stay", async () => {
  const tab = await page.context().browser().newPage(); // with storage of its own, whose quota nothing has cached
  await tab.goto(page.url());
  const devtools = await tab.context().newCDPSession(tab);
  const origin = new URL(page.url()).origin;
  await devtools.send("Storage.overrideQuotaForOrigin", { origin, quotaSize: 8_000_000 });
  const outcome = await inPage(async (open) => {
    const db = await open({ name: "full" });
    await db.call("SET", "small", "v");
    const noise = new Uint8Array(20_000_000).map(() => Math.random() * 256);
    return db.call("SET", "big", noise).catch((error) => error.message);
  }, tab);
  assert.match(outcome, /No space left/);
  await devtools.send("Storage.overrideQuotaForOrigin", { origin });
  await tab.reload();
  assert.deepEqual(await inPage(async (open) => (await open({ name: "full" })).call("KEYS", "*"), tab), ["small"]);
});
