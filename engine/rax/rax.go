// Package rax is a compressed radix tree with the shape of Redis's, so that it has the same number of nodes.
//
// A key is spelled by the path from the root, and its value sits in the node that the path ends at. A node is
//
//   - a leaf, which has no bytes and no children, and is a key unless it is the root;
//   - a run, whose bytes all lead, in order, to its only child; or
//   - a branch, whose two or more bytes are sorted and each lead to a child of their own.
//
// A run is as long as it can be: its child is a key or a branch. So the shape depends on the keys alone, not on the
// order they came in. Nothing here recurses, because users choose the keys and with them the depth.
package rax

import (
	"bytes"
	"slices"

	"github.com/redglass/redglass/engine/trace"
)

// What MEMORY USAGE charges for a node and for a key. Redis estimates these too: it does not walk the tree.
const (
	nodeFootprint = 244
	keyFootprint  = 16

	// NodeOvercount is how much of that, for each node, Redis never allocates. It was fitted to used_memory.
	NodeOvercount = 230
)

type node[V any] struct {
	bytes    []byte
	children []*node[V]
	value    V
	isKey    bool
}

func (n *node[V]) isRun() bool { return len(n.children) == 1 }

// edge returns the bytes that lead to child i.
func (n *node[V]) edge(i int) []byte {
	if n.isRun() {
		return n.bytes
	}
	return n.bytes[i : i+1]
}

// follow returns the child whose edge rest starts with, or else the first child that sorts after rest.
func (n *node[V]) follow(rest []byte) (child int, found bool) {
	if !n.isRun() {
		return slices.BinarySearch(n.bytes, rest[0])
	}
	order := bytes.Compare(rest[:min(len(rest), len(n.bytes))], n.bytes)
	return max(order, 0), order == 0
}

// A Tree maps byte strings to values, in order.
type Tree[V any] struct {
	root        node[V]
	keys, nodes int
	hook        *trace.Hook
}

// New returns an empty Tree.
func New[V any](hook *trace.Hook) *Tree[V] { return &Tree[V]{nodes: 1, hook: hook} }

// Len returns the number of keys.
func (t *Tree[V]) Len() int { return t.keys }

// Nodes returns the number of nodes, the root included.
func (t *Tree[V]) Nodes() int { return t.nodes }

// Footprint returns the bytes that Redis reckons for everything but the values.
func (t *Tree[V]) Footprint() int { return t.nodes*nodeFootprint + t.keys*keyFootprint }

// Get returns the value of key.
func (t *Tree[V]) Get(key []byte) (value V, found bool) {
	if n, rest := t.walk(key); len(rest) == 0 {
		return n.value, n.isKey
	}
	return value, false
}

// walk follows key as far as whole edges allow, and returns where it stopped and what is left of key.
func (t *Tree[V]) walk(key []byte) (n *node[V], rest []byte) {
	for n, rest = &t.root, key; ; {
		t.visit(key, rest)
		if len(rest) == 0 {
			return n, rest
		}
		i, found := n.follow(rest)
		if !found {
			return n, rest
		}
		n, rest = n.children[i], rest[len(n.edge(i)):]
	}
}

// Put sets the value of key and reports whether key is new.
func (t *Tree[V]) Put(key []byte, value V) (added bool) {
	n, rest := t.walk(key)
	if len(rest) > 0 && n.isRun() {
		n, rest = t.splitRun(n, rest)
		if t.hook.On() {
			t.hook.Emit(Split{t.place(key, rest)})
		}
	}
	if len(rest) > 0 {
		n = t.sprout(n, rest)
	}
	added = !n.isKey
	n.isKey, n.value = true, value
	if added {
		t.keys++
		if t.hook.On() {
			t.hook.Emit(Inserted{t.place(key, nil)})
		}
	}
	return added
}

// splitRun cuts the run n where rest leaves it. It returns the node at that point, which can then take another child.
func (t *Tree[V]) splitRun(n *node[V], rest []byte) (*node[V], []byte) {
	shared := 0
	for shared < len(rest) && rest[shared] == n.bytes[shared] {
		shared++
	}
	if shared > 0 {
		n, rest = t.cut(n, shared), rest[shared:]
	}
	if len(rest) > 0 && len(n.bytes) > 1 {
		t.cut(n, 1)
	}
	return n, rest
}

// cut leaves the run n its first bytes and returns the new run that holds the others.
func (t *Tree[V]) cut(n *node[V], keep int) *node[V] {
	tail := &node[V]{bytes: n.bytes[keep:], children: n.children}
	n.bytes, n.children = n.bytes[:keep:keep], []*node[V]{tail}
	t.nodes++
	return tail
}

// sprout adds a path that spells rest below n, and returns its leaf.
func (t *Tree[V]) sprout(n *node[V], rest []byte) *node[V] {
	if len(n.children) > 0 {
		child := new(node[V])
		i, _ := slices.BinarySearch(n.bytes, rest[0])
		n.bytes, n.children = slices.Insert(n.bytes, i, rest[0]), slices.Insert(n.children, i, child)
		n, rest = child, rest[1:]
		t.nodes++
	}
	if len(rest) > 0 {
		leaf := new(node[V])
		n.bytes, n.children = bytes.Clone(rest), []*node[V]{leaf}
		n = leaf
		t.nodes++
	}
	return n
}

// Delete removes key and returns the value that it had.
func (t *Tree[V]) Delete(key []byte) (value V, found bool) {
	var room [usualDepth]position[V]
	path := t.seek(room[:0], key, 0)
	last := path[len(path)-1]
	if !last.exact || !last.node.isKey {
		return value, false
	}
	if t.hook.On() {
		t.hook.Emit(Deleting{t.place(key, nil)})
	}
	value, last.node.value, last.node.isKey = last.node.value, value, false
	t.keys--

	depth := len(path) - 1
	for ; depth > 0 && !path[depth].node.isKey && len(path[depth].node.children) == 0; depth-- {
		path[depth-1].node.removeChild(int(path[depth-1].next))
		t.nodes--
	}
	t.absorb(path[depth].node)
	if depth > 0 {
		t.absorb(path[depth-1].node)
	}
	if t.hook.On() {
		t.hook.Emit(Deleted{t.place(key, nil)})
	}
	return value, true
}

func (n *node[V]) removeChild(i int) {
	if n.isRun() {
		n.bytes, n.children = nil, nil
		return
	}
	n.bytes, n.children = slices.Delete(n.bytes, i, i+1), slices.Delete(n.children, i, i+1)
}

// absorb joins n with its child if they are two runs with no key between them.
func (t *Tree[V]) absorb(n *node[V]) {
	if !n.isRun() {
		return
	}
	if child := n.children[0]; child.isRun() && !child.isKey {
		n.bytes, n.children = slices.Concat(n.bytes, child.bytes), child.children
		t.nodes--
	}
}
