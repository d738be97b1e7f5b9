import { opener } from "./database.ts";
// Workers may not compile bytes: the platform compiles what is imported.
import module from "./redglass.wasm";

export * from "./public.ts";

export const open = opener(async () => module);
