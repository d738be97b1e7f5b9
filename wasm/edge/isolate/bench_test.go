package isolate

import (
	"encoding/json"
	"fmt"
	"math/rand/v2"
	"strings"
	"testing"

	"github.com/redglass/redglass/wasm/edge/wire"
)

// BenchmarkPipeline runs the Go of a REST request with no host, for profiling.
func BenchmarkPipeline(b *testing.B) {
	const batchSize, batches, keys = 100, 100, 10_000
	h, draws := start(b), rand.New(rand.NewPCG(1, 1))
	h.do("PING")
	for _, command := range []string{"SET key:%d " + strings.Repeat("x", 64), "GET key:%d"} {
		bodies := make([][]byte, batches)
		for i := range bodies {
			batch := make([][]string, batchSize)
			for j := range batch {
				batch[j] = strings.Fields(fmt.Sprintf(command, draws.IntN(keys)))
			}
			bodies[i], _ = json.Marshal(batch)
		}
		b.Run(command[:3], func(b *testing.B) {
			b.ReportAllocs()
			for i := range b.N {
				flags := wire.Flags(i%2) * wire.Base64
				h.Handle(0, wire.Event{Kind: wire.Request, ID: uint32(flags), Head: "/pipeline", Body: bodies[i%batches], Now: h.now})
			}
		})
	}
}
