// Opens an empty page from which the built library can be imported as /browser.js.

import { once } from "node:events";
import { readFileSync } from "node:fs";
import { createServer } from "node:http";
import { launch } from "./browser.mjs";

const BUILT = new URL("../../dist/library/", import.meta.url);

export async function openLibraryPage() {
  const server = createServer(({ url }, response) => {
    if (url === "/browser.js" || url === "/redglass.wasm") {
      response.setHeader("Content-Type", url.endsWith(".js") ? "text/javascript" : "application/octet-stream");
      response.end(readFileSync(new URL(`.${url}`, BUILT)));
    } else {
      response.setHeader("Content-Type", "text/html").end("<!doctype html><title>Library</title>");
    }
  });
  await once(server.listen(0, "127.0.0.1"), "listening");
  const browser = await launch();
  const page = await (await browser.newContext()).newPage();
  await page.goto(`http://127.0.0.1:${server.address().port}/`);
  const close = async () => {
    await browser.close();
    server.close();
  };
  return { page, close };
}
