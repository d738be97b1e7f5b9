// Loads our Worker and the plain one in turns, each in its own workerd, and prints their rates in each round.

import assert from "node:assert/strict";
import { once } from "node:events";
import { connect } from "node:net";
import { startEdge, TOKEN, times } from "../edge/harness.mjs";

const { command, batch, transport, rounds } = JSON.parse(process.argv[2]);
const CONNECTIONS = 16;
const KEYS = 10_000;
const ROUND_MS = 2000;

const commandFor = (name, n) => [name, `key:${n}`, ...(name === "SET" ? [`${Math.random()}`.padEnd(64, "x")] : [])];

function request() {
  const commands = times(batch, () => commandFor(command, Math.floor(Math.random() * KEYS)));
  const body = JSON.stringify(batch > 1 ? commands : commands[0]);
  const head = [`POST /${batch > 1 ? "pipeline" : ""} HTTP/1.1`, "Host: bench", `Authorization: Bearer ${TOKEN}`];
  return Buffer.from(`${head.join("\r\n")}\r\nContent-Length: ${body.length}\r\n\r\n${body}`);
}

// Each key gets many values. SQLite writes nothing when a row is replaced by the same bytes.
const requests = times((10 * KEYS) / batch, request);

/** Uses bare sockets, since fetch would take more time than the server does. */
async function rate(edge) {
  const start = performance.now();
  let sent = 0;
  const load = () => {
    const socket = connect(new URL(edge.url).port, "127.0.0.1").setEncoding("latin1");
    const send = () => socket.write(requests[sent++ % requests.length]);
    let response = "";
    socket.on("data", (text) => {
      response += text;
      if (!response.endsWith(batch > 1 ? "}]" : "}")) return;
      assert.ok(response.startsWith("HTTP/1.1 200") && !/"error"|null/.test(response), response);
      response = "";
      if (performance.now() - start < ROUND_MS) send();
      else socket.destroy();
    });
    send();
    return once(socket, "close");
  };
  await Promise.all(times(CONNECTIONS, load));
  return (sent / (performance.now() - start)) * 1000;
}

const stops = [];
const scope = { after: (stop) => stops.push(stop) };
try {
  const sides = [
    await startEdge(scope),
    await startEdge(scope, { TRANSPORT: transport }, { main: "tests/bench/plain-object.mjs" }),
  ];
  for (const side of sides) {
    await side.pipeline(times(KEYS, (n) => commandFor("SET", n)));
    await rate(side); // warms up the compilers
  }
  const [ours, theirs] = [[], []];
  while (ours.length < rounds) {
    ours.push(await rate(sides[0]));
    theirs.push(await rate(sides[1]));
  }
  console.log(JSON.stringify({ ours, theirs }));
} finally {
  await Promise.all(stops.map((stop) => stop()));
}
