import assert from "node:assert/strict";
import { spawn } from "node:child_process";
import { once } from "node:events";
import { cpSync, mkdtempSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import test from "node:test";
import { dryRun } from "../support/wrangler.mjs";

const scratch = mkdtempSync(join(tmpdir(), "redglass-deploy-"));
test.after(() => rmSync(scratch, { recursive: true }));

test("wrangler takes dist/edge, which is under 3 MB gzipped", (t) => {
  cpSync("dist/edge", scratch, { recursive: true });
  const [line, kibibytes] = dryRun(scratch).match(/Total Upload: .* gzip: ([\d.]+) KiB/);
  t.diagnostic(line);
  assert.ok(kibibytes * 1024 < 3_000_000);
});

test("make edge serves it", async (t) => {
  const variables = ["PORT=0", "TOKEN=secret", `DATA=${join(scratch, "data")}`];
  const make = spawn("make", ["--silent", "--old-file=worker", "edge", ...variables], { detached: true });
  t.after(() => process.kill(-make.pid, "SIGKILL"));
  const [url] = String(await once(make.stdout, "data")).match(/http:\/\/127\.0\.0\.1:\d+/);
  assert.deepEqual(await (await fetch(`${url}/ping?_token=secret`)).json(), { result: "PONG" });
});
