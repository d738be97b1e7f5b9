// Runs the Families workload through one host, and prints for each case the microseconds of an operation in each round.

import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { open } from "redglass";
import { DESKTOP, serve, Tab } from "../browser/harness.mjs";
import { startEdge } from "../edge/harness.mjs";
import { launch } from "../support/browser.mjs";

const { host, workload, rounds, roundMs } = JSON.parse(process.argv[2]);
const stops = [];

/** Makes a host of a function that runs a pipeline, and rejects if a command fails. */
function pipelined(run) {
  async function time({ Batches, PerBatch }) {
    const start = performance.now();
    let sent = 0;
    while (performance.now() - start < roundMs) await run(Batches[sent++ % Batches.length]);
    return (1000 * (performance.now() - start)) / (sent * PerBatch);
  }
  return { run, time };
}

/** Runs in the page. Returns the milliseconds from Enter until the last reply is in the log. */
async function enter(lines) {
  const log = document.querySelector("[role=log]");
  const earlier = new Set(log.querySelectorAll("[data-reply]"));
  const replies = () => [...log.querySelectorAll("[data-reply]")].filter((reply) => !earlier.has(reply));
  const field = Object.assign(document.querySelector("[data-prompt]"), { value: lines.join("\n") });
  const began = performance.now();
  await new Promise((resolve) => {
    const observer = new MutationObserver(() => replies().length >= lines.length && resolve(observer.disconnect()));
    observer.observe(log, { childList: true, subtree: true });
    field.dispatchEvent(new KeyboardEvent("keydown", { key: "Enter", bubbles: true }));
  });
  const took = performance.now() - began;
  const failure = replies().find((reply) => reply.classList.contains("failed"));
  if (failure) throw new Error(failure.textContent);
  await new Promise((resolve) => requestAnimationFrame(() => setTimeout(resolve)));
  return took;
}

const hosts = {
  async library() {
    const db = await open();
    return pipelined((commands) => db.pipeline(commands));
  },

  async edge() {
    const edge = await startEdge({ after: (stop) => stops.push(stop) });
    async function post(path, commands) {
      const [status, replies] = await edge.post(path, commands);
      assert.equal(status, 200, replies.error);
      assert.ifError(replies.find(({ error }) => error));
    }
    return pipelined(async (commands) => {
      if (commands[0][0] !== "MULTI") return post("/pipeline", commands);
      // Over REST, each transaction is a request of its own.
      const length = commands.findIndex(([name]) => name === "EXEC") + 1;
      for (let at = 0; at < commands.length; at += length)
        await post("/multi-exec", commands.slice(at + 1, at + length - 1));
    });
  },

  async console() {
    const [site, browser] = await Promise.all([serve(), launch()]);
    stops.push(site.close, () => browser.close());
    const tab = new Tab(await browser.newPage({ viewport: DESKTOP, locale: "en-US", serviceWorkers: "block" }));
    await tab.page.goto(site.url);
    await tab.ready();
    const typed = (command) => command.map((word) => (/[\s"']/.test(word) ? JSON.stringify(word) : word)).join(" ");
    const type = (commands) => tab.page.evaluate(enter, commands.map(typed));
    return {
      async run(commands) {
        for (const command of commands) await type([command]);
      },
      async time({ Batches, PerBatch }, round) {
        const batch = Batches[round % Batches.length];
        return 1000 * (await type(batch.slice(0, batch.length / PerBatch)));
      },
    };
  },
};

try {
  const { run, time } = await hosts[host]();
  const micros = [];
  for (const { Setup, Cases } of JSON.parse(readFileSync(workload))) {
    await run(Setup);
    for (const one of Cases) await time(one, rounds); // warms up the compilers
    for (const one of Cases) {
      micros.push([]);
      for (let round = 0; round < rounds; round++) micros.at(-1).push(await time(one, round));
    }
  }
  console.log(JSON.stringify(micros));
} finally {
  await Promise.all(stops.map((stop) => stop()));
}
