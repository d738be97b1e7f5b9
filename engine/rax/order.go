package rax

import "iter"

// usualDepth is the length of path that needs no allocation. It covers every tree of stream IDs.
const usualDepth = 17

// own is the index that stands for a node's own value, which sorts before all its children.
const own = -1

// A position is a node on the path of a traversal.
type position[V any] struct {
	node  *node[V]
	next  int32 // the child to enter next, or own
	exact bool  // the key that was sought ends here
}

// Ascend yields, in order, the values of the keys at or after from. The tree must not change meanwhile.
func (t *Tree[V]) Ascend(from []byte) iter.Seq[V] {
	return func(yield func(V) bool) { t.traverse(from, +1, yield) }
}

// Descend yields, in reverse order, the values of the keys at or before from. The tree must not change meanwhile.
func (t *Tree[V]) Descend(from []byte) iter.Seq[V] {
	return func(yield func(V) bool) { t.traverse(from, -1, yield) }
}

// All yields every value in the order of the keys.
func (t *Tree[V]) All() iter.Seq[V] { return t.Ascend(nil) }

// Ceiling returns the value of the first key at or after key.
func (t *Tree[V]) Ceiling(key []byte) (value V, found bool) { return t.nearest(key, +1) }

// Floor returns the value of the last key at or before key.
func (t *Tree[V]) Floor(key []byte) (value V, found bool) { return t.nearest(key, -1) }

func (t *Tree[V]) nearest(key []byte, direction int32) (value V, found bool) {
	t.traverse(key, direction, func(v V) bool {
		value, found = v, true
		return false
	})
	return value, found
}

func (t *Tree[V]) traverse(from []byte, direction int32, yield func(V) bool) {
	var room [usualDepth]position[V]
	for path := t.seek(room[:0], from, direction); len(path) > 0; {
		top := &path[len(path)-1]
		n, next := top.node, top.next
		top.next += direction
		switch {
		case next < own || int(next) >= len(n.children):
			path = path[:len(path)-1]
		case next == own:
			if n.isKey && !yield(n.value) {
				return
			}
		case direction > 0:
			path = append(path, position[V]{node: n.children[next], next: own})
		default:
			child := n.children[next]
			path = append(path, position[V]{node: child, next: int32(len(child.children)) - 1})
		}
	}
}

// seek appends the nodes that key leads through, each set to go on in direction. With no direction, each is set to the
// child that was entered.
func (t *Tree[V]) seek(path []position[V], key []byte, direction int32) []position[V] {
	for n, rest := &t.root, key; ; {
		t.visit(key, rest)
		if len(rest) == 0 {
			return append(path, position[V]{node: n, next: own, exact: true})
		}
		i, found := n.follow(rest)
		if !found {
			return append(path, position[V]{node: n, next: int32(i) + min(direction, 0)})
		}
		path = append(path, position[V]{node: n, next: int32(i) + direction})
		n, rest = n.children[i], rest[len(n.edge(i)):]
	}
}
