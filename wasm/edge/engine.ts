// The isolate's one wasm instance, which the Worker and every object in the isolate share.

import { INPUT_BYTES, Instance } from "../host/instance.ts";
import { isBytes, writeCommands } from "../library/encode.ts";
import { MAX_REQUEST_BYTES, Refusal, tooLarge } from "./http.ts";
import module from "./redglass.wasm";
import type { Settings } from "./settings.ts";
import { type Action, Do, type Event, NOTHING, On, readActions } from "./wire.ts";

/** The object that an event is for. */
export interface Subject {
  index: number;
  sql: SqlStorage;
}

/** A chunk's file and offset as one integer, so that the table needs no index, whose rows would be billed too. */
export const placeOf = (file: number, offset = 0) => file * 2 ** 32 + offset;

/** Go has undone an event. */
export class Abandoned extends Refusal {
  /** The connection at fault, or 0. */
  readonly connection: number;

  constructor({ id, number, head }: Action) {
    super(number, head);
    this.connection = id;
  }
}

const IN_FILE = "FROM chunks WHERE place >= ?1 AND place < ?2 ORDER BY place";
const MAX_COMMANDS = 100_000;
const UTF8_BYTES_PER_UNIT = 3;
const utf8 = new TextEncoder();

let go: Instance<"handle"> | undefined;
let configured = "";
let subject: Subject | undefined;
let chunks: Iterator<[number, ArrayBuffer]>;

// If storage throws in one of these, the instance is dropped as after any trap.
const imports = {
  open_file(file: number): number {
    const { sql } = subject as Subject;
    const range = [placeOf(file), placeOf(file + 1)];
    const [last] = sql.exec(`SELECT place - ?1 + length(data) ${IN_FILE} DESC LIMIT 1`, ...range).raw<[number]>();
    chunks = sql.exec(`SELECT place - ?1, data ${IN_FILE}`, ...range).raw();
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
  if (!go || configured !== settings.head) {
    go ??= Instance.startSync<"handle">(module, imports);
    configured = settings.head;
    dispatch(settings, { kind: On.Configure, head: settings.head });
  }
  const instance = go;
  if (isBytes(event.body) && event.body.length > INPUT_BYTES) {
    dispatch(settings, { kind: On.Expect, id: event.kind, number: event.body.length });
  }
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
  if (first?.kind === Do.Abandoned) throw new Abandoned(first);
  return actions;
}

function write(instance: Instance<"handle">, { body = NOTHING, head = "" }: Event): [all: number, body: number] {
  const isText = typeof body === "string";
  if (!isText && !isBytes(body)) {
    if (body.length > MAX_COMMANDS) throw new Refusal(413, `ERR at most ${MAX_COMMANDS} commands go in one call`);
    const length = writeCommands(instance, body);
    if (length > MAX_REQUEST_BYTES) throw tooLarge(MAX_REQUEST_BYTES);
    return [length, length];
  }
  const room = (isText ? body.length * UTF8_BYTES_PER_UNIT : body.length) + head.length * UTF8_BYTES_PER_UNIT;
  const start = instance.reserve(room);
  const { memory } = instance;
  const writeText = (text: string, at: number) => utf8.encodeInto(text, memory.subarray(at, start + room)).written;
  if (!isText) memory.set(body, start);
  const bodyLength = isText ? writeText(body, start) : body.length;
  return [bodyLength + writeText(head, start + bodyLength), bodyLength];
}

export const linearMemoryBytes = () => go?.memory.length ?? 0;
