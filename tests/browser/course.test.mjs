import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { join } from "node:path";
import test from "node:test";
import { closeAfterTests, PHONE, SITE, visit } from "./harness.mjs";

closeAfterTests();

const link = (tab, name) => tab.page.getByRole("link", { name }).first();
const results = (tab) => tab.page.locator("[data-result]").allTextContents();
const give = (tab, label, name, content) =>
  tab.page.getByLabel(label).setInputFiles({ name, mimeType: "text/plain", buffer: Buffer.from(content) });

test("a new learner finishes the first lesson, and takes the progress to another browser", async (t) => {
  const tab = await visit(t);
  await link(tab, "Lessons").click();
  await tab.sees("0 of");
  await tab.assertAccessible();
  await link(tab, "Start: Your first SET").click();

  await tab.button("Answer nil").click();
  await tab.button("Run").click();
  await tab.sees("Right.");
  await tab.view("dict");
  assert.deepEqual(await results(tab), ["OK", "Ada", "nil"]);

  await link(tab, /^Next: /).click();
  await tab.button("Run").click();
  await tab.button("Check").click();
  await tab.sees("Not yet.");
  assert.deepEqual(await tab.runAll(["SET name Grace", "DEL pet"]), ["OK", "(integer) 1"]);
  await tab.button("Check").click();
  await tab.sees("Done.");
  await tab.assertAccessible();

  await link(tab, /^Next: /).click();
  await tab.button("Run").click();
  await tab.button(/two sentences/).click();
  await tab.sees("An in-memory data-structure server");
  await link(tab, "All lessons").click();
  await tab.reload();
  await tab.sees("1 of");
  const file = await tab.download(() => tab.button("Export progress").click());

  await link(tab, "Playground").click();
  await tab.sees("Keys");
  assert.equal(await tab.run("GET name"), "(nil)");

  const other = await visit(t, "#/lessons");
  await give(other, "Import progress", file.name, file.content);
  await other.sees("1 of");
});

test("a lesson works in Chinese on a phone, and keeps its place when the language changes", async (t) => {
  const tab = await visit(t, "#/lessons/rehash/3", { viewport: PHONE, locale: "zh-CN", colorScheme: "dark" });
  await tab.button("9 个都在").click();
  await tab.button("运行").click();
  await tab.sees("不对。");
  await tab.button("观看 HSET h f9 9 的过程").click();
  await tab.view("dict");
  await tab.assertFits();
  await tab.assertAccessible();
  await tab.button("English").click();
  await tab.sees("Not quite.");
  assert.deepEqual(await results(tab), ["1", "[8, 16]", "[8, 1]"]);
});

test("a lesson runs several nodes, by keyboard", async (t) => {
  const tab = await visit(t, "#/lessons/split-brain");
  for (const next of ["What becomes of the three orders", "It was made a replica"]) {
    await tab.button("Run").press("Enter");
    await tab.sees(next);
  }
  await tab.view("sentinel");
  assert.ok((await results(tab)).includes("[before, after]"));
  await tab.assertAccessible();
});

test("a teacher's file is checked, and its markup stays text", async (t) => {
  const tab = await visit(t, "#/lessons");
  const sample = readFileSync(join(SITE, "static/lessons/sample.md"), "utf8");
  await give(tab, "Open a lesson file", "mine.md", sample.replace("! wait", "! dawdle"));
  await tab.sees("Line 24:");
  await tab.assertAccessible();
  await tab.button("Close").click();

  const markup = `<img src="other.png" onerror="console.error('ran')">`;
  await give(tab, "Open a lesson file", "mine.md", sample.replace("This file is a lesson.", markup));
  await tab.sees(markup);
  await tab.button("Run").click();
  await tab.sees("This text appears");
  assert.equal(await tab.page.locator("main img").count(), 0);
});

test("search finds lessons and commands in either language", async (t) => {
  const tab = await visit(t, "#/search?q=zadd");
  await tab.sees(/^ZADD key/);
  await tab.page.getByRole("searchbox").fill("跳表");
  await link(tab, "The skiplist").waitFor();
  await tab.assertAccessible();
  await link(tab, "The skiplist").click();
  await tab.sees("Two structures in one key");
});
