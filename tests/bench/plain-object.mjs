// The peer of the edge benchmark: what one would write by hand for GET and SET behind the same REST protocol.
// It reads from a Map, as we read from memory, and stores a row per key in one transaction a request.
// Its Worker either forwards the request, as is usual, or passes strings by RPC, which is the fastest way we know.

import { DurableObject } from "cloudflare:workers";

export class Redglass extends DurableObject {
  values = new Map();

  constructor(state, env) {
    super(state, env);
    const { sql } = state.storage;
    sql.exec("CREATE TABLE IF NOT EXISTS keys (key TEXT PRIMARY KEY, value TEXT) WITHOUT ROWID");
    this.values = new Map(sql.exec("SELECT key, value FROM keys").raw());
  }

  run([name, key, value]) {
    if (name === "GET") return { result: this.values.get(key) ?? null };
    this.ctx.storage.sql.exec("INSERT OR REPLACE INTO keys VALUES (?, ?)", key, value);
    this.values.set(key, value);
    return { result: "OK" };
  }

  answer(url, body) {
    return url.endsWith("/pipeline") ? body.map((command) => this.run(command)) : this.run(body);
  }

  async fetch(request) {
    return Response.json(this.answer(request.url, await request.json()));
  }

  rest(url, text) {
    return JSON.stringify(this.answer(url, JSON.parse(text)));
  }
}

export { Redis } from "./worker.js"; // the runner binds it

let id;

export default {
  async fetch(request, env) {
    if (request.headers.get("Authorization") !== `Bearer ${env.TOKEN}`) return new Response(null, { status: 401 });
    id ??= env.REDGLASS.idFromName("only");
    if (env.TRANSPORT === "fetch") return env.REDGLASS.get(id).fetch(request);
    const json = await env.REDGLASS.get(id).rest(request.url, await request.text());
    return new Response(json, { headers: { "Content-Type": "application/json" } });
  },
};
