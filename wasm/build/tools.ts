// What the build's targets share. Paths are relative to the repository's root.

import { execFileSync } from "node:child_process";
import { createHash } from "node:crypto";
import { mkdirSync, readFileSync, rmSync } from "node:fs";
import { basename } from "node:path";

/** Compiles the Go program in `directory` to a WASI reactor and returns the module's bytes. */
export function compileGo(directory: string): Buffer {
  const output = `.cache/wasm/${basename(directory)}.wasm`;
  const flags = ["-buildmode=c-shared", "-trimpath", "-buildvcs=false", "-ldflags=-s -w"];
  execFileSync("go", ["build", ...flags, "-o", output, `./${directory}`], {
    stdio: "inherit",
    env: { ...process.env, GOOS: "wasip1", GOARCH: "wasm" },
  });
  return execFileSync("go", ["run", "./wasm/build/straighten"], { input: readFileSync(output), maxBuffer: Infinity });
}

export function emptyDirectory(path: string): void {
  rmSync(path, { recursive: true, force: true });
  mkdirSync(path, { recursive: true });
}

export function hash(contents: string | Uint8Array): string {
  return createHash("sha256").update(contents).digest("hex").slice(0, 12);
}
