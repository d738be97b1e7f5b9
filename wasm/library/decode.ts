// Reads the engine's RESP straight from linear memory. The engine only hands over whole, well-formed replies.

import { Byte } from "./bytes.ts";

/** A reply whose bulk strings are `Text`. An integer is a bigint only when a number cannot hold it exactly. */
export type Reply<Text = string> =
  Text | string | number | bigint | boolean | null | RedisError | Reply<Text>[] | { [field: string]: Reply<Text> };

/** An error reply. Its message is Redis's text, starting with the code, such as `WRONGTYPE`. */
export class RedisError extends Error {
  override name = "RedisError";
  /** When a pipeline rejects: every command's reply, errors included. */
  replies?: Reply<string | Uint8Array>[];
}

export type AnyReply = Reply<string | Uint8Array>;

const LONGEST_LOOPED_TEXT = 32;
const LONGEST_EXACT_DIGITS = 15;
const VERBATIM_PREFIX = "txt:".length;

const utf8 = new TextDecoder("utf-8", { fatal: false, ignoreBOM: true });
/** An array of each short length, to pass to String.fromCharCode. */
const codeUnits = Array.from({ length: LONGEST_LOOPED_TEXT + 1 }, (_, length) => new Array<number>(length).fill(0));

export class Reader {
  readonly #memory: Uint8Array;
  readonly #end: number;
  readonly #binary: boolean;
  #at: number;

  constructor(memory: Uint8Array, start: number, end: number, binary: boolean) {
    this.#memory = memory;
    this.#at = start;
    this.#end = end;
    this.#binary = binary;
  }

  get done(): boolean {
    return this.#at >= this.#end;
  }

  get atPush(): boolean {
    return this.#memory[this.#at] === Byte.Greater;
  }

  next(): AnyReply {
    const type = this.#memory[this.#at++];
    switch (type) {
      case Byte.Dollar:
        return this.#bulk(0);
      case Byte.Plus:
        return this.#line();
      case Byte.Colon:
        return this.#integer();
      case Byte.Star:
      case Byte.Tilde:
      case Byte.Greater:
        return this.#items(this.#length());
      case Byte.Minus:
        return new RedisError(this.#line());
      default:
        return this.#resp3(String.fromCharCode(type as number));
    }
  }

  #resp3(type: string): AnyReply {
    switch (type) {
      case "%":
        return Object.fromEntries(Array.from({ length: this.#length() }, () => [asText(this.next()), this.next()]));
      case "|":
        this.#items(2 * this.#length());
        return this.next();
      case "=":
        return this.#bulk(VERBATIM_PREFIX);
      case ",":
        return Number(this.#line().replace("inf", "Infinity"));
      case "(":
        return BigInt(this.#line());
      case "#":
        return this.#line() === "t";
      default:
        this.#line();
        return null;
    }
  }

  #items(count: number): AnyReply[] | null {
    if (count < 0) return null;
    const items = [];
    while (items.length < count) items.push(this.next());
    return items;
  }

  #bulk(skipped: number): string | Uint8Array | null {
    const length = this.#length();
    if (length < 0) return null;
    const start = this.#at + skipped;
    const end = this.#at + length;
    this.#at = end + 2;
    return this.#binary ? this.#memory.slice(start, end) : textOf(this.#memory, start, end);
  }

  #line(): string {
    const start = this.#at;
    let end = start;
    while (this.#memory[end] !== Byte.CR) end++;
    this.#at = end + 2;
    return textOf(this.#memory, start, end);
  }

  #integer(): number | bigint {
    const start = this.#at;
    const value = this.#length();
    if (this.#at - 2 - start <= LONGEST_EXACT_DIGITS) return value;
    const digits = textOf(this.#memory, start, this.#at - 2);
    return Number.isSafeInteger(Number(digits)) ? Number(digits) : BigInt(digits);
  }

  #length(): number {
    const memory = this.#memory;
    const negative = memory[this.#at] === Byte.Minus;
    let at = negative ? this.#at + 1 : this.#at;
    let value = 0;
    while (memory[at] !== Byte.CR) value = value * 10 + ((memory[at++] as number) - Byte.Zero);
    this.#at = at + 2;
    return negative ? -value : value;
  }
}

function textOf(memory: Uint8Array, start: number, end: number): string {
  if (end - start <= LONGEST_LOOPED_TEXT) {
    const units = codeUnits[end - start] as number[];
    let bitsSeen = 0;
    for (let i = 0; i < units.length; i++) {
      const unit = memory[start + i] as number;
      units[i] = unit;
      bitsSeen |= unit;
    }
    if (bitsSeen < 0x80) return String.fromCharCode(...units);
  }
  return utf8.decode(memory.subarray(start, end));
}

/** Reads an answer that is just OK, a small count or a string. Making a Reader would take as long as the command did. */
export function readPlain(memory: Uint8Array, start: number, end: number): string | number | undefined {
  const type = memory[start];
  if (type === Byte.Plus) {
    return end - start === "+OK\r\n".length && memory[start + 1] === Byte.O && memory[start + 2] === Byte.K
      ? "OK"
      : undefined;
  }
  let at = start + 1;
  let n = 0;
  for (; at < end && (memory[at] as number) >= Byte.Zero; at++) n = n * 10 + ((memory[at] as number) - Byte.Zero);
  if (type === Byte.Colon && at + 2 === end && Number.isSafeInteger(n)) return n;
  return type === Byte.Dollar && memory[at] === Byte.CR && at + n + 4 === end
    ? textOf(memory, at + 2, end - 2)
    : undefined;
}

export function asText(reply: AnyReply): string {
  return reply instanceof Uint8Array ? utf8.decode(reply) : String(reply);
}
