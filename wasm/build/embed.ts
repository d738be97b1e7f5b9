// Copies the site to where `go build -tags site` embeds it, with Brotli and gzip forms beside each file.

import { cpSync, existsSync, mkdirSync, readdirSync, readFileSync, statSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { brotliCompressSync, constants, gzipSync } from "node:zlib";
import { SITE } from "./site.ts";
import { emptyDirectory, hash } from "./tools.ts";

const EMBEDDED = "cmd/redglass/site/files";
const CACHE = ".cache/brotli";

export function embedSite(): void {
  emptyDirectory(EMBEDDED);
  cpSync(SITE, EMBEDDED, { recursive: true });
  for (const name of readdirSync(EMBEDDED, { recursive: true, encoding: "utf8" })) {
    const path = join(EMBEDDED, name);
    if (!statSync(path).isFile()) continue;
    const contents = readFileSync(path);
    writeFileSync(`${path}.gz`, gzipSync(contents));
    writeFileSync(`${path}.br`, brotli(contents));
  }
}

/** The best quality takes most of a minute on the wasm module, so results are kept. */
function brotli(contents: Buffer): Buffer {
  const cached = join(CACHE, hash(contents));
  if (!existsSync(cached)) {
    mkdirSync(CACHE, { recursive: true });
    writeFileSync(cached, brotliCompressSync(contents, { params: { [constants.BROTLI_PARAM_LGWIN]: 24 } }));
  }
  return readFileSync(cached);
}
