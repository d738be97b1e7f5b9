// Small values that outlive a visit, such as the language and the console's history. The data itself is in keeper.ts.
// Where the browser denies or runs out of localStorage, they last as long as the page.

import type { Message } from "./protocol.ts";

const PREFIX = "redglass:";

export function readRecords(): Message[] {
  try {
    return Object.entries<string>(localStorage).flatMap(([key, value]) => toMessages(key, value));
  } catch {
    return [];
  }
}

export function writeRecord(name: string, value: string): void {
  try {
    if (value) localStorage.setItem(PREFIX + name, value);
    else localStorage.removeItem(PREFIX + name);
  } catch (error) {
    console.warn(error);
  }
}

/** Passes on what other tabs write, so that this one does not write over it. */
export function watchRecords(send: (...messages: Message[]) => void): void {
  addEventListener("storage", ({ key, newValue }) => send(...toMessages(key ?? "", newValue ?? "")));
}

function toMessages(key: string, value: string): Message[] {
  return key.startsWith(PREFIX) ? [["record", key.slice(PREFIX.length), value]] : [];
}
