// Drives the playground in Chromium, and prints how soon it draws, what a step costs, or how its memory grows.

import { readFileSync } from "node:fs";
import { join } from "node:path";
import { DESKTOP, SITE, serve, Tab } from "../browser/harness.mjs";
import { launch } from "../support/browser.mjs";

// `commands` are entered together, over and over, with each # replaced by a number. Checkpoints count the entries.
const { setup, commands, checkpoints } = JSON.parse(process.argv[2]);

/** Goes ahead of the Worker's script, because nothing else can reach its WebAssembly memory. */
const MEMORY_SPY = `{
  const { instantiate } = WebAssembly;
  WebAssembly.instantiate = async (...given) => {
    const instance = await instantiate(...given);
    globalThis.memory = instance.exports.memory;
    return instance;
  };
}`;

/** Runs in the page. Returns the milliseconds from entering a command, or stepping without one, to the next paint. */
async function drawAfter(command) {
  const changed = new Promise((resolve) => {
    const observer = new MutationObserver(() => resolve(observer.disconnect()));
    observer.observe(document.getElementById("stage-timeline"), { attributeFilter: ["aria-valuetext"] });
  });
  const began = performance.now();
  if (command) {
    const field = Object.assign(document.querySelector("[data-prompt]"), { value: command });
    field.dispatchEvent(new KeyboardEvent("keydown", { key: "Enter", bubbles: true }));
  } else document.querySelector('[aria-label="Step back"]').click();
  await changed;
  await new Promise((resolve) => requestAnimationFrame(() => setTimeout(resolve)));
  return performance.now() - began;
}

const site = await serve((path) => {
  const content = readFileSync(join(SITE, path));
  return path.includes("worker-") ? MEMORY_SPY + content : content;
});
const browser = await launch();
try {
  const page = await browser.newPage({ viewport: DESKTOP, locale: "en-US", serviceWorkers: "block" });
  page.setDefaultTimeout(600_000);
  const tab = new Tab(page);
  const devtools = await page.context().newCDPSession(page);
  await devtools.send("Performance.enable", { timeDomain: "threadTicks" });
  const metric = async (wanted) =>
    (await devtools.send("Performance.getMetrics")).metrics.find(({ name }) => name === wanted).value;
  await page.goto(site.url);
  await tab.ready();
  await tab.view("skiplist");
  for (const command of setup) await tab.run(command);
  while (/aof_rewrite_(in_progress|scheduled):1/.test(await tab.run("INFO persistence")))
    await page.waitForTimeout(500);

  const result = { frame: [], step: [], memory: [], nodes: [] };
  const enter = (i) => page.evaluate(drawAfter, commands.join("\n").replaceAll("#", (i * 7919) % 1000));
  let entered = 0;
  for (const checkpoint of checkpoints) {
    while (entered < checkpoint) result.frame.push(await enter(entered++));
    await devtools.send("HeapProfiler.collectGarbage");
    result.memory.push(
      (await page.workers()[0].evaluate(() => memory.buffer.byteLength)) + (await metric("JSHeapUsedSize")),
    );
    result.nodes.push(await metric("Nodes"));
  }
  for (let step = 0; step < 20; step++) {
    const before = await metric("TaskDuration");
    await page.evaluate(drawAfter, "");
    result.step.push(1000 * ((await metric("TaskDuration")) - before));
    await page.evaluate(() => Promise.allSettled(document.getAnimations().map((animation) => animation.finished)));
  }
  console.log(JSON.stringify(result));
} finally {
  await browser.close();
  site.close();
}
