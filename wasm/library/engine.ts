// Drives the wasm module: sends requests, hands out the frames that come back, keeps time and stores batches.

import type { FileExport } from "../host/files.ts";
import { type Export, Instance, throwIfAny } from "../host/instance.ts";
import { Store } from "../host/store.ts";
import { type AnyReply, Reader } from "./decode.ts";
import { writeCommands } from "./encode.ts";

export interface EngineOptions {
  /** Stores the data in IndexedDB under this name. Without it, the data is in memory only. */
  name?: string;
  /** Stops the clock at this time. Only `advance` then moves it. */
  now?: Date | number;
  /** Settings as in redis.conf, such as `{ maxmemory: "10mb" }`. */
  settings?: Record<string, string | number>;
}

/** The engine's end of a connection. */
export interface Line {
  readonly id: number;
  /** Requests that have no answer yet, oldest first. */
  readonly pending: Pending[];
  /** Whether messages that nobody asked for hold bytes rather than text. */
  readonly binary: boolean;
  onPush: ((message: AnyReply) => void) | undefined;
  /** Why the line takes no more requests. */
  closed: Error | undefined;
}

/** How to turn an answer into what a request resolves to. */
export type Form<T> = (memory: Uint8Array, start: number, end: number, line: Line) => T;

interface Pending {
  form: Form<unknown>;
  resolve(value: unknown): void;
  reject(error: unknown): void;
}

type Go = Instance<"start" | "load_error" | "submit" | "call" | "disconnect" | "advance" | "next_wake" | FileExport>;

// The layout of a frame, from switchboard/board.go.
const [ID_AT, KIND_AT, LENGTH_AT, HEADER] = [0, 4, 8, 12];
const [ANSWER, UNASKED, CLOSED] = [0, 1, 2];
/** Marks an output that is its answer alone, in no frame. */
const BARE = 1;

/** A page that has just been closed or reloaded holds its lock a little longer. */
const LOCK_PATIENCE_MS = 3000;

const DEFAULTS = { "enable-debug-command": "yes" };
const STORED_DEFAULTS = { appendonly: "yes", appendfsync: "always", save: "", "auto-aof-rewrite-min-size": "1mb" };

export class Engine {
  readonly go: Go;
  readonly #store: Store | undefined;
  readonly #frozenAt: number | undefined;
  readonly #lines = new Map<number, Line>();
  #lastId = 0;
  #advanced = 0;
  #timer: ReturnType<typeof setTimeout> | undefined;
  #storing: Promise<void> | undefined;
  #stopped: Error | undefined;

  static async start(module: WebAssembly.Module, { name, now, settings }: EngineOptions): Promise<Engine> {
    if (now !== undefined && !(Number(now) >= 0)) throw new TypeError("now must be a Date, or milliseconds since 1970");
    const go: Go = await Instance.start(module);
    const store = name === undefined ? undefined : await openStore(name);
    const engine = new Engine(go, store, now === undefined ? undefined : Number(now));
    try {
      await store?.attach(go);
      const words = Object.entries({ ...DEFAULTS, ...(store && STORED_DEFAULTS), ...settings }).flat();
      throwIfAny(go.read(go.exports.start(writeCommands(go, [words]), engine.now, store ? 1 : 0)));
      engine.advance(0);
      await engine.#storing;
      if (engine.#stopped) throw engine.#stopped;
      throwIfAny(go.read(go.exports.load_error()));
    } catch (error) {
      engine.#stop(error as Error);
      throw error;
    }
    return engine;
  }

  private constructor(go: Go, store: Store | undefined, frozenAt: number | undefined) {
    this.go = go;
    this.#store = store;
    this.#frozenAt = frozenAt;
  }

  get now(): number {
    return (this.#frozenAt ?? Date.now()) + this.#advanced;
  }

  advance(milliseconds: number): void {
    if (this.#stopped) throw this.#stopped;
    this.#advanced += milliseconds;
    this.#turn(() => this.go.exports.advance(this.now));
  }

  connect(binary: boolean): Line {
    const line: Line = { id: ++this.#lastId, pending: [], binary, onPush: undefined, closed: this.#stopped };
    this.#lines.set(line.id, line);
    return line;
  }

  /** Gives an export the `length` bytes in the input buffer. If the answer is there at once, no promise is made for it. */
  request<T>(line: Line, enter: Export, length: number, form: Form<T>): T | Promise<T> {
    const go = this.go;
    let output: number;
    try {
      output = enter(length, line.id, this.now);
    } catch (cause) {
      throw this.#stop(go.crashed(cause));
    }
    if (output & BARE) {
      const start = go.outputStart(output - BARE);
      return form(go.memory, start, start + go.outputLength(output - BARE), line);
    }
    return new Promise<T>((resolve, reject) => {
      line.pending.push({ form, resolve, reject });
      this.#turn(() => output);
    });
  }

  /** Waits for the line's writes to be stored and answered, then ends it. What is still blocked rejects. */
  async disconnect(line: Line): Promise<void> {
    await this.#allStored();
    if (!line.closed) this.#turn(() => this.go.exports.disconnect(line.id));
  }

  async close(): Promise<void> {
    await this.#allStored();
    this.#stop(new Error("The database is closed"));
  }

  /** Sets a timer only while somebody would notice it, so that an idle database lets Node exit. */
  schedule(): void {
    clearTimeout(this.#timer);
    if (this.#stopped || this.#frozenAt !== undefined || !(this.#store || this.#anyoneWaits())) return;
    this.#timer = setTimeout(() => this.advance(0), Math.max(this.go.exports.next_wake() - this.now, 0));
  }

  #anyoneWaits(): boolean {
    for (const line of this.#lines.values()) if (line.onPush || line.pending.length > 0) return true;
    return false;
  }

  async #allStored(): Promise<void> {
    while (this.#storing) await this.#storing;
  }

  #turn(enter: () => number): void {
    let frames: Uint8Array;
    try {
      frames = this.go.read(enter());
    } catch (cause) {
      this.#stop(this.go.crashed(cause));
      return;
    }
    for (let at = 0, end = 0; at < frames.length; at = end) {
      end = at + HEADER + word(frames, at + LENGTH_AT);
      const line = this.#lines.get(word(frames, at + ID_AT)) as Line;
      this.#deliver(line, word(frames, at + KIND_AT), frames.subarray(at + HEADER, end));
    }
    if (this.#store && !this.#stopped) this.#storing ??= this.#storeBatches(this.#store);
    this.schedule();
  }

  #deliver(line: Line, kind: number, content: Uint8Array): void {
    if (kind === ANSWER) {
      const { form, resolve, reject } = line.pending.shift() as Pending;
      try {
        resolve(form(content, 0, content.length, line));
      } catch (error) {
        reject(error);
      }
    } else if (kind === UNASKED) {
      for (const messages = new Reader(content, 0, content.length, line.binary); !messages.done; )
        push(line, messages.next());
    } else if (kind === CLOSED) {
      this.#end(line, new Error("The connection is closed"));
    } else {
      const cause = new Reader(content, 0, content.length, false).next() as Error;
      this.#stop(
        new Error(`The database was closed to undo a script's writes; open it again. ${cause.message}`, { cause }),
      );
    }
  }

  async #storeBatches(store: Store): Promise<void> {
    try {
      await undefined; // requests made in the same tick share a transaction
      while (await store.applyNext()) this.advance(0);
    } catch (error) {
      this.#stop(error as Error);
    }
    this.#storing = undefined;
  }

  #end(line: Line, reason: Error): void {
    line.closed = reason;
    for (const { reject } of line.pending.splice(0)) reject(reason);
    this.#lines.delete(line.id);
  }

  #stop(reason: Error): Error {
    this.#stopped ??= reason;
    for (const line of this.#lines.values()) this.#end(line, this.#stopped);
    clearTimeout(this.#timer);
    this.#store?.close();
    return this.#stopped;
  }
}

async function openStore(name: string): Promise<Store> {
  const patience = AbortSignal.timeout(LOCK_PATIENCE_MS);
  try {
    return await Store.open(name, () => {}, patience);
  } catch (error) {
    throw error === patience.reason
      ? new Error(`The database "${name}" is already open, here or in another tab`)
      : error;
  }
}

/** The listener runs later, because a call of its own would overwrite the output that is being read. */
export function push({ onPush }: Line, message: AnyReply): void {
  if (onPush) queueMicrotask(() => onPush(message));
}

function word(bytes: Uint8Array, at: number): number {
  return (
    (bytes[at] as number) |
    ((bytes[at + 1] as number) << 8) |
    ((bytes[at + 2] as number) << 16) |
    ((bytes[at + 3] as number) << 24)
  );
}
