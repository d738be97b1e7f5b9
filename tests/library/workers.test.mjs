import assert from "node:assert/strict";
import { test } from "node:test";
import { Miniflare } from "miniflare";

const worker = `
  import { open } from "./workerd.js";
  let db;
  export default {
    async fetch() {
      db ??= await open();
      return Response.json(await db.pipeline([["INCR", "visits"], ["BLPOP", "queue", 0.01]]));
    },
  };`;

test("a Worker keeps one database across requests", async (t) => {
  const runtime = new Miniflare({
    cf: false,
    host: "127.0.0.1",
    compatibilityDate: "2026-04-01",
    modules: [
      { type: "ESModule", path: "dist/library/worker.js", contents: worker },
      { type: "ESModule", path: "dist/library/workerd.js" },
      { type: "CompiledWasm", path: "dist/library/redglass.wasm" },
    ],
  });
  t.after(() => runtime.dispose());
  const visit = async () => (await runtime.dispatchFetch(await runtime.ready)).json();
  assert.deepEqual(
    [await visit(), await visit()],
    [
      [1, null],
      [2, null],
    ],
  );
});
