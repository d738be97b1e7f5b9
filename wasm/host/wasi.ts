// The few WASI calls that the Go runtime makes. There are no files, arguments or environment.
// Addresses arrive as signed integers; `>>> 0` keeps those past 2 GiB right.

const SUCCESS = 0;
const BAD_DESCRIPTOR = 8;
const NOT_SUPPORTED = 52;
const REALTIME_CLOCK = 0;
const SUBSCRIPTION_TIMEOUT_OFFSET = 24;
const LONGEST_TICK_MS = 1;
const MAX_RANDOM_BYTES = 65536;

/** Implements the WASI functions that `module` imports. `print` receives what Go writes to stdout and stderr. */
export function wasiImports(
  module: WebAssembly.Module,
  memory: () => ArrayBuffer,
  print: (text: string) => void,
): WebAssembly.ModuleImports {
  const view = () => new DataView(memory());
  // It starts at one because the runtime refuses a zero reading.
  let monotonicNanos = 1n;
  let lastRead = performance.now();

  // Go's collector takes a quarter of the time that has passed, all at once, so idle time must not count.
  const readMonotonic = () => {
    const now = performance.now();
    monotonicNanos += BigInt(Math.round(Math.min(now - lastRead, LONGEST_TICK_MS) * 1e6));
    lastRead = now;
    return monotonicNanos;
  };

  const nothingToList = (count: number, size: number) => {
    view().setUint32(count, 0, true);
    view().setUint32(size, 0, true);
    return SUCCESS;
  };

  const implemented: WebAssembly.ModuleImports = {
    args_sizes_get: nothingToList,
    environ_sizes_get: nothingToList,
    args_get: () => SUCCESS,
    environ_get: () => SUCCESS,
    sched_yield: () => SUCCESS,
    fd_prestat_get: () => BAD_DESCRIPTOR,

    clock_time_get(clock: number, _precision: bigint, result: number) {
      const nanos = clock === REALTIME_CLOCK ? BigInt(Date.now()) * 1_000_000n : readMonotonic();
      view().setBigUint64(result >>> 0, nanos, true);
      return SUCCESS;
    },

    // Workers freeze the clock during computation, so a sleep passes by moving the monotonic clock on.
    poll_oneoff(subscriptions: number, _events: number, _count: number, eventCount: number) {
      monotonicNanos += view().getBigUint64((subscriptions >>> 0) + SUBSCRIPTION_TIMEOUT_OFFSET, true);
      view().setUint32(eventCount >>> 0, 0, true);
      return SUCCESS;
    },

    random_get(address: number, length: number) {
      for (let done = 0; done < length; done += MAX_RANDOM_BYTES) {
        crypto.getRandomValues(
          new Uint8Array(memory(), (address >>> 0) + done, Math.min(MAX_RANDOM_BYTES, length - done)),
        );
      }
      return SUCCESS;
    },

    fd_write(_descriptor: number, vectors: number, count: number, written: number) {
      let total = 0;
      for (let at = vectors >>> 0, left = count; left > 0; at += 8, left--) {
        const length = view().getUint32(at + 4, true);
        print(new TextDecoder().decode(new Uint8Array(memory(), view().getUint32(at, true), length)));
        total += length;
      }
      view().setUint32(written >>> 0, total, true);
      return SUCCESS;
    },

    proc_exit(code: number) {
      throw new Error(`exit status ${code}`);
    },
  };

  return Object.fromEntries(
    WebAssembly.Module.imports(module).map(({ name }) => [name, implemented[name] ?? (() => NOT_SUPPORTED)]),
  );
}
