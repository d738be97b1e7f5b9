// What the browser tests share. They run on dist/site, so build it first with `make site`.

import assert from "node:assert/strict";
import { once } from "node:events";
import { mkdtempSync, readFileSync, rmSync } from "node:fs";
import { createServer } from "node:http";
import { tmpdir } from "node:os";
import { extname, join } from "node:path";
import { after } from "node:test";
import { fileURLToPath } from "node:url";
import axe from "axe-core";
import { launch } from "../support/browser.mjs";

export const SITE = fileURLToPath(new URL("../../dist/site", import.meta.url));
export const DESKTOP = { width: 1440, height: 900 };
export const PHONE = { width: 390, height: 844 };

const SUB_PATH = "/some/folder/";
const TYPES = { ".html": "text/html", ".js": "text/javascript", ".css": "text/css", ".svg": "image/svg+xml" };

/**
 * Serves a site as the plainest static host would: under a sub-path, with no special headers.
 * `read` gives a file's content by its path, or throws.
 */
export async function serve(read = (path) => readFileSync(join(SITE, path))) {
  const server = createServer(async (request, response) => {
    const { pathname } = new URL(request.url, "http://localhost");
    const path = pathname.slice(SUB_PATH.length) || "index.html";
    try {
      assert.ok(pathname.startsWith(SUB_PATH));
      const content = await read(path);
      response.writeHead(200, { "Content-Type": TYPES[extname(path)] ?? "application/octet-stream" }).end(content);
    } catch {
      response.writeHead(404).end();
    }
  });
  await once(server.listen(0, "127.0.0.1").unref(), "listening");
  return {
    url: `http://127.0.0.1:${server.address().port}${SUB_PATH}`,
    close() {
      server.close();
      server.closeAllConnections();
    },
  };
}

let sharedSite;
let sharedBrowser;

/** The address of the site, which is served once for each test file. */
export async function siteUrl() {
  sharedSite ??= serve();
  return (await sharedSite).url;
}

/** Closes what this file's tests have shared. Call it once, at the top of a test file. */
export function closeAfterTests() {
  after(async () => {
    await (await sharedBrowser)?.close();
    (await sharedSite)?.close();
  });
}

/** A browser context with empty storage, which ends with the test. */
export async function newContext(t, options = {}) {
  sharedBrowser ??= launch();
  const context = await (await sharedBrowser).newContext({
    viewport: DESKTOP,
    locale: "en-US",
    serviceWorkers: "block",
    ...options,
  });
  t.after(() => context.close());
  return context;
}

/** Opens the site as a first-time visitor. `path` is such as "#/lessons" or "?lang=zh". */
export async function visit(t, path = "", options = {}) {
  return open(t, await newContext(t, options), (await siteUrl()) + path);
}

/** Opens a tab and waits for the engine. The test fails if the tab logs an error or asks another origin for anything. */
export async function open(t, context, url) {
  const tab = new Tab(await context.newPage());
  const { page, errors } = tab;
  page.setDefaultTimeout(20_000);
  page.on("pageerror", (error) => errors.push(error.message));
  page.on("console", (message) => message.type() === "error" && errors.push(message.text()));
  page.on("request", (request) => {
    if (new URL(request.url()).origin !== new URL(url).origin) errors.push(`asked for ${request.url()}`);
  });
  t.after(() => assert.deepEqual(errors, []));
  await page.goto(url);
  await tab.ready();
  return tab;
}

/** A directory that is deleted at the very end, when no browser is using it any more. */
export function scratchDirectory() {
  const directory = mkdtempSync(join(tmpdir(), "redglass-"));
  process.once("exit", () => rmSync(directory, { recursive: true, force: true, maxRetries: 5 }));
  return directory;
}

export class Tab {
  errors = [];

  constructor(page) {
    this.page = page;
    this.input = page.getByRole("textbox", { name: /^Redis (command|命令)$/ });
    this.replies = page.locator("[role=log] [data-reply]");
    this.caption = page.locator("[data-caption]");
  }

  ready() {
    return this.page.locator("html[data-ready]").waitFor({ state: "attached" });
  }

  async reload() {
    await this.page.reload();
    await this.ready();
  }

  button(name) {
    return this.page.getByRole("button", { name, exact: typeof name === "string" });
  }

  /** Enters one command and returns its reply. */
  async run(command) {
    return (await this.runAll([command]))[0];
  }

  /** Enters commands together and returns their replies. */
  runAll(commands) {
    return this.repliesTo(commands.length, async () => {
      await this.input.fill(commands.join("\n"));
      await this.input.press("Enter");
    });
  }

  /** Pastes text from the clipboard and returns the `count` replies that follow. */
  paste(text, count) {
    return this.repliesTo(count, async () => {
      await this.page.context().grantPermissions(["clipboard-read", "clipboard-write"]);
      await this.input.focus();
      await this.page.evaluate((text) => navigator.clipboard.writeText(text), text);
      await this.input.press("ControlOrMeta+v");
    });
  }

  async repliesTo(count, action) {
    const before = await this.replies.count();
    await action();
    await this.replies.nth(before + count - 1).waitFor({ state: "attached" });
    return (await this.replies.allTextContents()).slice(before);
  }

  /** Waits for a view to be on the stage. */
  view(name) {
    return this.page.locator(`[data-view=${name}]`).waitFor();
  }

  /** Package visualize only estimates widths, so this measures a view's text in the browser's own fonts. */
  spilledText(view) {
    return this.page.locator(`[data-view=${view}]`).evaluate((frame) =>
      [...frame.querySelectorAll(".shape:has(> rect) > text")].flatMap((text) => {
        const ink = text.getBBox();
        const box = text.parentElement.querySelector("rect").getBBox();
        return ink.x < box.x || ink.x + ink.width > box.x + box.width ? [text.textContent] : [];
      }),
    );
  }

  /** Fails if the page scrolls sideways. */
  async assertFits() {
    const spill = await this.page.evaluate(() => document.documentElement.scrollWidth - innerWidth);
    assert.ok(spill <= 0, `the page is ${spill} px too wide`);
  }

  /** Waits for text to be visible. */
  sees(text) {
    return this.page.getByText(text).filter({ visible: true }).first().waitFor();
  }

  /** Returns the file that `action` downloads. */
  async download(action) {
    const [download] = await Promise.all([this.page.waitForEvent("download"), action()]);
    return { name: download.suggestedFilename(), content: readFileSync(await download.path()) };
  }

  /** Fails on anything that axe finds serious or critical. */
  async assertAccessible() {
    await this.page.evaluate(axe.source);
    const { violations } = await this.page.evaluate(() => {
      // A shape that is fading in is judged as it will be once it has.
      const settled = new CSSStyleSheet();
      settled.replaceSync(".shape { opacity: 1 !important }");
      document.adoptedStyleSheets.push(settled);
      return axe.run({ preload: false }).finally(() => document.adoptedStyleSheets.pop());
    });
    const serious = violations.filter(({ impact }) => impact === "serious" || impact === "critical");
    assert.deepEqual(
      serious.flatMap(({ id, nodes }) => nodes.map(({ html }) => `${id}: ${html}`)),
      [],
    );
  }
}
