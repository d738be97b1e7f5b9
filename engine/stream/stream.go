// Package stream is Redis's append-only log: a radix tree of listpacks, with consumer groups beside it.
//
//   - Live entries have strictly rising IDs, none above the stream's last ID.
//   - A node's key in the tree is the ID of the first entry that it got. Only the last node gains entries.
//   - Deleting an entry only flags it as a tombstone. Bytes are freed a whole node at a time.
//   - A pending entry is in its group's tree and in the tree of exactly one consumer. It may outlive the entry itself.
package stream

import (
	"github.com/redglass/redglass/engine/listpack"
	"github.com/redglass/redglass/engine/rax"
	"github.com/redglass/redglass/engine/trace"
)

// The sizes of Redis's own structs, for the memory model.
const (
	headerFootprint   = 80
	groupFootprint    = 40
	consumerFootprint = 32
	pendingFootprint  = 24

	// maxReserved is the most that Redis allocates ahead for a new node. We start a stream with firstRoom.
	maxReserved = 4096
	firstRoom   = 256
)

// Limits say when a node is full. Zero means no limit.
type Limits struct{ NodeBytes, NodeEntries int }

// History is what a stream remembers of entries that may be gone.
type History struct {
	LastID ID
	// MaxDeletedID is the highest ID that Delete has removed. Trimming leaves no gap, so it does not count.
	MaxDeletedID ID
	EntriesAdded int64
}

// A Stream is a log of entries, each a list of fields and values.
type Stream struct {
	History
	nodes      *rax.Tree[*Node]
	head, tail *Node
	length     int64
	firstID    ID
	groups     *rax.Tree[*Group]

	footprint int
	treeNodes int // of all its radix trees
	hook      *trace.Hook
}

// New returns an empty Stream. Its tree of nodes emits steps; its listpacks and its other trees do not.
func New(hook *trace.Hook) *Stream {
	s := &Stream{nodes: rax.New[*Node](hook), groups: rax.New[*Group](nil), hook: hook}
	s.footprint, s.treeNodes = headerFootprint+s.nodes.Footprint(), s.nodes.Nodes()
	return s
}

// Len returns the number of live entries.
func (s *Stream) Len() int { return int(s.length) }

// FirstID returns the ID of the first live entry, or the zero ID.
func (s *Stream) FirstID() ID { return s.firstID }

// Encoding returns what OBJECT ENCODING reports.
func (s *Stream) Encoding() string { return "stream" }

// Footprint returns the bytes that MEMORY USAGE reckons.
func (s *Stream) Footprint() int { return s.footprint }

// Overcount returns by how much Footprint exceeds what Redis allocates: it prices each tree node far too high.
func (s *Stream) Overcount() int { return s.treeNodes * rax.NodeOvercount }

// Tree returns the tree of nodes. It must not be changed.
func (s *Stream) Tree() *rax.Tree[*Node] { return s.nodes }

// Head returns the first node, or nil.
func (s *Stream) Head() *Node { return s.head }

// put and remove change one of the stream's trees and keep the footprint up to date.
func put[V any](s *Stream, tree *rax.Tree[V], key []byte, value V) {
	before, nodes := tree.Footprint(), tree.Nodes()
	tree.Put(key, value)
	s.footprint += tree.Footprint() - before
	s.treeNodes += tree.Nodes() - nodes
}

func remove[V any](s *Stream, tree *rax.Tree[V], key []byte) (value V, found bool) {
	before, nodes := tree.Footprint(), tree.Nodes()
	value, found = tree.Delete(key)
	s.footprint += tree.Footprint() - before
	s.treeNodes += tree.Nodes() - nodes
	return value, found
}

// NextID returns the ID for an entry that is added at the time now, which never goes back even if the clock does.
func (s *Stream) NextID(now uint64) (id ID, ok bool) {
	if now > s.LastID.Ms {
		return ID{Ms: now}, true
	}
	return s.LastID.Next()
}

func textSize(pairs [][]byte) (size int) {
	for _, element := range pairs {
		size += len(element)
	}
	return size
}

// Fits reports whether an entry is small enough for a node. The pairs are its fields and values in turn.
func Fits(pairs [][]byte) bool { return textSize(pairs) <= listpack.SafeSize }

// Append adds an entry that Fits, unless id is not above the last ID.
func (s *Stream) Append(id ID, pairs [][]byte, limits Limits) (added bool) {
	if !s.LastID.Less(id) {
		return false
	}
	if s.tail != nil && !s.tail.master.Less(id) {
		s.dropNode(s.tail) // XSETID went back past a node that has only tombstones
	}
	s.LastID = id
	s.EntriesAdded++
	if s.length++; s.length == 1 {
		s.firstID = id
	}
	if s.tail != nil && s.tail.hasRoom(textSize(pairs), limits) {
		s.footprint -= s.tail.footprint()
		s.tail.append(id, pairs)
		s.footprint += s.tail.footprint()
	} else {
		s.startNode(id, pairs, limits)
	}
	if s.hook.On() {
		s.hook.Emit(Appended{s, s.tail.last()})
	}
	return true
}

func (n *Node) hasRoom(size int, limits Limits) bool {
	live, deleted := n.Count()
	return n.pack.Size()+size < limits.bytesUpTo(listpack.SafeSize) &&
		(limits.NodeEntries == 0 || live+deleted < int64(limits.NodeEntries))
}

func (l Limits) bytesUpTo(most int) int {
	if l.NodeBytes == 0 {
		return most
	}
	return min(l.NodeBytes, most)
}

func (s *Stream) startNode(id ID, pairs [][]byte, limits Limits) {
	room := firstRoom
	if full := s.tail; full != nil {
		room = full.pack.Size() // the next node is likely to be much the same
		s.footprint -= full.footprint()
		full.reserved = 0
		full.pack.Shrink()
		s.footprint += full.footprint()
		if s.hook.On() {
			s.hook.Emit(NodeFilled{s, full, limits})
		}
	}
	n := newNode(id, pairs, room, limits.bytesUpTo(maxReserved))
	n.append(id, pairs)
	s.linkNode(n)
}

func (s *Stream) linkNode(n *Node) {
	if s.tail = n; s.head == nil {
		s.head = n
	}
	s.footprint += n.footprint()
	put(s, s.nodes, n.master.Key(), n)
}

func (s *Stream) dropNode(n *Node) {
	if s.hook.On() {
		s.hook.Emit(NodeDropping{s, n})
	}
	live, _ := n.Count()
	s.length -= live
	s.footprint -= n.footprint()
	remove(s, s.nodes, n.master.Key())
	if n == s.head {
		s.quietly(func() { s.head, _ = s.nodes.Ceiling(nil) })
	}
	if n == s.tail {
		s.quietly(func() { s.tail, _ = s.nodes.Floor(MaxID().Key()) })
	}
}

// quietly runs bookkeeping whose steps would only distract.
func (s *Stream) quietly(do func()) {
	if s.hook.On() {
		defer s.hook.Attach(s.hook.Attach(nil))
	}
	do()
}
