// Builds dist/library: an entry point for each platform, the command line, the wasm module and the types.

import { execFileSync } from "node:child_process";
import { writeFileSync } from "node:fs";
import { build } from "esbuild";
import { flagsForSpeed } from "./speed.ts";
import { compileGo, emptyDirectory } from "./tools.ts";

const LIBRARY = "dist/library";

export async function buildLibrary(): Promise<void> {
  emptyDirectory(LIBRARY);
  writeFileSync(`${LIBRARY}/redglass.wasm`, compileGo("wasm/library", flagsForSpeed()));
  await build({
    entryPoints: ["browser", "node", "workerd", "cli"].map((name) => `wasm/library/${name}.ts`),
    outdir: LIBRARY,
    bundle: true,
    format: "esm",
    target: "es2022",
    external: ["node:*", "./redglass.wasm"],
  });
  execFileSync(process.execPath, ["node_modules/typescript/bin/tsc", "-p", "wasm/library"], { stdio: "inherit" });
}
