// Writes commands straight into linear memory. For short text a loop beats TextEncoder several times over.

import { INPUT_BYTES, type Instance } from "../host/instance.ts";
import { Byte } from "./bytes.ts";

/** Text is sent as UTF-8, and a number as JavaScript prints it. */
export type Argument = string | number | bigint | Uint8Array;
export type Command = readonly Argument[];

const LONGEST_LOOPED_TEXT = 255;
const MOST_WORDS = 64;
const LENGTH_LINE = 15;
const NO_ROOM = -1;
const UTF8_BYTES_PER_UNIT = 3;

const utf8 = new TextEncoder();

/** Puts the commands in the input buffer and returns their length. */
export function writeCommands(go: Instance<never>, commands: readonly Command[]): number {
  const start = go.reserve(INPUT_BYTES);
  let at = start;
  for (const command of commands) at = write(go.memory, at, start + INPUT_BYTES, command);
  return at === NO_ROOM ? writeLarge(go, commands) : at - start;
}

/**
 * Puts a command in the input buffer as words, each after its length in one byte, and returns their length.
 * It returns 0 unless they are a few short pieces of ASCII, as they nearly always are.
 */
export function writeWords(go: Instance<never>, command: Command): number {
  if (command.length > MOST_WORDS) return 0;
  const start = go.reserve(INPUT_BYTES);
  const memory = go.memory;
  let at = start;
  for (let i = 0; i < command.length; i++) {
    const word = pieceOf(command[i]);
    if (typeof word !== "string" || !copyIfShortAscii(memory, at + 1, word)) return 0;
    memory[at] = word.length;
    at += 1 + word.length;
  }
  return at - start;
}

function writeLarge(go: Instance<never>, commands: readonly Command[]): number {
  let room = 0;
  const measure = (argument: Argument) => {
    const piece = pieceOf(argument);
    const encoded = typeof piece === "string" && piece.length > LONGEST_LOOPED_TEXT ? utf8.encode(piece) : piece;
    room += roomFor(encoded);
    return encoded;
  };
  const measured = commands.map((command) => Array.from(command, measure));
  const start = go.reserve(room + LENGTH_LINE * commands.length);
  return measured.reduce((at, command) => write(go.memory, at, Infinity, command), start) - start;
}

/** Returns where the command ends, or NO_ROOM if that might be past `limit` or it starts at NO_ROOM. */
function write(memory: Uint8Array, start: number, limit: number, command: Command): number {
  if (!Array.isArray(command) || command.length === 0) {
    throw new TypeError('A command is its name and its arguments, such as "GET", "key"');
  }
  if (start === NO_ROOM || start + LENGTH_LINE > limit) return NO_ROOM;
  let at = writeLength(memory, start, Byte.Star, command.length);
  for (let i = 0; i < command.length; i++) {
    const piece = pieceOf(command[i]);
    if (at + roomFor(piece) > limit) return NO_ROOM;
    at = typeof piece === "string" ? writeText(memory, at, piece) : writeBytes(memory, at, piece);
  }
  return at;
}

const roomFor = (piece: string | Uint8Array) =>
  LENGTH_LINE + (typeof piece === "string" ? piece.length * UTF8_BYTES_PER_UNIT : piece.length);

function pieceOf(argument: unknown): string | Uint8Array {
  if (typeof argument === "string" || isBytes(argument)) return argument;
  if (typeof argument === "number" || typeof argument === "bigint") return `${argument}`;
  const found = argument === null ? "null" : typeof argument;
  throw new TypeError(`An argument must be a string, a number, a bigint or a Uint8Array, not ${found}`);
}

/** Unlike instanceof, this also knows a Buffer from another realm, as test runners make them. */
export function isBytes(value: unknown): value is Uint8Array {
  return ArrayBuffer.isView(value) && (value as Uint8Array)[Symbol.toStringTag] === "Uint8Array";
}

function writeText(memory: Uint8Array, start: number, text: string): number {
  const at = writeLength(memory, start, Byte.Dollar, text.length);
  if (copyIfShortAscii(memory, at, text)) return endLine(memory, at + text.length);
  // The length in bytes is known only afterwards. It has more digits only if the text is not ASCII.
  const { written } = utf8.encodeInto(text, memory.subarray(at, at + text.length * UTF8_BYTES_PER_UNIT));
  const shift = `${written}`.length - `${text.length}`.length;
  if (shift > 0) memory.copyWithin(at + shift, at, at + written);
  return endLine(memory, writeLength(memory, start, Byte.Dollar, written) + written);
}

function copyIfShortAscii(memory: Uint8Array, at: number, text: string): boolean {
  if (text.length > LONGEST_LOOPED_TEXT) return false;
  let bitsSeen = 0;
  for (let i = 0; i < text.length; i++) {
    const unit = text.charCodeAt(i);
    bitsSeen |= unit;
    memory[at + i] = unit;
  }
  return bitsSeen < 0x80;
}

function writeBytes(memory: Uint8Array, start: number, bytes: Uint8Array): number {
  const at = writeLength(memory, start, Byte.Dollar, bytes.length);
  memory.set(bytes, at);
  return endLine(memory, at + bytes.length);
}

function writeLength(memory: Uint8Array, start: number, type: Byte, length: number): number {
  memory[start] = type;
  return endLine(memory, writeDigits(memory, start + 1, length));
}

function writeDigits(memory: Uint8Array, start: number, n: number): number {
  const tens = (n / 10) | 0;
  let at = start;
  if (tens >= 10) at = writeDigits(memory, at, tens);
  else if (tens > 0) memory[at++] = Byte.Zero + tens;
  memory[at] = Byte.Zero + n - 10 * tens;
  return at + 1;
}

function endLine(memory: Uint8Array, at: number): number {
  memory[at] = Byte.CR;
  memory[at + 1] = Byte.LF;
  return at + 2;
}
