package stream

import (
	"iter"

	"github.com/redglass/redglass/engine/jemalloc"
	"github.com/redglass/redglass/engine/listpack"
)

// A Node is one listpack of entries. It opens with a master entry, which the others are stored relative to:
//
//	master:           | live | deleted | n | field 1 … field n | 0 |
//	with its fields:  | flags | ms delta | seq delta | value 1 … value n | count |
//	with others:      | flags | ms delta | seq delta | m | field 1 | value 1 … field m | value m | count |
//
// The closing count is how many elements of the entry come before it, which lets a reader walk backwards.
type Node struct {
	master ID
	pack   listpack.Listpack
	// reserved is the room that Redis allocates ahead for the node that is being filled.
	reserved int
	bookmark bookmark
}

// A bookmark is where the last forward scan of a node stopped, so that a reader who follows the stream, or a trim that
// eats it from the front, does not decode the node from its start each time. Redis has none; it changes no outcome.
type bookmark struct {
	id ID
	// offset counts from the master's fields, because the counts before them change width.
	offset int
}

const (
	flagDeleted    = 1
	flagSameFields = 2

	// headElements are an entry's flags and its two deltas.
	headElements = 3
)

// Master returns the node's key in the tree, which was the ID of its first entry.
func (n *Node) Master() ID { return n.master }

// Listpack returns the node's bytes. They must not be changed.
func (n *Node) Listpack() *listpack.Listpack { return &n.pack }

func (n *Node) footprint() int { return jemalloc.Size(max(n.pack.Size(), n.reserved)) }

func (n *Node) readInt(pos int) (value int64, next int) {
	v, next := n.pack.Read(pos)
	return v.Int, next
}

// Count returns the number of live entries and of tombstones.
func (n *Node) Count() (live, deleted int64) {
	live, pos := n.readInt(listpack.HeaderSize)
	deleted, _ = n.readInt(pos)
	return live, deleted
}

// countDeleted moves entries from the master entry's live count to its deleted count. It may shift every entry.
func (n *Node) countDeleted(entries int64) {
	live, deleted := n.Count()
	n.pack.Replace(listpack.HeaderSize, listpack.Int(live-entries))
	n.pack.Replace(n.pack.Next(listpack.HeaderSize), listpack.Int(deleted+entries))
}

// A fieldList is where the master entry's fields are.
type fieldList struct{ count, pos int }

func (n *Node) masterFields() fieldList {
	count, pos := n.readInt(n.pack.Skip(listpack.HeaderSize, 2))
	return fieldList{int(count), pos}
}

func newNode(master ID, pairs [][]byte, room, reserved int) *Node {
	n := &Node{master: master, pack: listpack.WithRoom(min(room, reserved), nil), reserved: reserved}
	n.pack.Append(listpack.Int(0), listpack.Int(0), listpack.Int(int64(len(pairs)/2)))
	for i := 0; i < len(pairs); i += 2 {
		n.pack.Append(listpack.ValueOf(pairs[i]))
	}
	n.pack.Append(listpack.Int(0))
	return n
}

func (n *Node) hasFieldsOf(pairs [][]byte) bool {
	fields := n.masterFields()
	if 2*fields.count != len(pairs) {
		return false
	}
	for i, pos := 0, fields.pos; i < len(pairs); i += 2 {
		var field listpack.Value
		if field, pos = n.pack.Read(pos); !field.Equal(pairs[i]) {
			return false
		}
	}
	return true
}

func (n *Node) append(id ID, pairs [][]byte) {
	live, _ := n.readInt(listpack.HeaderSize)
	n.pack.Replace(listpack.HeaderSize, listpack.Int(live+1))

	var room [16]listpack.Value
	elements := append(room[:0], listpack.Int(0), listpack.Int(int64(id.Ms-n.master.Ms)), listpack.Int(int64(id.Seq-n.master.Seq)))
	if n.hasFieldsOf(pairs) {
		elements[0] = listpack.Int(flagSameFields)
		for i := 1; i < len(pairs); i += 2 {
			elements = append(elements, listpack.ValueOf(pairs[i]))
		}
	} else {
		elements = append(elements, listpack.Int(int64(len(pairs)/2)))
		for _, element := range pairs {
			elements = append(elements, listpack.ValueOf(element))
		}
	}
	n.pack.Append(append(elements, listpack.Int(int64(len(elements))))...)
}

// An Entry points into a node, and is good until the stream next changes.
type Entry struct {
	ID   ID
	Node *Node
	// Pos is where the entry starts in the node's listpack.
	Pos int

	flags  int64
	fields fieldList // the master's or, if they differ, its own
	values int
}

// Deleted reports whether the entry is a tombstone.
func (e *Entry) Deleted() bool { return e.flags&flagDeleted != 0 }

// SameFields reports whether the entry leaves out its fields because the master entry has them.
func (e *Entry) SameFields() bool { return e.flags&flagSameFields != 0 }

// Len returns the number of fields.
func (e *Entry) Len() int { return e.fields.count }

// Pairs yields each field and its value.
func (e *Entry) Pairs() iter.Seq2[listpack.Value, listpack.Value] {
	return func(yield func(field, value listpack.Value) bool) {
		pack, fieldPos, pos := &e.Node.pack, e.fields.pos, e.values
		for range e.fields.count {
			var field, value listpack.Value
			if e.SameFields() {
				field, fieldPos = pack.Read(fieldPos)
			} else {
				field, pos = pack.Read(pos)
			}
			if value, pos = pack.Read(pos); !yield(field, value) {
				return
			}
		}
	}
}

// next returns where the following entry starts, which is after the closing count.
func (e *Entry) next() int {
	if e.SameFields() {
		return e.Node.pack.Skip(e.values, e.fields.count+1)
	}
	return e.Node.pack.Skip(e.values, 2*e.fields.count+1)
}

// bury sets the deleted flag, which moves no byte.
func (e *Entry) bury() { e.Node.pack.Replace(e.Pos, listpack.Int(e.flags|flagDeleted)) }

func (n *Node) entryAt(start int, master fieldList) Entry {
	var head [headElements]int64
	pos := n.pack.ReadInts(start, head[:])
	flags, ms, seq, fields := head[0], head[1], head[2], master
	if flags&flagSameFields == 0 {
		var count int64
		count, pos = n.readInt(pos)
		fields = fieldList{int(count), pos}
	}
	return Entry{ID{n.master.Ms + uint64(ms), n.master.Seq + uint64(seq)}, n, start, flags, fields, pos}
}

// Entries yields the entries in order, tombstones included.
func (n *Node) Entries() iter.Seq[Entry] {
	return func(yield func(Entry) bool) {
		master := n.masterFields()
		for pos := n.firstEntry(master); pos != listpack.None; {
			e := n.entryAt(pos, master)
			if !yield(e) {
				return
			}
			pos = e.next()
		}
	}
}

func (n *Node) firstEntry(master fieldList) int { return n.pack.Skip(master.pos, master.count+1) }

// scan yields the live entries from first on, and reports whether it reached the end of the node.
func (n *Node) scan(first ID, yield func(Entry) bool) bool {
	master := n.masterFields()
	pos := master.pos + n.bookmark.offset
	if n.bookmark.offset == 0 || first.Less(n.bookmark.id) {
		pos = n.firstEntry(master)
	}
	for pos != listpack.None {
		e := n.entryAt(pos, master)
		if !e.Deleted() && !e.ID.Less(first) {
			if n.bookmark = (bookmark{e.ID, pos - master.pos}); !yield(e) {
				return false
			}
		}
		pos = e.next()
	}
	return true
}

// Backward is Entries from the last.
func (n *Node) Backward() iter.Seq[Entry] {
	return func(yield func(Entry) bool) {
		master := n.masterFields()
		for pos := n.pack.Last(); ; pos = n.pack.Prev(pos) {
			elements, _ := n.readInt(pos)
			for range elements {
				pos = n.pack.Prev(pos)
			}
			if elements == 0 || !yield(n.entryAt(pos, master)) {
				return
			}
		}
	}
}

// last returns the last entry, which may be a tombstone.
func (n *Node) last() (e Entry) {
	for e = range n.Backward() {
		break
	}
	return e
}
