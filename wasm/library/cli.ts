#!/usr/bin/env node
// `npx redglass serve`: serves the playground that comes with the package, with nothing but Node.

import { readdirSync, readFileSync } from "node:fs";
import { createServer } from "node:http";
import type { AddressInfo } from "node:net";
import { extname } from "node:path";
import { parseArgs } from "node:util";

const USAGE = "Usage: redglass serve [--port N]";
const USUAL_PORT = 8080;
const SITE = new URL("../site/", import.meta.url);
const TYPES: Record<string, string> = {
  ".html": "text/html; charset=utf-8",
  ".js": "text/javascript; charset=utf-8",
  ".css": "text/css; charset=utf-8",
  ".svg": "image/svg+xml",
  ".png": "image/png",
  ".wasm": "application/wasm",
};

function serve(port: string | undefined): void {
  const files = new Set(
    readdirSync(SITE, { recursive: true, encoding: "utf8" }).map((name) => name.replaceAll("\\", "/")),
  );
  const server = createServer((request, response) => {
    const name = request.url?.replace(/^\/|\?.*/g, "") || "index.html";
    const type = TYPES[extname(name)];
    if (type && files.has(name))
      response.writeHead(200, { "Content-Type": type }).end(readFileSync(new URL(name, SITE)));
    else response.writeHead(404).end("Not found\n");
  });
  server.on("listening", () =>
    console.log(`Redglass is at http://127.0.0.1:${(server.address() as AddressInfo).port}/`),
  );
  server.on("error", (error: NodeJS.ErrnoException) => {
    if (port === undefined && error.code === "EADDRINUSE") server.listen(0, "127.0.0.1");
    else fail(error.message);
  });
  server.listen(Number(port ?? USUAL_PORT), "127.0.0.1");
}

function fail(message: string): never {
  console.error(`redglass: ${message}\n${USAGE}`);
  process.exit(1);
}

try {
  const { values, positionals } = parseArgs({
    options: { port: { type: "string" }, help: { type: "boolean", short: "h" } },
    allowPositionals: true,
  });
  if (values.help) console.log(USAGE);
  else if (positionals.join(" ") === "serve") serve(values.port);
  else fail("the package's one command is serve");
} catch (error) {
  fail((error as Error).message);
}
