// Package sdsview draws a string in memory: the object header, and the integer or the SDS that it holds.
package sdsview

import (
	"encoding/binary"
	"math"
	"strconv"

	"github.com/redglass/redglass/engine/object"
	"github.com/redglass/redglass/engine/sds"
	"github.com/redglass/redglass/engine/trace"
	v "github.com/redglass/redglass/visualize"
	"github.com/redglass/redglass/visualize/tape"
)

// Name is the view's name.
const Name = "sds"

// chunk is the most bytes under one title.
const chunk = 8

// marks say which bytes of the content, and which other parts, a step concerns.
type marks struct {
	from, to           int
	tone               v.Tone
	length, allocation v.Tone
}

// Still draws a string whose content all has one tone, and says why it has its encoding.
func Still(f *v.Frame, o *object.Object, tone v.Tone) {
	encoding, size := o.Encoding(), len(o.Bytes(new(object.Digits)))
	lead := [...]string{v.Plain: "sds.holds", v.Visited: "sds.read", v.Added: "sds.stored", v.Changed: "sds.changed"}[tone]
	var why v.Phrase
	switch {
	case o.IsShared():
		why = v.Say("sds.why-shared")
	case o.IsInt():
		why = v.Say("sds.why-int")
	case encoding == "embstr":
		why = v.Say("sds.why-embstr", size)
	case size > object.MaxEmbedded:
		why = v.Say("sds.why-long", size)
	default:
		why = v.Say("sds.why-edited")
	}
	f.Tell(tone, lead, encoding, why)
	if o.IsInt() {
		f.Heading("object", f.Row(0, 18), v.Say("sds.only-object"))
		drawObject(f, o, tone)
		return
	}
	draw(f, o, o.SDS(), marks{to: size, tone: tone}, f.Window.At)
}

// Follow returns the scene of a step that edits the string o.
func Follow(step trace.Step, o *object.Object) v.Scene {
	switch s := step.(type) {
	case sds.Regrown:
		return v.Scene{Weight: v.Milestone, Work: "work.reallocations", Draw: func(f *v.Frame) {
			draw(f, o, s.String, marks{to: s.String.Len(), tone: v.Changed, allocation: v.Added}, s.String.Len())
			id := "sds.doubled"
			if s.Needed >= sds.MaxPrealloc {
				id = "sds.grown"
			}
			f.Tell(v.Changed, id, s.Needed, s.OldCap, s.String.Cap())
		}}
	case sds.Written:
		return v.Scene{Weight: v.Notable, Draw: func(f *v.Frame) {
			m := marks{from: s.Offset, to: s.Offset + s.Count, tone: v.Added, length: v.ToneIf(s.String.Len() != s.OldLen, v.Changed)}
			switch spare := s.String.Cap() - s.String.Len(); {
			case s.Offset == s.OldLen:
				f.Tell(v.Added, "sds.appended", s.Count, spare)
			case s.Offset > s.OldLen:
				f.Tell(v.Added, "sds.padded", s.Count, s.Offset, s.Offset-s.OldLen)
			default:
				m.tone = v.Changed
				f.Tell(v.Changed, "sds.overwritten", s.Count, s.Offset)
			}
			draw(f, o, s.String, m, s.Offset)
		}}
	}
	return v.Scene{}
}

// draw shows s with the byte at focus in sight. While s is being edited, o may still point to where it was before.
func draw(f *v.Frame, o *object.Object, s sds.String, m marks, focus int) {
	embedded := o.Encoding() == "embstr"
	if embedded {
		f.Heading("object", f.Row(0, 18), v.Say("sds.one-allocation", o.Footprint()))
	} else {
		f.Heading("object", f.Row(0, 18), v.Say("sds.first-allocation"))
	}
	drawObject(f, o, v.Plain)
	if !embedded {
		f.Heading("buffer", f.Row(0, 18), v.Say("sds.second-allocation", s.Footprint())).In(m.allocation)
	}
	rows := 2
	if f.Narrow() {
		rows = 3
	}
	t, end := lay(f, s, m, 0, rows)
	if focus = min(focus, s.Len()-1); focus >= end {
		if m.tone != v.Plain {
			focus -= chunk
		}
		t, _ = lay(f, s, m, max(focus, 0), rows)
	}
	t.Draw()
	if !embedded {
		row := f.Row(4, 14).Inset(max(f.Inner()-520, 0)/2, 0)
		f.Gauge("fill", row, s.Len(), s.Cap()).In(m.length)
		f.Label("fill-text", row.Below(20), v.Say("sds.fill", s.Len(), s.Cap())).With(v.Small | v.Muted)
	}
}

// drawObject lays out the 16 bytes of Redis's object header.
func drawObject(f *v.Frame, o *object.Object, tone v.Tone) {
	const embstrCode, intCode = 8, 1
	code, references := byte(0), uint32(1)
	pointer := tape.Group{ID: "pointer", Title: v.Say("sds.pointer"), Muted: true}
	for range 8 {
		pointer.Cells = append(pointer.Cells, tape.Cell{Text: "··"})
	}
	pointer.Cells[0].Detail = v.Say("sds.pointer-detail")
	if o.Encoding() == "embstr" {
		code = embstrCode
	}
	if o.IsInt() {
		n, _ := o.Int()
		code, pointer = intCode, tape.Group{ID: "pointer", Title: v.Literal("ptr = ", n), Tone: tone,
			Cells: tape.Cells(binary.LittleEndian.AppendUint64(nil, uint64(n)), v.Say("sds.integer-detail", n))}
	}
	if o.IsShared() {
		references = math.MaxInt32
	}
	t := tape.New(f, 2)
	t.Bare = true
	t.Add(tape.Group{ID: "kind", Title: v.Literal(o.Encoding()), Span: 2,
		Cells: tape.Cells([]byte{code << 4}, v.Say("sds.kind-detail", int(code), o.Encoding()))})
	t.Add(tape.Group{ID: "stamp", Title: v.Literal("lru"),
		Cells: tape.Cells(binary.LittleEndian.AppendUint32(nil, o.Stamp)[:3], v.Say("sds.stamp-detail"))})
	t.Add(tape.Group{ID: "references", Title: v.Literal("refcount"),
		Cells: tape.Cells(binary.LittleEndian.AppendUint32(nil, references), v.Say("sds.references-detail", int64(references)))})
	t.Add(pointer)
	t.Draw()
}

// lay lays out the SDS with its content from first, and returns how far into the content that got.
func lay(f *v.Frame, s sds.String, m marks, first, rows int) (t *tape.Tape, end int) {
	t = tape.New(f, rows)
	t.Bare = true
	header, width, content := s.HeaderBytes(), s.Header().FieldWidth(), s.Bytes()
	if width > 0 {
		t.Add(tape.Group{ID: "length", Title: v.Literal("len ", s.Len()), Span: 2, Tone: m.length,
			Cells: tape.Cells(header[:width], v.Say("sds.length-detail", s.Len()))})
		t.Add(tape.Group{ID: "capacity", Title: v.Literal("alloc ", s.Cap()), Span: 3, Tone: m.allocation,
			Cells: tape.Cells(header[width:2*width], v.Say("sds.capacity-detail", s.Cap()))})
	}
	flags := v.Say("sds.flags-detail", 8*width)
	if width == 0 {
		flags = v.Say("sds.tiny-detail", s.Len())
	}
	t.Add(tape.Group{ID: "flags", Title: v.Literal("flags"), Cells: tape.Cells(header[2*width:], flags)})
	gap := func(id string, count, to int) tape.Group {
		return tape.Gap(id, count, f.PanTo(to), v.Say("tape.more", count))
	}
	if first = v.CharacterStart(content, first); first > 0 {
		t.Add(gap("before", first, first-2*rows*chunk))
	}
	tail := ending(s, m)
	for end = first; end < len(content); {
		next := min(end+chunk, len(content))
		for _, edge := range [...]int{m.to, m.from} { // what was written starts and ends a group
			if edge > end && edge < next {
				next = edge
			}
		}
		if start := v.CharacterStart(content, next); start > end && next != m.from && next != m.to {
			next = start
		}
		g := tape.Group{ID: v.ID("content", end), Title: v.Literal(v.Data(content[end:next])), Quiet: next < m.to,
			Tone: v.ToneIf(end >= m.from && end < m.to, m.tone)}
		for i := end; i < next; i++ {
			g.Cells = append(g.Cells, tape.Byte(content, i))
		}
		if !t.Fits(append([]tape.Group{g, gap("after", len(content), 0)}, tail...)...) {
			t.Add(gap("after", len(content)-end, end))
			break
		}
		t.Add(g)
		end = next
	}
	for _, g := range tail {
		t.Add(g)
	}
	return t, end
}

// ending returns the closing NUL and the spare room.
func ending(s sds.String, m marks) []tape.Group {
	groups := []tape.Group{{ID: "nul", Title: v.Literal(`\0`), Muted: true, Cells: tape.Cells([]byte{0}, v.Say("sds.nul-detail"))}}
	if spare := s.Cap() - s.Len(); spare > 0 {
		cells := make([]tape.Cell, min(spare, 3))
		cells[0].Detail = v.Say("sds.spare-detail", spare)
		if spare > len(cells) {
			cells[len(cells)-1].Text = "…"
		}
		groups = append(groups, tape.Group{ID: "spare", Title: v.Say("sds.spare", strconv.Itoa(spare)), Span: 3,
			Cells: cells, Dashed: true, Tone: m.allocation})
	}
	return groups
}
