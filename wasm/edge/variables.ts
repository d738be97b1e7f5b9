/** The Worker's variables, which docs/edge.md explains. */
export const VARIABLES = [
  "TOKEN",
  "READ_ONLY_TOKEN",
  "SHARDS",
  "MAXMEMORY",
  "MAXMEMORY_POLICY",
  "NOTIFY_KEYSPACE_EVENTS",
  "ORIGIN",
  "CACHE_PREFIX",
  "CACHE_HOST",
] as const;
