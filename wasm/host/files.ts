// A node's files as requests to a table of (file, offset) -> bytes. persist/chunks plans them; files.go queues them.

import { type Instance, throwIfAny } from "./instance.ts";

export type FileExport = "files_open" | "files_plan" | "files_found" | "files_done";

export type Step = { file: number; offset: number } & (
  | { action: "put"; data: Uint8Array<ArrayBuffer> }
  /** Removes the file's chunks from `offset` on. */
  | { action: "delete" }
  /** Passes each of the file's chunks to `found`, by rising offset. That throws if the file has a hole. */
  | { action: "get"; found(offset: number, data: Uint8Array): void }
);

/** Steps to carry out in one transaction. */
export interface Plan {
  durable: boolean;
  steps: Step[];
}

/** Where the table keeps the list of files. */
export const DIRECTORY_KEY: [file: number, offset: number] = [0, 0];

const NOTHING = new Uint8Array();
const ACTIONS = [undefined, "put", "delete", "get"] as const;
type StepFields = [action: 1 | 2 | 3, file: number, offset: number, address: number, length: number];
const STEP_FIELDS = 5;

export class Files {
  readonly #go: Instance<FileExport>;

  /** `directory` is the chunk at DIRECTORY_KEY, if there is one. Throws if another version laid the table out. */
  constructor(go: Instance<FileExport>, directory: Uint8Array = NOTHING) {
    this.#go = go;
    throwIfAny(go.call("files_open", directory));
  }

  /** Returns the plan for the next batch, if one waits. Call `done` before asking again. */
  next(): Plan | undefined {
    const output = this.#go.call("files_plan", NOTHING);
    if (output.length === 0) return undefined;
    const [durable, ...fields] = new Float64Array(output.slice().buffer);
    const steps = Array.from({ length: fields.length / STEP_FIELDS }, (_, index) =>
      this.#step(index, fields.slice(index * STEP_FIELDS, (index + 1) * STEP_FIELDS) as StepFields),
    );
    return { durable: durable === 1, steps };
  }

  /** Tells the node that the plan was committed, or why it was not. */
  done(failure?: string): void {
    this.#go.call("files_done", new TextEncoder().encode(failure));
  }

  #step(index: number, [code, file, offset, address, length]: StepFields): Step {
    const action = ACTIONS[code];
    switch (action) {
      case "put":
        return { action, file, offset, data: this.#go.memory.slice(address, address + length) };
      case "delete":
        return { action, file, offset };
      case "get":
        return { action, file, offset, found: (at, data) => throwIfAny(this.#go.call("files_found", data, index, at)) };
    }
  }
}
