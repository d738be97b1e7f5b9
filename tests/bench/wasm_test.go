package bench

import (
	"fmt"
	"slices"
	"testing"

	"github.com/redglass/redglass/tests/servers"
)

func BenchmarkLibrary(b *testing.B) {
	t := newTable(b, "npm library in Node, one awaited call at a time", "calls/s", "ioredis-mock",
		"1x on SET, GET and INCR, 2x on the rest, 10x as a geometric mean")
	for _, name := range words("SET GET INCR LPUSH HSET SADD ZADD EVAL") {
		if wanted(name) {
			rates := runScript[struct{ Ours, Theirs []float64 }](b, "library.mjs", map[string]any{"name": name, "rounds": *rounds})
			t.add(name, median(rates.Ours), median(rates.Theirs))
		}
	}
}

func BenchmarkRawInNode(b *testing.B)     { benchmarkRaw(b, "Node") }
func BenchmarkRawInChromium(b *testing.B) { benchmarkRaw(b, "Chromium") }

func benchmarkRaw(b *testing.B, platform string) {
	l := load{clients: 1, pipeline: 100, requests: 500_000}
	theirs := start(b, servers.Redis7)
	title := fmt.Sprintf("wasm in %s, batches of %d through raw (Redis pays for a loopback socket, and we do not)", platform, l.pipeline)
	t := newTable(b, title, "commands/s", "Redis 7.2.11", "geometric mean at least 1x")
	chosen := slices.DeleteFunc(slices.Clone(workloads), func(w workload) bool { return !wanted(w.Name) })
	rates := runScript[[][]float64](b, "raw.mjs", map[string]any{
		"platform": platform, "workloads": chosen, "keyspace": keyspace, "batch": l.pipeline, "requests": l.requests, "rounds": *rounds,
	})
	for i, w := range chosen {
		t.compare(w.Name, func() float64 { return median(rates[i]) }, func() float64 { return theirs.rate(w, l) })
	}
}

func BenchmarkFirstVisit(b *testing.B) {
	port := servers.FreePort(b)
	site := servers.Program(func() ([]string, error) { return []string{"dist/redglass", "serve"}, nil })
	process := site.Run(b, servers.Root(), "--port", port)
	process.AwaitPort(b, port)
	visit := runScript[struct{ Needed, Whole, Paint, Reply []float64 }](b, "visit.mjs", map[string]any{"url": "http://" + process.Addr, "rounds": *rounds})
	newTable(b, "First visit in Chromium, over loopback", "", "limit", "under each limit").add("Brotli KB to first reply", median(visit.Needed)/1000, 2000)
	new(table).add("with the offline copy, KB", median(visit.Whole)/1000, 2000)
	fmt.Printf("%-28s %14.1f\n", "frame painted, ms", median(visit.Paint))
	new(table).add("first reply, ms", median(visit.Reply), 1000)
}

func BenchmarkReopen(b *testing.B) {
	newTable(b, "Reloading the playground with stored keys, until it takes commands", "ms", "limit", "under each limit")
	for _, keys := range []int{100_000, 1_000_000} {
		times := runScript[[]float64](b, "reopen.mjs", map[string]any{"keys": keys, "rounds": *rounds})
		new(table).add(fmt.Sprint(keys, " keys"), median(times), float64(keys)/100)
	}
}
