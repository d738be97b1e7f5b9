// The last resorts for a store that does not open: copy out whatever it holds, and then delete it.

import { databaseName, result } from "../host/store.ts";
import type { Message } from "./protocol.ts";

/** Returns the key and the value of every record, whichever release laid them out. */
export async function salvage(name: string): Promise<Message[number][]> {
  const database = await result(indexedDB.open(databaseName(name)));
  const fields: Message[number][] = [];
  try {
    for (const table of database.objectStoreNames) {
      const records = database.transaction(table).objectStore(table);
      const [keys, values] = await Promise.all([result(records.getAllKeys()), result(records.getAll())]);
      for (const [i, value] of values.entries()) {
        fields.push(String(keys[i]), value instanceof Uint8Array ? value.slice() : JSON.stringify(value));
      }
    }
  } finally {
    database.close();
  }
  return fields;
}

export async function destroy(name: string): Promise<void> {
  await result(indexedDB.deleteDatabase(databaseName(name)));
}
