// Keeps a node's files in IndexedDB. A Web Lock makes this the only writer among the origin's tabs and workers.

import { DIRECTORY_KEY, type FileExport, Files, type Plan } from "./files.ts";
import type { Instance } from "./instance.ts";

const LAYOUT_VERSION = 1;
const CHUNKS = "chunks";

/** The name of a store's database and of its lock. */
export const databaseName = (name: string) => `redglass:${name}`;

export class Store {
  readonly #database: IDBDatabase;
  readonly #unlock: () => void;
  #files: Files | undefined;

  /**
   * Opens the store called `name`. If another tab or worker has it open, calls `onBusy` and then waits for its turn,
   * or until `signal` aborts.
   */
  static async open(name: string, onBusy: () => void, signal?: AbortSignal): Promise<Store> {
    if (typeof indexedDB === "undefined") throw new Error("Storing data needs IndexedDB, which is not available here");
    if (!navigator.locks) throw new Error("Storing data needs a secure context: HTTPS or localhost");
    const key = databaseName(name);
    let unlock = await lock(key, { ifAvailable: true });
    while (!unlock) {
      onBusy();
      unlock = await lock(key, { signal });
    }
    try {
      const request = indexedDB.open(key, LAYOUT_VERSION);
      request.onupgradeneeded = () => request.result.createObjectStore(CHUNKS);
      return new Store(await result(request), unlock);
    } catch (error) {
      unlock();
      throw error;
    }
  }

  private constructor(database: IDBDatabase, unlock: () => void) {
    this.#database = database;
    this.#unlock = unlock;
    // Deleting the site's data waits for this. Later batches fail, so their writes are not acknowledged.
    database.onversionchange = () => database.close();
  }

  /** Serves the batches that `go` queues with `host.Store` from now on, in place of any earlier instance's. */
  async attach(go: Instance<FileExport>): Promise<void> {
    const directory = await result(this.#database.transaction(CHUNKS).objectStore(CHUNKS).get(DIRECTORY_KEY));
    this.#files = new Files(go, directory);
  }

  /**
   * Applies the next batch in one transaction and reports the outcome to the node, which may then have replies and
   * further batches to drain. Resolves to false if no batch was waiting. Do not call it again until it has resolved.
   */
  async applyNext(): Promise<boolean> {
    const files = this.#files;
    const plan = files?.next();
    if (!files || !plan) return false;
    files.done(await this.#apply(plan).then(() => undefined, describe));
    return true;
  }

  /** Deletes every file. Attach a new instance afterwards. */
  erase(): Promise<void> {
    this.#files = undefined;
    return this.#transact(true, (chunks) => chunks.clear());
  }

  /** Lets the next tab in. Its transactions queue behind any of ours that are still running. */
  close(): void {
    this.#database.close();
    this.#unlock();
  }

  async #apply({ durable, steps }: Plan): Promise<void> {
    const reads: (() => void)[] = [];
    await this.#transact(durable, (chunks) => {
      for (const step of steps) {
        const rest = () => IDBKeyRange.bound([step.file, step.offset], [step.file, Infinity]);
        if (step.action === "put") chunks.put(step.data, [step.file, step.offset]);
        else if (step.action === "delete") chunks.delete(rest());
        else {
          const [keys, values] = [chunks.getAllKeys(rest()), chunks.getAll(rest())];
          reads.push(() => {
            const data = values.result;
            for (const [i, key] of keys.result.entries()) step.found((key as [number, number])[1], data[i]);
          });
        }
      }
      // Chromium completes a transaction that is told to commit before it has fetched the large values that were read.
      if (reads.length === 0) chunks.transaction.commit();
    });
    for (const read of reads) read();
  }

  /** Settles with the transaction, not its requests: a put that is over quota succeeds, and the commit then fails. */
  #transact(durable: boolean, request: (chunks: IDBObjectStore) => void): Promise<void> {
    return new Promise((resolve, reject) => {
      const transaction = this.#database.transaction(CHUNKS, "readwrite", {
        durability: durable ? "strict" : "relaxed",
      });
      transaction.oncomplete = () => resolve();
      transaction.onabort = () => reject(transaction.error ?? new Error("The transaction was aborted"));
      try {
        request(transaction.objectStore(CHUNKS));
      } catch (error) {
        reject(error);
        transaction.abort();
      }
    });
  }
}

/** Resolves to the function that releases the lock, or to undefined if `ifAvailable` found it taken. */
function lock(name: string, options: LockOptions): Promise<(() => void) | undefined> {
  return new Promise((resolve, reject) => {
    navigator.locks
      .request(name, options, (held) => (held ? new Promise<void>((release) => resolve(release)) : resolve(undefined)))
      .catch(reject);
  });
}

export function result<T>(request: IDBRequest<T>): Promise<T> {
  return new Promise((resolve, reject) => {
    request.onsuccess = () => resolve(request.result);
    request.onerror = () => reject(request.error);
  });
}

function describe(error: Error): string {
  return error.name === "QuotaExceededError" ? "No space left in the browser's storage" : error.message || error.name;
}
