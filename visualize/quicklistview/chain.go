package quicklistview

import (
	"github.com/redglass/redglass/engine/quicklist"
	v "github.com/redglass/redglass/visualize"
)

const (
	nodeWidth  = 112
	nodeHeight = 42
	linkWidth  = 26
	endWidth   = 36
)

// indexOf counts from the nearer end, as a command does to reach a node.
func indexOf(q *quicklist.Quicklist, n *quicklist.Node) int {
	for back, on, steps := n, n, 0; ; back, on, steps = back.Prev(), on.Next(), steps+1 {
		switch {
		case back.Prev() == nil:
			return steps
		case on.Next() == nil:
			return q.NodeCount() - 1 - steps
		}
	}
}

// drawChain draws the nodes around the marked one, and returns its index.
func (s *Story) drawChain(f *v.Frame, q *quicklist.Quicklist, m marks) (index int) {
	n, elements := m.focus(), q.Len()
	if n != nil && !n.Compressed() && !n.Plain() {
		elements += n.Listpack().Len() - n.Len() // the counts lag behind an edit in progress
	}
	f.Heading("chain", f.Row(0, 18), v.Say("quicklist.heading", q.NodeCount(), elements))
	if n == nil {
		return 0
	}
	index = indexOf(q, n)
	count := min((f.Inner()-2*endWidth+linkWidth)/(nodeWidth+linkWidth), q.NodeCount())
	if index < s.first || index >= s.first+count-1 {
		s.first = index - (count-1)/2
	}
	s.first = max(min(s.first, q.NodeCount()-count), 0)
	for range index - s.first {
		n = n.Prev()
	}
	box := f.Row(22, nodeHeight).Inset((f.Inner()-count*(nodeWidth+linkWidth)+linkWidth)/2, 0)
	box.W = nodeWidth
	more := func(id, sign string, x, hidden, to int) {
		if hidden > 0 {
			f.Box(id, v.R(x, box.Y+8, endWidth-8, nodeHeight-16), v.Literal(sign)).With(v.Dashed).
				LeadsTo(v.Window{View: f.Window.View, Open: to + 1}).Explained("quicklist.hidden", hidden)
		}
	}
	more("nodes-before", "‹", box.X-endWidth, s.first, max(s.first-count/2-1, 0))
	for i := s.first; i < s.first+count; i, n = i+1, n.Next() {
		node := s.drawNode(f, q, n, i, box)
		for k, marked := range m.nodes {
			if marked == n {
				node.In(m.tones[k])
			}
		}
		if i == index {
			f.Arrow("opened", v.P(box.Centre().X, box.Bottom()+12), v.P(box.Centre().X, box.Bottom()+26))
		}
		if i > s.first {
			left, right, y := box.X-linkWidth, box.X, box.Centre().Y
			f.Arrow(node.ID+"-to", v.P(left, y-6), v.P(right, y-6))
			f.Arrow(node.ID+"-from", v.P(right, y+6), v.P(left, y+6))
		}
		box.X += nodeWidth + linkWidth
	}
	after := s.first + count
	more("nodes-after", "›", box.X-linkWidth+8, q.NodeCount()-after, min(after+count/2, q.NodeCount()-1))
	f.Height -= 10
	return index
}

func (s *Story) drawNode(f *v.Frame, q *quicklist.Quicklist, n *quicklist.Node, index int, r v.Rect) *v.Shape {
	id, count, size := s.id(n, index), n.Len(), n.Size()
	stored := v.Say("quicklist.size", size)
	switch {
	case n.Compressed():
		stored = v.Say("quicklist.lzf", len(n.Stored()))
	case !n.Plain(): // the node's own counts lag behind an edit in progress
		count, size = n.Listpack().Len(), n.Listpack().Size()
		stored = v.Say("quicklist.size", size)
	}
	name := v.Literal("#", index+1)
	switch {
	case q.NodeCount() == 1:
		name = v.Literal("head, tail")
	case n == q.Head():
		name = v.Literal("head")
	case n == q.Tail():
		name = v.Literal("tail #", index+1)
	}
	f.Label(id+"-name", r.Above(18), name).With(v.Small | v.Muted)
	part, whole := size, q.Fill().SizeLimit()
	if q.Fill() >= 0 && count*whole > size*int(q.Fill()) {
		part, whole = count, int(q.Fill())
	}
	f.Gauge(id+"-gauge", v.R(r.X+4, r.Bottom()+4, r.W-8, 5), part, whole)
	node := f.Box(id, r, v.Say("quicklist.entries", count)).Over(stored).
		LeadsTo(v.Window{View: f.Window.View, Open: index + 1}).Explained("quicklist.open", index+1)
	if n.Compressed() {
		node.Shaded(25, 100)
	}
	return node
}

// id names a node by the index at which it was first seen.
func (s *Story) id(n *quicklist.Node, index int) string {
	if s.ids == nil {
		s.ids, s.taken = map[*quicklist.Node]string{}, map[string]bool{}
	}
	if s.ids[n] == "" {
		id := v.ID("node", index)
		for s.taken[id] {
			id += "n"
		}
		s.ids[n], s.taken[id] = id, true
	}
	return s.ids[n]
}
