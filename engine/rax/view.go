package rax

import (
	"errors"
	"fmt"
)

// A View reads a Tree of any value type without changing it.
type View interface {
	Len() int
	Nodes() int
	Root() Node
}

// A Node is a read-only view of one node.
type Node interface {
	// Bytes returns what the node holds: a run if it has one child, otherwise a byte for each child.
	Bytes() []byte
	Children() int
	// Child returns a child and the bytes that lead to it.
	Child(i int) (edge []byte, child Node)
	// Value returns the value of the key that ends here, if one does.
	Value() (value any, isKey bool)
}

// Root implements [View].
func (t *Tree[V]) Root() Node { return &t.root }

func (n *node[V]) Bytes() []byte              { return n.bytes }
func (n *node[V]) Children() int              { return len(n.children) }
func (n *node[V]) Child(i int) ([]byte, Node) { return n.edge(i), n.children[i] }
func (n *node[V]) Value() (any, bool)         { return n.value, n.isKey }

// Check returns an error if an invariant of the package comment is broken.
func (t *Tree[V]) Check() error {
	keys, nodes := 0, 0
	for todo := []*node[V]{&t.root}; len(todo) > 0; nodes++ {
		n := todo[len(todo)-1]
		todo = append(todo[:len(todo)-1], n.children...)
		if err := n.check(n == &t.root); err != nil {
			return fmt.Errorf("rax: node %q: %w", n.bytes, err)
		}
		if n.isKey {
			keys++
		}
	}
	if keys != t.keys || nodes != t.nodes {
		return fmt.Errorf("rax: found %d keys in %d nodes, but counted %d in %d", keys, nodes, t.keys, t.nodes)
	}
	return nil
}

func (n *node[V]) check(isRoot bool) error {
	if n.isRun() {
		if child := n.children[0]; len(n.bytes) == 0 || child.isRun() && !child.isKey {
			return errors.New("a run is shorter than it could be")
		}
		return nil
	}
	if len(n.bytes) != len(n.children) {
		return errors.New("bytes and children differ in number")
	}
	if len(n.children) == 0 && !n.isKey && !isRoot {
		return errors.New("a leaf is not a key")
	}
	for i := 1; i < len(n.bytes); i++ {
		if n.bytes[i-1] >= n.bytes[i] {
			return errors.New("a branch is out of order")
		}
	}
	return nil
}
