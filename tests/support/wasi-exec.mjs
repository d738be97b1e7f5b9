#!/usr/bin/env -S node --no-warnings --no-turbo-fast-api-calls
// Runs a wasip1 test binary, for `go test -exec`, after rewriting it as the build does.
// Node 20's fast calls into WASI can crash during a collection.

import { execFileSync } from "node:child_process";
import { readFileSync } from "node:fs";
import { WASI } from "node:wasi";

const args = process.argv.slice(2);
const wasi = new WASI({
  version: "preview1",
  args,
  env: { ...process.env, PWD: process.cwd() },
  preopens: { "/": "/" },
});
const module = execFileSync("go", ["run", "github.com/redglass/redglass/wasm/build/straighten"], {
  input: readFileSync(args[0]),
  env: { ...process.env, GOOS: "", GOARCH: "" },
  maxBuffer: Infinity,
});
const { instance } = await WebAssembly.instantiate(module, wasi.getImportObject());
process.exitCode = wasi.start(instance);
