package bench

import (
	"bytes"
	"encoding/csv"
	"fmt"
	"path/filepath"
	"strconv"
	"testing"

	"github.com/redglass/redglass/tests/servers"
)

// load is how redis-benchmark presses on a server.
type load struct{ clients, pipeline, requests int }

var (
	unpipelined = load{clients: 50, pipeline: 1, requests: 100_000}
	pipelined   = load{clients: 50, pipeline: 16, requests: 800_000}
)

// rate returns the requests a second that redis-benchmark gets from the server.
func (p *peer) rate(w workload, l load) float64 {
	p.do("FLUSHALL")
	p.fill(w.Filled, func(n int) []string { return numbered(w.Fill, n) })
	p.do(numbered(w.Command, 0)...) // fails on a command that the server lacks
	flags := fmt.Sprintf("--csv -p %s -r %d -c %d -P %d -n %d", p.Port, keyspace, l.clients, l.pipeline, l.requests/max(w.Cost, 1))
	report := output(p.b, servers.Tool(p.b, "redis-benchmark"), append(words(flags), w.Command...)...)
	lastLine := report[bytes.LastIndexByte(bytes.TrimSpace(report), '\n')+1:]
	fields, err := csv.NewReader(bytes.NewReader(lastLine)).Read()
	if err != nil {
		p.b.Fatal(err)
	}
	rate, err := strconv.ParseFloat(fields[1], 64)
	if err != nil {
		p.b.Fatal(err)
	}
	return rate
}

func BenchmarkNative(b *testing.B) {
	ours, theirs := start(b, servers.Redglass), start(b, servers.Redis7)
	t := newTable(b, "Native server under redis-benchmark, 50 clients", "requests/s", "Redis 7.2.11",
		"geometric mean at least 1x, nothing under 0.6x")
	for _, l := range []load{unpipelined, pipelined} {
		for _, w := range workloads {
			t.compare(fmt.Sprintf("%s, pipeline %d", w.Name, l.pipeline),
				func() float64 { return ours.rate(w, l) }, func() float64 { return theirs.rate(w, l) })
		}
	}
}

func BenchmarkMiniredis(b *testing.B) {
	binary := filepath.Join(b.TempDir(), "miniredis")
	output(b, "go", "build", "-C", "tests/bench/miniredis", "-o", binary, ".")
	ours, theirs := start(b, servers.Redglass), start(b, func() ([]string, error) { return []string{binary}, nil })
	t := newTable(b, "Native server under redis-benchmark, 50 clients, pipeline 16", "requests/s", "miniredis 2.40",
		"at least 2x on each")
	short := pipelined
	short.requests = 32_000 // miniredis copies a list on each push, and sorts a set on each read
	for _, w := range workloads {
		w.Filled = min(w.Filled, 1000)
		t.compare(w.Name, func() float64 { return ours.rate(w, short) }, func() float64 { return theirs.rate(w, short) })
	}
}
