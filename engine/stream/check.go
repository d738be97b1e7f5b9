package stream

import (
	"errors"
	"fmt"

	"github.com/redglass/redglass/engine/listpack"
)

// Check returns an error if an invariant of the package comment is broken.
func (s *Stream) Check() (err error) {
	footprint := headerFootprint + s.nodes.Footprint()
	s.quietly(func() {
		err = errors.Join(s.nodes.Check(), s.checkEntries())
		for n := range s.nodes.All() {
			footprint += n.footprint()
		}
	})
	for g := range s.Groups() {
		err = errors.Join(err, g.check())
		footprint += g.footprint()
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
		if err := n.check(); err != nil {
			return err
		}
		if length > 0 && !last.Less(n.master) {
			return fmt.Errorf("stream: node %v overlaps the one before", n.master)
		}
		for e := range n.Entries() {
			if e.Deleted() {
				continue
			}
			if !last.Less(e.ID) || e.ID.Less(n.master) || s.LastID.Less(e.ID) {
				return fmt.Errorf("stream: entry %v is out of order", e.ID)
			}
			if length++; length == 1 {
				first = e.ID
			}
			last = e.ID
		}
	}
	if length != s.length || first != s.firstID {
		return fmt.Errorf("stream: found %d entries from %v, but counted %d from %v", length, first, s.length, s.firstID)
	}
	return nil
}

func (g *Group) check() error {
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
		c.next()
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

// check returns an error unless the node's listpack has the layout that reading it relies on.
func (n *Node) check() error {
	c, most := checker{pack: &n.pack, pos: n.pack.First()}, int64(n.pack.Size())
	live, deleted, masterFields := c.upTo(most), c.upTo(most), c.upTo(most)
	c.skip(masterFields)
	c.upTo(0)
	for c.pos != listpack.None && !c.bad {
		// Setting a flag must not change its size, so it has to be in the shortest encoding.
		start := c.pos
		flags := c.upTo(flagDeleted | flagSameFields)
		c.bad = c.bad || c.pos-start != listpack.Int(flags).EntrySize()
		c.integer()
		c.integer()
		head, body := int64(headElements), masterFields
		if flags&flagSameFields == 0 {
			head, body = head+1, 2*c.upTo(most)
		}
		c.skip(body)
		if c.integer() != head+body {
			c.bad = true
		}
		if flags&flagDeleted == 0 {
			live--
		} else {
			deleted--
		}
	}
	if c.bad || live != 0 || deleted != 0 {
		return fmt.Errorf("stream: node %v is malformed", n.master)
	}
	return nil
}
