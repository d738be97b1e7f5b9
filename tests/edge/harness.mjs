// Starts the built Worker in workerd, and speaks to it as users would.

import assert from "node:assert/strict";
import { once } from "node:events";
import { mkdtempSync, rmSync } from "node:fs";
import { createServer } from "node:http";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import { Redis } from "@upstash/redis";
import WebSocket from "ws";
import { startWorkerd } from "../../.cache/workerd.mjs";

export const TOKEN = "full-token-for-tests";
export const READ_ONLY_TOKEN = "read-token-for-tests=";

class Edge {
  directory = mkdtempSync(join(tmpdir(), "redglass-edge-"));

  constructor(variables, options) {
    this.variables = { TOKEN, READ_ONLY_TOKEN, ...variables };
    this.options = options;
  }

  /** Starts on the same storage, as after a crash or a deployment. EDGE_LOG=1 shows the Worker's log. */
  async restart(changed = {}) {
    await this.kill();
    const variables = Object.assign(this.variables, changed);
    const reach = variables.ORIGIN ? ["local"] : [];
    Object.assign(this, await startWorkerd({ directory: this.directory, variables, reach, ...this.options }));
    this.child.stderr.on("data", (text) => process.env.EDGE_LOG && process.stderr.write(text));
    return this;
  }

  async kill() {
    if (this.child?.kill("SIGKILL")) await once(this.child, "exit");
  }

  async stop() {
    await this.kill();
    rmSync(this.directory, { recursive: true });
  }

  upstash(options) {
    return new Redis({ url: this.url, token: TOKEN, retry: false, enableTelemetry: false, ...options });
  }

  fetch(path, { token = TOKEN, headers, ...init } = {}) {
    const authorization = token && { Authorization: `Bearer ${token}` };
    return fetch(this.url + path, { redirect: "manual", ...init, headers: { ...authorization, ...headers } });
  }

  /** Returns the status and the parsed body. */
  async post(path, body, init) {
    const text = typeof body === "string" || body instanceof Uint8Array ? body : JSON.stringify(body);
    const response = await this.fetch(path, { method: "POST", body: text, ...init });
    return [response.status, await response.json()];
  }

  async call(...command) {
    const [, { result, error }] = await this.post("/", command);
    if (error) throw new Error(error);
    return result;
  }

  /** Returns each command's result or error. */
  async pipeline(commands, init) {
    const [status, replies] = await this.post("/pipeline", commands, init);
    assert.equal(status, 200, replies.error);
    return replies.map(({ result, error }) => error ?? result);
  }

  async stats() {
    return (await this.fetch("/admin/stats")).json();
  }

  async socket({ token = TOKEN, query = "" } = {}) {
    const socket = new WebSocket(`${this.url}/?_token=${encodeURIComponent(token)}${query}`);
    const connection = new Connection(socket);
    await once(socket, "open");
    return connection;
  }
}

/** Gives a running Worker that is stopped when the test, or the file if `t` is node:test itself, has ended. */
export async function startEdge(t, variables, options) {
  const edge = new Edge(variables, options);
  t.after(() => edge.stop());
  return edge.restart();
}

export const times = (count, make) => Array.from({ length: count }, (_, index) => make(index));

export const resp = (...words) =>
  `*${words.length}\r\n${words.map((word) => `$${Buffer.byteLength(`${word}`)}\r\n${word}\r\n`).join("")}`;

class Connection {
  received = "";

  constructor(socket) {
    this.socket = socket;
    this.closed = new Promise((resolve) => socket.on("close", resolve));
    socket.on("message", (data) => {
      this.received += data;
    });
  }

  /** Sends commands typed as in redis-cli. */
  send(...commands) {
    this.socket.send(commands.map((command) => `${command}\r\n`).join(""));
    return this;
  }

  /** Waits for exactly these bytes, or for all that has come to match a pattern. */
  async expect(wanted) {
    const isText = typeof wanted === "string";
    await until(() => (isText ? this.received.length >= wanted.length : wanted.test(this.received))).catch(() => {});
    const got = isText ? this.received.slice(0, wanted.length) : this.received;
    this.received = this.received.slice(got.length);
    (isText ? assert.equal : assert.match)(got, wanted);
    return got;
  }
}

export async function until(holds, timeout = 10_000) {
  for (const deadline = Date.now() + timeout; !(await holds()); await sleep(10)) {
    assert.ok(Date.now() < deadline, `timed out waiting for ${holds}`);
  }
}

/** Starts an HTTP server that records its requests, and answers each by the handler of its path. */
export async function startOrigin(t) {
  const origin = { routes: new Map(), requests: [] };
  const server = createServer(async (request, response) => {
    const body = Buffer.concat(await request.toArray()).toString();
    origin.requests.push({ method: request.method, url: request.url, headers: request.headers, body });
    const route = origin.routes.get(request.url.split("?")[0]);
    if (route) route(request, response);
    else response.writeHead(404).end("missing");
  }).listen(0, "127.0.0.1");
  await once(server, "listening");
  t.after(() => server.close().closeAllConnections());
  origin.url = `http://127.0.0.1:${server.address().port}`;
  origin.to = (path) => origin.requests.filter(({ url }) => url.split("?")[0] === path);
  return origin;
}
