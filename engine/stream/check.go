package stream

import (
	"cmp"
	"errors"
	"fmt"

	"github.com/redglass/redglass/engine/listpack"
)

// Check returns an error if an invariant of the package comment is broken.
func (s *Stream) Check() (err error) {
	footprint, treeNodes := headerFootprint+s.nodes.Footprint(), s.nodes.Nodes()
	s.quietly(func() {
		err = errors.Join(s.nodes.Check(), s.checkEntries())
		for n := range s.nodes.All() {
			footprint += n.footprint()
		}
	})
	for g := range s.Groups() {
		err = errors.Join(err, g.Check())
		footprint += g.footprint()
		treeNodes += g.treeNodes()
	}
	if err == nil && treeNodes != s.treeNodes {
		return fmt.Errorf("stream: it has %d tree nodes but %d are counted", treeNodes, s.treeNodes)
	}
	if err == nil && footprint != s.footprint {
		return fmt.Errorf("stream: it takes %d bytes but %d are counted", footprint, s.footprint)
	}
	return err
}

func (s *Stream) checkEntries() error {
	var length int64
	var first, last ID
	for n := range s.nodes.All() {
		nodeFirst, nodeLast, err := n.check(last)
		if err != nil {
			return err
		}
		live, _ := n.Count()
		length, first, last = length+live, cmp.Or(first, nodeFirst), nodeLast
	}
	if s.LastID.Less(last) {
		return fmt.Errorf("stream: entry %v is past the last ID", last)
	}
	if length != s.length || first != s.firstID {
		return fmt.Errorf("stream: found %d entries from %v, but counted %d from %v", length, first, s.length, s.firstID)
	}
	return nil
}

// Check returns an error unless each pending entry is held by exactly one consumer.
func (g *Group) Check() error {
	held := 0
	for c := range g.Consumers() {
		for p := range c.pending.All() {
			if p.owner != c || g.Pending().Get(p.ID) != p {
				return fmt.Errorf("stream: consumer %q and its group disagree about entry %v", c.Name, p.ID)
			}
			held++
		}
	}
	if held != g.pending.Len() {
		return fmt.Errorf("stream: group %q has pending entries that no consumer holds", g.Name)
	}
	return g.pending.Check()
}

// check returns an error unless the node's listpack has the layout that reading it relies on, and its live entries rise
// from after. It returns the first of those, or zero, and the last, or after.
func (n *Node) check(after ID) (first, last ID, err error) {
	if last = after; !after.IsZero() && !after.Less(n.master) {
		return first, last, fmt.Errorf("stream: node %v overlaps the one before", n.master)
	}
	var head [headElements]int64
	pos, ok := n.pack.ReadInts(n.pack.First(), head[:])
	live, deleted, masterFields := head[0], head[1], head[2]
	if ok {
		pos, ok = n.checkBody(pos, masterFields, 0)
	}
	for ok && pos != listpack.None {
		// Setting a flag must not change its size, so it has to be in the shortest encoding, where it is the first byte.
		flags := n.pack.Bytes()[pos]
		if pos, ok = n.pack.ReadInts(pos, head[:]); !ok || flags > flagDeleted|flagSameFields {
			return first, last, n.malformed()
		}
		id := ID{n.master.Ms + uint64(head[1]), n.master.Seq + uint64(head[2])}
		if flags&flagSameFields != 0 {
			pos, ok = n.checkBody(pos, masterFields, headElements+masterFields)
		} else if pos, ok = n.pack.ReadInts(pos, head[:1]); ok {
			pos, ok = n.checkBody(pos, 2*head[0], headElements+1+2*head[0])
			ok = ok && uint64(head[0]) < listpack.SafeSize // or doubling it may have wrapped
		}
		if flags&flagDeleted != 0 {
			deleted--
			continue
		}
		if first.IsZero() {
			first = id
		}
		ok = ok && last.Less(id) && !id.Less(n.master)
		live, last = live-1, id
	}
	if !ok || live != 0 || deleted != 0 {
		return first, last, n.malformed()
	}
	return first, last, nil
}

// checkBody passes over elements, and then the count that has to close them.
func (n *Node) checkBody(pos int, elements, closing int64) (next int, ok bool) {
	if pos == listpack.None || elements < 0 {
		return listpack.None, false
	}
	var found [1]int64
	next, ok = n.pack.ReadInts(n.pack.Skip(pos, int(elements)), found[:])
	return next, ok && found[0] == closing
}

func (n *Node) malformed() error {
	return fmt.Errorf("stream: node %v is malformed or out of order", n.master)
}
