// The Durable Object class. Its name says whether an object is a shard or the HTTP cache.

import { DurableObject } from "cloudflare:workers";
import { HttpCache } from "./cache.ts";
import { linearMemoryBytes } from "./engine.ts";
import { bodyOf, jsonOf, type Outcome, outcomeOf, respond } from "./http.ts";
import { CACHE_INDEX, type Env, idOf, objectOf } from "./settings.ts";
import { Shard } from "./shard.ts";
import { type Event, On } from "./wire.ts";

const LAYOUT_KEY = "shards";

export class Redglass extends DurableObject<Env> {
  readonly #resident: Shard | HttpCache;

  constructor(state: DurableObjectState, env: Env) {
    super(state, env);
    let index = 0;
    while (index <= CACHE_INDEX && !state.id.equals(idOf(env, index))) index++;
    if (index > CACHE_INDEX) throw new Error("Reach Redglass through its Worker or its Redis entrypoint");
    this.#resident = new (index === CACHE_INDEX ? HttpCache : Shard)(state, env, index);
  }

  override async fetch(request: Request): Promise<Response> {
    try {
      return await this.#resident.fetch(request);
    } catch (error) {
      return respond(outcomeOf(error));
    }
  }

  override alarm(): void | Promise<void> {
    return this.#resident.alarm();
  }

  override webSocketMessage(socket: WebSocket, message: string | ArrayBuffer): Promise<void> {
    return (this.#resident as Shard).receive(socket, message);
  }

  override webSocketClose(socket: WebSocket): void {
    (this.#resident as Shard).closed(socket);
  }

  override webSocketError(socket: WebSocket): void {
    this.webSocketClose(socket);
  }

  // The methods below are for the Worker.

  handle(event: Event): Outcome | Promise<Outcome> {
    try {
      return this.#resident instanceof Shard ? this.#resident.call(event) : this.#resident.send(event);
    } catch (error) {
      return outcomeOf(error);
    }
  }

  /** Is `handle` for a REST call, in the form that is cheapest to send: a bare string is a body with status 200. */
  rest(id: number, head: string, body: string | Uint8Array): string | Outcome | Promise<Outcome> {
    const outcome = this.handle({ kind: On.Request, id, head, body });
    return "status" in outcome && outcome.status === 200 && typeof outcome.body === "string" ? outcome.body : outcome;
  }

  async stats(): Promise<Record<string, number>> {
    return { ...jsonOf(bodyOf(await this.handle({ kind: On.Stats }))), linearMemoryBytes: linearMemoryBytes() };
  }

  async warm(target: string): Promise<{ status: number; cacheStatus: string | null }> {
    const { status, headers, body } = await (this.#resident as HttpCache).visit(new Request("http://cache/"), target);
    await body?.cancel();
    return { status, cacheStatus: headers.get("Cache-Status") };
  }

  /**
   * Returns over how many shards the data is spread, which the first shard keeps for all.
   * That becomes `wanted` if there is no data, or if an import has just `replaced` all of it.
   */
  async layout(wanted: number, replaced = false): Promise<number> {
    const { kv } = this.ctx.storage;
    const stored = kv.get<number>(LAYOUT_KEY);
    if (stored === wanted) return stored;
    if (stored !== undefined && !replaced) {
      const all = await Promise.all(Array.from({ length: stored }, (_, index) => objectOf(this.env, index).stats()));
      if (all.some(({ keys, libraries }) => keys || libraries)) return kv.get(LAYOUT_KEY) as number;
    }
    kv.put(LAYOUT_KEY, wanted);
    return wanted;
  }
}
