// Package isolate is all the Go of one Workers isolate: the router, and the objects that happen to run there.
//
// They share one wasm instance, so the heap that it measures is the memory that they really use together, and what one
// frees another can have. Any object may be dropped between two events, as hibernation would drop it.
package isolate

import (
	"errors"
	"iter"
	"strconv"

	"github.com/redglass/redglass/engine/config"
	"github.com/redglass/redglass/wasm/edge/durable"
	"github.com/redglass/redglass/wasm/edge/httpcache"
	"github.com/redglass/redglass/wasm/edge/router"
	"github.com/redglass/redglass/wasm/edge/shard"
	"github.com/redglass/redglass/wasm/edge/wire"
)

// CacheIndex stands for the HTTP cache where other numbers stand for shards.
const CacheIndex = router.MaxShards

type object interface {
	Handle(wire.Event) error
	Used() int
}

type resident struct {
	object
	// lastUsed is in Unix milliseconds.
	lastUsed int64
}

// An Isolate takes the host's events.
type Isolate struct {
	// Rows are those of the object whose event is being handled.
	Rows    durable.Rows
	Entropy func([]byte)
	Heap    Heap

	out      wire.Outbox
	settings wire.Fields
	shards   int
	router   *router.Router
	objects  [CacheIndex + 1]resident
	budget
}

// Handle returns the actions for an event, which are good until the next. index is the object that it is for, if any.
func (i *Isolate) Handle(index int, e wire.Event) *wire.Outbox {
	lastOutput := len(i.out.Bytes)
	i.out.Clear()
	var err error
	if e.Kind == wire.Continue {
		i.expect(lastOutput)
	}
	switch e.Kind {
	case wire.Expect:
		if wire.EventKind(e.ID) == wire.Deal {
			i.makeRoom(-1, 2*e.Number)
		}
		i.expect(e.Number)
	case wire.Configure:
		i.settings = wire.ParseFields(e.Head)
		i.shards, err = strconv.Atoi(i.settings.Get("shards"))
		i.objects, i.router, i.budget = [CacheIndex + 1]resident{}, nil, budget{room: Budget * 3 / 4}
	case wire.Route, wire.Merge, wire.Locate, wire.Deal:
		err = i.route(e)
	default:
		if err = i.deliver(index, e); err != nil {
			i.objects[index] = resident{}
			i.Heap.Collect() // it may have failed for its size, and is about to be loaded again
		}
	}
	if err != nil {
		failure, ok := errors.AsType[*wire.Failure](err)
		if !ok {
			failure = &wire.Failure{Status: wire.StatusServerError, Text: "ERR cannot start: " + err.Error()}
		}
		i.out.Clear()
		i.out.Add(wire.Action{Kind: wire.Abandoned, ID: failure.Connection, Number: int64(failure.Status), Head: failure.Text})
	}
	return &i.out
}

func (i *Isolate) route(e wire.Event) (err error) {
	if i.router == nil {
		var seed [32]byte
		i.Entropy(seed[:])
		if i.router, err = router.New(i.shards, seed, &i.out); err != nil {
			return err
		}
	}
	switch e.Kind {
	case wire.Route:
		i.router.Route(e)
	case wire.Merge:
		i.router.Merge(e)
	case wire.Locate:
		i.router.Locate(e.Body)
	default:
		i.router.Deal(e)
	}
	return nil
}

func (i *Isolate) deliver(index int, e wire.Event) error {
	r := &i.objects[index]
	r.lastUsed = e.Now.UnixMilli()
	switch {
	case e.Kind == wire.Open:
		r.object = nil
		opened, err := i.open(index, e)
		if err == nil {
			r.object = opened
			i.makeRoom(index, 0)
		}
		return err
	case r.object == nil:
		i.out.Add(wire.Action{Kind: wire.Unloaded})
		return nil
	}
	if e.Kind == wire.Import {
		return i.importFile(index, e)
	}
	i.allot(index, e)
	return r.Handle(e)
}

func (i *Isolate) open(index int, e wire.Event) (object, error) {
	in := durable.Surroundings{Rows: carefulRows{i, index}, Out: &i.out, Now: e.Now, Entropy: i.Entropy}
	if index == CacheIndex {
		return httpcache.Open(in, httpcache.Options{
			Origin: i.settings.Get("origin"), Prefix: i.settings.Get("prefix"), Tokens: i.settings.All("token"),
		})
	}
	options := shard.Options{Index: index, Shards: i.shards}
	for _, setting := range i.settings.Without("shards", "origin", "prefix", "token") {
		options.Settings = append(options.Settings, config.Pair(setting))
	}
	return shard.Open(in, options, wire.Unpack(e.Body))
}

// carefulRows make room for a file before it is read.
type carefulRows struct {
	*Isolate
	index int
}

func (r carefulRows) Read(file uint32) (int, iter.Seq2[int64, []byte]) {
	size, chunks := r.Rows.Read(file)
	r.makeRoom(r.index, size)
	r.expect(size)
	return size, chunks
}
