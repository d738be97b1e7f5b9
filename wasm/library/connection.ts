import { type AnyReply, asText, Reader, RedisError, type Reply, readPlain } from "./decode.ts";
import { type Argument, type Command, isBytes, writeCommands, writeWords } from "./encode.ts";
import { type Engine, type Form, type Line, push } from "./engine.ts";

export type Listener<Message = string> = (message: Message, channel: string) => void;

export interface Subscription {
  unsubscribe(): Promise<void>;
}

/** Returns the first reply. Any further ones, as SUBSCRIBE gives for further channels, count as pushes. */
function readOne(answer: Reader, line: Line): AnyReply {
  let reply: AnyReply | undefined;
  while (!answer.done) {
    if (answer.atPush || reply !== undefined) push(line, answer.next());
    else reply = answer.next();
  }
  if (reply instanceof RedisError) throw reply;
  return reply ?? null;
}

function readAll(answer: Reader, line: Line): AnyReply[] {
  const replies = [];
  while (!answer.done) {
    if (answer.atPush) push(line, answer.next());
    else replies.push(answer.next());
  }
  const failure = replies.find((reply) => reply instanceof RedisError);
  if (failure) throw Object.assign(new RedisError(failure.message), { replies });
  return replies;
}

function reading<T>(read: (answer: Reader, line: Line) => unknown, binary: boolean): Form<T> {
  return (memory, start, end, line) => read(new Reader(memory, start, end, binary), line) as T;
}

const ANY_ONE = reading<Reply>(readOne, false);
const ONE: Form<Reply> = (memory, start, end, line) =>
  readPlain(memory, start, end) ?? ANY_ONE(memory, start, end, line);
const ONE_AS_BYTES = reading<Reply<Uint8Array>>(readOne, true);
const ALL = reading<Reply[]>(readAll, false);
const ALL_AS_BYTES = reading<Reply<Uint8Array>[]>(readAll, true);
const RAW: Form<Uint8Array> = (memory, start, end) => memory.slice(start, end);

/** One Redis client, with its own selected database, transaction and protocol. Requests run in the order made. */
export class Connection {
  readonly #engine: Engine;
  readonly #line: Line;

  constructor(engine: Engine) {
    this.#engine = engine;
    this.#line = engine.connect(false);
  }

  /** Runs a command. An error reply rejects with a `RedisError`. */
  call(...command: Argument[]): Promise<Reply> {
    return sendOne(this.#engine, this.#line, command, ONE);
  }

  /** Like `call`, but bulk strings come back as bytes. */
  callBytes(...command: Argument[]): Promise<Reply<Uint8Array>> {
    return sendOne(this.#engine, this.#line, command, ONE_AS_BYTES);
  }

  /** Runs all of the commands. If any fails, it rejects with the first error, whose `replies` has every outcome. */
  pipeline(commands: readonly Command[]): Promise<Reply[]> {
    return sendAll(this.#engine, this.#line, commands, ALL);
  }

  /** Like `pipeline`, but bulk strings come back as bytes. */
  pipelineBytes(commands: readonly Command[]): Promise<Reply<Uint8Array>[]> {
    return sendAll(this.#engine, this.#line, commands, ALL_AS_BYTES);
  }

  /** Sends RESP, and resolves to the RESP that its whole commands bring. An unfinished one waits for the next call. */
  raw(request: Uint8Array): Promise<Uint8Array> {
    if (!isBytes(request)) return Promise.reject(new TypeError("raw takes a Uint8Array"));
    return send(this.#engine, this.#line, () => this.#engine.go.write(request), RAW);
  }

  /** Receives what this connection is sent unasked: MONITOR lines, invalidations, and messages after SUBSCRIBE. */
  onPush(listener: ((message: Reply) => void) | undefined): void {
    this.#line.onPush = listener as Line["onPush"];
    this.#engine.schedule();
  }

  /** Ends the connection. Requests that are still blocked reject. */
  close(): Promise<void> {
    return this.#engine.disconnect(this.#line);
  }
}

function sendOne<T>(engine: Engine, line: Line, command: Command, form: Form<T>): Promise<T> {
  try {
    const length = line.closed ? 0 : writeWords(engine.go, command);
    if (length > 0) return Promise.resolve(engine.request(line, engine.go.exports.call, length, form));
  } catch (error) {
    return Promise.reject(error);
  }
  return sendAll(engine, line, [command], form);
}

const sendAll = <T>(engine: Engine, line: Line, commands: readonly Command[], form: Form<T>) =>
  send(engine, line, () => writeCommands(engine.go, commands), form);

/** `write` puts RESP in the input buffer, and returns its length. */
function send<T>(engine: Engine, line: Line, write: () => number, form: Form<T>): Promise<T> {
  try {
    if (line.closed) throw line.closed;
    return Promise.resolve(engine.request(line, engine.go.exports.submit, write(), form));
  } catch (error) {
    return Promise.reject(error);
  }
}

/** Opens a connection for `command`, which is SUBSCRIBE or one of its kin. */
export async function subscribe(
  engine: Engine,
  command: Command,
  listener: Listener<never>,
  binary: boolean,
): Promise<Subscription> {
  const line = engine.connect(binary);
  const unsubscribe = () => engine.disconnect(line);
  line.onPush = (event) => {
    const [channel, message] = (event as AnyReply[]).slice(-2);
    listener(message as never, asText(channel ?? null));
  };
  try {
    await sendOne(engine, line, command, ALL);
  } catch (error) {
    await unsubscribe();
    throw error;
  }
  engine.schedule();
  return { unsubscribe };
}
