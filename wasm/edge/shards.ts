// The Worker's way to the Redis data, however many shards it is spread over.

import { dispatch } from "./engine.ts";
import { bodyOf, type Outcome, Refusal, toOutcome } from "./http.ts";
import { type Env, objectOf, settingsOf } from "./settings.ts";
import { type Action, Do, type Event, On, pack } from "./wire.ts";

const MAX_MERGED_BYTES = 12 << 20;

/** Throws unless the stored data is spread as SHARDS says. An isolate has to ask only until it is. */
export async function agreeOnLayout(env: Env): Promise<void> {
  const settings = settingsOf(env);
  if (settings.layoutAgreed) return;
  const { shards } = settings;
  const stored = await objectOf(env, 0).layout(shards);
  if (stored !== shards) {
    throw new Refusal(
      409,
      `ERR SHARDS is ${shards}, but the stored data is spread over ${stored}. Set SHARDS back to ${stored}, ` +
        "or move the data: GET /admin/export, then POST the file to /admin/import?replace",
    );
  }
  settings.layoutAgreed = true;
}

export function shardOf(env: Env, key: string): number {
  const [reply] = dispatch(settingsOf(env), { kind: On.Locate, body: new TextEncoder().encode(key) });
  return reply?.body[0] as number;
}

/** Has the router split a Route event, runs each round of it on the shards, and has their replies merged. */
export async function spread(env: Env, event: Event): Promise<Outcome> {
  const settings = settingsOf(env);
  const forwards = dispatch(settings, event);
  const plan = forwards.pop() as Action;
  if (plan.kind === Do.Reply) return toOutcome(plan);

  const parts = [plan.body];
  let size = 0;
  for (const round of Map.groupBy(forwards, ({ number }) => number).values()) {
    const run = async ({ id, body }: Action) => {
      const replies = bodyOf(await objectOf(env, id).handle({ kind: On.Run, id: plan.number, body }));
      size += replies.length;
      if (size <= MAX_MERGED_BYTES) parts.push(Uint8Array.of(id), replies);
    };
    await Promise.all(round.map(run));
  }
  if (size > MAX_MERGED_BYTES) throw new Refusal(400, "ERR the commands ran, but their replies are too large to send");
  return toOutcome(dispatch(settings, { kind: On.Merge, body: pack(parts) })[0] as Action);
}
