package isolate

import (
	"runtime"
	"runtime/metrics"

	"github.com/redglass/redglass/wasm/edge/httpcache"
	"github.com/redglass/redglass/wasm/edge/shard"
	"github.com/redglass/redglass/wasm/edge/wire"
)

// An isolate has 128 MB for JavaScript and wasm together, and linear memory never shrinks.
const (
	// Budget is what may stay live in the heap: data, scripts, Lua, connections, buffers and the HTTP cache.
	Budget = 32 << 20
	// Ceiling is what the collector holds the heap to. The difference is for garbage, a request, or a log that is loading.
	Ceiling = 60 << 20

	// An object that has been quiet for this many milliseconds has hibernated, and may since have woken elsewhere.
	goneAfter = 300_000
)

// A Heap tells how many bytes are live.
type Heap interface {
	// Marked is what the last collection found, which includes whatever was made while it ran.
	Marked() int
	// InUse includes the garbage.
	InUse() int
	// Collect finds out exactly, which takes time.
	Collect() int
}

// GoHeap is the heap of this program.
type GoHeap struct {
	sample [1]metrics.Sample
}

// Marked implements [Heap].
func (h *GoHeap) Marked() int { return h.read("/gc/heap/live:bytes") }

// InUse implements [Heap].
func (h *GoHeap) InUse() int { return h.read("/memory/classes/heap/objects:bytes") }

func (h *GoHeap) read(metric string) int {
	h.sample[0].Name = metric
	metrics.Read(h.sample[:])
	return int(h.sample[0].Value.Uint64())
}

// Collect implements [Heap].
func (h *GoHeap) Collect() int {
	runtime.GC()
	return h.Marked()
}

// A node checks its limit before each command, against a model of Redis's memory, which is cheap to ask. The budget
// turns real bytes into that limit: now and then it measures the heap, and sees what a modelled byte really costs.
type budget struct {
	// room is how many modelled bytes all objects may hold together.
	room int
	// These are as of the last measurement. traffic counts the bytes of events since then.
	measuredUse, marked, traffic int
	// nextLook is the sum of traffic and modelled bytes at which to ask the heap again.
	nextLook int
}

func (i *Isolate) used() (total int) {
	for _, r := range i.objects {
		if r.object != nil {
			total += r.Used()
		}
	}
	return total
}

// expect collects the garbage before work on that many bytes, if it would not fit otherwise. The collector paces itself
// for small steps, and a few large allocations outrun it.
func (i *Isolate) expect(bytes int) {
	const copies = 12
	if i.Heap.InUse()+copies*bytes > Ceiling {
		i.Heap.Collect()
	}
}

// allot gives a shard its limit for one event.
func (i *Isolate) allot(index int, e wire.Event) {
	const leastEvent = 1 << 10
	i.traffic += max(len(e.Body), leastEvent)
	total := i.used()
	if i.isInDoubt(total, len(e.Body)) {
		i.measure(e)
		total = i.used()
	}
	s, ok := i.objects[index].object.(*shard.Shard)
	if !ok {
		return
	}
	others, room := total-s.Used(), i.room-i.reserved()
	if s.Evicts() {
		// A shard that came late takes a little more than there is, and the others evict when their turn comes.
		others = min(others, room-room/(4*i.shards))
	}
	s.Limit(room - others)
}

// reserved is what the HTTP cache has not yet used of its part. That is set aside, so that visitors can never crowd out
// Redis data.
func (i *Isolate) reserved() int {
	switch cache := i.objects[CacheIndex]; {
	case !i.settings.Has("origin"):
		return 0
	case cache.object == nil:
		return httpcache.Capacity
	default:
		return max(httpcache.Capacity-cache.Used(), 0)
	}
}

// importFile lets a file of unknown make-up be read, and undoes that if it turns out not to fit.
func (i *Isolate) importFile(index int, e wire.Event) error {
	s, limit := i.objects[index].object.(*shard.Shard), Budget+Budget/16
	if wire.Flags(e.ID)&wire.Replace != 0 {
		i.makeRoom(index, Ceiling) // what the other shards hold is about to go
	}
	limit -= i.reserved()
	s.Limit(limit + limit/8 - (i.used() - s.Used()))
	if err := s.Handle(e); err != nil {
		return err
	}
	if i.measure(e); i.marked-len(e.Body)-cap(i.out.Bytes) > limit {
		return &wire.Failure{Status: wire.StatusTooLarge, Text: "OOM the file holds more data than there is memory for"}
	}
	return nil
}

// isInDoubt reports whether the model may have drifted from the heap at a time when that matters.
func (i *Isolate) isInDoubt(total, incoming int) bool {
	const slack = Budget / 32
	nearlyFull := total+i.reserved()+4*incoming+slack > i.room
	if nearlyFull && (total > i.measuredUse+slack || total < i.measuredUse-slack || i.traffic > 4*Budget) {
		return true
	}
	const bytesPerLook = 64 << 10
	if i.traffic+total < i.nextLook {
		return false
	}
	i.nextLook = i.traffic + total + bytesPerLook
	marked := i.Heap.Marked()
	return marked != i.marked && (marked > Budget+Budget/4 || marked > Budget && total > i.measuredUse+slack)
}

func (i *Isolate) measure(e wire.Event) {
	for index, r := range i.objects {
		if e.Now.UnixMilli()-r.lastUsed > goneAfter {
			i.objects[index] = resident{}
		}
	}
	i.marked, i.measuredUse, i.traffic, i.nextLook = i.Heap.Collect(), i.used(), 0, 0
	live := i.marked - len(e.Body)
	// Little data says little about the cost of more, and what is not data does not grow with it.
	const prior, fixed = 4 << 20, 1 << 20
	cost := min(max(float64(live-fixed+prior)/float64(i.measuredUse+prior), 1), 3)
	i.room = i.measuredUse + int(float64(Budget-live)/cost)
}

// makeRoom drops the objects that were used longest ago, while they and wanted more bytes are far over the budget.
// That happens when shards that grew apart are placed together. They then take turns, which is slow but loses nothing.
func (i *Isolate) makeRoom(keep, wanted int) {
	for i.used()+wanted > Budget+Budget/4 {
		oldest := -1
		for index, r := range i.objects {
			if index != keep && r.object != nil && (oldest < 0 || r.lastUsed < i.objects[oldest].lastUsed) {
				oldest = index
			}
		}
		if oldest < 0 {
			return
		}
		i.objects[oldest] = resident{}
	}
}
