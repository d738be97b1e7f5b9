// Runs the Worker in workerd, Cloudflare's own runtime, on loopback.

import { type ChildProcess, spawn } from "node:child_process";
import { mkdirSync, readFileSync, writeFileSync } from "node:fs";
import { createRequire } from "node:module";
import { basename, relative, resolve } from "node:path";

export interface Options {
  /** 0 takes any that is free. */
  port?: number;
  /** Holds the objects' storage. */
  directory: string;
  variables: Record<string, string>;
  /** The networks that the Worker may call, in workerd's words: none unless given. */
  reach?: string[];
  /** A module to run in the place of worker.js, which it may import. It gets the Redis entrypoint as REDIS. */
  main?: string;
}

function configuration({ port = 0, directory, variables, reach = [], main }: Options): string {
  const quote = JSON.stringify;
  const wrangler = JSON.parse(readFileSync("dist/edge/wrangler.json", "utf8"));
  const modules = [...(main ? [main] : []), "dist/edge/worker.js", "dist/edge/redglass.wasm"].map((path) => {
    const type = path.endsWith(".wasm") ? "wasm" : "esModule";
    return `(name = ${quote(basename(path))}, ${type} = embed ${quote(relative(directory, path))})`;
  });
  // Values come through the environment, so that no token is written to disk.
  const bindings = Object.keys(variables).map((name) => `(name = "${name}", fromEnvironment = "${name}")`);
  if (main) bindings.push('(name = "REDIS", service = (name = "main", entrypoint = "Redis"))');
  return `using Workerd = import "/workerd/workerd.capnp";
    const config :Workerd.Config = (
      sockets = [(name = "http", address = "127.0.0.1:${port}", http = (), service = "main")],
      services = [
        (name = "disk", disk = (path = ${quote(resolve(directory))}, writable = true)),
        (name = "internet", network = (allow = ${quote(reach)}, tlsOptions = (trustBrowserCas = true))),
        (name = "main", worker = (
          modules = [${modules}],
          compatibilityDate = ${quote(wrangler.compatibility_date)},
          compatibilityFlags = ${quote(wrangler.compatibility_flags)},
          bindings = [(name = "REDGLASS", durableObjectNamespace = "Redglass"), ${bindings}],
          durableObjectNamespaces = [(className = "Redglass", uniqueKey = "redglass", enableSql = true)],
          durableObjectStorage = (localDisk = "disk"),
        )),
      ],
    );`;
}

/** Resolves once it listens. The caller ends the child, and reads its stderr. */
export function startWorkerd(options: Options): Promise<{ url: string; child: ChildProcess }> {
  const file = `${options.directory}/workerd.capnp`;
  mkdirSync(options.directory, { recursive: true });
  writeFileSync(file, configuration(options));
  const child = spawn(createRequire(import.meta.url)("workerd").default, ["serve", file, "--control-fd=3"], {
    env: options.variables,
    stdio: ["ignore", "ignore", "pipe", "pipe"],
  });
  return new Promise((resolve, reject) => {
    child.stdio[3]?.once("data", (line) => resolve({ url: `http://127.0.0.1:${JSON.parse(line).port}`, child }));
    child.once("error", reject);
    child.once("exit", () => reject(new Error(`workerd did not start: ${child.stderr?.read()}`)));
  });
}
