package recorder

import (
	"io"
	"strconv"
	"strings"
	"testing"

	"github.com/redglass/redglass/ui/text"
	v "github.com/redglass/redglass/visualize"
)

// subjects are a command that builds a structure, one element a call, and one to watch in it.
var subjects = []struct{ view, build, watch string }{
	{"keyspace", "SET key:%d v", "TTL key:7"},
	{"dict", "HSET k field:%d v", "HGET k field:7"},
	{"skiplist", "ZADD k %d member:%d", "ZRANK k member:7"},
	{"quicklist", "RPUSH k element:%d", "LINDEX k -3"},
	{"sds", "APPEND k x", "SETRANGE k 7 y"},
	{"bitmap", "SETBIT k %d0 1", "GETBIT k 70"},
	{"stream", "XADD k 1%d-1 f v", "XRANGE k 17 + COUNT 1"},
	{"hll", "PFADD k %d", "PFADD k 7"},
	{"bloom", "BF.ADD k %d", "BF.EXISTS k 7"},
}

func built(t testing.TB, build string, size int) bench {
	b := newBench(t, 1)
	b.quietly(1, "CONFIG SET hash-max-listpack-entries 0 zset-max-listpack-entries 0 list-max-listpack-size 8")
	b.quietly(size, build)
	return b
}

// BenchmarkFrame times a command with all its frames, and the SVG of its last.
func BenchmarkFrame(b *testing.B) {
	for _, s := range subjects {
		for _, size := range []int{10, 1_000_000} {
			b.Run(s.view+"/"+strconv.Itoa(size), func(b *testing.B) {
				node := built(b, s.build, size)
				var frames []*v.Frame
				b.Run("record", func(b *testing.B) {
					drawn := 0
					for b.Loop() {
						frames = node.record(s.watch).Frames
						drawn += len(frames)
					}
					b.ReportMetric(float64(b.Elapsed().Nanoseconds())/float64(drawn), "ns/frame")
					b.ReportMetric(float64(len(frames)), "frames")
				})
				b.Run("svg", func(b *testing.B) {
					frames, renderer := node.record(s.watch).Frames, v.Renderer{Words: text.English.Spans}
					last := frames[len(frames)-1]
					for b.Loop() {
						_ = renderer.SVG(last).Render(io.Discard)
					}
					var svg strings.Builder
					_ = renderer.SVG(last).Render(&svg)
					b.ReportMetric(float64(svg.Len()), "svg-bytes")
					b.ReportMetric(float64(len(last.Shapes)), "shapes")
				})
			})
		}
	}
}

func TestLargeStructuresStayLegible(t *testing.T) {
	for _, s := range subjects {
		b := built(t, s.build, 20_000)
		for _, b.Width = range []int{v.MinWidth, v.MaxWidth} {
			recording := b.record(s.watch)
			if len(recording.Frames) == 0 {
				t.Fatalf("%s has no frames", s.watch)
			}
			for _, f := range append(recording.Frames, b.Still(0, recording.Key, v.Window{View: s.view, At: 1 << 62, Open: 1 << 62})) {
				checkLegible(t, f)
			}
		}
	}
}

// BenchmarkLongCommand times a script whose steps are far past the cap, and so are only counted.
func BenchmarkLongCommand(b *testing.B) {
	for _, call := range []string{"'SET',i,i", "'HSET','k',i,i", "'ZADD','k',i,i"} {
		for _, watched := range []bool{false, true} {
			b.Run(call+"/watched="+strconv.FormatBool(watched), func(b *testing.B) {
				for b.Loop() {
					node := newBench(b, 1)
					if watched {
						node.node.Trace.Attach(node.Recorder)
					}
					node.session.Do("EVAL", "for i=1,20000 do redis.call("+call+") end", "0")
				}
			})
		}
	}
}
