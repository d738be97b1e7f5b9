package stream

import (
	"cmp"
	"errors"
	"fmt"

	"github.com/redglass/redglass/engine/listpack"
)

// AdoptNode adds a copy of a stored node, which may come from anywhere, after the others.
//
// To load a stream, adopt its nodes in order and then its History. Then, for each group, call CreateGroup, AdoptPending
// for each of its pending entries, CreateConsumer and AssignPending for each consumer, and [Group.Check].
func (s *Stream) AdoptNode(master ID, data []byte) error {
	pack, positions, err := listpack.LoadIndexed(data, make([]uint32, 1024))
	if err != nil {
		return err
	}
	n := &Node{master: master, pack: pack}
	first, last, err := n.check(positions, s.LastID)
	if err != nil {
		return err
	}
	if s.tail != nil && !s.tail.master.Less(master) {
		return errors.New("stream: the nodes are out of order")
	}
	s.quietly(func() { s.linkNode(n) })
	live, _ := n.Count()
	s.length, s.firstID, s.LastID = s.length+live, cmp.Or(s.firstID, first), last
	return nil
}

// AdoptHistory sets the History of a stream whose nodes have all been adopted.
func (s *Stream) AdoptHistory(history History) error {
	if history.LastID.Less(s.LastID) {
		return fmt.Errorf("stream: entry %v is past the last ID", s.LastID)
	}
	s.History = history
	return nil
}

// AdoptPending adds a stored pending entry, which has no owner until AssignPending gives it one.
func (g *Group) AdoptPending(id ID, deliveryTime, deliveryCount int64) error {
	if g.Pending().Get(id) != nil {
		return fmt.Errorf("stream: entry %v is pending twice", id)
	}
	p := g.addPending(id)
	p.DeliveryTime, p.DeliveryCount = deliveryTime, deliveryCount
	return nil
}

// AssignPending gives an adopted pending entry its owner.
func (g *Group) AssignPending(id ID, c *Consumer) error {
	if p := g.Pending().Get(id); p == nil || p.owner != nil {
		return fmt.Errorf("stream: entry %v is not pending in the group, or is held twice", id)
	}
	g.hold(id, c)
	return nil
}

// Clone returns a copy that shares nothing with s but the hook.
func (s *Stream) Clone() *Stream {
	clone := New(s.hook)
	clone.History, clone.length, clone.firstID = s.History, s.length, s.firstID
	s.quietly(func() {
		for n := range s.nodes.All() {
			clone.linkNode(&Node{master: n.master, pack: n.pack.Clone()})
		}
		for g := range s.Groups() {
			g.copyTo(clone.CreateGroup(g.Name, g.LastID, g.EntriesRead))
		}
	})
	return clone
}

func (g *Group) copyTo(clone *Group) {
	for c := range g.Consumers() {
		twin := clone.CreateConsumer(c.Name, c.SeenTime)
		twin.ActiveTime = c.ActiveTime
		for p := range c.pending.All() {
			clone.Claim(p.ID, twin, p.DeliveryTime, p.DeliveryCount)
		}
	}
}
