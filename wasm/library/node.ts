import { readFile } from "node:fs/promises";
import { opener } from "./database.ts";

export * from "./public.ts";

export const open = opener(async () =>
  WebAssembly.compile(await readFile(new URL("./redglass.wasm", import.meta.url))),
);
