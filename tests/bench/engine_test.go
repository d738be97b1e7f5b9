package bench

import (
	"fmt"
	"math/rand/v2"
	"path/filepath"
	"slices"
	"strconv"
	"testing"
	"time"

	"github.com/redglass/redglass/engine/resp"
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

// BenchmarkEngineWidely is BenchmarkEngine for the cases of the Families row.
func BenchmarkEngineWidely(b *testing.B) {
	for _, f := range readFamilies(b, "testdata/families.txt") {
		client := newNode(b, time.Now()).Session()
		for _, command := range f.Setup {
			client.Do(command...)
		}
		for _, c := range f.Cases {
			draws, requests := rand.New(rand.NewPCG(1, 1)), make([][]byte, 100)
			for i := range requests {
				requests[i] = encode(expand(b, c.template, draws))
			}
			b.Run(c.Name, func(b *testing.B) {
				for i := 0; b.Loop(); i++ {
					client.Feed(requests[i%len(requests)])
					client.TakeOutput()
				}
			})
		}
	}
}

// BenchmarkHooks runs BenchmarkEngine as it is, and with every trace point compiled out.
func BenchmarkHooks(b *testing.B) {
	with, without := filepath.Join(b.TempDir(), "with"), filepath.Join(b.TempDir(), "without")
	output(b, "go", "test", "-c", "-o", with, "./tests/bench")
	output(b, "go", "test", "-c", "-o", without, "-tags", "untraced", "./tests/bench")

	t := newTable(b, "Trace hooks with no observer (lower is better)", "ns a command", "without hooks", "under 1.02x")
	for _, w := range workloads {
		nanos := func(binary string) func() float64 {
			return func() float64 {
				count := fmt.Sprintf("%dx", 1_000_000/max(w.Cost, 1))
				report := words(string(output(b, binary, "-test.bench", "Engine$/^"+w.Name+"$", "-test.benchtime", count)))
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
