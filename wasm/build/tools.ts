// What the build's targets share. Paths are relative to the repository's root.

import { execFileSync } from "node:child_process";
import { createHash } from "node:crypto";
import { mkdirSync, readFileSync, rmSync } from "node:fs";
import { basename } from "node:path";

/** Packages that no ordinary command runs through. Inlining makes them much larger and gains them nothing. */
const COLD_PACKAGES = [
  "maragu.dev/gomponents/...",
  "./ui/...",
  "./visualize/...",
  "./engine/cluster",
  "./engine/commands/debug",
  "./engine/commands/introspection",
  "./engine/sentinel",
  "./engine/world/...",
];

/**
 * Compiles the Go program in `directory` to a WASI reactor and returns the module's bytes.
 * With `rest`, the code of its packages is written to its file instead, as a second module.
 */
export function compileGo(directory: string, ownFlags: string[], rest?: { file: string; packages: string[] }): Buffer {
  const output = `.cache/wasm/${basename(directory)}.wasm`;
  const flags = ["-buildmode=c-shared", "-trimpath", "-buildvcs=false", rest ? "-ldflags=-w" : "-ldflags=-s -w"];
  flags.push(...ownFlags, ...COLD_PACKAGES.map((pattern) => `-gcflags=${pattern}=-l`));
  execFileSync("go", ["build", ...flags, "-o", output, `./${directory}`], {
    stdio: "inherit",
    env: { ...process.env, GOOS: "wasip1", GOARCH: "wasm" },
  });
  const straighten = ["run", "./wasm/build/straighten", ...(rest ? [rest.file, ...rest.packages] : [])];
  return execFileSync("go", straighten, { input: readFileSync(output), maxBuffer: Infinity });
}

export function emptyDirectory(path: string): void {
  rmSync(path, { recursive: true, force: true });
  mkdirSync(path, { recursive: true });
}

export function hash(contents: string | Uint8Array): string {
  return createHash("sha256").update(contents).digest("hex").slice(0, 12);
}
