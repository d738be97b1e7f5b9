// The page's Go program, as the two modules that its scripts name.

import { readFileSync } from "node:fs";
import { compileGo } from "./tools.ts";

/**
 * Packages, with those below them, that the playground does not need for ordinary commands. Their code is in rest.wasm, which loads
 * when one of them is first called. A wrong or missing line here costs download time and breaks nothing.
 */
const LATER_PACKAGES = [
  "engine/lua",
  "engine/sentinel",
  "engine/world",
  "ui/applab",
  "ui/chart",
  "ui/course",
  "ui/experiment",
  "ui/interview",
  "ui/lab",
  "ui/lesson",
  "ui/markup",
  "ui/models",
  "ui/progress",
  "ui/search",
  "ui/studio",
  "ui/workload",
  "visualize/clusterview",
  "visualize/netview",
  "visualize/replicationview",
  "visualize/sentinelview",
];
const LATER_LIBRARIES = ["archive/tar", "compress/flate", "compress/zlib", "github.com/yuin/gopher-lua"];

/** The page runs commands as fast as people type them, so here these are not worth the bytes that inlining costs. */
const NOT_INLINED = ["acl", "commands/...", "config", "lua/syntax", "monitoring", "replication", "tracking", "ziplist"];

const REST = ".cache/wasm/rest.wasm";
let first: Buffer | undefined;

export function playgroundModule(name: string): Buffer {
  const packages = LATER_PACKAGES.map((path) => `github.com/redglass/redglass/${path}`);
  const flags = NOT_INLINED.map((path) => `-gcflags=./engine/${path}=-l`);
  first ??= compileGo("wasm/playground", flags, { file: REST, packages: [...packages, ...LATER_LIBRARIES] });
  return name === "rest.wasm" ? readFileSync(REST) : first;
}
