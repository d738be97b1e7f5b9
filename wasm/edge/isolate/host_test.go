package isolate

import (
	"crypto/rand"
	"encoding/json"
	"iter"
	"maps"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/redglass/redglass/wasm/edge/wire"
)

// A testHost does what the TypeScript host does, with maps for storage and a clock that stands still.
type testHost struct {
	testing.TB
	Isolate
	now     time.Time
	tables  [CacheIndex + 1]table
	rows    int // written so far
	wakeAt  int64
	garbage int // live bytes that no model counts
}

type table map[uint32]map[int64][]byte

func (t table) Read(file uint32) (size int, chunks iter.Seq2[int64, []byte]) {
	offsets := slices.Sorted(maps.Keys(t[file]))
	for _, offset := range offsets {
		size = int(offset) + len(t[file][offset])
	}
	return size, func(yield func(int64, []byte) bool) {
		for _, offset := range offsets {
			if !yield(offset, t[file][offset]) {
				return
			}
		}
	}
}

func (h *testHost) Marked() int  { return h.used() + h.garbage }
func (h *testHost) InUse() int   { return h.Marked() }
func (h *testHost) Collect() int { return h.Marked() }

func start(t testing.TB, settings ...string) *testHost {
	h := &testHost{TB: t, now: time.Date(2030, 1, 1, 0, 0, 0, 0, time.UTC)}
	h.Heap, h.Entropy = h, func(b []byte) { _, _ = rand.Read(b) }
	for i := range h.tables {
		h.tables[i] = table{}
	}
	if !strings.HasPrefix(strings.Join(settings, ""), "shards") {
		settings = append(settings, "shards: 1")
	}
	h.send(0, wire.Event{Kind: wire.Configure, Head: strings.Join(settings, "\n")})
	return h
}

func (h *testHost) hibernate() { clear(h.objects[:]) }

func (h *testHost) wait(d time.Duration) { h.now = h.now.Add(d) }

// send returns the actions that are not about storage or alarms.
func (h *testHost) send(index int, e wire.Event) (others []wire.Action) {
	e.Now, h.Rows = h.now, h.tables[index]
	t := h.tables[index]
	for a := range (&wire.Outbox{Bytes: slices.Clone(h.Handle(index, e).Bytes)}).All() {
		switch a.Kind {
		case wire.Put:
			if h.rows++; t[a.ID] == nil {
				t[a.ID] = map[int64][]byte{}
			}
			t[a.ID][a.Number] = a.Body
		case wire.Delete:
			maps.DeleteFunc(t[a.ID], func(offset int64, _ []byte) bool { return offset >= a.Number })
		case wire.Unloaded:
			return append(h.send(index, wire.Event{Kind: wire.Open}), h.send(index, e)...)
		case wire.Again:
			others = append(others, h.send(index, wire.Event{Kind: wire.Continue})...)
		case wire.Wake:
			h.wakeAt = a.Number
		default:
			others = append(others, a)
		}
	}
	return others
}

// request posts commands, whose words are split at spaces, and returns the response or why it was undone.
func (h *testHost) request(path string, flags wire.Flags, commands ...string) string {
	var batch [][]string
	for _, command := range commands {
		batch = append(batch, strings.Split(command, " "))
	}
	body, _ := json.Marshal(batch)
	e := wire.Event{Kind: wire.Request, ID: uint32(flags), Head: path, Body: body}
	if h.shards == 1 {
		reply := h.send(0, e)[0]
		return reply.Head + string(reply.Body)
	}
	e.Kind = wire.Route
	forwards := h.send(0, e)
	plan := forwards[len(forwards)-1]
	parts := [][]byte{plan.Body}
	for _, f := range forwards[:len(forwards)-1] {
		reply := h.send(int(f.ID), wire.Event{Kind: wire.Run, ID: uint32(plan.Number), Body: f.Body})[0]
		if reply.Kind == wire.Abandoned {
			return reply.Head
		}
		parts = append(parts, []byte{byte(f.ID)}, reply.Body)
	}
	return h.send(0, wire.Event{Kind: wire.Merge, Body: wire.Pack(parts...)})[0].Head
}

func (h *testHost) do(commands ...string) string { return h.request("/pipeline", 0, commands...) }

func (h *testHost) expect(got, wantedPart string) {
	h.Helper()
	if !strings.Contains(got, wantedPart) {
		h.Errorf("got %.300q, want it to have %q", got, wantedPart)
	}
}
