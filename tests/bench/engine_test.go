package bench

import (
	"fmt"
	"math"
	"math/rand/v2"
	"path/filepath"
	"slices"
	"strconv"
	"testing"
	"time"

	"github.com/redglass/redglass/engine/resp"
)

// fastestLap is a metric that leaves out what else the machine was doing, and so shows a difference of one percent.
const fastestLap = "ns/op-at-best"

// BenchmarkEngine runs the workloads with no host at all. It is the one to profile:
//
//	go test ./tests/bench -bench 'Engine/ZADD' -cpuprofile cpu.prof
func BenchmarkEngine(b *testing.B) {
	const batchSize, batches, lapBatches = 100, 1000, 20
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
			fastest := time.Hour
			for i := 0; i*batchSize < b.N; {
				began := time.Now()
				for end := i + lapBatches; i < end; i++ {
					client.Feed(requests[i%batches])
					node.Drain()
					client.Sent(len(client.Unsent()))
				}
				fastest = min(fastest, time.Since(began))
			}
			b.ReportMetric(float64(fastest)/(lapBatches*batchSize), fastestLap)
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

// BenchmarkHooks runs BenchmarkEngine as it is, and with every trace point compiled out. Where the linker happens to put
// functions moves a case by up to a third, so each side is linked in several random orders, and its best counts.
func BenchmarkHooks(b *testing.B) {
	const layouts = 10
	var with, without []string
	link := func(layout int, tags string) string {
		binary := filepath.Join(b.TempDir(), "engine")
		output(b, "go", "test", "-c", "-o", binary, "-tags="+tags, fmt.Sprint("-ldflags=-randlayout=", 1+layout), "./tests/bench")
		return binary
	}
	for layout := range layouts {
		with, without = append(with, link(layout, "")), append(without, link(layout, "untraced"))
	}

	t := newTable(b, "Trace hooks with no observer (lower is better)", "ns a command, fastest lap", "without hooks", "under 1.02x")
	for _, w := range workloads {
		if !wanted(w.Name) {
			continue
		}
		ours, theirs := math.Inf(1), math.Inf(1)
		for layout := range layouts {
			ours, theirs = min(ours, w.fastestIn(b, with[layout])), min(theirs, w.fastestIn(b, without[layout]))
		}
		t.add(w.Name, ours, theirs)
	}
}

func (w workload) fastestIn(b *testing.B, binary string) float64 {
	count := fmt.Sprintf("%dx", 600_000/max(w.Cost, 1))
	report := words(string(output(b, binary, "-test.bench", "Engine$/^"+w.Name+"$", "-test.benchtime", count)))
	nanos, err := strconv.ParseFloat(report[slices.Index(report, fastestLap)-1], 64)
	if err != nil {
		b.Fatal(err)
	}
	return nanos
}
