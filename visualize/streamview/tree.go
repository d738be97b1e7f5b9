package streamview

import (
	"bytes"
	"encoding/hex"
	"slices"

	"github.com/redglass/redglass/engine/rax"
	"github.com/redglass/redglass/engine/stream"
	v "github.com/redglass/redglass/visualize"
)

const (
	treeRows  = 3
	edgePitch = 28
)

// neighbours returns the node and those on either side of it, in order.
func (p picture) neighbours(n *stream.Node) []*stream.Node {
	var before, after []*stream.Node
	for other := range p.stream.Tree().Descend(n.Master().Key()) {
		if before = append(before, other); len(before) == treeRows {
			break
		}
	}
	for other := range p.stream.Tree().Ascend(n.Master().Key()) {
		if after = append(after, other); len(after) == treeRows {
			break
		}
	}
	before = before[1:min(len(before), max(treeRows-len(after), 1)+1)]
	slices.Reverse(before)
	return append(before, after[:min(len(after), treeRows-len(before))]...)
}

// drawTree draws a row for the path to each of a few nodes. Where paths share edges, only the first row has them.
func (p picture) drawTree(f *v.Frame, open *stream.Node) {
	byteWidth, leafWidth := 17, 44
	if !f.Narrow() {
		byteWidth, leafWidth = 21, 240
	}
	area := f.Row(18, 22)
	area = area.Inset(max(area.W-stream.KeySize*byteWidth-24-leafWidth, 0)/2, 0)
	half := v.R(area.X, area.Y-16, stream.KeySize/2*byteWidth, 14)
	f.Label("key-ms", half, v.Say("stream.key-ms")).With(v.Small | v.Muted)
	half.X += half.W
	f.Label("key-seq", half, v.Say("stream.key-seq")).With(v.Small | v.Muted)
	var branchY [stream.KeySize]int // where the latest edge that ends at each depth was drawn
	var previous []byte
	for _, n := range p.neighbours(open) {
		key, tone := n.Master().Key(), v.ToneIf(n == open, p.nodeTone)
		for at, depth := p.stream.Tree().Root(), 0; depth < len(key); {
			edge, child := follow(at, key[depth:])
			end := depth + len(edge)
			id := "edge-" + hex.EncodeToString(key[:end])
			if previous != nil && bytes.Equal(previous[:end], key[:end]) {
				if shared := f.Find(id); tone == v.Visited {
					shared.In(tone)
				}
			} else {
				r := v.R(area.X+depth*byteWidth, area.Y, len(edge)*byteWidth, area.H)
				drawEdge(f, id, r, edge, at.Children()).In(tone)
				if previous != nil && depth > 0 && bytes.Equal(previous[:depth], key[:depth]) {
					x := r.X - byteWidth/2
					f.Line(id+"-fork", v.P(x, branchY[depth-1]), v.P(x, r.Centre().Y), r.West()).In(tone)
				}
				branchY[end-1] = r.Bottom()
			}
			at, depth = child, end
		}
		from := v.P(area.X+stream.KeySize*byteWidth, area.Centre().Y)
		p.drawLeaf(f, n, n == open, from, v.R(min(from.X+24, area.Right()-leafWidth+4), area.Y, leafWidth-4, area.H)).In(tone)
		previous, area.Y = key, area.Y+edgePitch
	}
}

func follow(n rax.Node, rest []byte) (edge []byte, child rax.Node) {
	if n.Children() == 1 {
		return n.Child(0)
	}
	return n.Child(bytes.IndexByte(n.Bytes(), rest[0]))
}

func drawEdge(f *v.Frame, id string, r v.Rect, edge []byte, siblings int) *v.Shape {
	text := v.Hex(edge...)
	if v.CodeWidth(len(text), v.Small) > r.W-2 {
		text = hex.EncodeToString(edge)
	}
	s := f.Cell(id, r, v.Literal(text)).With(v.Small | v.Unmarked)
	if siblings > 1 {
		return s.With(v.Bold).Explained("stream.branch", siblings)
	}
	return s.With(v.Muted).Explained("stream.run", len(edge))
}

func (p picture) drawLeaf(f *v.Frame, n *stream.Node, open bool, from v.Point, r v.Rect) *v.Shape {
	live, _ := n.Count()
	id, text := "node-"+n.Master().String(), v.Say("stream.leaf", name(n.Master()), live)
	if f.Narrow() {
		text = v.Literal(v.Digits(live))
	}
	f.Arrow(id+"-link", from, r.West())
	leaf := f.Box(id, r, text).With(v.Small).LeadsTo(windowOn(f, n.Master())).Explained("stream.open", name(n.Master()))
	if open {
		leaf.With(v.Bold)
	}
	return leaf
}
