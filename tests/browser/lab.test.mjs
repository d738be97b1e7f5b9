import assert from "node:assert/strict";
import { test } from "node:test";
import { closeAfterTests, PHONE, visit } from "./harness.mjs";

closeAfterTests();

const box = (tab, name) => tab.page.locator(".shape.is-box", { hasText: new RegExp(`^${name}`) }).first();

test("after the master is killed in the Sentinel lab, a write succeeds on the new one", async (t) => {
  const tab = await visit(t);
  await tab.page.getByRole("link", { name: "Lab", exact: true }).click();
  await tab.page.getByRole("link", { name: /^Sentinel/ }).click();
  await tab.view("sentinel");
  await tab.button("Linger on events").click();
  await tab.button("Kill the master").click();
  await box(tab, "redis-1").getByText("crashed").waitFor();

  const promoted = box(tab, "redis-[23]master");
  await promoted.waitFor({ timeout: 60_000 });
  const acked = tab.page.locator("[data-writes=acked]");
  await acked.filter({ hasNotText: await acked.textContent() }).waitFor();

  await tab.button("Pause").click();
  await tab.button((await promoted.textContent()).match(/redis-\d/)[0]).click();
  await tab.sees("replid2");
  assert.equal(await tab.run("SET greeting hello"), "OK");
  await tab.assertAccessible();

  await tab.page.getByRole("slider", { name: "Timeline" }).fill("0");
  await box(tab, "redis-1master").waitFor();
});

test("the playground leads to a failover, whose messages can be read", async (t) => {
  const tab = await visit(t, "", { reducedMotion: "reduce" });
  await tab.page.getByRole("link", { name: "Kill the master" }).click();
  await tab.view("sentinel");
  for (const caption of [/^Crash/, /^Subjectively down/, /^Ask around/]) {
    await tab.button("Step forward").click();
    await tab.caption.getByText(caption).waitFor();
  }
  await tab
    .button(/^down\? from/)
    .first()
    .click();
  await tab.sees("is-master-down-by-addr");
});

test("each lab fits a phone, in Chinese", async (t) => {
  const tab = await visit(t, "?lang=zh#/lab/replication", { viewport: PHONE });
  for (const [view, link] of [
    ["sentinel", "哨兵"],
    ["cluster", "集群"],
    ["replication", "主从"],
  ]) {
    await tab.page.getByRole("link", { name: link, exact: true }).click();
    await tab.view(view);
    await tab.assertFits();
  }
});
