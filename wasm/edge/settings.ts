// The Worker's variables, and who a request's token says that it is.

import type { Redglass } from "./object.ts";
import { VARIABLES } from "./variables.ts";
import { Flag, writeFields } from "./wire.ts";

export interface Env extends Partial<Record<(typeof VARIABLES)[number], string | number>> {
  REDGLASS: DurableObjectNamespace<Redglass>;
}

export const MAX_SHARDS = 16;
/** Stands for the HTTP cache where other numbers stand for shards. */
export const CACHE_INDEX = MAX_SHARDS;

export interface Settings {
  shards: number;
  /** A request's token is written to `room` to be compared. */
  tokens: { token: Uint8Array; access: number; room: Uint8Array }[];
  /** `origin` has no slash at its end. With a `host`, `prefix` is empty. */
  cache?: { origin: string; host: string; prefix: string };
  /** What Go is told. */
  head: string;
  /** Whether the stored data is known to be spread as `shards` says. */
  layoutAgreed?: boolean;
}

const utf8 = new TextEncoder();
let known: { from: Env; settings: Settings } | undefined;

/** Throws if a variable is wrong. An isolate may outlive a change of variables, such as a new token. */
export function settingsOf(env: Env): Settings {
  if (!known || VARIABLES.some((name) => env[name] !== known?.from[name]))
    known = { from: { ...env }, settings: parse(env) };
  return known.settings;
}

function parse(env: Env): Settings {
  const text = (name: Exclude<keyof Env, "REDGLASS">) => {
    const value = `${env[name] ?? ""}`.trim();
    if (value.includes("\n")) throw new Error(`${name} has a line break in it`);
    return value;
  };
  const shards = Number(text("SHARDS") || 1);
  if (!Number.isInteger(shards) || shards < 1 || shards > MAX_SHARDS) {
    throw new Error(`SHARDS must be a whole number from 1 to ${MAX_SHARDS}`);
  }
  const [full, readOnly] = [text("TOKEN"), text("READ_ONLY_TOKEN")];
  if (full && full === readOnly) throw new Error("READ_ONLY_TOKEN must differ from TOKEN");
  const cache = text("ORIGIN") ? parseCache(text("ORIGIN"), text("CACHE_HOST"), text("CACHE_PREFIX")) : undefined;
  const fields: [string, string][] = [
    ["shards", `${shards}`],
    ["token", full],
    ["token", readOnly],
    ["origin", cache?.origin ?? ""],
    ["prefix", cache?.prefix ?? ""],
    ["maxmemory", text("MAXMEMORY")],
    ["maxmemory-policy", text("MAXMEMORY_POLICY")],
    ["notify-keyspace-events", text("NOTIFY_KEYSPACE_EVENTS")],
  ];
  const tokens = [
    { token: utf8.encode(full), access: 0 },
    { token: utf8.encode(readOnly), access: Flag.ReadOnly },
  ].flatMap(({ token, access }) => (token.length > 0 ? { token, access, room: new Uint8Array(token.length) } : []));
  return { shards, tokens, cache, head: writeFields(fields.filter(([, value]) => value)) };
}

function parseCache(origin: string, host: string, prefix: string): Settings["cache"] {
  const url = URL.parse(origin);
  if (!url || !/^https?:$/.test(url.protocol) || url.href !== url.origin + url.pathname) {
    throw new Error("ORIGIN must be an http or https URL, with no user name, query or fragment");
  }
  if (host && prefix) throw new Error("Set CACHE_HOST or CACHE_PREFIX, not both");
  if (!/^[\w.-]*$/.test(host)) throw new Error("CACHE_HOST must be a host name alone, such as cdn.example.com");
  prefix = host ? "" : `/${(prefix || "cache").replace(/^\/|\/$/g, "")}`;
  if (!host && (!/^(\/[\w~-][\w.~-]*)+$/.test(prefix) || /^\/(admin|pipeline|multi-exec)(\/|$)/.test(prefix))) {
    throw new Error("CACHE_PREFIX must be a path of its own, such as /cache");
  }
  return { origin: url.href.replace(/\/+$/, ""), host: host.toLowerCase(), prefix };
}

/** Returns the flags that the request's token gives, or nothing if it has no valid one. */
export function accessOf(request: Request, { tokens }: Settings): number | undefined {
  const header = request.headers.get("Authorization");
  const given = header?.replace(/^Bearer +/i, "") ?? new URL(request.url).searchParams.get("_token") ?? "";
  return tokens.find(({ token, room }) => {
    const { read, written } = utf8.encodeInto(given, room);
    return crypto.subtle.timingSafeEqual(room, token) && read === given.length && written === token.length;
  })?.access;
}

/** Returns a URL's path and query, as they were sent. */
export function targetOf(url: string): string {
  return url.slice(url.indexOf("/", "https://".length));
}

/** Returns the origin's path and query that a URL stands for, if it belongs to the HTTP cache. */
export function cacheTargetOf(url: string, { cache }: Settings): string | undefined {
  if (!cache) return undefined;
  const target = targetOf(url);
  if (cache.host) return new URL(url).hostname.replace(/\.$/, "") === cache.host ? target : undefined;
  if (!target.startsWith(cache.prefix)) return undefined;
  const rest = target.slice(cache.prefix.length);
  if (rest === "" || rest.startsWith("?")) return `/${rest}`;
  return rest.startsWith("/") ? rest : undefined;
}

export const nameOf = (index: number) => (index === CACHE_INDEX ? "cache" : `shard-${index}`);

const ids: DurableObjectId[] = [];

export function idOf(env: Env, index: number): DurableObjectId {
  ids[index] ??= env.REDGLASS.idFromName(nameOf(index));
  return ids[index];
}

export const objectOf = (env: Env, index: number) => env.REDGLASS.get(idOf(env, index));
