// The peer of the edge benchmark: what one would write by hand for GET and SET behind the same REST protocol.
// It reads from a Map, as we read from memory, and stores a row per key in one transaction a request.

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

  async fetch(request) {
    const body = await request.json();
    return Response.json(request.url.endsWith("/pipeline") ? body.map((command) => this.run(command)) : this.run(body));
  }
}

export { Redis } from "./worker.js"; // the runner binds it

export default {
  fetch(request, env) {
    if (request.headers.get("Authorization") !== `Bearer ${env.TOKEN}`) return new Response(null, { status: 401 });
    return env.REDGLASS.get(env.REDGLASS.idFromName("only")).fetch(request);
  },
};
