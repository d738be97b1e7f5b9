// The Worker: it checks the token and chooses the object. With one shard, it runs no wasm itself.

import { admin } from "./admin.ts";
import { discard, isEventStream, isSocket, outcomeOf, Refusal, respond, restBody, restFlags } from "./http.ts";
import { accessOf, CACHE_INDEX, cacheTargetOf, type Env, objectOf, settingsOf, targetOf } from "./settings.ts";
import { agreeOnLayout, shardOf, spread } from "./shards.ts";
import { On } from "./wire.ts";

export { Redglass } from "./object.ts";
export { Redis } from "./rpc.ts";
export type { Env };

const METHODS = ["GET", "POST", "PUT", "HEAD"];

export default {
  async fetch(request: Request, env: Env): Promise<Response> {
    let response: Response;
    try {
      if (cacheTargetOf(request.url, settingsOf(env)) !== undefined) {
        return await objectOf(env, CACHE_INDEX).fetch(request, { redirect: "manual" });
      }
      response = request.method === "OPTIONS" ? preflight(request) : await serve(request, env);
    } catch (error) {
      response = respond(outcomeOf(error));
      if (request.body && !request.body.locked) await discard(request.body.getReader());
    }
    return request.headers.has("Origin") && !response.webSocket ? allowAnyOrigin(response) : response;
  },
};

async function serve(request: Request, env: Env): Promise<Response> {
  const settings = settingsOf(env);
  const access = accessOf(request, settings);
  if (access === undefined) {
    throw new Refusal(401, settings.tokens.length > 0 ? "Unauthorized" : "Unauthorized: the Worker has no TOKEN set");
  }
  if (!METHODS.includes(request.method)) throw new Refusal(405, `ERR the methods are ${METHODS.join(", ")}`);
  const target = targetOf(request.url);
  if (target.startsWith("/admin/")) {
    if (access !== 0) throw new Refusal(403, "NOPERM the read-only token cannot use the admin routes");
    return admin(request, env);
  }

  if (!settings.layoutAgreed) await agreeOnLayout(env);
  if (isEventStream(target)) return objectOf(env, 0).fetch(request);
  if (isSocket(request)) {
    const key = settings.shards > 1 ? new URL(request.url).searchParams.get("key") : null;
    return objectOf(env, key === null ? 0 : shardOf(env, key)).fetch(request);
  }
  const [id, body] = [restFlags(request, access), await restBody(request, target)];
  const outcome =
    settings.shards > 1
      ? await spread(env, { kind: On.Route, id, head: target, body })
      : await objectOf(env, 0).rest(id, target, body);
  return respond(typeof outcome === "string" ? { status: 200, body: outcome } : outcome, id);
}

// Any page may call, since only the token gives access and browsers never add that by themselves.

function preflight(request: Request): Response {
  const headers = {
    "Access-Control-Allow-Methods": METHODS.join(", "),
    "Access-Control-Allow-Headers": request.headers.get("Access-Control-Request-Headers") ?? "",
    "Access-Control-Max-Age": "86400",
  };
  return new Response(null, { status: 204, headers });
}

function allowAnyOrigin(response: Response): Response {
  const allowed = new Response(response.body, response);
  allowed.headers.set("Access-Control-Allow-Origin", "*");
  return allowed;
}
