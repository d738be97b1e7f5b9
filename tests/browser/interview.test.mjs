import assert from "node:assert/strict";
import { test } from "node:test";
import { closeAfterTests, PHONE, visit } from "./harness.mjs";

closeAfterTests();

const link = (tab, name) => tab.page.getByRole("link", { name }).first();

test("a question is answered, proved on the stage, and kept for review", async (t) => {
  const tab = await visit(t);
  await link(tab, "Interview").click();
  await tab.sees("Take a mock interview");
  await tab.assertAccessible();
  await link(tab, /^Questions/).click();
  await tab.page.getByRole("combobox", { name: "Topic" }).selectOption("structures");
  await tab.page.waitForURL(/topic=structures/);
  await tab.assertAccessible();
  await link(tab, /How does a skiplist work/).click();
  await tab.button("Show the answer").click();
  await tab.button("Prove it").click();
  await tab.view("skiplist");
  assert.equal(await tab.run("ZCARD z"), "(integer) 8");
  await tab.assertAccessible();
  await tab.button("I missed it").click();
  await tab.sees("Why does a sorted set need both");

  await tab.page.goto(tab.page.url().replace(/#.*/, "#/interview"));
  await tab.reload();
  await tab.sees("1 to review");
  const { content } = await tab.download(() => tab.button("Export progress").click());
  assert.match(content.toString(), /^questions\/skiplist 1 /m);
});

test("a challenge is marked by what the answer does", async (t) => {
  const tab = await visit(t, "#/interview/challenges/unlock", { colorScheme: "dark" });
  const editor = tab.page.getByRole("textbox", { name: /Your Lua script/ });
  await editor.fill("return redis.call('DEL', KEYS[1])");
  await tab.button("Run and check").click();
  await tab.sees("2 of 3 goals met");
  await tab.button("Hint").click();
  await tab.sees("Hint 1");
  await tab.assertAccessible();
  await editor.fill("if redis.call('GET', KEYS[1]) ~= ARGV[1] then return 0 end\nreturn redis.call('DEL', KEYS[1])");
  await editor.press("Control+Enter");
  await tab.sees("3 of 3 goals met");
});

test("a mock interview can be taken in Chinese on a phone", async (t) => {
  const tab = await visit(t, "#/interview/mock", { viewport: PHONE, locale: "zh-CN" });
  await tab.button("开始").click();
  for (let position = 1; position <= 10; position++) {
    await tab.sees(`第 ${position} / 10 题`);
    const spoken = await tab.button("看答案").isVisible();
    await (spoken ? tab.button("看答案") : tab.page.locator(".options button").first()).click();
    const onward = tab.button(spoken ? "没答上来" : "下一题");
    await onward.waitFor();
    await tab.assertFits();
    if (position === 2 || position === 5) await tab.assertAccessible();
    await onward.click();
  }
  await tab.sees(/答对 \d \/ 10 题/);
  await tab.assertFits();
  await tab.assertAccessible();
  await link(tab, "复习错题").click();
  await link(tab, /^重做这/).click();
  await tab.button("看答案").waitFor();
});
