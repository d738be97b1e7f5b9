// Builds dist/edge, which wrangler deploys as it is, and runs it on this machine.

import { execFileSync } from "node:child_process";
import { copyFileSync, writeFileSync } from "node:fs";
import { build } from "esbuild";
import { VARIABLES } from "../edge/variables.ts";
import { flagsForSpeed } from "./speed.ts";
import { compileGo, emptyDirectory } from "./tools.ts";
import { startWorkerd } from "./workerd.ts";

const EDGE = "dist/edge";

export async function buildEdge(): Promise<void> {
  emptyDirectory(EDGE);
  writeFileSync(`${EDGE}/redglass.wasm`, compileGo("wasm/edge", flagsForSpeed()));
  copyFileSync("wasm/edge/wrangler.json", `${EDGE}/wrangler.json`);
  const common = { bundle: true, format: "esm", target: "es2022" } as const;
  const external = ["cloudflare:workers", "./redglass.wasm"];
  await build({ ...common, entryPoints: ["wasm/edge/worker.ts"], outdir: EDGE, external });
  // For the tests and the benchmark.
  const runner = { entryPoints: ["wasm/build/workerd.ts"], outfile: ".cache/workerd.mjs" };
  await build({ ...common, ...runner, platform: "node", packages: "external" });
  execFileSync(process.execPath, ["node_modules/typescript/bin/tsc", "-p", "wasm/edge"], { stdio: "inherit" });
}

export async function serveEdge(): Promise<void> {
  const { env } = process;
  const variables = Object.fromEntries(VARIABLES.map((name) => [name, env[name] ?? ""]));
  const directory = env.DATA || ".cache/edge-data";
  const reach = env.ORIGIN ? ["public", "private"] : [];
  const { url, child } = await startWorkerd({ port: Number(env.PORT || 8787), directory, variables, reach });
  for (const signal of ["SIGINT", "SIGTERM"]) process.on(signal, () => child.kill("SIGKILL"));
  child.stderr?.pipe(process.stderr);
  console.log(`Redglass is at ${url}, and stores its data in ${directory}`);
  if (!env.TOKEN) console.log("Without TOKEN=..., the Redis and admin routes refuse everyone.");
}
