import assert from "node:assert/strict";
import { test } from "node:test";
import { closeAfterTests, PHONE, visit } from "./harness.mjs";

closeAfterTests();

const LONG = "长".repeat(30);

// The last command of each brings up the view by itself.
const VIEWS = {
  expiry: ["DEBUG SET-ACTIVE-EXPIRE 0", `SET ${LONG} 1 PX 1`, "SET WWWWWWWWWWWW 1 EX 99", `GET ${LONG}`],
  disk: [`SET "\\x00 <b>" ${LONG}`, "BGREWRITEAOF"],
  clients: [`WATCH ${LONG}`, "MULTI", `SET ${LONG} 1`, "DISCARD"],
  pubsub: [`PUBLISH ${LONG} ${LONG}`],
  eviction: ["CONFIG SET maxmemory-policy allkeys-lru", "CONFIG SET maxmemory 1"],
};

async function assertLegible(tab, view) {
  await tab.view(view);
  assert.deepEqual(await tab.spilledText(view), [], view);
  await tab.assertAccessible();
}

for (const [name, path, options] of [
  ["in English and light on a desktop", "", {}],
  ["in Chinese and dark on a phone", "?lang=zh", { viewport: PHONE, colorScheme: "dark" }],
]) {
  test(`every mechanism comes up by itself, legible and accessible ${name}`, async (t) => {
    const tab = await visit(t, path, { reducedMotion: "reduce", ...options });
    for (const [view, commands] of Object.entries(VIEWS)) {
      await tab.runAll(commands.slice(0, -1).concat("PING"));
      await tab.run(commands.at(-1));
      await assertLegible(tab, view);
    }
  });
}

test("two consoles side by side block, wake and publish", async (t) => {
  const tab = await visit(t, "", { reducedMotion: "reduce" });
  await tab.button("Clients and event loop").click();
  await tab.button("+ client").click();
  const enter = async (client, command) => {
    await tab.input.nth(client - 1).fill(command);
    await tab.input.nth(client - 1).press("Enter");
  };
  const second = tab.page.getByRole("region", { name: "client 2" });
  await enter(2, "BLPOP jobs 0");
  await tab.sees("so client 2 blocks");
  await assertLegible(tab, "clients");
  await enter(1, "RPUSH jobs resize");
  await second.getByText('"resize"').waitFor();

  await tab.button("Pub/Sub").click();
  await enter(2, "SUBSCRIBE news");
  await tab.sees("Add client 2");
  await enter(1, "PUBLISH news hello");
  await second.getByText('"hello"').waitFor();
  await assertLegible(tab, "pubsub");
});

test("a file opens from the keyboard, and a power cut on a copy loses what was not synced", async (t) => {
  const tab = await visit(t, "", { reducedMotion: "reduce" });
  await tab.button("Disk: AOF and RDB").click();
  await tab.button(/^Read the bytes of .*base\.rdb/).press("Enter");
  await tab.sees("REDIS0011");
  await assertLegible(tab, "disk");

  await tab.button("Crash the process").click();
  await tab.sees("Every write survived");
  await tab.runAll(["CONFIG SET appendfsync no", "SET unsynced 1"]);
  await tab.button("Cut the power").press("Enter");
  await tab.sees("Keys lost: 1");
  assert.ok(await tab.page.evaluate(() => document.querySelector("main").contains(document.activeElement)));
  await assertLegible(tab, "disk");
  assert.equal(await tab.run("GET unsynced"), "(nil)");
});
