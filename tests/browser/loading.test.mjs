import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";
import { closeAfterTests, newContext, open, SITE, serve, Tab, visit } from "./harness.mjs";

closeAfterTests();

const read = (path) => readFileSync(join(SITE, path));

async function serveFor(t, read) {
  const site = await serve(read);
  t.after(site.close);
  return site;
}

test("the frame shows before the engine has come", async (t) => {
  let release;
  const held = new Promise((resolve) => {
    release = resolve;
  });
  const site = await serveFor(t, (path) => (path.endsWith(".wasm") ? held.then(() => read(path)) : read(path)));
  const tab = new Tab(await (await newContext(t)).newPage());
  await tab.page.goto(site.url, { waitUntil: "commit" });
  await tab.page.getByRole("progressbar").waitFor();
  await tab.sees("redglass");
  release();
  await tab.ready();
});

test("an engine that does not come is reported", async (t) => {
  const site = await serveFor(t, (path) => read(path.replace(".wasm", ".missing")));
  const tab = new Tab(await (await newContext(t)).newPage());
  await tab.page.goto(site.url);
  await tab.sees("Redglass could not start");
  await tab.sees("HTTP 404");
});

test("the second module loads when it is first needed, into the running page", async (t) => {
  let loads = 0;
  const site = await serveFor(t, (path) => {
    if (path.startsWith("assets/rest-")) loads++;
    return read(path);
  });
  const tab = await open(t, await newContext(t), site.url);
  await tab.runAll(["SET k v", "HSET h f v", "ZADD z 1 m", "XADD s * f v", "INCRBYFLOAT n 0.1", "INFO", "SAVE"]);
  await tab.reload();
  await tab.run("SET k w");
  assert.equal(loads, 0);

  await tab.page.getByRole("link", { name: "Lessons", exact: true }).click();
  await tab.page.locator("a[href^='#/lessons/']").first().waitFor();
  await tab.page.goBack();
  await tab.sees("SET k w");
  assert.equal(await tab.run(`EVAL "return redis.call('GET', 'k')" 0`), '"w"');
  assert.equal(loads, 1);
});

test("a second module that does not come is reported, and the data stays", async (t) => {
  let missing = true;
  const site = await serveFor(t, (path) => read(missing ? path.replace("assets/rest-", "missing") : path));
  const tab = await open(t, await newContext(t), site.url);
  await tab.run("SET k v");
  await tab.page.getByRole("link", { name: "Lessons", exact: true }).click();
  await tab.sees("Check your connection and reload");
  await tab.sees("HTTP 404");
  tab.errors.length = 0;

  missing = false;
  await tab.page.goBack();
  await tab.reload();
  assert.equal(await tab.run("GET k"), '"v"');
});

test("the policy keeps injected markup from running or calling out", async (t) => {
  const tab = await visit(t);
  const blocked = await tab.page.evaluate(
    () =>
      new Promise((resolve) => {
        addEventListener("securitypolicyviolation", (event) => resolve(event.effectiveDirective));
        document.body.append(Object.assign(document.createElement("script"), { text: "globalThis.ran = true" }));
      }),
  );
  assert.equal(blocked, "script-src-elem");
  assert.equal(await tab.page.evaluate(() => globalThis.ran), undefined);
  tab.errors.length = 0;
});

test("later visits work offline, and take up a new release", async (t) => {
  // A release differs from the one before in the name of an asset, and so in the page and the service worker.
  let release = 1;
  const site = await serveFor(t, (path) => {
    if (path.endsWith(".css")) return `${read(path.replace(/-r\d/, ""))} html { --release: ${release} }`;
    if (path !== "index.html" && path !== "offline.js") return read(path);
    return String(read(path))
      .replace(".css", `-r${release}.css`)
      .replace(/"[0-9a-f]{12}"/g, `"release ${release}"`);
  });
  const context = await newContext(t, { serviceWorkers: "allow" });
  const tab = await open(t, context, site.url);
  const running = () =>
    tab.page.evaluate(() => getComputedStyle(document.documentElement).getPropertyValue("--release"));
  const kept = (release) =>
    tab.page.evaluate(async (release) => {
      const registration = await navigator.serviceWorker.ready;
      const settled = async () =>
        (await caches.keys()).some((name) => name.endsWith(`release ${release}`)) &&
        !registration.installing &&
        !registration.waiting &&
        registration.active.state === "activated";
      while (!(await settled())) await new Promise((resolve) => setTimeout(resolve, 50));
    }, release);

  await tab.run("SET k v");
  await kept(1);
  release = 2;
  await tab.reload();
  assert.equal(await running(), "2");
  await kept(2);

  site.close();
  await tab.page.goto(`${site.url}?lang=zh#/`);
  await tab.ready();
  assert.equal(await running(), "2");
  assert.equal(await tab.run("GET k"), '"v"');
  assert.equal(await tab.run(`EVAL "return 'from the second module'" 0`), '"from the second module"');
  await tab.page.goto(`${site.url}?lang=zh#/lessons/skiplist/3`);
  await tab.sees("层高靠掷骰子");
});
