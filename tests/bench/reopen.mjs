// Stores some keys in the playground, and prints how long the page takes to be ready on each later load.

import assert from "node:assert/strict";
import { scratchDirectory, serve, Tab } from "../browser/harness.mjs";
import { launchWithProfile } from "../support/browser.mjs";

const { keys, rounds } = JSON.parse(process.argv[2]);
const [site, context] = await Promise.all([serve(), launchWithProfile(scratchDirectory(), { locale: "en-US" })]);
try {
  const tab = new Tab(await context.newPage());
  await tab.page.goto(site.url);
  await tab.ready();
  await tab.run("FLUSHALL");
  await tab.run(`DEBUG POPULATE ${keys}`);
  const times = [];
  while (times.length < rounds) {
    await tab.page.reload({ waitUntil: "commit" });
    const ready = await tab.page.waitForFunction(
      () => document.documentElement?.hasAttribute("data-ready") && performance.now(),
    );
    times.push(await ready.jsonValue());
    assert.equal(await tab.run("DBSIZE"), `(integer) ${keys}`);
  }
  console.log(JSON.stringify(times));
} finally {
  await context.close();
  site.close();
}
