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

// A checker reads elements that may be missing or of the wrong kind, and remembers if one was.
type checker struct {
	pack *listpack.Listpack
	pos  int
	bad  bool
}

func (c *checker) next() (v listpack.Value) {
	if c.bad = c.bad || c.pos == listpack.None; !c.bad {
		v, c.pos = c.pack.Read(c.pos)
	}
	return v
}

func (c *checker) skip(elements int64) {
	for ; elements > 0 && !c.bad; elements-- {
		if c.bad = c.pos == listpack.None; !c.bad {
			c.pos = c.pack.Next(c.pos)
		}
	}
}

func (c *checker) integer() int64 {
	v := c.next()
	c.bad = c.bad || !v.IsInt()
	return v.Int
}

func (c *checker) upTo(most int64) int64 {
	n := c.integer()
	c.bad = c.bad || n < 0 || n > most
	return n
}

// check returns an error unless the node's listpack has the layout that reading it relies on, and its live entries rise
// from after. It returns the first of those, or zero, and the last, or after.
func (n *Node) check(after ID) (first, last ID, err error) {
	if last = after; !after.IsZero() && !after.Less(n.master) {
		return first, last, fmt.Errorf("stream: node %v overlaps the one before", n.master)
	}
	c, most := checker{pack: &n.pack, pos: n.pack.First()}, int64(n.pack.Size())
	live, deleted, masterFields := c.upTo(most), c.upTo(most), c.upTo(most)
	c.skip(masterFields)
	c.upTo(0)
	for c.pos != listpack.None && !c.bad {
		// Setting a flag must not change its size, so it has to be in the shortest encoding.
		start := c.pos
		flags := c.upTo(flagDeleted | flagSameFields)
		c.bad = c.bad || c.pos-start != listpack.Int(flags).EntrySize()
		id := ID{n.master.Ms + uint64(c.integer()), n.master.Seq + uint64(c.integer())}
		head, body := int64(headElements), masterFields
		if flags&flagSameFields == 0 {
			head, body = head+1, 2*c.upTo(most)
		}
		c.skip(body)
		if c.integer() != head+body {
			c.bad = true
		}
		if flags&flagDeleted == 0 {
			c.bad = c.bad || !last.Less(id) || id.Less(n.master)
			live, first, last = live-1, cmp.Or(first, id), id
		} else {
			deleted--
		}
	}
	if c.bad || live != 0 || deleted != 0 {
		err = fmt.Errorf("stream: node %v is malformed or out of order", n.master)
	}
	return first, last, err
}
