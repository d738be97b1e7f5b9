import assert from "node:assert/strict";
import { randomBytes } from "node:crypto";
import { mkdirSync, readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";
import { launchWithProfile } from "../support/browser.mjs";
import { closeAfterTests, newContext, open, scratchDirectory, siteUrl, visit } from "./harness.mjs";

closeAfterTests();

async function launchProfile(t, directory) {
  const context = await launchWithProfile(directory, { locale: "en-US", serviceWorkers: "block" });
  t.after(() => context.close());
  return context;
}

async function openProfile(t, directory) {
  return open(t, await launchProfile(t, directory), await siteUrl());
}

/** Opens the site in a browser whose IndexedDB already has these records, each a key and its bytes in base64. */
async function visitWithStore(t, version, records) {
  const context = await newContext(t);
  const blank = await context.newPage();
  await blank.goto(`${await siteUrl()}offline.js`);
  await blank.evaluate(
    ([version, records]) =>
      new Promise((resolve) => {
        const request = indexedDB.open("redglass:playground", version);
        request.onupgradeneeded = () => {
          const chunks = request.result.createObjectStore("chunks");
          for (const [key, data] of records) chunks.put(Uint8Array.fromBase64(data), key);
        };
        request.onsuccess = () => resolve(request.result.close());
      }),
    [version, records],
  );
  return open(t, context, await siteUrl());
}

test("data and settings are there after the browser restarts", async (t) => {
  const profile = scratchDirectory();
  let tab = await openProfile(t, profile);
  const digest = (
    await tab.runAll([
      "HSET user:1 name Alice",
      "ZADD board 1 a 2 b",
      "SET token x EX 1000",
      "CONFIG SET maxmemory-policy allkeys-lfu",
      "DEBUG POPULATE 20000",
      "SELECT 5",
      "RPUSH queue a b",
      "DEBUG DIGEST",
    ])
  ).pop();
  await tab.page.context().close();

  tab = await openProfile(t, profile);
  assert.equal(await tab.run("DEBUG DIGEST"), digest);
  assert.match(await tab.run("CONFIG GET maxmemory-policy"), /allkeys-lfu/);
  await tab.button("Reset settings").click();
  assert.match(await tab.run("CONFIG GET maxmemory-policy"), /noeviction/);
});

test("killing the browser in the middle of writes loses none that was acknowledged", async (t) => {
  const profile = scratchDirectory();
  const number = (reply) => Number(reply.replace("(integer) ", ""));
  let acknowledged = 0;
  for (let kills = 0; ; kills++) {
    const tab = await openProfile(t, profile);
    const found = number(await tab.run("LLEN log"));
    assert.ok(found >= acknowledged, `after ${kills} kills, ${found} of ${acknowledged} writes are left`);
    if (kills === 20) return;

    const context = tab.page.context();
    const session = await context.browser().newBrowserCDPSession();
    const { processInfo } = await session.send("SystemInfo.getProcessInfo");
    const enough = new Promise((resolve) => {
      tab.page.on("console", (message) => {
        acknowledged = number(message.text());
        if (acknowledged > found + 100 * (kills % 7)) resolve();
      });
    });
    await tab.page.evaluate(() => {
      const log = document.querySelector("[role=log]");
      const report = () => console.log([...log.querySelectorAll("[data-reply]")].pop().textContent);
      new MutationObserver(report).observe(log, { childList: true, subtree: true });
    });
    // The values are long enough for some kills to fall in a rewrite of the log.
    await tab.input.fill(`100000 RPUSH log ${"v".repeat(200)}`);
    await tab.input.press("Enter");
    await enough;
    const closed = context.waitForEvent("close");
    for (const { id } of processInfo) process.kill(id, "SIGKILL");
    await closed;
  }
});

test("one tab holds the data, and another can take over", async (t) => {
  const first = await visit(t);
  await first.run("SET k first");
  const second = await open(t, first.page.context(), await siteUrl());
  assert.match(await second.run("SET k intruder"), /another tab/);

  await second.button("Take over in this tab").click();
  await second.sees("Saved in this browser");
  assert.equal(await second.run("SET k second GET"), '"first"');
  assert.match(await first.run("SET k intruder"), /another tab/);

  await second.page.close();
  await first.sees("Saved in this browser");
  assert.equal(await first.run("GET k"), '"second"');
});

test("a full quota shows in the header and as a write error, until there is room", async (t) => {
  const context = await launchProfile(t, scratchDirectory());
  const origin = new URL(await siteUrl()).origin;
  const session = await context.newCDPSession(context.pages()[0]);
  await session.send("Storage.overrideQuotaForOrigin", { origin, quotaSize: 200_000 });
  const tab = await open(t, context, await siteUrl());
  await tab.run("SET before 1");
  assert.match(await tab.run(`SET big ${randomBytes(400_000).toString("hex")}`), /^\(error\) MISCONF .* No space left/);
  await tab.sees("Not saved: storage is full");

  await session.send("Storage.overrideQuotaForOrigin", { origin });
  await tab.sees("Saved in this browser");
  assert.equal(await tab.run("SET after 1"), "OK");
  await tab.reload();
  assert.equal(await tab.run("EXISTS before after"), "(integer) 2");
});

test("a browser that denies storage gets told so, and can still play", async (t) => {
  const profile = scratchDirectory();
  const blockSiteData = { profile: { default_content_setting_values: { cookies: 2 } } };
  mkdirSync(join(profile, "Default"));
  writeFileSync(join(profile, "Default/Preferences"), JSON.stringify(blockSiteData));
  const tab = await openProfile(t, profile);
  await tab.sees("Not saved: storage is denied");
  assert.match(await tab.run("SET k v"), /^\(error\) MISCONF/);
  await tab.button("Go on without saving").click();
  await tab.sees("Scratch world: not saved");
  assert.equal(await tab.run("SET k v"), "OK");
});

// The fixture is what the first release left in IndexedDB. Never change it: users have stores like it.
const fixture = JSON.parse(readFileSync(new URL("fixtures/store-v1.json", import.meta.url)));

test("a store of version 1 opens", async (t) => {
  const tab = await visitWithStore(t, 1, fixture.records);
  assert.deepEqual(await tab.runAll(Object.keys(fixture.replies)), Object.values(fixture.replies));
});

for (const [name, version, records] of [
  ["of a later release", 99, fixture.records],
  ["with a damaged file", 1, fixture.records.map(([key, data]) => [key, data.replace(/^UkVESVM/, "AAAAAAA")])],
]) {
  test(`a store ${name} is kept and can be downloaded before it is erased`, async (t) => {
    const tab = await visitWithStore(t, version, records);
    assert.match(await tab.run("SET k v"), /could not be loaded/);
    await tab.reload();
    const { content } = await tab.download(() => tab.button("Download the stored files").click());
    for (const [, data] of records) assert.ok(content.includes(Buffer.from(data, "base64")));

    await tab.button("Erase and start again").click();
    await tab.button("Erase").click();
    await tab.sees("Saved in this browser");
    assert.equal(await tab.run("SET k v"), "OK");
  });
}
