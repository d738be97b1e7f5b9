import assert from "node:assert/strict";
import { test } from "node:test";
import { closeAfterTests, PHONE, visit } from "./harness.mjs";

closeAfterTests();

const LONG = "长".repeat(30);

// The last command of each has the view on the stage.
const VIEWS = {
  sds: ["SET s 你好", `APPEND s "\\x00 <b>${LONG}"`],
  listpack: ["HSET h name Alice", "HSET h 年龄 300"],
  dict: [`HSET d a 1 b 2 c 3 ${LONG} 4`, "HSET d e 5"],
  skiplist: [`ZADD z 12 ana 25 WWWWWWWW 31 陈 47 ${LONG}`, "ZRANK z 陈"],
  intset: ["SADD i 1 -32768 5", "SADD i 2147483648"],
  quicklist: ["CONFIG SET list-max-listpack-size 2", "RPUSH q a b c d e", "LINDEX q 3"],
  stream: ["XADD x * 温度 21", "XGROUP CREATE x workers 0", "XREADGROUP GROUP workers alice STREAMS x >"],
  bitmap: ["SETBIT b 70 1"],
  hll: ["PFADD p alice bob"],
  bloom: ["BF.RESERVE f 0.05 10", "BF.ADD f alice"],
  geo: ["GEOADD g 116.4 39.9 北京 117.2 39.1 天津", "GEOSEARCH g FROMMEMBER 北京 BYRADIUS 120 km"],
};

for (const [name, path, options] of [
  ["in English and light on a desktop", "", {}],
  ["in Chinese and dark on a phone", "?lang=zh", { viewport: PHONE, colorScheme: "dark" }],
]) {
  test(`every structure's view is legible and accessible ${name}`, async (t) => {
    const tab = await visit(t, path, { reducedMotion: "reduce", ...options });
    for (const [view, commands] of Object.entries(VIEWS)) {
      await tab.runAll(commands);
      await tab.page.getByRole("slider", { name: /^(Timeline|时间轴|时间线)$/ }).press("End");
      await tab.view(view);
      assert.deepEqual(await tab.spilledText(view), [], view);
      await tab.assertAccessible();
    }
  });
}

test("a byte is decoded on hover and on focus, and a node opens from the keyboard", async (t) => {
  const tab = await visit(t);
  await tab.run("RPUSH l 300");
  const card = tab.page.locator(".card:visible");
  await tab.page
    .getByRole("img", { name: /^c1 2c/ })
    .first()
    .focus();
  assert.match(await card.textContent(), /110 marks an integer of 13 bits: 300/);
  await tab.input.focus();
  await tab.page.getByRole("img", { name: /ends the listpack/ }).hover();
  assert.match(await card.textContent(), /^ff ends the listpack/);

  await tab.runAll(["CONFIG SET list-max-listpack-size 2", "RPUSH q a b c d e", "LLEN q"]);
  await tab.button("Open node 2").press("Enter");
  await tab.sees("Inside node 2");
});
