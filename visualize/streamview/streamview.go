// Package streamview draws a stream: the paths through its radix tree, the entries of one node, and under those how
// far each consumer group has got.
//
// A window names an entry: At is the milliseconds of its ID, and Open is its sequence number plus one.
package streamview

import (
	"math"

	"github.com/redglass/redglass/engine/rax"
	"github.com/redglass/redglass/engine/stream"
	"github.com/redglass/redglass/engine/trace"
	v "github.com/redglass/redglass/visualize"
)

// Name is the view's name.
const Name = "stream"

// A picture is the part of a stream around the entry at focus.
type picture struct {
	stream *stream.Stream
	focus  stream.ID
	// The entries from first to focus, the node that holds them, and a group with its cell under focus can be lit.
	first                               stream.ID
	entryTone, nodeTone, cellTone, tone v.Tone
	group                               *stream.Group
}

// Still draws a stream around the entry that the frame's window names, or else at its end.
func Still(f *v.Frame, s *stream.Stream) {
	p := picture{stream: s, focus: s.LastID}
	if f.Window.Open > 0 {
		p.focus = stream.ID{Ms: uint64(f.Window.At), Seq: uint64(f.Window.Open - 1)}
	}
	p.draw(f)
	f.Tell(v.Plain, "stream.still", s.Len(), s.Tree().Len())
}

func windowOn(f *v.Frame, id stream.ID) v.Window {
	return v.Window{View: f.Window.View, At: int(min(id.Ms, math.MaxInt)), Open: int(min(id.Seq, math.MaxInt-1)) + 1}
}

func name(id stream.ID) v.Datum { return v.Data(id.AppendTo(nil)) }

// Follow returns the scene of a step in s.
func Follow(step trace.Step, s *stream.Stream) v.Scene {
	if _, ok := step.(rax.Visited); ok {
		return v.Scene{Work: "work.nodes"}
	}
	p, caption, scene := followEntries(step)
	if caption.IsZero() {
		p, caption, scene = followGroups(step)
	}
	if p.stream != s {
		return v.Scene{}
	}
	scene.Draw = func(f *v.Frame) {
		p.draw(f)
		f.Tone, f.Caption = p.tone, caption
	}
	return scene
}

func followEntries(step trace.Step) (p picture, caption v.Phrase, scene v.Scene) {
	entries := func(s *stream.Stream, first, last stream.ID, tone v.Tone) picture {
		return picture{stream: s, first: first, focus: last, entryTone: tone, tone: tone}
	}
	node := func(s *stream.Stream, n *stream.Node, tone v.Tone) picture {
		return picture{stream: s, focus: n.Master(), nodeTone: tone, tone: tone}
	}
	scene.Weight = v.Notable
	switch s := step.(type) {
	case stream.Appended:
		p, caption = entries(s.Stream, s.Entry.ID, s.Entry.ID, v.Added), v.Say("stream.appended", name(s.Entry.ID))
		if s.Entry.Node.Master() == s.Entry.ID {
			p.nodeTone, caption.ID = v.Added, "stream.started-node"
		} else if s.Entry.SameFields() {
			caption.ID = "stream.appended-same"
		}
	case stream.NodeFilled:
		p, caption = node(s.Stream, s.Node, v.Changed), v.Say("stream.filled", s.Limits.NodeEntries, s.Limits.NodeBytes)
		p.focus = s.Stream.LastID
	case stream.Read:
		p, caption = entries(s.Stream, s.Entry.ID, s.Entry.ID, v.Visited), v.Say("stream.read", name(s.Entry.ID))
		p.nodeTone, scene = v.Visited, v.Scene{Weight: v.Routine, Work: "work.entries"}
	case stream.Buried:
		p, caption = entries(s.Stream, s.First, s.Last, v.Removed), v.Say("stream.buried", s.Count)
	case stream.NodeDropping:
		p, caption = node(s.Stream, s.Node, v.Removed), v.Say("stream.dropping", name(s.Node.Master()))
	case stream.NodeSpared:
		p, caption = node(s.Stream, s.Node, v.Visited), v.Say("stream.spared", s.Stream.Len())
	}
	return p, caption, scene
}

func followGroups(step trace.Step) (p picture, caption v.Phrase, scene v.Scene) {
	group := func(s *stream.Stream, g *stream.Group, tone v.Tone) picture {
		return picture{stream: s, group: g, focus: g.LastID, tone: tone}
	}
	cell := func(s *stream.Stream, g *stream.Group, id stream.ID, tone v.Tone) picture {
		return picture{stream: s, group: g, focus: id, cellTone: tone, tone: tone}
	}
	scene.Weight = v.Notable
	switch s := step.(type) {
	case stream.GroupCreated:
		p, caption = group(s.Stream, s.Group, v.Added), v.Say("stream.group-created", v.Data(s.Group.Name), name(s.Group.LastID))
	case stream.GroupDestroying:
		p, caption = group(s.Stream, s.Group, v.Removed), v.Say("stream.group-destroying", v.Data(s.Group.Name))
	case stream.GroupMoved:
		p, caption = group(s.Stream, s.Group, v.Changed), v.Say("stream.group-moved", v.Data(s.Group.Name), name(s.Group.LastID))
	case stream.ConsumerCreated:
		p, caption = group(s.Stream, s.Group, v.Added), v.Say("stream.consumer-created", v.Data(s.Consumer.Name), v.Data(s.Group.Name))
	case stream.ConsumerDeleting:
		p = group(s.Stream, s.Group, v.Removed)
		caption = v.Say("stream.consumer-deleting", v.Data(s.Consumer.Name), s.Consumer.Pending().Len())
	case stream.Delivered:
		p, caption = cell(s.Stream, s.Group, s.ID, v.Added), v.Say("stream.delivered", name(s.ID), v.Data(s.Consumer.Name))
		if scene.Work = "work.delivered"; s.Pending == nil {
			caption.ID = "stream.delivered-noack"
		}
	case stream.Claimed:
		p = cell(s.Stream, s.Group, s.Pending.ID, v.Changed)
		caption = v.Say("stream.claimed", name(s.Pending.ID), v.Data(s.Pending.Owner().Name), s.Pending.DeliveryCount)
	case stream.Acknowledged:
		p, caption = cell(s.Stream, s.Group, s.Pending.ID, v.Removed), v.Say("stream.acknowledged", name(s.Pending.ID))
	}
	return p, caption, scene
}

func (p picture) draw(f *v.Frame) {
	tree := p.stream.Tree()
	node, found := tree.Floor(p.focus.Key())
	if !found {
		node = p.stream.Head()
	}
	f.Heading("tree", f.Row(0, 18), v.Say("stream.tree", tree.Len()))
	var columns []column
	if node != nil {
		p.drawTree(f, node)
		columns = p.drawEntries(f, node)
	}
	p.drawGroups(f, columns)
}
