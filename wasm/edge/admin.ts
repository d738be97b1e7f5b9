// The routes under /admin.

import { dispatch } from "./engine.ts";
import { bodyOf, checkLength, MAX_FILE_BYTES, Refusal, readBody, respond, toOutcome } from "./http.ts";
import { CACHE_INDEX, cacheTargetOf, type Env, objectOf, settingsOf } from "./settings.ts";
import { On, pack, writeFields } from "./wire.ts";

/** The Worker holds the files several times over while it joins them. */
const MAX_JOINED_BYTES = 16 << 20;
const MAX_LIST_BYTES = 1 << 20;
const MAX_WARMED = 500;
const WARMED_AT_ONCE = 6;

type Route = (request: Request, env: Env, query: URLSearchParams) => Promise<Response>;

const routes = new Map<string, Route>([
  ["GET /admin/stats", stats],
  ["GET /admin/export", exportFile],
  ["POST /admin/import", importFile],
  ["POST /admin/purge", purge],
  ["POST /admin/warm", warm],
]);

export function admin(request: Request, env: Env): Promise<Response> {
  const { pathname, searchParams } = new URL(request.url);
  const route = routes.get(`${request.method} ${pathname}`);
  if (!route) throw new Refusal(404, `ERR the admin routes are ${[...routes.keys()].join(", ")}`);
  return route(request, env, searchParams);
}

const upTo = (count: number) => Array.from({ length: count }, (_, index) => index);

const storedShards = (env: Env) => objectOf(env, 0).layout(settingsOf(env).shards);

async function stats(_: Request, env: Env): Promise<Response> {
  const shards = await Promise.all(upTo(await storedShards(env)).map((index) => objectOf(env, index).stats()));
  return Response.json({ shards, cache: settingsOf(env).cache && (await objectOf(env, CACHE_INDEX).stats()) });
}

function deal(env: Env, body: Uint8Array, count: number): Uint8Array[] {
  const replies = dispatch(settingsOf(env), { kind: On.Deal, id: count, body });
  return replies.map((reply) => bodyOf(toOutcome(reply)));
}

const bytesOf = async (response: Response) => bodyOf({ status: response.status, body: await response.bytes() });

async function exportFile(request: Request, env: Env, query: URLSearchParams): Promise<Response> {
  const all = upTo(await storedShards(env));
  const chosen = all.filter((index) => !query.has("shard") || query.get("shard") === `${index}`);
  if (chosen.length === 0) throw new Refusal(400, `ERR shard must be from 0 to ${all.length - 1}`);
  const files: Uint8Array[] = [];
  for (const index of chosen) {
    const response = await objectOf(env, index).fetch(request);
    if (chosen.length === 1 && response.ok) return download(response.body);
    files.push(await bytesOf(response));
    if (files.reduce((sum, file) => sum + file.length, 0) > MAX_JOINED_BYTES) {
      throw new Refusal(413, "ERR there is too much data for one file: export each shard with ?shard=N");
    }
  }
  return download(deal(env, pack(files), 1)[0]);
}

function download(file?: BodyInit | null): Response {
  const headers = { "Content-Disposition": 'attachment; filename="dump.rdb"', "Cache-Control": "no-store" };
  return new Response(file, { headers: { ...headers, "Content-Type": "application/octet-stream" } });
}

async function importFile(request: Request, env: Env, query: URLSearchParams): Promise<Response> {
  const { shards } = settingsOf(env);
  const replace = query.has("replace");
  if (replace && !["", "true", "1", "yes"].includes(query.get("replace") as string)) {
    throw new Refusal(400, "ERR replace takes no value: leave it out to merge");
  }
  checkLength(request, MAX_FILE_BYTES);
  const stored = await storedShards(env);
  if (stored !== shards && !replace) throw new Refusal(409, "ERR SHARDS has changed, so the import needs ?replace");

  const files = shards > 1 ? deal(env, await readBody(request, MAX_FILE_BYTES), shards) : [undefined];
  const total = { keys: 0, expired: 0 };
  for (const [index, body] of files.entries()) {
    const response = await objectOf(env, index).fetch(body ? new Request(request, { body }) : request);
    const { keys, expired, error } = await response.json<typeof total & { error?: string }>();
    const progress = index > 0 ? ` (on shard ${index}; the shards before it have their part of the file)` : "";
    if (error) throw new Refusal(response.status, error + progress);
    total.keys += keys;
    total.expired += expired;
  }
  for (const index of upTo(stored).slice(shards)) {
    bodyOf(await objectOf(env, index).handle({ kind: On.Run, body: [["FLUSHALL"], ["FUNCTION", "FLUSH"]] }));
  }
  await objectOf(env, 0).layout(shards, replace);
  return Response.json(total);
}

/** Reads {"urls": [...], "tags": [...], "all": true}, of which each part may be left out. */
async function readList(request: Request, env: Env) {
  if (!settingsOf(env).cache) throw new Refusal(404, "ERR the HTTP cache is off until ORIGIN is set");
  const bytes = await readBody(request, MAX_LIST_BYTES);
  const malformed = new Refusal(400, 'ERR the body must be JSON such as {"urls":["/page"]} or {"tags":["news"]}');
  const list = await new Response(bytes).json<Record<string, unknown> | null>().catch(() => null);
  const { urls = [], tags = [], all = false } = list ?? {};
  const isWords = (value: unknown): value is string[] =>
    Array.isArray(value) && value.every((word) => typeof word === "string" && !word.includes("\n"));
  if (!isWords(urls) || !isWords(tags) || (urls.length + tags.length === 0 && all !== true)) throw malformed;
  return { urls, targets: urls.map((url) => targetFor(url, request, env)), tags, all: all === true };
}

/** Takes a URL as visitors or the origin know it, or its path alone. */
function targetFor(text: string, request: Request, env: Env): string {
  const settings = settingsOf(env);
  const { origin, host } = settings.cache as { origin: string; host: string };
  const own = new URL(request.url);
  const url = URL.parse(text.startsWith("/") ? own.origin + text : text);
  if (url) {
    url.hash = "";
    if (url.href.startsWith(`${origin}/`)) return url.href.slice(origin.length);
    const target = url.origin === own.origin || url.hostname === host ? cacheTargetOf(url.href, settings) : undefined;
    if (target ?? text.startsWith("/")) return target ?? url.pathname + url.search;
  }
  throw new Refusal(400, `ERR ${text} belongs to neither the cache nor its origin`);
}

async function purge(request: Request, env: Env): Promise<Response> {
  const { targets, tags, all } = await readList(request, env);
  const lines = (name: string, values: string[]) => writeFields(values.map((value) => [name, value]));
  const head = lines("url", targets) + lines("tag", tags) + lines("all", all ? ["yes"] : []);
  return respond(await objectOf(env, CACHE_INDEX).handle({ kind: On.Purge, head }));
}

async function warm(request: Request, env: Env): Promise<Response> {
  const { urls, targets } = await readList(request, env);
  if (urls.length > MAX_WARMED) throw new Refusal(413, `ERR at most ${MAX_WARMED} URLs can be warmed at a time`);
  const warmed: object[] = [];
  const queue = targets.entries();
  const work = async () => {
    for (const [index, target] of queue) {
      const { status, cacheStatus } = await objectOf(env, CACHE_INDEX).warm(target);
      warmed[index] = { url: urls[index], status, cacheStatus };
    }
  };
  await Promise.all(upTo(WARMED_AT_ONCE).map(work));
  return Response.json({ warmed });
}
