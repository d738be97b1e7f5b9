import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { test } from "node:test";
import { closeAfterTests, newContext, open, PHONE, visit } from "./harness.mjs";

closeAfterTests();

const V1_LINK = new URL(readFileSync(new URL("../../ui/testdata/link-v1.txt", import.meta.url), "utf8")).hash;

/** What the console says once a copy has caught up. */
const REPLAYED = "This is a scratch world";

const timeline = (tab) => tab.page.getByRole("slider", { name: "Timeline" });
const dialog = (tab) => tab.page.getByRole("dialog");
const databases = (tab) => tab.page.evaluate(() => indexedDB.databases());

/** Each shape's id, place and words, and the caption. */
async function picture(tab) {
  const shapes = await tab.page
    .locator("[data-view] .shape")
    .evaluateAll((all) => all.map((s) => [s.id, s.getAttribute("class"), s.getAttribute("transform"), s.textContent]));
  assert.ok(shapes.length > 0);
  return { shapes, caption: await tab.caption.textContent() };
}

/** Scrubs to the last step, and waits for the page to show it. */
async function toEnd(tab) {
  await timeline(tab).press("End");
  await tab.sees(/^step (\d+) of \1$/);
}

test("the timeline reaches every command, and a branch goes on from the same picture", async (t) => {
  const tab = await visit(t);
  await tab.run("ZADD sample:board 300 kim");
  await toEnd(tab);
  const [then, place] = [await picture(tab), await timeline(tab).inputValue()];
  await tab.runAll([...Array.from({ length: 12 }, (_, i) => `ZADD sample:board ${i * 70} m${i}`), "FLUSHALL"]);

  await timeline(tab).press("Home");
  await tab.page.locator('[aria-valuetext^="ZADD sample:board 55 you: step 1 "]').first().waitFor();
  await timeline(tab).fill(place);
  await tab.caption.filter({ hasText: then.caption }).waitFor();
  assert.deepEqual(await picture(tab), then);
  await tab.assertAccessible();

  await tab.button("Branch").click();
  await tab.sees("just after");
  await tab.sees(REPLAYED);
  assert.deepEqual(await tab.run("ZCARD sample:board"), "(integer) 132");
  await timeline(tab).fill(place);
  await tab.caption.filter({ hasText: then.caption }).waitFor();
  assert.deepEqual(await picture(tab), then);
  await tab.run("SET only-here 1");
  await tab.assertAccessible();

  await tab.button("Back to my data").click();
  await tab.reload();
  assert.equal(await tab.run("DBSIZE"), "(integer) 0");
});

test("a link shows the same picture in a fresh profile, and stores nothing", async (t) => {
  const tab = await visit(t);
  await tab.runAll(["SET private hunter2", "ZCARD sample:board"]);
  await tab.button("Share").click();
  await dialog(tab).getByRole("checkbox", { name: "sample:user" }).check();
  await tab.assertAccessible();
  await tab.button("Make a scratch world").click();
  await tab.sees("HMSET sample:user name Alice");
  await tab.button("Close").click();
  await dialog(tab).waitFor({ state: "detached" });
  await tab.run("ZADD sample:board 400 guest");
  await toEnd(tab);
  await tab.button("Share").click();
  await dialog(tab).getByText("400 guest").waitFor();
  assert.doesNotMatch(await dialog(tab).textContent(), /hunter2/);
  await tab.assertAccessible();
  const link = await tab.page.getByRole("textbox", { name: "Link" }).inputValue();
  const file = await tab.download(() => tab.button("Save as a file").click());
  const want = await picture(tab);

  const reader = await open(t, await newContext(t), link);
  await reader.view("skiplist");
  await reader.sees("clock: paused");
  assert.deepEqual(await picture(reader), want);
  assert.equal(await reader.run("DBSIZE"), "(integer) 2");
  assert.deepEqual(await databases(reader), []);

  await reader.button("Back to my data").click();
  await reader.sees("Saved in this browser");
  await reader.button("Share").click();
  await reader.page
    .getByLabel("Open a shared file")
    .setInputFiles({ name: file.name, mimeType: "", buffer: file.content });
  await reader.sees("clock: paused");
  assert.deepEqual(await picture(reader), want);
});

test("a link that was cut short says so, and leaves the user with their own data", async (t) => {
  const tab = await visit(t, V1_LINK.slice(0, -20));
  await tab.page.getByRole("alert").getByText("is broken").waitFor();
  await tab.sees("sample:user");
});

test("an embedded link is the stage alone, on a phone too", async (t) => {
  const tab = await visit(t, `${V1_LINK}&embed`, { viewport: PHONE });
  await tab.view("skiplist");
  await tab.sees("Open in Redglass");
  assert.equal(await tab.page.locator("header, [role=log]").count(), 0);
  assert.deepEqual(await databases(tab), []);
  await tab.assertAccessible();
});

test("time passes in a copy, and the stored key outlives a reload", async (t) => {
  const tab = await visit(t);
  await tab.run("SET token 1 EX 600");
  await tab.button("+1 h").click();
  await tab.button("Make a copy").click();
  await tab.sees(REPLAYED);
  assert.equal(await tab.run("EXISTS token"), "(integer) 0");
  await tab.reload();
  assert.match(await tab.run("TTL token"), /^\(integer\) (600|[45]\d\d)$/);
});

test("a picture is saved with its colours, and a presenter gets large type", async (t) => {
  const tab = await visit(t, V1_LINK);
  await tab.view("skiplist");
  const save = async (format) => {
    await tab.button("Save the picture").click();
    return tab.download(() => tab.button(format).click());
  };
  const svg = await save("SVG");
  assert.equal(svg.name, "redglass-skiplist.svg");
  assert.match(svg.content.toString(), /stroke="rgb\(18, 120, 63\)"/);
  assert.doesNotMatch(svg.content.toString(), /var\(|class=|color\(/);
  const { content: png } = await save("PNG");
  assert.equal(png.toString("latin1", 1, 4), "PNG");
  assert.equal(png.readUInt32BE(16), 2 * Number(svg.content.toString().match(/width="(\d+)"/)[1]));

  const size = () => tab.caption.evaluate((p) => Number.parseFloat(getComputedStyle(p).fontSize));
  const usual = await size();
  await tab.button("Presenter mode").click();
  await tab.page.locator("header").waitFor({ state: "hidden" });
  assert.ok((await size()) > 1.5 * usual);
  await tab.assertAccessible();
  await tab.page.keyboard.press("Escape");
  await tab.page.locator("header").waitFor();
});

test("a workload is charted as it runs, and can be cancelled and explored", async (t) => {
  const tab = await visit(t, "#/workload");
  await tab.page.getByRole("textbox", { name: "Requests" }).fill("5000000");
  await tab.page.getByRole("img", { name: /^Keys evicted so far; allkeys-lru [1-9]/ }).waitFor();
  await tab.button("Run").click();
  await tab.sees(/of 5000000 requests/);
  await tab.button("Cancel").click();
  await tab.button("Cancel").waitFor({ state: "detached" });
  await tab.assertAccessible();
  await tab.button("Explore allkeys-lfu").click();
  assert.match(await tab.run("CONFIG GET maxmemory-policy"), /allkeys-lfu/);
});
