import assert from "node:assert/strict";
import { mkdirSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";
import { closeAfterTests, scratchDirectory, visit } from "./harness.mjs";

closeAfterTests();

async function pick(tab, button, files) {
  const [chooser] = await Promise.all([tab.page.waitForEvent("filechooser"), tab.button(button).click()]);
  await chooser.setFiles(files);
}

/** Drops files or folders from the disk on the stage, as the desktop does. */
async function drop(tab, files) {
  const session = await tab.page.context().newCDPSession(tab.page);
  for (const type of ["dragEnter", "dragOver", "drop"]) {
    await session.send("Input.dispatchDragEvent", {
      type,
      x: 600,
      y: 300,
      data: { items: [], files, dragOperationsMask: 1 },
    });
  }
}

function logFolder() {
  const folder = join(scratchDirectory(), "appendonlydir");
  mkdirSync(folder);
  writeFileSync(join(folder, "a.manifest"), "file a.1.base.aof seq 1 type b\nfile a.1.incr.aof seq 1 type i\n");
  writeFileSync(join(folder, "a.1.base.aof"), "*3\r\n$3\r\nSET\r\n$1\r\nn\r\n$2\r\n41\r\n");
  writeFileSync(join(folder, "a.1.incr.aof"), "*2\r\n$4\r\nINCR\r\n$1\r\nn\r\n");
  return folder;
}

test("an export comes back whole in another browser", async (t) => {
  const source = await visit(t);
  const [, , digest] = await source.runAll(['SET "\\xff\\x00" "\\xfe"', "DEBUG POPULATE 5000", "DEBUG DIGEST"]);
  const { name, content } = await source.download(() => source.button("Export").click());
  assert.equal(name, "dump.rdb");
  assert.equal(content.subarray(0, 9).toString(), "REDIS0011");

  const tab = await visit(t);
  await tab.run("SET mine 1");
  await pick(tab, "Import", { name, buffer: content, mimeType: "application/octet-stream" });
  await tab.button("Replace").waitFor();
  await tab.assertAccessible();
  await tab.button("Replace").click();
  await tab.sees(/^Imported \d+ keys/);
  await tab.reload();
  assert.equal(await tab.run("DEBUG DIGEST"), digest);
});

test("an AOF folder can be dropped or picked", async (t) => {
  const tab = await visit(t);
  const viaPicker = async () => {
    await tab.button("Saved in this browser").click();
    await pick(tab, "Import an AOF folder", logFolder());
  };
  for (const bring of [() => drop(tab, [logFolder()]), viaPicker]) {
    await bring();
    await tab.button("Merge").click();
    await tab.page.getByRole("dialog").waitFor({ state: "detached" });
    assert.deepEqual(await tab.runAll(["GETDEL n", "EXISTS sample:user"]), ['"42"', "(integer) 1"]);
  }
});

test("a bad file, or Escape, changes nothing", async (t) => {
  const tab = await visit(t);
  const digest = await tab.run("DEBUG DIGEST");
  const file = (text) => ({ name: "seed.txt", buffer: Buffer.from(text), mimeType: "text/plain" });
  await pick(tab, "Import", file("FLUSHALL\r\nSET k\r\n"));
  await tab.sees("seed.txt, line 2: ERR wrong number of arguments");
  await pick(tab, "Import", file("SET k v"));
  await tab.button("Replace").waitFor();
  await tab.page.keyboard.press("Escape");
  await tab.page.locator("dialog").waitFor({ state: "detached" });
  assert.equal(await tab.run("DEBUG DIGEST"), digest);
});
