// Retakes docs/playground.png from the built site: the skiplist demo, at the step where the new node is linked.

import { fileURLToPath } from "node:url";
import { launch } from "../support/browser.mjs";
import { serve, Tab } from "./harness.mjs";

const [site, browser] = await Promise.all([serve(), launch()]);
try {
  const options = { viewport: { width: 1440, height: 900 }, deviceScaleFactor: 1.25, locale: "en-US" };
  const tab = new Tab(await browser.newPage({ ...options, reducedMotion: "reduce" }));
  await tab.page.goto(site.url);
  await tab.ready();
  await tab.button("Climb a skiplist").click();
  await tab.sees("Back to my data");
  await tab.run("OBJECT ENCODING board");
  await tab.page.getByRole("combobox").selectOption({ label: "ZADD board 70 gus" });
  await tab.sees(/^step 1 of \d\d/);
  while (!(await tab.caption.textContent()).startsWith("Link")) {
    const position = await tab.page.locator(".position:not(.brief)").textContent();
    await tab.button("Step forward").click();
    await tab.page.locator(".position:not(.brief)", { hasNotText: position }).waitFor();
  }
  await tab.input.fill("ZRANK board ");
  await tab.sees("member [WITHSCORE]");
  await tab.page.mouse.move(0, 0);
  await tab.page.screenshot({ path: fileURLToPath(new URL("../../docs/playground.png", import.meta.url)) });
} finally {
  await browser.close();
  site.close();
}
