package rdb

import (
	"github.com/redglass/redglass/engine/stream"
)

type streamNode struct {
	master stream.ID
	pack   []byte
}

func (w *Writer) stream(s *stream.Stream) Rest {
	nodes := make([]streamNode, 0, s.Tree().Len())
	for n := range s.Tree().All() {
		nodes = append(nodes, streamNode{n.Master(), n.Listpack().Freeze()})
	}
	w.count(len(nodes))
	state := w.Sibling()
	state.streamState(s)
	return &frozenNodes[streamNode]{nodes, w.streamNode, func() { w.Buf = append(w.Buf, state.Buf...) }}
}

func (w *Writer) streamNode(n streamNode) {
	w.string(n.master.Key())
	w.string(n.pack)
}

func (w *Writer) id(id stream.ID) {
	w.length(id.Ms)
	w.length(id.Seq)
}

func (w *Writer) streamState(s *stream.Stream) {
	w.count(s.Len())
	w.id(s.LastID)
	w.id(s.FirstID())
	w.id(s.MaxDeletedID)
	w.length(uint64(s.EntriesAdded))
	w.count(s.GroupCount())
	for g := range s.Groups() {
		w.string(g.Name)
		w.id(g.LastID)
		w.length(uint64(g.EntriesRead))
		w.count(g.Pending().Len())
		for p := range g.Pending().All() {
			w.Buf = append(w.Buf, p.ID.Key()...)
			w.int64(p.DeliveryTime)
			w.length(uint64(p.DeliveryCount))
		}
		w.count(g.ConsumerCount())
		for c := range g.Consumers() {
			w.consumer(c)
		}
	}
}

func (w *Writer) consumer(c *stream.Consumer) {
	w.string(c.Name)
	w.int64(c.SeenTime)
	w.int64(c.ActiveTime)
	w.count(c.Pending().Len())
	for p := range c.Pending().All() {
		w.Buf = append(w.Buf, p.ID.Key()...)
	}
}

func (v *values) id() stream.ID { return stream.ID{Ms: v.length(), Seq: v.length()} }

func (v *values) rawID() stream.ID {
	return stream.IDOfKey([stream.KeySize]byte(v.fixed(stream.KeySize)))
}

// stream reads any of the five layouts, each of which adds to the one before.
func (v *values) stream(tag Tag) *stream.Stream {
	start, s := v.pos, stream.New(v.env.Trace)
	v.each(v.count(), func() {
		if start, key := v.pos, v.string(); len(key) != stream.KeySize {
			v.failAt(start, "the key of a stream node is not an ID")
		} else {
			v.check(start, s.AdoptNode(stream.IDOfKey([stream.KeySize]byte(key)), v.string()))
		}
	})
	v.skipLengths(1) // the length, which the nodes have told
	history := stream.History{LastID: v.id(), EntriesAdded: int64(s.Len())}
	if tag >= TagStream2 {
		v.skipLengths(2) // likewise the first ID
		history.MaxDeletedID, history.EntriesAdded = v.id(), int64(v.length())
	}
	v.check(start, s.AdoptHistory(history))
	v.each(v.count(), func() { v.group(s, tag) })
	if tag >= TagStream4 {
		v.skipProducers()
	}
	return s
}

func (v *values) group(s *stream.Stream, tag Tag) {
	name, lastID := v.string(), v.id()
	if s.Group(name) != nil {
		v.fail("a stream has two groups of one name")
		return
	}
	g := s.CreateGroup(name, lastID, s.EntriesUpTo(lastID))
	if tag >= TagStream2 {
		g.EntriesRead = int64(v.length())
	}
	v.each(v.count(), func() { v.check(v.pos, g.AdoptPending(v.rawID(), v.int64(), int64(v.length()))) })
	v.each(v.count(), func() { v.consumer(g, tag) })
	if tag >= TagStream5 {
		v.each(v.count(), func() { v.check(v.pos, g.AssignPending(v.rawID(), nobody(g))) })
	}
	v.check(v.pos, g.Check())
}

// nobody returns the consumer that stands for none. It holds the entries that Redis 8.8's XNACK took from their owners.
func nobody(g *stream.Group) *stream.Consumer {
	if c := g.Consumer(nil); c != nil {
		return c
	}
	return g.CreateConsumer(nil, 0)
}

func (v *values) consumer(g *stream.Group, tag Tag) {
	name := v.string()
	if g.Consumer(name) != nil {
		v.fail("a group has two consumers of one name")
		return
	}
	c := g.CreateConsumer(name, v.int64())
	if c.ActiveTime = c.SeenTime; tag >= TagStream3 {
		c.ActiveTime = v.int64()
	}
	v.each(v.count(), func() { v.check(v.pos, g.AssignPending(v.rawID(), c)) })
}

// skipProducers passes over what Redis 8.6 remembers for a few minutes to make XADD idempotent.
func (v *values) skipProducers() {
	v.skipLengths(2) // how long and how many to remember
	v.each(v.count(), func() {
		v.string()
		v.each(v.count(), func() { _, _ = v.string(), v.id() })
	})
	v.skipLengths(2) // two counters
}
