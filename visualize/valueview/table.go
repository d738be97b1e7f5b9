package valueview

import (
	"bytes"

	"github.com/redglass/redglass/engine/skiplist"
	"github.com/redglass/redglass/engine/trace"
	v "github.com/redglass/redglass/visualize"
	"github.com/redglass/redglass/visualize/dictview"
	"github.com/redglass/redglass/visualize/skiplistview"
)

// inTable shows a moment of the value's table: alone, or under the skiplist that shares its members.
func (s *Story) inTable(m dictview.Moment, p parts) v.Scene {
	if s.found = nil; m.Found() {
		s.found = bytes.Clone(m.Key)
	}
	if s.View() != skiplistview.Name {
		return m.Scene(func(f *v.Frame) { dictview.Draw(f, m, p.values) })
	}
	scene := m.Scene(func(f *v.Frame) {
		var node *skiplist.Node
		if m.Found() {
			node = p.nodes.Peek(m.Key).Value
		}
		s.list.Beside(f, p.list, node)
		drawTable(f, p, m)
	})
	draw := scene.Draw
	scene.Draw = func(f *v.Frame) {
		draw(f)
		if m.Found() {
			f.Tell(v.Visited, "value.member-found", v.Data(m.Key), p.values(m.Key))
		} else {
			f.Tell(f.Tone, "value.in-table", f.Caption)
		}
	}
	// The skiplist leads, so the table only shows its outcomes, and a miss only once.
	outcome := string(m.Key) + m.Tone.String()
	if !m.Decides() || m.Key != nil && outcome == s.outcome {
		scene.Draw = nil
	} else {
		s.outcome = outcome
	}
	return scene
}

func (s *Story) inSkiplist(step trace.Step, p parts) v.Scene {
	scene := s.list.Follow(step)
	draw := scene.Draw
	scene.Draw = func(f *v.Frame) {
		draw(f)
		drawTable(f, p, dictview.AtRest(p.table))
	}
	if s.View() != skiplistview.Name {
		scene.Draw = nil
	}
	return scene
}

// drawTable adds a sorted set's table below its skiplist.
func drawTable(f *v.Frame, p parts, m dictview.Moment) {
	size, _ := p.table.Table(m.Side)
	name := v.Say("value.table", m.Side, size)
	if p.table.Rehashing() {
		name.ID = "value.table-rehashing"
	}
	f.Heading("table", f.Row(10, 16), name).With(v.Small).In(m.Tone)
	m.Strip(f, "table-", p.values)
}
