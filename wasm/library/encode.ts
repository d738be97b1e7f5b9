// Writes commands as RESP straight into linear memory. For short text a loop beats TextEncoder several times over.

import { INPUT_BYTES, type Instance } from "../host/instance.ts";

/** Text is sent as UTF-8, and a number as JavaScript prints it. */
export type Argument = string | number | bigint | Uint8Array;
export type Command = readonly Argument[];

const LONGEST_LOOPED_TEXT = 256;
const LONGEST_NUMBER = 25;
const LENGTH_LINE = 15;
const UTF8_BYTES_PER_UNIT = 3;
const [STAR, DOLLAR, CR, LF, ZERO] = [42, 36, 13, 10, 48];

const utf8 = new TextEncoder();

/** Puts the commands in the input buffer and returns their length. */
export function writeCommands(go: Instance<never>, commands: readonly Command[]): number {
  let room = roomFor(commands);
  if (room > INPUT_BYTES) {
    commands = commands.map((command) => command.map(encodeIfLong));
    room = roomFor(commands);
  }
  const start = go.reserve(room);
  const memory = go.memory;
  let at = start;
  for (const command of commands) {
    at = writeLength(memory, at, STAR, command.length);
    for (const argument of command) {
      at = typeof argument === "object" ? writeBytes(memory, at, argument) : writeText(memory, at, `${argument}`);
    }
  }
  return at - start;
}

const encodeIfLong = (argument: Argument) =>
  typeof argument === "string" && argument.length > LONGEST_LOOPED_TEXT ? utf8.encode(argument) : argument;

/** Checks the commands, and returns a bound on their length. */
function roomFor(commands: readonly Command[]): number {
  let room = 0;
  for (const command of commands) {
    if (!Array.isArray(command) || command.length === 0) {
      throw new TypeError('A command is its name and its arguments, such as "GET", "key"');
    }
    room += LENGTH_LINE * (1 + command.length);
    for (const argument of command) room += roomForArgument(argument);
  }
  return room;
}

function roomForArgument(argument: unknown): number {
  if (typeof argument === "string") return argument.length * UTF8_BYTES_PER_UNIT;
  if (typeof argument === "number") return LONGEST_NUMBER;
  if (typeof argument === "bigint") return `${argument}`.length;
  if (isBytes(argument)) return argument.length;
  const found = argument === null ? "null" : typeof argument;
  throw new TypeError(`An argument must be a string, a number, a bigint or a Uint8Array, not ${found}`);
}

/** Unlike instanceof, this also knows a Buffer from another realm, as test runners make them. */
export function isBytes(value: unknown): value is Uint8Array {
  return ArrayBuffer.isView(value) && (value as Uint8Array)[Symbol.toStringTag] === "Uint8Array";
}

function writeText(memory: Uint8Array, start: number, text: string): number {
  if (text.length <= LONGEST_LOOPED_TEXT) {
    let at = writeLength(memory, start, DOLLAR, text.length);
    let bitsSeen = 0;
    for (let i = 0; i < text.length; i++) {
      const unit = text.charCodeAt(i);
      bitsSeen |= unit;
      memory[at++] = unit;
    }
    if (bitsSeen < 0x80) return endLine(memory, at);
  }
  return writeBytes(memory, start, utf8.encode(text));
}

function writeBytes(memory: Uint8Array, start: number, bytes: Uint8Array): number {
  const at = writeLength(memory, start, DOLLAR, bytes.length);
  memory.set(bytes, at);
  return endLine(memory, at + bytes.length);
}

function writeLength(memory: Uint8Array, start: number, type: number, length: number): number {
  memory[start] = type;
  let end = start + 2;
  for (let limit = 10; limit <= length; limit *= 10) end++;
  for (let at = end - 1, rest = length; at > start; at--, rest = (rest / 10) | 0) memory[at] = ZERO + (rest % 10);
  return endLine(memory, end);
}

function endLine(memory: Uint8Array, at: number): number {
  memory[at] = CR;
  memory[at + 1] = LF;
  return at + 2;
}
