// Times batches of RESP through `raw`, in Node or Chromium, and prints each workload's rate in each round.

import { openLibraryPage } from "../support/library-page.mjs";

const input = JSON.parse(process.argv[2]);

// This runs in the page too, so it uses nothing from outside.
async function measure({ workloads, keyspace, batch, requests, rounds, library }) {
  const db = await (await import(library)).open();
  const numbered = (template, next) =>
    template.map((word) => word.replace("__rand_int__", () => String(next()).padStart(12, "0")));
  const resp = (command) => `*${command.length}\r\n${command.map((word) => `$${word.length}\r\n${word}\r\n`).join("")}`;
  const draw = () => Math.floor(Math.random() * keyspace);

  const rates = [];
  for (const { Command, Fill, Filled, Cost } of workloads) {
    const batches = Array.from({ length: Math.floor(requests / Math.max(Cost, 1) / batch) }, () =>
      new TextEncoder().encode(Array.from({ length: batch }, () => resp(numbered(Command, draw))).join("")),
    );
    rates.push([]);
    for (let round = 0; round < rounds; round++) {
      await db.call("FLUSHALL");
      await db.pipeline(Array.from({ length: Filled }, (_, n) => numbered(Fill, () => n)));
      await db.call(...numbered(Command, draw)); // rejects if the command fails
      const start = performance.now();
      for (const request of batches) await db.raw(request);
      rates.at(-1).push(((batches.length * batch) / (performance.now() - start)) * 1000);
    }
  }
  return rates;
}

if (input.platform === "Node") {
  console.log(JSON.stringify(await measure({ ...input, library: "redglass" })));
} else {
  const { page, close } = await openLibraryPage();
  try {
    console.log(JSON.stringify(await page.evaluate(measure, { ...input, library: "/browser.js" })));
  } finally {
    await close();
  }
}
