import assert from "node:assert/strict";
import { test } from "node:test";
import { closeAfterTests, PHONE, visit } from "./harness.mjs";

closeAfterTests();

test("a learner breaks a cache and a lock, mends both, and shares the result", async (t) => {
  const tab = await visit(t, "#/lab", { reducedMotion: "reduce", permissions: ["clipboard-read", "clipboard-write"] });
  const { page } = tab;
  await page.getByRole("link", { name: /^Hot-key breakdown/ }).click();
  await tab.sees("The database was swamped.");
  await page.getByRole("radio", { name: /^Rebuild lock/ }).check();
  await tab.sees(/reads cost it 1 query\./);
  await tab.button(/^DEL/).click();
  await tab.sees("DEL lock:1");
  await tab.assertAccessible();

  await page.goto(page.url().replace("breakdown", "lock"));
  for (const move of ["Step A", "Crash A", "Let 11 s pass", "Step B"]) await tab.button(move).press("Enter");
  await tab.sees("Deadlock.");
  await tab.assertAccessible();
  await page.getByRole("radio", { name: /^One command/ }).check();
  await tab.sees(/SET lock B NX PX 10000\s+OK/);

  await tab.button("Copy link").click();
  await tab.sees("Copied.");
  const link = new URL(await page.evaluate(() => navigator.clipboard.readText()));
  const phone = await visit(t, link.hash, { viewport: PHONE, locale: "zh-CN", colorScheme: "dark" });
  await phone.sees(/SET lock B NX PX 10000\s+OK/);
  assert.ok(await phone.page.getByRole("radio", { name: /^一条命令/ }).isChecked());
  await phone.assertAccessible();
  await phone.page.goto(phone.page.url().replace(/lock\?.*/, "queues?queue=stream&crash=after"));
  await phone.sees("重复消费。");
  await phone.assertAccessible();
  await phone.assertFits();
});
