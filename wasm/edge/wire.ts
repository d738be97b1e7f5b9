// The messages between this host and the Go. wire/wire.go has the same numbers, and says what each field holds.

import type { Command } from "../library/encode.ts";

export enum On {
  Configure,
  Expect,
  Route,
  Merge,
  Locate,
  Deal,
  Open,
  Continue,
  Alarm,
  Stats,
  Request,
  Run,
  Connect,
  Receive,
  Hangup,
  Suspend,
  Export,
  Import,
  Lookup,
  OriginHead,
  OriginBody,
  OriginTooBig,
  OriginFailed,
  Purge,
}

export enum Do {
  Reply,
  ReplyText,
  ReplyAlike,
  Piece,
  Put,
  Delete,
  Again,
  Unloaded,
  Abandoned,
  Wake,
  Forward,
  Plan,
  Send,
  Close,
  Save,
  SaveLarge,
  SuspendSoon,
  Fetch,
  Collect,
  Relay,
}

export enum Flag {
  ReadOnly = 1,
  Base64 = 2,
  Resp2 = 4,
  Transaction = 8,
  Replace = 16,
}

export interface Event {
  kind: On;
  id?: number;
  number?: number;
  head?: string;
  /** Commands are written as RESP. */
  body?: string | Uint8Array | readonly Command[];
}

export interface Action {
  kind: Do;
  id: number;
  number: number;
  head: string;
  body: Uint8Array;
}

export const NOTHING = new Uint8Array();
const HEADER_BYTES = 24;
const utf8 = new TextDecoder();

/** Rows are stored before Go runs again, so their bodies stay views of its memory. All others are copies. */
export function readActions(output: Uint8Array): Action[] {
  const view = new DataView(output.buffer, output.byteOffset, output.length);
  const actions: Action[] = [];
  for (let at = 0; at < output.length; ) {
    const kind: Do = view.getUint32(at, true);
    const headStart = at + HEADER_BYTES;
    const bodyStart = headStart + view.getUint32(at + 8, true);
    const end = bodyStart + view.getUint32(at + 12, true);
    actions.push({
      kind,
      id: view.getUint32(at + 4, true),
      number: view.getFloat64(at + 16, true),
      head: bodyStart > headStart ? utf8.decode(output.subarray(headStart, bodyStart)) : "",
      body: end === bodyStart ? NOTHING : output[kind === Do.Put ? "subarray" : "slice"](bodyStart, end),
    });
    at = end;
  }
  return actions;
}

/** Joins parts, each after its length in four bytes. */
export function pack(parts: Uint8Array[]): Uint8Array {
  return concatenate(parts.flatMap((part) => [new Uint8Array(Uint32Array.of(part.length).buffer), part]));
}

export function concatenate(parts: Uint8Array[]): Uint8Array {
  const whole = new Uint8Array(parts.reduce((sum, part) => sum + part.length, 0));
  let at = 0;
  for (const part of parts) {
    whole.set(part, at);
    at += part.length;
  }
  return whole;
}

export function writeFields(fields: Iterable<[string, string]>): string {
  let head = "";
  for (const [name, value] of fields) head += `${name}: ${value}\n`;
  return head;
}

export function readFields(head: string): [string, string][] {
  return Array.from(head.matchAll(/^([^\s:]+): ([^\n]*)/gm), ([, name, value]) => [name as string, value as string]);
}
