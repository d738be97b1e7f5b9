package stream

import (
	"bytes"
	"iter"

	"github.com/redglass/redglass/engine/rax"
)

// Never is the ActiveTime of a consumer that has not yet been given an entry.
const Never = -1

// A Group hands each entry of a stream to one of its consumers, and remembers it until it is acknowledged.
type Group struct {
	Name []byte
	// LastID is the last entry that was handed out.
	LastID ID
	// EntriesRead is how many entries the stream had ever been given up to LastID, or Unknown.
	EntriesRead int64

	stream    *Stream
	pending   *rax.Tree[*Pending]
	consumers *rax.Tree[*Consumer]
}

// A Consumer is one reader in a group. Its times are in Unix milliseconds.
type Consumer struct {
	Name []byte
	// SeenTime is when it last asked for entries, and ActiveTime when it last got one.
	SeenTime, ActiveTime int64

	pending *rax.Tree[*Pending]
}

// A Pending records an entry that was delivered and not yet acknowledged.
type Pending struct {
	ID            ID
	DeliveryTime  int64
	DeliveryCount int64

	owner *Consumer
}

// Owner returns the consumer that has to acknowledge the entry.
func (p *Pending) Owner() *Consumer { return p.owner }

// A PendingList reads the pending entries of a group or of one consumer.
type PendingList struct{ tree *rax.Tree[*Pending] }

// Pending returns the entries that any consumer of the group holds.
func (g *Group) Pending() PendingList { return PendingList{g.pending} }

// Pending returns the entries that the consumer holds.
func (c *Consumer) Pending() PendingList { return PendingList{c.pending} }

// Len returns the number of entries.
func (l PendingList) Len() int { return l.tree.Len() }

// All yields the entries in order. The list must not change meanwhile.
func (l PendingList) All() iter.Seq[*Pending] { return l.tree.All() }

// From is All from the first entry at or after id.
func (l PendingList) From(id ID) iter.Seq[*Pending] { return l.tree.Ascend(id.Key()) }

// Get returns the entry that has id, or nil.
func (l PendingList) Get(id ID) *Pending {
	p, _ := l.tree.Get(id.Key())
	return p
}

// Ceiling returns the first entry at or after id, or nil.
func (l PendingList) Ceiling(id ID) *Pending {
	p, _ := l.tree.Ceiling(id.Key())
	return p
}

// After returns the first entry above id, or nil.
func (l PendingList) After(id ID) *Pending {
	if next, ok := id.Next(); ok {
		return l.Ceiling(next)
	}
	return nil
}

// Last returns the entry with the highest ID, or nil.
func (l PendingList) Last() *Pending {
	p, _ := l.tree.Floor(MaxID().Key())
	return p
}

// GroupCount returns the number of groups.
func (s *Stream) GroupCount() int { return s.groups.Len() }

// Groups yields the groups in the order of their names.
func (s *Stream) Groups() iter.Seq[*Group] { return s.groups.All() }

// Group returns the group that has name, or nil.
func (s *Stream) Group(name []byte) *Group {
	g, _ := s.groups.Get(name)
	return g
}

// CreateGroup adds a group that will read the entries after lastID. It returns nil if the name is taken.
func (s *Stream) CreateGroup(name []byte, lastID ID, entriesRead int64) *Group {
	if s.Group(name) != nil {
		return nil
	}
	g := &Group{bytes.Clone(name), lastID, entriesRead, s, rax.New[*Pending](nil), rax.New[*Consumer](nil)}
	s.groups.Put(name, g)
	s.footprint += g.footprint()
	s.treeNodes += g.treeNodes()
	if s.hook.On() {
		s.hook.Emit(GroupCreated{s, g})
	}
	return g
}

// DestroyGroup removes a group with its consumers and pending entries.
func (s *Stream) DestroyGroup(g *Group) {
	if s.hook.On() {
		s.hook.Emit(GroupDestroying{s, g})
	}
	s.groups.Delete(g.Name)
	s.footprint -= g.footprint()
	s.treeNodes -= g.treeNodes()
}

func (g *Group) footprint() int {
	total := groupFootprint + g.pending.Footprint() + g.pending.Len()*pendingFootprint
	for c := range g.Consumers() {
		total += c.footprint()
	}
	return total
}

func (g *Group) treeNodes() int {
	total := g.pending.Nodes()
	for c := range g.Consumers() {
		total += c.pending.Nodes()
	}
	return total
}

func (c *Consumer) footprint() int { return consumerFootprint + len(c.Name) + c.pending.Footprint() }

// MoveTo makes the group read on from after lastID.
func (g *Group) MoveTo(lastID ID, entriesRead int64) {
	from := g.LastID
	g.LastID, g.EntriesRead = lastID, entriesRead
	if s := g.stream; s.hook.On() {
		s.hook.Emit(GroupMoved{s, g, from})
	}
}

// ConsumerCount returns the number of consumers.
func (g *Group) ConsumerCount() int { return g.consumers.Len() }

// Consumers yields the consumers in the order of their names.
func (g *Group) Consumers() iter.Seq[*Consumer] { return g.consumers.All() }

// Consumer returns the consumer that has name, or nil.
func (g *Group) Consumer(name []byte) *Consumer {
	c, _ := g.consumers.Get(name)
	return c
}

// CreateConsumer adds a consumer. It returns nil if the name is taken.
func (g *Group) CreateConsumer(name []byte, now int64) *Consumer {
	if g.Consumer(name) != nil {
		return nil
	}
	s, c := g.stream, &Consumer{bytes.Clone(name), now, Never, rax.New[*Pending](nil)}
	g.consumers.Put(name, c)
	s.footprint += c.footprint()
	s.treeNodes += c.pending.Nodes()
	if s.hook.On() {
		s.hook.Emit(ConsumerCreated{s, g, c})
	}
	return c
}

// DeleteConsumer removes a consumer. Its pending entries are forgotten, not handed to another.
func (g *Group) DeleteConsumer(c *Consumer) {
	s := g.stream
	if s.hook.On() {
		s.hook.Emit(ConsumerDeleting{s, g, c})
	}
	for p := range c.pending.All() {
		remove(s, g.pending, p.ID.Key())
	}
	g.consumers.Delete(c.Name)
	s.footprint -= c.footprint() + c.pending.Len()*pendingFootprint
	s.treeNodes -= c.pending.Nodes()
}

// Deliver moves the group on to id, the next live entry after its LastID. Unless noAck, c then holds it as pending.
func (g *Group) Deliver(id ID, c *Consumer, now int64, noAck bool) (p *Pending) {
	g.advance(id)
	if !noAck {
		p = g.hold(id, c)
		p.DeliveryTime, p.DeliveryCount, c.ActiveTime = now, 1, now
	}
	if s := g.stream; s.hook.On() {
		s.hook.Emit(Delivered{s, g, c, id, p})
	}
	return p
}

// Claim makes c the holder of id, whether or not it was pending before.
func (g *Group) Claim(id ID, c *Consumer, deliveryTime, deliveryCount int64) *Pending {
	s := g.stream
	var from *Consumer
	if s.hook.On() {
		if before := g.Pending().Get(id); before != nil {
			from = before.owner
		}
	}
	p := g.hold(id, c)
	p.DeliveryTime, p.DeliveryCount = deliveryTime, deliveryCount
	if s.hook.On() {
		s.hook.Emit(Claimed{s, g, p, from})
	}
	return p
}

func (g *Group) hold(id ID, c *Consumer) *Pending {
	p := g.Pending().Get(id)
	if p == nil {
		p = g.addPending(id)
	}
	if p.owner != c {
		if p.owner != nil {
			remove(g.stream, p.owner.pending, id.Key())
		}
		p.owner = c
		put(g.stream, c.pending, id.Key(), p)
	}
	return p
}

func (g *Group) addPending(id ID) *Pending {
	p := &Pending{ID: id}
	put(g.stream, g.pending, id.Key(), p)
	g.stream.footprint += pendingFootprint
	return p
}

// Acknowledge forgets that id is pending, and reports whether it was. The entry itself stays in the stream.
func (g *Group) Acknowledge(id ID) bool {
	s := g.stream
	p, found := remove(s, g.pending, id.Key())
	if !found {
		return false
	}
	remove(s, p.owner.pending, id.Key())
	s.footprint -= pendingFootprint
	if s.hook.On() {
		s.hook.Emit(Acknowledged{s, g, p})
	}
	return true
}
