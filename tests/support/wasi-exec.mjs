#!/usr/bin/env -S node --no-warnings --no-turbo-fast-api-calls
// Runs a wasip1 test binary, for `go test -exec`. Node 20's fast calls into WASI can crash during a collection.

import { readFileSync } from "node:fs";
import { WASI } from "node:wasi";

const args = process.argv.slice(2);
const wasi = new WASI({
  version: "preview1",
  args,
  env: { ...process.env, PWD: process.cwd() },
  preopens: { "/": "/" },
});
const { instance } = await WebAssembly.instantiate(readFileSync(args[0]), wasi.getImportObject());
process.exitCode = wasi.start(instance);
