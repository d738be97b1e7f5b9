// A shard's WebSockets and event streams, and where the state of each is kept while Go does not have it.

import { type Action, Do } from "./wire.ts";

/** What a socket carries through hibernation. A state too large for that is `stored` in a row. */
interface Attachment {
  id: number;
  state?: Uint8Array;
  stored?: boolean;
}

/** An open stream keeps the object awake, so its state stays in memory. */
interface Stream {
  controller: ReadableStreamDefaultController<Uint8Array>;
  heartbeat: number;
  state?: Uint8Array;
}

const ROW_PREFIX = "socket:";
const HEARTBEAT = new TextEncoder().encode(":\n\n");
const HEARTBEAT_MS = 15_000;
const MAX_STREAM_BACKLOG = 8 << 20;
const [NORMAL_CLOSURE, INTERNAL_ERROR] = [1000, 1011];

export class Connections {
  readonly #state: DurableObjectState;
  readonly #hangup: (id: number) => void;
  readonly #sockets = new Map<number, WebSocket>();
  readonly #ids = new WeakMap<WebSocket, number>();
  readonly #streams = new Map<number, Stream>();
  #lastId = 0;

  /** `hangup` is told of each connection that has ended. */
  constructor(state: DurableObjectState, hangup: (id: number) => void) {
    this.#state = state;
    this.#hangup = hangup;
    for (const socket of state.getWebSockets()) this.#adopt(socket, attachmentOf(socket).id);
  }

  idOf(socket: WebSocket): number | undefined {
    return this.#ids.get(socket);
  }

  /** Returns the states that Go needs to load the shard. A socket that has none cannot go on. */
  states(): Uint8Array[] {
    const { kv } = this.#state.storage;
    const rows = new Map(kv.list<Uint8Array>({ prefix: ROW_PREFIX }));
    const states = Array.from(this.#streams.values(), ({ state }) => state);
    for (const [id, socket] of this.#sockets) {
      const { state, stored } = attachmentOf(socket);
      states.push(stored ? rows.get(ROW_PREFIX + id) : state);
      if (stored) rows.delete(ROW_PREFIX + id);
      if (!states.at(-1)) this.close(id, "the connection held too much to outlive a restart");
    }
    for (const orphan of rows.keys()) kv.delete(orphan);
    return states.filter((state) => state !== undefined);
  }

  /** `connect` tells Go of the connection, and throws if that refuses it. */
  openSocket(connect: (id: number) => void): Response {
    const [client, socket] = Object.values(new WebSocketPair()) as [WebSocket, WebSocket];
    const id = this.#lastId + 1;
    this.#state.acceptWebSocket(socket);
    socket.serializeAttachment({ id });
    this.#adopt(socket, id);
    this.#connect(id, connect);
    return new Response(null, { status: 101, webSocket: client });
  }

  openStream(signal: AbortSignal, connect: (id: number) => void): Response {
    const id = ++this.#lastId;
    const body = new ReadableStream<Uint8Array>(
      {
        start: (controller) => {
          // A write is what shows that the reader has gone, and it keeps proxies from timing out.
          this.#streams.set(id, { controller, heartbeat: setInterval(() => this.#send(id, HEARTBEAT), HEARTBEAT_MS) });
        },
        cancel: () => void this.end(id),
      },
      new ByteLengthQueuingStrategy({ highWaterMark: MAX_STREAM_BACKLOG }),
    );
    signal.addEventListener("abort", () => void this.end(id));
    this.#connect(id, connect);
    return new Response(body, { headers: { "Content-Type": "text/event-stream", "Cache-Control": "no-store" } });
  }

  act({ kind, id, head, body }: Action): void {
    if (kind === Do.Send) this.#send(id, body);
    else if (kind === Do.Close) this.close(id, head);
    else this.#save(id, body, kind === Do.SaveLarge);
  }

  /** Ends a socket whose commands were all undone, as there is no telling it which replies it is owed. */
  fail(id: number, error: string): boolean {
    this.#send(id, new TextEncoder().encode(`-${error.replace(/[\r\n]/g, " ")}\r\n`));
    return this.end(id, "the commands were undone");
  }

  /** Closes a connection that Go may still have, and reports whether it was open. */
  end(id: number, reason = ""): boolean {
    const wasOpen = this.close(id, reason);
    if (wasOpen) queueMicrotask(() => this.#hangup(id));
    return wasOpen;
  }

  /** Closes a connection that Go has dropped, and reports whether it was open. */
  close(id: number, reason: string): boolean {
    const socket = this.#sockets.get(id);
    const stream = this.#streams.get(id);
    this.#sockets.delete(id);
    this.#streams.delete(id);
    if (socket) {
      this.#ids.delete(socket);
      if (attachmentOf(socket).stored) this.#state.storage.kv.delete(ROW_PREFIX + id);
      unlessClosed(() => socket.serializeAttachment({ id }));
      unlessClosed(() => socket.close(reason ? INTERNAL_ERROR : NORMAL_CLOSURE, reason));
    } else if (stream) {
      clearInterval(stream.heartbeat);
      unlessClosed(() => stream.controller.close());
    }
    return Boolean(socket ?? stream);
  }

  #adopt(socket: WebSocket, id: number): void {
    this.#sockets.set(id, socket);
    this.#ids.set(socket, id);
    this.#lastId = Math.max(this.#lastId, id);
  }

  #connect(id: number, connect: (id: number) => void): void {
    try {
      connect(id);
    } catch (error) {
      this.close(id, "refused");
      throw error;
    }
  }

  #send(id: number, bytes: Uint8Array): void {
    const { controller } = this.#streams.get(id) ?? {};
    const sent = unlessClosed(() => (controller ? controller.enqueue(bytes) : this.#sockets.get(id)?.send(bytes)));
    if (!sent || (controller?.desiredSize ?? 0) < 0) this.end(id);
  }

  #save(id: number, bytes: Uint8Array, large: boolean): void {
    const state = bytes.length > 0 ? bytes : undefined;
    const stream = this.#streams.get(id);
    if (stream) stream.state = state;
    if (large) this.#state.storage.kv.put(ROW_PREFIX + id, state);
    unlessClosed(() => this.#sockets.get(id)?.serializeAttachment(large ? { id, stored: true } : { id, state }));
  }
}

const attachmentOf = (socket: WebSocket) => socket.deserializeAttachment() as Attachment;

/** The other end may have closed a connection whose close event is still to come. That must not fail anybody else. */
function unlessClosed(use: () => void): boolean {
  try {
    use();
    return true;
  } catch {
    return false;
  }
}
