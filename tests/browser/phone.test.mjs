import assert from "node:assert/strict";
import { test } from "node:test";
import { closeAfterTests, PHONE, visit } from "./harness.mjs";

closeAfterTests();

const phone = { viewport: PHONE, hasTouch: true, reducedMotion: "reduce" };

for (const language of ["en", "zh"]) {
  test(`the header takes two rows, and the prompt is on the first screen (${language})`, async (t) => {
    const tab = await visit(t, `?lang=${language}`, phone);
    await tab.run("CONFIG SET maxmemory 100mb");
    await tab.page.evaluate(() => scrollTo(0, 0));
    const [header, prompt] = [await tab.page.getByRole("banner").boundingBox(), await tab.input.boundingBox()];
    assert.ok(header.height < 90, `the header is ${header.height} px tall`);
    assert.ok(prompt.y + prompt.height <= PHONE.height, `the prompt is at ${prompt.y} px`);

    await tab.page.locator("#storage").click();
    await tab.button(/^(Reset settings|重置配置)$/).click();
    await tab.page.getByRole("dialog").waitFor({ state: "detached" });
    assert.match(await tab.run("CONFIG GET maxmemory"), /"0"/);
  });
}

test("a tall picture is neither shrunk nor cut", async (t) => {
  for (const path of ["#/lessons/sentinel/2", "#/interview/drills/bucket/7", "#/lab/cluster"]) {
    const { page } = await visit(t, path, phone);
    await page.waitForFunction(() => {
      const svg = document.querySelector("[data-view]");
      const natural = svg?.height.baseVal.value;
      return natural > 400 && Math.min(svg.clientHeight, svg.closest(".canvas").clientHeight) >= natural * 0.95;
    });
  }
});

test("every column of the policies' table is in view", async (t) => {
  const tab = await visit(t, "#/workload", phone);
  assert.equal(await tab.page.locator(".workload-table").evaluate((box) => box.scrollWidth - box.clientWidth), 0);
  await tab.assertFits();
});
