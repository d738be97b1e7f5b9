import assert from "node:assert/strict";
import { test } from "node:test";
import { closeAfterTests, PHONE, visit } from "./harness.mjs";

closeAfterTests();

test("a first visit shows sample data, and something moves by itself", async (t) => {
  const tab = await visit(t);
  await tab.view("skiplist");
  await tab.sees("sample:user");
  const first = await tab.caption.textContent();
  await tab.caption.filter({ hasNotText: first }).waitFor();
});

test("a pasted tutorial gives the replies of Redis", async (t) => {
  const tab = await visit(t);
  const tutorial = [
    "127.0.0.1:6379> HSET user:1 name Alice age 30",
    "(integer) 2",
    "",
    "redis> ZADD board 12 ana 25.5 bo",
    "redis> ZRANGE board 0 -1 REV WITHSCORES",
    "redis> RPUSH queue a b",
    "redis> INCR queue",
    'redis> EVAL "',
    "  return redis.call('INCRBY', KEYS[1], 5)",
    '" 1 hits',
    "redis> SET note “hello”",
  ];
  const replies = await tab.paste(tutorial.join("\r\n"), 7);
  assert.match(replies.pop(), /curly quote/);
  assert.deepEqual(replies, [
    "(integer) 2",
    "(integer) 2",
    '1) "bo"\n2) "25.5"\n3) "ana"\n4) "12"',
    "(integer) 2",
    "(error) WRONGTYPE Operation against a key holding the wrong kind of value",
    "(integer) 5",
  ]);
  assert.equal(await tab.input.inputValue(), "");
});

test("the three views follow the commands, and step both ways", async (t) => {
  const tab = await visit(t);
  const long = "x".repeat(70);
  for (const [view, commands] of [
    ["listpack", ["HSET user name Alice", "HSET user age 30"]],
    ["dict", [`HSET user bio ${long}`, "HSET user city Oslo"]],
    ["skiplist", [`ZADD board 1 ${long} 2 b 3 c`, "ZADD board 4 d"]],
  ]) {
    await tab.runAll(commands);
    await tab.view(view);
    await tab.button("First step").click();
    await tab.button("Play").waitFor();
    await tab.sees(/^step 1 of/);
    const first = await tab.caption.textContent();
    await tab.button("Step forward").click();
    await tab.sees(/^step 2 of/);
    assert.notEqual(await tab.caption.textContent(), first);
    await tab.page.getByRole("slider", { name: "Timeline" }).press("ArrowLeft");
    await tab.sees(/^step 1 of/);
    assert.equal(await tab.caption.textContent(), first);
  }
});

for (const [reducedMotion, moves] of [
  ["no-preference", true],
  ["reduce", false],
]) {
  test(`entries ${moves ? "travel" : "jump"} when reduced motion is ${reducedMotion}`, async (t) => {
    const tab = await visit(t, "", { reducedMotion });
    await tab.runAll(["HSET user name Al age 30", "HSET user name Alexandra"]);
    await tab.button("First step").click();
    await tab.sees(/^step 1 of/);
    await tab.page.evaluate(() => {
      const { animate } = Element.prototype;
      globalThis.moves = 0;
      Element.prototype.animate = function (keyframes, options) {
        if (keyframes.transform) globalThis.moves++;
        return animate.call(this, keyframes, options);
      };
    });
    await tab.page.getByRole("slider", { name: "Timeline" }).press("End");
    await tab.sees(/^step (\d+) of \1$/);
    assert.equal((await tab.page.evaluate(() => globalThis.moves)) > 0, moves);
  });
}

test("history, completion and hints work from the keyboard", async (t) => {
  const tab = await visit(t);
  const { keyboard } = tab.page;
  await tab.run("INCR n");
  const again = await tab.repliesTo(1, async () => {
    await keyboard.press("ArrowUp");
    await keyboard.press("Enter");
  });
  assert.deepEqual(again, ["(integer) 2"]);
  await keyboard.type("zrevrank");
  await tab.sees("key member [WITHSCORE]");
  await keyboard.type(" sample:b");
  await keyboard.press("Tab");
  await tab.page.locator(".draft", { hasText: "zrevrank sample:board" }).waitFor();
  assert.equal(await tab.input.inputValue(), "zrevrank sample:board");
  await keyboard.press("Shift+Tab");
  assert.equal(await tab.input.evaluate((input) => input === document.activeElement), false);
});

test("keys and values are text, whatever markup they hold", async (t) => {
  const tab = await visit(t);
  const markup = "</text></pre><img src=x onerror=alert(1)>";
  await tab.runAll([`HSET '${markup}' '${markup}' '<b id=stage>'`, `SET "\\x00\\xff**a**" 1`]);
  assert.equal(await tab.run(`HKEYS '${markup}'`), `1) "${markup}"`);
  await tab.page.locator(".keys").getByText(markup).click();
  await tab.view("listpack");
  await tab.sees("\\x00\\xff**a**");
  assert.equal(await tab.page.locator("img, b").count(), 0);
});

test("a demo leaves the user's keys and settings alone", async (t) => {
  const tab = await visit(t);
  await tab.run("SET cart mine");
  await tab.button("Watch a rehash").click();
  await tab.view("dict");
  await tab.run("FLUSHALL");
  await tab.button("Back to my data").click();
  await tab.sees("sample:user");
  assert.deepEqual(await tab.runAll(["GET cart", "CONFIG GET hash-max-listpack-entries"]), [
    '"mine"',
    '1) "hash-max-listpack-entries"\n2) "512"',
  ]);
});

test("the language follows the browser, the address and the switch", async (t) => {
  const tab = await visit(t, "", { locale: "zh-CN" });
  await tab.sees("试一试");
  await tab.button("English").click();
  await tab.sees("Watch a rehash");
  await tab.reload();
  assert.equal(await tab.page.locator("html").getAttribute("lang"), "en");
  await (await visit(t, "?lang=zh")).sees("试一试");
});

for (const [name, path, options] of [
  ["on a desktop", "", {}],
  ["in Chinese, dark, on a phone", "?lang=zh", { viewport: PHONE, colorScheme: "dark" }],
]) {
  test(`the page is accessible and fits ${name}`, async (t) => {
    const tab = await visit(t, path, { reducedMotion: "reduce", ...options });
    await tab.runAll(["HELP SET", `HSET ${"long".repeat(60)} 名字 张三`, "JSON.GET x"]);
    await tab.assertAccessible();
    await tab.assertFits();
  });
}

test("Stop ends an endless script and keeps none of its writes", async (t) => {
  const tab = await visit(t);
  await tab.runAll(["SET k before", "CONFIG SET lua-instruction-limit 0"]);
  await tab.input.fill(`EVAL "redis.call('SET', 'k', 'during') while true do end" 0`);
  await tab.input.press("Enter");
  await tab.button("Stop").click();
  await tab.sees("Stopped.");
  await tab.ready();
  assert.equal(await tab.run("GET k"), '"before"');
});

test("after a trap the engine is rebuilt from storage", async (t) => {
  const tab = await visit(t);
  await tab.run("SET k v");
  // The Go runtime reads the clock, so a clock that throws ends it in the middle of a call, as a trap does.
  await tab.page.workers()[0].evaluate(() => {
    performance.now = () => {
      throw new Error("broken clock");
    };
  });
  await tab.sees("The engine crashed and was restarted.");
  await tab.ready();
  assert.equal(await tab.run("GET k"), '"v"');
  assert.match(tab.errors.pop(), /broken clock/);
});

test("a demo's whole picture is in view on a small laptop", async (t) => {
  const tab = await visit(t, "", { viewport: { width: 1366, height: 660 }, reducedMotion: "reduce" });
  await tab.button("Watch a rehash").click();
  await tab.view("dict");
  await tab.page.locator(".canvas.fitted").waitFor();
  assert.equal(await tab.page.locator(".canvas").evaluate((box) => box.scrollHeight - box.clientHeight), 0);
});
