// The JavaScript half of the boundary; host.go is the other.

import { wasiImports } from "./wasi.ts";

/** The input buffer stays at this size, except for the call after a larger request. */
export const INPUT_BYTES = 256 * 1024;
const MAX_PRINTED = 8192;

/** A Go export that takes numbers, usually the length of its input first, and returns `host.Output`. */
export type Export = (...args: number[]) => number;

interface RuntimeExports {
  memory: WebAssembly.Memory;
  _initialize(): void;
  reserve(length: number): number;
}

/** The Go program panicked, ran out of memory or overflowed the stack. Its state is lost: make a new instance. */
export class CrashError extends Error {
  override name = "CrashError";
}

/** One running Go program whose own exports are called `Name`. */
export class Instance<Name extends string> {
  readonly exports: Record<Name, Export> & RuntimeExports;
  #bytes = new Uint8Array();
  #words = new Uint32Array();
  #inputAddress = 0;
  /** The size of the input buffer, or -1 if it is not to be used again. */
  #keptInput = -1;
  #printed = "";
  #crash: CrashError | undefined;

  /**
   * Starts `module`. `imports` serves its `//go:wasmimport host NAME` functions, which must not throw.
   * If the build split the program, `loadRest` is asked for the second module when its code is first called.
   */
  static async start<Name extends string>(
    module: WebAssembly.Module,
    imports: WebAssembly.ModuleImports = {},
    loadRest?: () => WebAssembly.Module,
  ): Promise<Instance<Name>> {
    const { linked, adopt } = Instance.#link<Name>(module, imports, loadRest);
    return adopt(await WebAssembly.instantiate(module, linked));
  }

  /** `start` without the wait. A page's main thread may not do this with a large module. */
  static startSync<Name extends string>(
    module: WebAssembly.Module,
    imports: WebAssembly.ModuleImports,
  ): Instance<Name> {
    const { linked, adopt } = Instance.#link<Name>(module, imports);
    return adopt(new WebAssembly.Instance(module, linked));
  }

  static #link<Name extends string>(
    module: WebAssembly.Module,
    imports: WebAssembly.ModuleImports,
    loadRest?: () => WebAssembly.Module,
  ) {
    let instance: Instance<Name>;
    let whole = false;
    const load = () => {
      if (!whole && loadRest) new WebAssembly.Instance(loadRest(), { main: instance.exports });
      whole = true;
    };
    const wasi = wasiImports(
      module,
      () => instance.exports.memory.buffer,
      (text) => {
        if (instance.#printed.length < MAX_PRINTED) instance.#printed += text;
      },
    );
    const adopt = ({ exports }: WebAssembly.Instance) => {
      instance = new Instance(exports);
      instance.exports._initialize();
      return instance;
    };
    return { linked: { host: imports, rest: { load }, wasi_snapshot_preview1: wasi }, adopt };
  }

  private constructor(exports: WebAssembly.Exports) {
    this.exports = exports as Record<Name, Export> & RuntimeExports;
  }

  /** Linear memory. Growth detaches the view, so ask again after each call into Go. */
  get memory(): Uint8Array<ArrayBuffer> {
    return this.#bytes.length > 0 ? this.#bytes : this.#renewViews();
  }

  /**
   * Calls an export as `name(input.length, ...args)` and returns its output.
   * The result is a view of linear memory: `slice()` it to keep, store or post it.
   */
  call(name: Name, input: Uint8Array, ...args: number[]): Uint8Array<ArrayBuffer> {
    try {
      return this.read(this.exports[name](this.write(input), ...args));
    } catch (cause) {
      throw this.crashed(cause);
    }
  }

  // The methods below are the parts of `call`, for callers that encode and decode in place.

  /** Copies `input` to the input buffer and returns its length. */
  write(input: Uint8Array): number {
    const address = this.reserve(input.length);
    this.memory.set(input, address);
    return input.length;
  }

  /** Returns a view of the output that an export's result stands for. */
  read(output: number): Uint8Array<ArrayBuffer> {
    const start = this.outputStart(output);
    return this.memory.subarray(start, start + this.outputLength(output));
  }

  /** Returns the address of an input buffer with room for `length` bytes. */
  reserve(length: number): number {
    return length <= this.#keptInput ? this.#inputAddress : this.#replaceInput(length);
  }

  #replaceInput(length: number): number {
    if (this.#crash) throw this.#crash;
    this.#inputAddress = this.exports.reserve(Math.max(length, INPUT_BYTES)) >>> 0;
    this.#keptInput = length > INPUT_BYTES ? -1 : INPUT_BYTES;
    return this.#inputAddress;
  }

  outputStart(output: number): number {
    return this.#word(output);
  }

  outputLength(output: number): number {
    return this.#word(output + 8);
  }

  /** Records that a call into Go threw, which makes every later call fail, and returns the error to report. */
  crashed(cause: unknown): CrashError {
    this.#keptInput = -1;
    this.#crash ??= new CrashError(`The engine stopped: ${this.#printed.trim() || cause}`, { cause });
    return this.#crash;
  }

  #word(address: number): number {
    if (this.#words.length === 0) this.#renewViews();
    return this.#words[address >>> 2] as number;
  }

  #renewViews(): Uint8Array<ArrayBuffer> {
    this.#words = new Uint32Array(this.exports.memory.buffer);
    this.#bytes = new Uint8Array(this.#words.buffer);
    return this.#bytes;
  }
}

/**
 * Downloads and compiles a module. `onProgress` receives fractions from 0 to 1 when the URL ends in `#bytes=N`,
 * as the site's build writes it: Content-Length would count compressed bytes.
 */
export async function download(url: URL, onProgress?: (fraction: number) => void): Promise<WebAssembly.Module> {
  const response = await fetch(url);
  if (!response.ok || !response.body) throw new Error(`Cannot load ${url.pathname}: HTTP ${response.status}`);
  const total = Number(new URLSearchParams(url.hash.slice(1)).get("bytes"));
  let loaded = 0;
  const counter = new TransformStream<Uint8Array, Uint8Array>({
    transform(chunk, controller) {
      loaded += chunk.length;
      if (total) onProgress?.(loaded / total);
      controller.enqueue(chunk);
    },
  });
  // The type is set here so that any static host will do.
  const headers = { "Content-Type": "application/wasm" };
  return WebAssembly.compileStreaming(new Response(response.body.pipeThrough(counter), { headers }));
}

/** Throws the error that an export gave to `host.OutputError`, if it gave one. */
export function throwIfAny(message: Uint8Array): void {
  if (message.length > 0) throw new Error(new TextDecoder().decode(message));
}
