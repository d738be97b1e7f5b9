// The isolate's one wasm instance, which the Worker and every object in the isolate share.

import { Instance } from "../host/instance.ts";
import { isBytes, writeCommands } from "../library/encode.ts";
import { MAX_REQUEST_BYTES, Refusal, tooLarge } from "./http.ts";
import module from "./redglass.wasm";
import type { Settings } from "./settings.ts";
import { type Action, Do, type Event, On, readActions } from "./wire.ts";

/** The object that an event is for. */
export interface Subject {
  index: number;
  sql: SqlStorage;
}

const NOTHING = new Uint8Array();
const UTF8_BYTES_PER_UNIT = 3;
const utf8 = new TextEncoder();

let go: Instance<"handle"> | undefined;
let subject: Subject | undefined;
let chunks: Iterator<[number, ArrayBuffer]>;

// If storage throws in one of these, the instance is dropped as after any trap.
const imports = {
  open_file(signed: number): number {
    const [{ sql }, file] = [subject as Subject, signed >>> 0];
    const [last] = sql
      .exec("SELECT offset + length(data) FROM chunks WHERE file = ? ORDER BY offset DESC LIMIT 1", file)
      .raw<[number]>();
    chunks = sql.exec("SELECT offset, data FROM chunks WHERE file = ? ORDER BY offset", file).raw();
    return last?.[0] ?? 0;
  },
  next_chunk(into: number, offset: number): number {
    const { value, done } = chunks.next();
    if (done) return -1;
    const { memory } = go as Instance<"handle">;
    new DataView(memory.buffer).setFloat64(offset, value[0], true);
    memory.set(new Uint8Array(value[1]), into);
    return value[1].byteLength;
  },
};

/** Has Go handle an event. After a trap, the next event starts a new instance, in which each object loads again. */
export function dispatch(settings: Settings, event: Event, to?: Subject): Action[] {
  if (!go) {
    go = Instance.startSync<"handle">(module, imports);
    dispatch(settings, { kind: On.Configure, head: settings.head });
  }
  const instance = go;
  const [length, bodyLength] = write(instance, event);
  let actions: Action[];
  try {
    subject = to;
    const { kind, id = 0, number = 0 } = event;
    const output = instance.exports.handle(length, bodyLength, kind, to?.index ?? 0, id, number, Date.now());
    actions = readActions(instance.read(output));
  } catch (cause) {
    go = undefined;
    console.error(instance.crashed(cause));
    throw new Refusal(500, "ERR the engine stopped, and goes on from what was stored before this request");
  } finally {
    subject = undefined;
  }
  const [first] = actions;
  if (first?.kind === Do.Abandoned) throw new Refusal(first.number, first.head);
  return actions;
}

function write(instance: Instance<"handle">, { body = NOTHING, head = "" }: Event): [all: number, body: number] {
  if (!isBytes(body)) {
    const length = writeCommands(instance, body);
    if (length > MAX_REQUEST_BYTES) throw tooLarge(MAX_REQUEST_BYTES);
    return [length, length];
  }
  const start = instance.reserve(body.length + head.length * UTF8_BYTES_PER_UNIT);
  const { memory } = instance;
  memory.set(body, start);
  const headStart = start + body.length;
  const { written } = utf8.encodeInto(head, memory.subarray(headStart, headStart + head.length * UTF8_BYTES_PER_UNIT));
  return [body.length + written, body.length];
}

export const linearMemoryBytes = () => go?.memory.length ?? 0;
