// Visits the playground with an empty cache, and prints what was downloaded and how soon the page answered.

import { launch } from "../support/browser.mjs";

const { url, rounds } = JSON.parse(process.argv[2]);
const visits = { needed: [], whole: [], paint: [], reply: [] };

async function brotliBytes(files) {
  let bytes = 0;
  for (const file of files) {
    const { headers } = await fetch(file, { method: "HEAD", headers: { "Accept-Encoding": "br" } });
    bytes += Number(headers.get("Content-Length"));
  }
  return bytes;
}

const browser = await launch();
try {
  for (let round = 0; round < rounds; round++) {
    const context = await browser.newContext();
    const [needed, whole] = [new Set(), new Set()];
    context.on("request", (request) => {
      const [file] = request.url().split("#");
      whole.add(file);
      if (!request.serviceWorker()) needed.add(file);
    });
    const page = await context.newPage();
    await page.goto(url, { waitUntil: "commit" });
    await page.waitForFunction(() => document.documentElement?.hasAttribute("data-ready"));
    const input = page.getByRole("textbox", { name: "Redis command" });
    await input.fill("PING");
    await input.press("Enter");
    const answered = await page.waitForFunction(
      () => [...document.querySelectorAll("[data-reply]")].at(-1)?.textContent.includes("PONG") && performance.now(),
    );
    visits.reply.push(await answered.jsonValue());
    visits.paint.push(await page.evaluate(() => performance.getEntriesByName("first-contentful-paint")[0].startTime));
    await page.evaluate(async () => void (await navigator.serviceWorker.ready)); // it has kept the whole site
    visits.needed.push(await brotliBytes(needed));
    visits.whole.push(await brotliBytes(whole));
    await context.close();
  }
} finally {
  await browser.close();
}
console.log(JSON.stringify(visits));
