package rax

import "bytes"

// A Place is the node that the first Depth bytes of Key lead to.
type Place struct {
	Tree  View
	Key   []byte
	Depth int
}

// place copies the key so that callers' keys can stay on their stacks.
func (t *Tree[V]) place(key, rest []byte) Place {
	return Place{t, bytes.Clone(key), len(key) - len(rest)}
}

func (t *Tree[V]) visit(key, rest []byte) {
	if t.hook.On() {
		t.hook.Emit(Visited{t.place(key, rest)})
	}
}

// Visited is the step in which a search for Key reached a node.
type Visited struct{ Place }

// Split is the step in which a run was cut at Place, where Key leaves it.
type Split struct{ Place }

// Inserted is the step in which Key was added.
type Inserted struct{ Place }

// Deleting is the step just before Key is removed.
type Deleting struct{ Place }

// Deleted is the step in which the nodes that only Key needed were freed, and the runs around them joined.
type Deleted struct{ Place }
