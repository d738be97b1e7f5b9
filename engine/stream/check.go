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
		var positions []uint32
		for pos := range n.pack.All() {
			positions = append(positions, uint32(pos))
		}
		nodeFirst, nodeLast, err := n.check(positions, last)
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

// A checker reads integers from entries that may be strings, and remembers if one was.
type checker struct {
	pack *listpack.Listpack
	bad  bool
}

// integer is given the first byte of the entry, which for a small integer is all there is to it.
func (c *checker) integer(first byte, pos uint32) int64 {
	if first < byte(listpack.String6) {
		return int64(first)
	}
	return c.wide(pos)
}

//go:noinline
func (c *checker) wide(pos uint32) int64 {
	v := c.pack.Get(int(pos))
	c.bad = c.bad || !v.IsInt()
	return v.Int
}

// check returns an error unless the node's listpack has the layout that reading it relies on, and its live entries rise
// from after. It is given the position of each element. It returns the first live ID, or zero, and the last, or after.
func (n *Node) check(at []uint32, after ID) (first, last ID, err error) {
	if last = after; !after.IsZero() && !after.Less(n.master) {
		return first, last, fmt.Errorf("stream: node %v overlaps the one before", n.master)
	}
	if len(at) <= headElements {
		return first, last, n.malformed()
	}
	c, data := checker{pack: &n.pack}, n.pack.Bytes()
	live, deleted, masterFields := c.wide(at[0]), c.wide(at[1]), uint64(c.wide(at[2]))
	if masterFields >= uint64(len(at)-headElements) || c.wide(at[headElements+masterFields]) != 0 {
		return first, last, n.malformed()
	}
	for at = at[headElements+masterFields+1:]; len(at) > headElements; {
		// Setting a flag must not change its size, so it has to be in the shortest encoding, where it is the first byte.
		flags, count := data[at[0]], headElements+masterFields
		if flags&flagSameFields == 0 {
			count = headElements + 1 + 2*min(uint64(c.wide(at[headElements])), uint64(len(at)))
		}
		if flags > flagDeleted|flagSameFields || count >= uint64(len(at)) || c.integer(data[at[count]], at[count]) != int64(count) {
			return first, last, n.malformed()
		}
		id := ID{n.master.Ms + uint64(c.integer(data[at[1]], at[1])), n.master.Seq + uint64(c.integer(data[at[2]], at[2]))}
		if at = at[count+1:]; flags&flagDeleted != 0 {
			deleted--
			continue
		}
		if !last.Less(id) || id.Less(n.master) {
			return first, last, n.malformed()
		}
		if first.IsZero() {
			first = id
		}
		live, last = live-1, id
	}
	if c.bad || len(at) > 0 || live != 0 || deleted != 0 {
		return first, last, n.malformed()
	}
	return first, last, nil
}

func (n *Node) malformed() error {
	return fmt.Errorf("stream: node %v is malformed or out of order", n.master)
}
