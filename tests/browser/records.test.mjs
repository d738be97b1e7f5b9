import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { test } from "node:test";
import { closeAfterTests, visit } from "./harness.mjs";

closeAfterTests();

// The fixture is what the first release left in localStorage. Never change it: users have records like it.
const records = JSON.parse(readFileSync(new URL("fixtures/records-v1.json", import.meta.url)));

test("the preferences, progress and answers of version 1 open", async (t) => {
  const tab = await visit(t);
  const go = (fragment) => tab.page.evaluate((fragment) => location.assign(fragment), fragment);
  await tab.page.evaluate((records) => Object.assign(localStorage, records), records);
  await tab.reload();
  await tab.button("English").click();
  await tab.input.press("ArrowUp");
  await tab.page.waitForFunction(() => document.activeElement.value === "PING 你好");

  await go("#/lessons");
  await tab.sees(/^1 of \d+ finished/);
  await tab.sees("Continue: Your first SET");
  await go("#/interview");
  await tab.sees("3 to review");
  const { content } = await tab.download(() => tab.button("Export progress").click());
  assert.equal(content.toString(), records["redglass:progress"]);

  await go("#/interview/challenges/unlock");
  const editor = tab.page.getByRole("textbox", { name: /Your Lua script/ });
  assert.equal(await editor.inputValue(), records["redglass:answer/unlock"]);
});

test("a progress file of version 1 imports", async (t) => {
  const tab = await visit(t, "#/interview");
  const file = { name: "progress.txt", mimeType: "text/plain", buffer: Buffer.from(records["redglass:progress"]) };
  await tab.page.getByLabel("Import progress").setInputFiles(file);
  await tab.sees("3 to review");
});
