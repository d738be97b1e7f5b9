// Redis for other Workers of the same account, through a service binding. The binding is their permission.

import { WorkerEntrypoint } from "cloudflare:workers";
import { type AnyReply, Reader, type Reply } from "../library/decode.ts";
import type { Argument, Command } from "../library/encode.ts";
import { bodyOf } from "./http.ts";
import { type Env, objectOf, settingsOf } from "./settings.ts";
import { agreeOnLayout, spread } from "./shards.ts";
import { Flag, On } from "./wire.ts";

export class Redis extends WorkerEntrypoint<Env> {
  /** Runs a command. A Redis error rejects. */
  async call(...command: Argument[]): Promise<Reply> {
    return (await run(this.env, [command], 0, false))[0] as Reply;
  }

  /** Is `call` with strings as bytes. */
  async callBytes(...command: Argument[]): Promise<Reply<Uint8Array>> {
    return (await run(this.env, [command], 0, true))[0] as Reply<Uint8Array>;
  }

  /** Runs all the commands in order. It rejects with the first error, if any has one. */
  async pipeline(commands: Command[]): Promise<Reply[]> {
    return (await run(this.env, commands, 0, false)) as Reply[];
  }

  /** Is `pipeline` inside MULTI and EXEC. */
  async transaction(commands: Command[]): Promise<Reply[]> {
    return throwIfAnyFailed((await run(this.env, commands, Flag.Transaction, false)).flat() as Reply[]);
  }
}

async function run(env: Env, body: Command[], id: number, binary: boolean): Promise<AnyReply[]> {
  if (body.length === 0) return [];
  await agreeOnLayout(env);
  const bytes = bodyOf(
    settingsOf(env).shards > 1
      ? await spread(env, { kind: On.Route, id, body })
      : await objectOf(env, 0).handle({ kind: On.Run, id, body }),
  );
  const replies: AnyReply[] = [];
  for (const reader = new Reader(bytes, 0, bytes.length, binary); !reader.done; ) replies.push(reader.next());
  return throwIfAnyFailed(replies);
}

function throwIfAnyFailed<Replies extends unknown[]>(replies: Replies): Replies {
  const failure = replies.find((reply) => reply instanceof Error);
  if (failure) throw new Error(failure.message);
  return replies;
}
