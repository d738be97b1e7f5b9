// What passes between the main thread, the Worker and Go. ui/page is the other side of each message.

/** A kind, then its fields. Text crosses as UTF-8. */
export type Message = [kind: string, ...fields: (string | Uint8Array<ArrayBuffer>)[]];

/** Why the last Worker ended, if there was one. */
export type Ending = "" | "stopped" | "crashed" | "crashed-again";

export interface ToWorker {
  /** Comes with the first messages. */
  start?: { module: WebAssembly.Module; site: string };
  /** Counts the posts, so that the main thread knows which of the user's inputs Go has seen. */
  serial: number;
  messages: Message[];
}

/** Also posted with no messages, several times a second, to show that the Worker is not stuck. */
export interface FromWorker {
  seen: number;
  messages: Message[];
  crash?: string;
  /** The crash came from a failed download, so a new Worker would fare no better, and the data is not at fault. */
  incomplete?: boolean;
}

const WORD = 4;

/** Each message is its number of fields, and each field its length and bytes. Numbers are 32-bit little-endian. */
export function encode(messages: Message[]): Uint8Array {
  const encoder = new TextEncoder();
  const encoded = messages.map((fields) => fields.map((f) => (typeof f === "string" ? encoder.encode(f) : f)));
  const size = encoded.flat().reduce((sum, field) => sum + WORD + field.length, WORD * encoded.length);
  const bytes = new Uint8Array(size);
  const view = new DataView(bytes.buffer);
  let at = 0;
  for (const fields of encoded) {
    view.setUint32(at, fields.length, true);
    at += WORD;
    for (const field of fields) {
      view.setUint32(at, field.length, true);
      bytes.set(field, at + WORD);
      at += WORD + field.length;
    }
  }
  return bytes;
}

/** Copies the messages out of `bytes`. Every field is text, except the content of a download. */
export function decode(bytes: Uint8Array<ArrayBuffer>): Message[] {
  const decoder = new TextDecoder("utf-8", { ignoreBOM: true });
  const view = new DataView(bytes.buffer, bytes.byteOffset);
  const messages: Message[] = [];
  for (let at = 0; at < bytes.length; ) {
    const fields: Message[number][] = [];
    const count = view.getUint32(at, true);
    for (at += WORD; fields.length < count; ) {
      const field = bytes.subarray(at + WORD, at + WORD + view.getUint32(at, true));
      fields.push(fields[0] === "download" && fields.length === 2 ? field.slice() : decoder.decode(field));
      at += WORD + field.length;
    }
    messages.push(fields as Message);
  }
  return messages;
}

export function describe(error: unknown): string {
  return error instanceof Error ? error.message || error.name : String(error);
}
