package introspection

import (
	"fmt"

	"github.com/redglass/redglass/engine/dict"
	"github.com/redglass/redglass/engine/keyspace"
	"github.com/redglass/redglass/engine/object"
	"github.com/redglass/redglass/engine/server"
)

const modelNote = "These figures model what real Redis would use with jemalloc. This server's own heap is Go's.\n"

func (m *meter) memoryCommands() []server.Command {
	return []server.Command{{
		Name: "memory", Arity: -2, Since: "4.0.0",
		Summary: "Shows where memory goes.",
	}, {
		Name: "memory|usage", Arity: -3, Flags: server.ReadOnly, Keys: server.KeyAt(2, server.RO), Run: usage,
		Syntax: "key [SAMPLES count]", Since: "4.0.0", Cost: "O(N)",
		Summary: "Tells how many bytes a key and its value take.",
	}, {
		Name: "memory|stats", Arity: 2, Run: m.stats, Since: "4.0.0", Cost: "O(1)", Tips: eachShardsOwn,
		Summary: "Splits memory into data and overhead.",
	}, {
		Name: "memory|doctor", Arity: 2, Run: m.doctor, Since: "4.0.0", Cost: "O(1)", Tips: eachShardsOwn,
		Summary: "Sums up the use of memory in words.",
	}, {
		Name: "memory|malloc-stats", Arity: 2, Run: mallocStats, Since: "4.0.0", Cost: "O(1)", Tips: eachShardsOwn,
		Summary: "Shows the allocator's own report, if it has one.",
	}, {
		Name: "memory|purge", Arity: 2, Run: (*server.Call).ReplyOK,
		Since: "4.0.0", Cost: "O(1)", Tips: "request_policy:all_shards response_policy:all_succeeded",
		Summary: "Asks the allocator to hand free pages back, which Go does by itself.",
	}}
}

// usage checks SAMPLES and has no need of it, as every value keeps its exact size.
func usage(c *server.Call) error {
	for i := 3; i < len(c.Args); i += 2 {
		if !c.Is(i, "SAMPLES") || i+1 == len(c.Args) {
			return server.ErrSyntax
		}
		if n, err := c.Int(i + 1); err != nil {
			return err
		} else if n < 0 {
			return server.ErrSyntax
		}
	}
	e := c.DB().Keys.Find(c.Args[2])
	if e == nil {
		return c.ReplyNull()
	}
	return c.ReplyInt(keyspace.Usage(e))
}

func mallocStats(c *server.Call) error {
	return c.ReplyText(modelNote)
}

// A breakdown splits used_memory as Redis does.
type breakdown struct {
	used, keys, clients, dataset int
}

func (m *meter) breakDown(s *server.Server) breakdown {
	b := breakdown{used: m.usedMemory(s), keys: s.Space.Len(), clients: server.ClientFootprint * len(s.Clients())}
	for _, db := range s.Space.DBs {
		b.dataset += db.Footprint() - mainOverhead(db) - db.Expires.Overhead() - dict.HeaderFootprint
	}
	b.dataset = max(b.dataset, 0)
	return b
}

func mainOverhead(db *keyspace.DB) int {
	return db.Keys.Overhead() + db.Keys.Len()*object.HeaderFootprint
}

func (b breakdown) sinceStartup() int { return max(b.used-server.StartupFootprint, 1) }

func percent(part, whole int) float64 { return 100 * float64(part) / float64(whole) }

func (m *meter) memoryInfo(s *server.Server, info *server.Info) {
	b := m.breakDown(s)
	info.Size("used_memory", b.used)
	info.Size("used_memory_peak", m.peakMemory)
	info.Field("used_memory_peak_perc", fmt.Sprintf("%.2f%%", percent(b.used, m.peakMemory)))
	info.Field("used_memory_overhead", b.used-b.dataset)
	info.Field("used_memory_startup", server.StartupFootprint)
	info.Field("used_memory_dataset", b.dataset)
	info.Field("used_memory_dataset_perc", fmt.Sprintf("%.2f%%", percent(b.dataset, b.sinceStartup())))
	info.Size("maxmemory", s.Settings.MaxMemory)
	info.Field("mem_not_counted_for_evict", 0)
	info.Field("mem_clients_normal", b.clients)
	info.Field("mem_allocator", "jemalloc-model")
	info.Field("lazyfree_pending_objects", 0)
	info.Field("lazyfreed_objects", s.Stats.LazyFreed)
}

func (m *meter) stats(c *server.Call) error {
	s, w := c.Server, c.Reply
	b, all, fields := m.breakDown(s), w.Begin(), 10
	w.Field("peak.allocated").Int(m.peakMemory)
	w.Field("total.allocated").Int(b.used)
	w.Field("startup.allocated").Int(server.StartupFootprint)
	w.Field("clients.normal").Int(b.clients)
	for id, db := range s.Space.DBs {
		if db.Keys.Len() > 0 {
			w.Field(fmt.Sprint("db.", id)).Map(2)
			w.Field("overhead.hashtable.main").Int(mainOverhead(db))
			w.Field("overhead.hashtable.expires").Int(db.Expires.Overhead())
			fields++
		}
	}
	w.Field("overhead.total").Int(b.used - b.dataset)
	w.Field("keys.count").Int(b.keys)
	w.Field("keys.bytes-per-key").Int(min(b.keys, 1) * b.sinceStartup() / max(b.keys, 1))
	w.Field("dataset.bytes").Int(b.dataset)
	w.Field("dataset.percentage").Double(percent(b.dataset, b.sinceStartup()))
	w.Field("peak.percentage").Double(percent(b.used, m.peakMemory))
	w.EndMap(all, fields)
	return nil
}

func (m *meter) doctor(c *server.Call) error {
	b := m.breakDown(c.Server)
	report := fmt.Sprintf("%s in use, of which %s is data in %d keys. The peak was %s.\n",
		server.HumanSize(b.used), server.HumanSize(b.dataset), b.keys, server.HumanSize(m.peakMemory))
	return c.ReplyText(report + modelNote)
}
