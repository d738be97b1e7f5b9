import { Connection, type Listener, type Subscription, subscribe } from "./connection.ts";
import { Engine, type EngineOptions } from "./engine.ts";

export interface Options extends EngineOptions {
  /** The package's `redglass.wasm`, compiled, where a bundler keeps the package from finding it. */
  wasm?: WebAssembly.Module;
}

type Names = string | readonly string[];

/** A Redis server of its own, and the first connection to it. */
export class Database extends Connection {
  readonly #engine: Engine;

  constructor(engine: Engine) {
    super(engine);
    this.#engine = engine;
  }

  /** The server's time, in milliseconds since 1970. */
  get now(): number {
    return this.#engine.now;
  }

  /** Moves the server's clock forward. Keys expire and blocked commands time out as if that time had passed. */
  advance(milliseconds: number): void {
    if (!Number.isFinite(milliseconds) || milliseconds < 0)
      throw new RangeError("advance takes 0 or more milliseconds");
    this.#engine.advance(milliseconds);
  }

  /** Opens another connection to the same server. */
  connect(): Connection {
    return new Connection(this.#engine);
  }

  /** Calls `listener` with each message on the channels, through a connection of its own. */
  subscribe(channels: Names, listener: Listener): Promise<Subscription>;
  subscribe(channels: Names, listener: Listener<Uint8Array>, options: { binary: true }): Promise<Subscription>;
  subscribe(channels: Names, listener: Listener<never>, { binary = false } = {}): Promise<Subscription> {
    return subscribe(this.#engine, ["SUBSCRIBE", channels].flat(), listener, binary);
  }

  /** Like `subscribe`, for glob patterns. */
  psubscribe(patterns: Names, listener: Listener): Promise<Subscription>;
  psubscribe(patterns: Names, listener: Listener<Uint8Array>, options: { binary: true }): Promise<Subscription>;
  psubscribe(patterns: Names, listener: Listener<never>, { binary = false } = {}): Promise<Subscription> {
    return subscribe(this.#engine, ["PSUBSCRIBE", patterns].flat(), listener, binary);
  }

  /** Finishes storing, then stops the server with all of its connections. */
  override close(): Promise<void> {
    return this.#engine.close();
  }
}

/** Returns `open` for a platform that gets the module from `load`. A failed load is tried again by the next call. */
export function opener(load: () => Promise<WebAssembly.Module>): (options?: Options) => Promise<Database> {
  let loading: Promise<WebAssembly.Module> | undefined;
  const loadOnce = () => {
    loading ??= load().catch((error) => {
      loading = undefined;
      throw error;
    });
    return loading;
  };
  return async (options = {}) => new Database(await Engine.start(options.wasm ?? (await loadOnce()), options));
}
