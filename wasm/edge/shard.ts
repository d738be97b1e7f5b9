// An object that holds Redis data.

import { Connections } from "./connections.ts";
import { Abandoned } from "./engine.ts";
import {
  bodyOf,
  isSocket,
  MAX_FILE_BYTES,
  MAX_REQUEST_BYTES,
  type Outcome,
  Refusal,
  readBody,
  refusalOf,
  respond,
  tooLarge,
} from "./http.ts";
import { Resident } from "./resident.ts";
import { accessOf, objectOf, targetOf } from "./settings.ts";
import { type Action, Do, type Event, Flag, On } from "./wire.ts";

/** Well within the ten quiet seconds that lead to hibernation. */
const SUSPEND_DELAY_MS = 1000;
const utf8 = new TextEncoder();

export class Shard extends Resident {
  readonly #connections = new Connections(this.state, (id) => this.mention({ kind: On.Hangup, id }));
  /** Calls on one stub arrive in order. */
  readonly #peers = new Map<number, ReturnType<typeof objectOf>>();
  #forwarding: Promise<unknown>[] = [];
  readonly #exported: Uint8Array[] = [];
  #suspending = false;

  /** Takes connections and files. Commands come by RPC, which is faster. */
  override async fetch(request: Request): Promise<Response> {
    const access = accessOf(request, this.settings);
    if (access === undefined) throw new Refusal(401, "Unauthorized");
    const target = targetOf(request.url);
    if (!target.startsWith("/admin/")) return this.#connect(request, target, access);
    if (access !== 0) throw new Refusal(403, "Forbidden");
    return this.#transfer(request);
  }

  /** An event may wake a client whose next command then fails. That client is dropped, and the event tried again. */
  override send(event: Event): Outcome {
    try {
      return super.send(event);
    } catch (error) {
      const isOwn = (id: number) => event.kind === On.Receive && event.id === id;
      if (!(error instanceof Abandoned) || isOwn(error.connection)) throw error;
      if (!this.#connections.fail(error.connection, error.message)) throw error;
      return this.send(event);
    }
  }

  /** Is `send`, but waits until other shards have what the event left for them. */
  call(event: Event): Outcome | Promise<Outcome> {
    const outcome = this.send(event);
    return this.#forwarding.length === 0 ? outcome : Promise.all(this.#forwarding.splice(0)).then(() => outcome);
  }

  async receive(socket: WebSocket, message: string | ArrayBuffer): Promise<void> {
    const id = this.#connections.idOf(socket);
    if (id === undefined) return;
    try {
      const body = typeof message === "string" ? utf8.encode(message) : new Uint8Array(message);
      if (body.length > MAX_REQUEST_BYTES) throw tooLarge(MAX_REQUEST_BYTES);
      await this.call({ kind: On.Receive, id, body });
    } catch (error) {
      this.#connections.fail(id, refusalOf(error).message);
    }
  }

  closed(socket: WebSocket): void {
    const id = this.#connections.idOf(socket);
    if (id !== undefined) this.#connections.end(id);
  }

  override async alarm(): Promise<void> {
    super.alarm();
    await Promise.all(this.#forwarding.splice(0));
  }

  protected override reopening(): Uint8Array[] {
    return this.#connections.states();
  }

  protected override act(action: Action): void {
    if (action.kind === Do.Forward) this.#forward(action);
    else if (action.kind === Do.Piece) this.#exported.push(action.body);
    else if (action.kind === Do.SuspendSoon) this.#suspendSoon();
    else this.#connections.act(action);
  }

  /** The Worker has checked the request. A file goes by fetch, since RPC would copy it twice more. */
  async #transfer(request: Request): Promise<Response> {
    if (request.method === "POST") {
      const id = new URL(request.url).searchParams.has("replace") ? Flag.Replace : 0;
      return respond(await this.call({ kind: On.Import, id, body: await readBody(request, MAX_FILE_BYTES) }));
    }
    this.send({ kind: On.Export });
    const pieces = this.#exported.splice(0);
    return new Response(
      new ReadableStream({ pull: (to) => (pieces.length > 0 ? to.enqueue(pieces.shift()) : to.close()) }),
    );
  }

  #connect(request: Request, target: string, access: number): Response {
    this.send({ kind: On.Continue }); // loads the shard while every connection has a state
    const connect = (head: string) => (id: number) => bodyOf(this.send({ kind: On.Connect, id, number: access, head }));
    return isSocket(request)
      ? this.#connections.openSocket(connect(""))
      : this.#connections.openStream(request.signal, connect(target));
  }

  /** A message that cannot be passed on is lost, as pub/sub allows. */
  #forward({ id, body }: Action): void {
    const peer = this.#peers.get(id) ?? objectOf(this.env, id);
    this.#peers.set(id, peer);
    const sent = peer.handle({ kind: On.Run, body }).catch((error) => {
      this.#peers.delete(id);
      console.error(error);
    });
    this.#forwarding.push(sent);
  }

  /** The timer also keeps the object awake. */
  #suspendSoon(): void {
    if (this.#suspending) return;
    this.#suspending = true;
    setTimeout(() => {
      this.#suspending = false;
      this.send({ kind: On.Suspend });
    }, SUSPEND_DELAY_MS);
  }
}
