package bench

import (
	"bytes"
	"fmt"
	"math/rand/v2"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strconv"
	"testing"
	"time"

	"github.com/redglass/redglass/engine/resp"
	"github.com/redglass/redglass/tests/servers"
)

// BenchmarkEngine runs the workloads with no host at all. It is the one to profile:
//
//	go test ./tests/bench -bench 'Engine/ZADD' -cpuprofile cpu.prof
func BenchmarkEngine(b *testing.B) {
	const batchSize, batches = 100, 1000
	for _, w := range workloads {
		b.Run(w.Name, func(b *testing.B) {
			node := newNode(b, time.Now())
			client := node.Session()
			for n := range w.Filled {
				client.Do(numbered(w.Fill, n)...)
			}
			if err := client.Do(numbered(w.Command, 0)...).Err(); err != nil {
				b.Fatal(err)
			}
			draws, requests := rand.New(rand.NewPCG(1, 1)), make([][]byte, batches)
			for i := range batches * batchSize {
				requests[i%batches] = resp.AppendCommand(requests[i%batches], numbered(w.Command, draws.IntN(keyspace))...)
			}
			b.ReportAllocs()
			b.ResetTimer()
			for i := 0; i*batchSize < b.N; i++ {
				client.Feed(requests[i%batches])
				node.Drain()
				client.Sent(len(client.Unsent()))
			}
		})
	}
}

// BenchmarkHooks runs BenchmarkEngine as it is, and with a Hook.On that is always false, so that the compiler drops
// every trace point.
func BenchmarkHooks(b *testing.B) {
	dir := b.TempDir()
	original, edited := filepath.Join(servers.Root(), "engine/trace/trace.go"), filepath.Join(dir, "trace.go")
	source, err := os.ReadFile(original)
	withoutHooks := regexp.MustCompile(`On\(\) bool \{.*\}`).ReplaceAll(source, []byte("On() bool { return false }"))
	if err != nil || bytes.Equal(source, withoutHooks) {
		b.Fatalf("cannot take the hooks out of %s: %v", original, err)
	}
	overlay := filepath.Join(dir, "overlay.json")
	writeFile(b, edited, withoutHooks)
	writeFile(b, overlay, fmt.Appendf(nil, `{"Replace": {%q: %q}}`, original, edited))
	with, without := filepath.Join(dir, "with"), filepath.Join(dir, "without")
	output(b, "go", "test", "-c", "-o", with, "./tests/bench")
	output(b, "go", "test", "-c", "-o", without, "-overlay", overlay, "./tests/bench")

	t := newTable(b, "Trace hooks with no observer (lower is better)", "ns a command", "without hooks", "under 1.02x")
	for _, w := range workloads {
		nanos := func(binary string) func() float64 {
			return func() float64 {
				count := fmt.Sprintf("%dx", 1_000_000/max(w.Cost, 1))
				report := words(string(output(b, binary, "-test.bench", "Engine/^"+w.Name+"$", "-test.benchtime", count)))
				value, err := strconv.ParseFloat(report[slices.Index(report, "ns/op")-1], 64)
				if err != nil {
					b.Fatal(err)
				}
				return value
			}
		}
		t.compare(w.Name, nanos(with), nanos(without))
	}
}
