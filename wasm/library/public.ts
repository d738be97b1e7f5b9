// What every entry point exports besides `open`.

export { CrashError } from "../host/instance.ts";
export type { Connection, Listener, Subscription } from "./connection.ts";
export type { Database, Options } from "./database.ts";
export { RedisError, type Reply } from "./decode.ts";
export type { Argument, Command } from "./encode.ts";
