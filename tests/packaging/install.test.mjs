// Installs the project in each way that the docs give, from a copy that holds only what git would.

import assert from "node:assert/strict";
import { execFileSync, spawn, spawnSync } from "node:child_process";
import { once } from "node:events";
import { cpSync, existsSync, mkdirSync, mkdtempSync, readFileSync, rmSync, symlinkSync, writeFileSync } from "node:fs";
import { connect, createServer } from "node:net";
import { tmpdir } from "node:os";
import { join, resolve } from "node:path";
import { after, test } from "node:test";
import { dryRun } from "../support/wrangler.mjs";

const scratch = mkdtempSync(join(tmpdir(), "redglass-packaging-"));
after(() => rmSync(scratch, { recursive: true }));

const run = (cwd, command, env = {}) =>
  execFileSync(command[0], command.slice(1), {
    cwd,
    encoding: "utf8",
    env: { ...process.env, ...env },
    stdio: "pipe",
  }).trim();

function folder(name, files = {}) {
  const path = join(scratch, name);
  mkdirSync(path);
  for (const [file, text] of Object.entries(files)) writeFileSync(join(path, file), text);
  return path;
}

const clone = folder("clone");
for (const file of run(".", ["git", "ls-files", "--cached", "--others", "--exclude-standard"]).split("\n")) {
  if (existsSync(file)) cpSync(file, join(clone, file));
}
run(clone, ["git", "init"]);
run(clone, ["git", "add", "."]);
run(clone, ["git", "-c", "user.name=Test", "-c", "user.email=test@example.com", "commit", "-m", "Copy"]);

/** Starts a program for the length of the test, and resolves once it has printed something that matches. */
function started(t, command, args, pattern) {
  const child = spawn(command, args, { cwd: scratch, stdio: ["ignore", "pipe", "inherit"] });
  t.after(() => child.kill("SIGKILL"));
  return new Promise((resolve, reject) => {
    child.stdout.on("data", (data) => pattern.test(data) && resolve(pattern.exec(data)[0]));
    child.on("exit", (status) => reject(new Error(`${command} ended with status ${status}`)));
  });
}

async function checkPlayground(t, program) {
  const url = await started(t, program, ["serve", "--port", "0"], /http:\/\/127\.0\.0\.1:\d+\//);
  const script = (await (await fetch(`${url}?lang=zh`)).text()).match(/assets\/[^"]+\.js/)[0];
  assert.match((await fetch(url + script)).headers.get("Content-Type"), /javascript/);
  assert.equal((await fetch(`${url}..%2f..%2fpackage.json`)).status, 404);
}

const usage = `
  import { open, type Reply } from "redglass";
  const db = await open({ now: 0 });
  const replies: Reply[] = await db.pipeline([["INCR", "n"], ["ECHO", new Uint8Array([104, 105])]]);
  // @ts-expect-error: an object is no argument
  await db.call("GET", {}).catch(() => {});
  console.log(JSON.stringify(replies));
  await db.close();`;

async function checkPackage(t, name, source, env) {
  const app = folder(name, { "package.json": '{ "type": "module" }', "usage.ts": usage });
  run(app, ["npm", "install", "--prefer-offline", source], env);
  run(app, [resolve("node_modules/.bin/tsc"), "--strict", "--module", "nodenext", "--target", "es2022", "usage.ts"]);
  assert.equal(run(app, ["node", "usage.js"], env), '[1,"hi"]');
  const inWorkers = [
    "node",
    "--conditions=workerd",
    "--input-type=module",
    "-e",
    'console.log(import.meta.resolve("redglass"))',
  ];
  assert.match(run(app, inWorkers), /workerd\.js$/);
  writeFileSync(join(app, "worker.js"), 'export { default, Redglass, Redis } from "redglass/edge";');
  cpSync(join(app, "node_modules/redglass/dist/edge/wrangler.json"), join(app, "wrangler.json"));
  assert.match(dryRun(app), /env\.REDGLASS \(Redglass\)/);
  await checkPlayground(t, join(app, "node_modules/.bin/redglass"));
}

test("the tarball needs only Node", async (t) => {
  symlinkSync(resolve("node_modules"), join(clone, "node_modules"));
  const tarball = run(clone, ["npm", "pack", "--silent", "--pack-destination", scratch]);
  const noGo = folder("no-go");
  writeFileSync(join(noGo, "go"), "#!/bin/sh\nexit 1\n", { mode: 0o755 });
  await checkPackage(t, "from-tarball", join(scratch, tarball), { PATH: `${noGo}:${process.env.PATH}` });
});

test("a git URL builds as it installs", (t) => checkPackage(t, "from-git", `git+file://${clone}`));

test("the built binary serves the embedded playground", (t) => checkPlayground(t, resolve("dist/redglass")));

test("the docs' Go example runs in another module", () => {
  const [, source, printed] = readFileSync("docs/library.md", "utf8").match(
    /```go\n(package main.*?\/\/ (.*?)\n.*?)```/s,
  );
  const app = folder("go-module", { "main.go": source });
  run(app, ["go", "mod", "init", "example.com/app"]);
  run(app, ["go", "mod", "edit", "-replace", `github.com/redglass/redglass=${clone}`]);
  run(app, ["go", "mod", "tidy"]);
  assert.equal(run(app, ["go", "run", "."]), printed);
});

test("go install gives a server, and says how to get the playground", async (t) => {
  run(clone, ["go", "install", "./cmd/redglass"], { GOBIN: scratch });
  const binary = join(scratch, "redglass");
  assert.match(spawnSync(binary, ["serve"], { encoding: "utf8" }).stderr, /make build/);

  const probe = createServer().listen(0, "127.0.0.1");
  await once(probe, "listening");
  const { port } = probe.address();
  await once(probe.close(), "close");
  await started(t, binary, ["server", "--port", port], /Ready to accept/);
  const [reply] = await once(connect(port, "127.0.0.1").end("PING\r\n"), "data");
  assert.equal(String(reply), "+PONG\r\n");
});
