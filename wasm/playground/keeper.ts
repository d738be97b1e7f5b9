// Holds the store while this tab has it, and passes it on when another tab asks. ui/stored hears of each change.

import type { FileExport } from "../host/files.ts";
import type { Instance } from "../host/instance.ts";
import { Store } from "../host/store.ts";
import { describe, type Message } from "./protocol.ts";
import { destroy, salvage } from "./salvage.ts";

const NAME = "playground";
/** With three tabs the lock may first pass to another that waits, so the request is repeated. */
const ASK_AGAIN_MS = 300;
/** Chromium lets a stuck Worker run for two seconds before it ends it. */
const DYING_WORKER_MS = 5000;
/** The errors of a database that is there but cannot be opened, such as one that a later release wrote. */
const DAMAGE = ["VersionError", "UnknownError"];

/** What tabs say to one another. */
type Call = "anybody" | "here" | "take-over";

export class Keeper {
  readonly #go: Instance<FileExport>;
  readonly #tell: (...message: Message) => void;
  readonly #tabs = new BroadcastChannel(`redglass:${NAME}`);
  #store: Store | undefined;
  #attached = false;
  #flushing = false;
  #wantedElsewhere = false;
  #waiting: ReturnType<typeof setTimeout> | undefined;
  #asking: ReturnType<typeof setInterval> | undefined;

  constructor(go: Instance<FileExport>, tell: (...message: Message) => void) {
    this.#go = go;
    this.#tell = tell;
    this.#tabs.onmessage = ({ data }) => this.#hear(data);
  }

  #hear(call: Call): void {
    if (call === "here" && this.#waiting !== undefined) this.#giveUpWaiting();
    if (!this.#store) return;
    if (call === "anybody") this.#call("here");
    if (call === "take-over") {
      this.#wantedElsewhere = true;
      this.flush();
    }
  }

  #call(call: Call): void {
    this.#tabs.postMessage(call);
  }

  /** The lock may still be held by a Worker that a reload or Stop has ended. Only a live holder answers. */
  #findHolder(): void {
    this.#waiting = setTimeout(() => this.#giveUpWaiting(), DYING_WORKER_MS);
    this.#call("anybody");
  }

  #giveUpWaiting(): void {
    clearTimeout(this.#waiting);
    this.#waiting = undefined;
    this.#tell("store", "elsewhere");
  }

  takeOver(): void {
    const ask = () => this.#call("take-over");
    this.#asking ??= setInterval(ask, ASK_AGAIN_MS);
    ask();
  }

  /** Commits the batches that Go has queued, one at a time, and gives Go a turn after each. */
  async flush(): Promise<void> {
    const store = this.#store;
    if (this.#flushing || !store) return;
    this.#flushing = true;
    let committed = true;
    while (this.#attached && committed) {
      if (this.#wantedElsewhere) this.#tell("store", "leaving");
      committed = await store.applyNext();
      if (committed) this.#tell("store", "stored");
    }
    this.#flushing = false;
    if (this.#wantedElsewhere) {
      store.close();
      this.#store = undefined;
      this.#attached = this.#wantedElsewhere = false;
      this.#tell("store", "elsewhere");
      this.open();
    }
  }

  salvage(): Promise<Message[number][]> {
    return salvage(NAME);
  }

  async erase(): Promise<[]> {
    this.#store?.close();
    this.#store = undefined;
    this.#attached = false;
    await destroy(NAME);
    this.open();
    return [];
  }

  async open(): Promise<void> {
    let state: [state: string, cause?: string] = ["open"];
    try {
      this.#store = await Store.open(NAME, () => this.#findHolder());
      await this.#store.attach(this.#go);
      this.#attached = true;
    } catch (error) {
      const exists = this.#store !== undefined || (error instanceof DOMException && DAMAGE.includes(error.name));
      state = [exists ? "damaged" : "denied", describe(error)];
    }
    clearTimeout(this.#waiting);
    clearInterval(this.#asking);
    this.#asking = this.#waiting = undefined;
    this.#tell("store", state[0], state[1] ?? "");
  }
}
