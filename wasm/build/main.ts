// Usage: npm run build -- TARGET...

import { buildEdge, serveEdge } from "./edge.ts";
import { embedSite } from "./embed.ts";
import { buildLibrary } from "./library.ts";
import { buildSite } from "./site.ts";

const targets: Record<string, () => void | Promise<void>> = {
  site: buildSite,
  library: buildLibrary,
  worker: buildEdge,
  "serve-edge": serveEdge,
  embed: embedSite,
};

try {
  for (const name of process.argv.slice(2)) {
    const target = targets[name];
    if (!target) throw new Error(`Unknown target ${name}; the targets are ${Object.keys(targets).join(", ")}`);
    await target();
  }
} catch (error) {
  const { message } = error as Error;
  console.error(message === "spawnSync go ENOENT" ? "Building Redglass needs Go, which is not on PATH." : message);
  process.exitCode = 1;
}
