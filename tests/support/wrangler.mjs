import { execFileSync } from "node:child_process";
import { resolve } from "node:path";

/** Turns off each call that wrangler would make by itself. The banner is what looks for updates. */
const OFFLINE = {
  CI: "true",
  DO_NOT_TRACK: "1",
  WRANGLER_SEND_METRICS: "false",
  WRANGLER_SEND_ERROR_REPORTS: "false",
  WRANGLER_HIDE_BANNER: "true",
  WRANGLER_WRITE_LOGS: "false",
  CLOUDFLARE_CF_FETCH_ENABLED: "false",
};

/** Has wrangler bundle and check the Worker in a folder, and returns what it prints. */
export function dryRun(cwd) {
  const wrangler = resolve("node_modules/wrangler/bin/wrangler.js");
  const options = { cwd, encoding: "utf8", env: { ...process.env, ...OFFLINE } };
  return execFileSync(process.execPath, [wrangler, "deploy", "--dry-run"], options);
}
