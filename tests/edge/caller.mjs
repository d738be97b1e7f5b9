// A user's Worker that exports Redglass and calls it through a service binding. It runs in workerd.

import redglass from "./worker.js";

export * from "./worker.js";

// A host function that throws is the one trap that can be had without a bug: ACL GENPASS calls this one.
let trapArmed = false;
const { getRandomValues } = crypto;
crypto.getRandomValues = (array) => {
  if (!trapArmed) return getRandomValues.call(crypto, array);
  trapArmed = false;
  throw new Error("no entropy");
};

export default {
  async fetch(request, env) {
    const [, route, method] = new URL(request.url).pathname.split("/");
    trapArmed ||= route === "arm";
    if (route === "arm") return new Response();
    if (route !== "rpc") return redglass.fetch(request, env);
    const revive = (_, value) => (value?.bytes ? Uint8Array.from(value.bytes) : value);
    try {
      const result = await env.REDIS[method](...JSON.parse(await request.text(), revive));
      return Response.json({ result: result instanceof Uint8Array ? { bytes: [...result] } : result });
    } catch ({ message }) {
      return Response.json({ error: message });
    }
  },
};
