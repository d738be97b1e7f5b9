import { download } from "../host/instance.ts";
import { opener } from "./database.ts";

export * from "./public.ts";

/** Starts a Redis server in this process, and resolves once it has loaded its data. */
export const open = opener(() => download(new URL("./redglass.wasm", import.meta.url)));
