// The object that is the HTTP cache. Package httpcache decides everything; this carries requests and bodies.

import { outcomeOf, Refusal, readUpTo, respond } from "./http.ts";
import { Resident } from "./resident.ts";
import { cacheTargetOf } from "./settings.ts";
import { type Action, Do, type Event, On, readFields, writeFields } from "./wire.ts";

/** For the origin's head, and for a body that is to be stored. One that streams through may take any time. */
const ORIGIN_TIMEOUT_MS = 30_000;
const STATUSES_WITHOUT_BODY = [204, 205, 304];

interface Visit {
  request: Request;
  answer(response: Response): void;
  /** Whether Go has been told of it. */
  known: boolean;
}

export class HttpCache extends Resident {
  /** The requests that have no response yet. */
  readonly #visits = new Map<number, Visit>();
  /** What Go has said to do with an origin's response. */
  readonly #orders = new Map<number, Action>();
  #lastId = 0;
  #lastBody: Uint8Array = new Uint8Array();

  override fetch(request: Request): Promise<Response> {
    const target = cacheTargetOf(request.url, this.settings);
    if (target === undefined) throw new Refusal(404, "ERR this URL is not the cache's");
    return this.visit(request, target);
  }

  visit(request: Request, target: string): Promise<Response> {
    this.#lastId = (this.#lastId % 2 ** 31) + 1;
    const id = this.#lastId;
    return new Promise((answer) => {
      const visit = { request, answer, known: false };
      this.#visits.set(id, visit);
      this.#tell({ kind: On.Lookup, id, head: `${request.method} ${target}\n${writeFields(request.headers)}` });
      visit.known = true;
    });
  }

  protected override reopening(): Uint8Array[] {
    this.#fail(new Refusal(503, "ERR the cache restarted"), ({ known }) => known);
    return [];
  }

  protected override act(action: Action): void {
    const { kind, id, number: status, head, body } = action;
    if (kind === Do.Fetch) {
      this.state.waitUntil(this.#ask(action));
    } else if (kind === Do.Collect || kind === Do.Relay) {
      this.#orders.set(id, action);
    } else {
      if (body.length > 0) this.#lastBody = body;
      const content = kind === Do.ReplyAlike ? this.#lastBody : body;
      this.#answer(id, content.length > 0 ? content : null, status, head);
    }
  }

  #answer(id: number, body: BodyInit | null, status: number, head: string): void {
    const content = STATUSES_WITHOUT_BODY.includes(status) ? null : body;
    this.#visits.get(id)?.answer(new Response(content, { status, headers: readFields(head) }));
    this.#visits.delete(id);
  }

  #fail(error: unknown, isAffected: (visit: Visit) => boolean): void {
    for (const [id, visit] of this.#visits) {
      if (!isAffected(visit)) continue;
      visit.answer(respond(outcomeOf(error)));
      this.#visits.delete(id);
    }
  }

  /** Sends an event about a visit, and returns what is to be done with its origin's response. */
  #tell(event: Event & { id: number }): Action | undefined {
    try {
      this.send(event);
    } catch (error) {
      this.#fail(error, () => true);
    }
    const order = this.#orders.get(event.id);
    this.#orders.delete(event.id);
    return order;
  }

  async #ask({ id, number: withBody, head }: Action): Promise<void> {
    const [, method, url, fields] = head.match(/^(\S+) ([^\n]*)\n(.*)$/s) as string[] as [
      string,
      string,
      string,
      string,
    ];
    const body = withBody ? this.#visits.get(id)?.request.body : null;
    const abort = new AbortController();
    const timeout = setTimeout(() => abort.abort(), ORIGIN_TIMEOUT_MS);
    try {
      if (!new URL(url).href.startsWith(`${this.settings.cache?.origin}/`))
        throw new Error(`${url} is not the origin's`);
      const init = { method, body, headers: readFields(fields), signal: abort.signal };
      // Without no-store, Cloudflare's own cache could serve again what was purged here.
      const response = await fetch(url, { ...init, redirect: "manual", cache: "no-store" });
      await this.#take(id, response);
    } catch (error) {
      console.error(error);
      this.#tell({ kind: On.OriginFailed, id });
    } finally {
      clearTimeout(timeout);
    }
  }

  async #take(id: number, { status, headers, body }: Response): Promise<void> {
    let order = this.#tell({ kind: On.OriginHead, id, number: status, head: writeFields(headers) });
    if (order?.kind === Do.Collect) {
      const reader = (body ?? new Blob([]).stream()).getReader();
      const { bytes, whole } = await readUpTo(reader, order.number);
      order = this.#tell(whole ? { kind: On.OriginBody, id, body: bytes } : { kind: On.OriginTooBig, id });
      body = whole ? null : resumed(bytes, reader);
    }
    if (order) this.#answer(id, body, status, order.head);
    else await body?.cancel();
  }
}

/** Returns a stream of what was already read, and then the rest. */
function resumed(start: Uint8Array, reader: ReadableStreamDefaultReader<Uint8Array>): ReadableStream<Uint8Array> {
  return new ReadableStream({
    start: (controller) => controller.enqueue(start),
    async pull(controller) {
      const { value, done } = await reader.read();
      if (done) controller.close();
      else controller.enqueue(value);
    },
    cancel: (reason) => reader.cancel(reason),
  });
}
