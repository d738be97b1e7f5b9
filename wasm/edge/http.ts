// Bodies, errors and the form of a REST response.

import { type Action, concatenate, Do, Flag } from "./wire.ts";

export const MAX_REQUEST_BYTES = 4 << 20;
const SHORT_BYTES = 64 << 10;
export const MAX_FILE_BYTES = 32 << 20;

/** A status and a body. Unlike an error, it keeps its status across RPC. */
export interface Outcome {
  status: number;
  body: Uint8Array | string;
}

export const toOutcome = ({ kind, number, head, body }: Action): Outcome => ({
  status: number,
  body: kind === Do.ReplyText ? head : body,
});

/** An error that the caller is to be told of. */
export class Refusal extends Error {
  constructor(
    readonly status: number,
    message: string,
  ) {
    super(message);
  }
}

export const tooLarge = (limit: number) => new Refusal(413, `ERR the request is larger than ${limit >> 20} MiB`);

/** Any other error is the platform's, and is logged. */
export function refusalOf(error: unknown): Refusal {
  if (error instanceof Refusal) return error;
  console.error(error);
  return new Refusal(503, `ERR ${(error as Error).message}`);
}

export function outcomeOf(error: unknown): Outcome {
  const { status, message } = refusalOf(error);
  return { status, body: JSON.stringify({ error: message }) };
}

export const jsonOf = (body: Outcome["body"]) =>
  JSON.parse(typeof body === "string" ? body : new TextDecoder().decode(body));

/** Returns the bytes of an outcome, or throws its error. */
export function bodyOf({ status, body }: Outcome): Uint8Array {
  if (status !== 200) throw new Refusal(status, jsonOf(body).error);
  return body as Uint8Array;
}

const JSON_HEADERS = { "Content-Type": "application/json" };
const OPEN_BRACE = 123;

export function respond({ status, body }: Outcome, flags = 0): Response {
  const isResp = flags & Flag.Resp2 && typeof body !== "string" && body[0] !== OPEN_BRACE;
  return new Response(body, {
    status,
    headers: isResp ? { "Content-Type": "application/octet-stream" } : JSON_HEADERS,
  });
}

/** Reads from a stream until it ends, or has given more than `limit` bytes. */
export async function readUpTo(
  reader: ReadableStreamDefaultReader<Uint8Array>,
  limit: number,
): Promise<{ bytes: Uint8Array; whole: boolean }> {
  const pieces: Uint8Array[] = [];
  for (let size = 0; size <= limit; ) {
    const { value, done } = await reader.read();
    if (done) return { bytes: concatenate(pieces), whole: true };
    pieces.push(value);
    size += value.length;
  }
  return { bytes: concatenate(pieces), whole: false };
}

export function checkLength(request: Request, limit: number): boolean {
  const length = request.headers.get("Content-Length");
  if (Number(length) > limit) throw tooLarge(limit);
  return length !== null;
}

export async function readBody(request: Request, limit: number): Promise<Uint8Array> {
  if (checkLength(request, limit) || !request.body) return request.bytes();
  const reader = request.body.getReader();
  const { bytes, whole } = await readUpTo(reader, limit);
  if (whole) return bytes;
  await discard(reader);
  throw tooLarge(limit);
}

/** Reads a refused body to its end, within reason. A client that is still sending would see only a reset. */
export async function discard(reader: ReadableStreamDefaultReader<Uint8Array>): Promise<void> {
  for (let left = 2 * MAX_FILE_BYTES; left > 0; ) left -= (await reader.read()).value?.length ?? Infinity;
}

export function restFlags({ headers }: Request, access: number): number {
  const base64 = headers.get("Upstash-Encoding")?.toLowerCase() === "base64" ? Flag.Base64 : 0;
  const resp2 = headers.get("Upstash-Response-Format")?.toLowerCase() === "resp2" ? Flag.Resp2 : 0;
  return access | base64 | resp2;
}

/** Short JSON is read as text, which crosses to an object faster. The body of a command in the path may be any bytes. */
export function restBody(request: Request, target: string): Promise<string | Uint8Array> {
  const length = request.headers.get("Content-Length");
  const isShortJson = length && Number(length) <= SHORT_BYTES && (target === "/" || target === "/pipeline");
  return isShortJson ? request.text() : readBody(request, MAX_REQUEST_BYTES);
}

export const isSocket = (request: Request) => request.headers.get("Upgrade")?.toLowerCase() === "websocket";

export const isEventStream = (target: string) => /^\/(p?subscribe\/|monitor\/?($|\?))/i.test(target);
