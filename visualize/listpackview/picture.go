package listpackview

import (
	"strconv"

	"github.com/redglass/redglass/engine/listpack"
	v "github.com/redglass/redglass/visualize"
	"github.com/redglass/redglass/visualize/tape"
)

// maxText is how many bytes of one string are drawn.
const maxText = 12

func (s *Story) draw(f *v.Frame, m marks) {
	lp, rows := s.pack, s.Rows
	if rows == 0 {
		rows = 3
		if f.Narrow() {
			rows++
		}
	}
	focus := -1
	if m.focus != listpack.None {
		focus = lp.IndexOf(m.focus)
	}
	t, shown := s.lay(f, m, rows)
	// Move the window only if the step is not in it, and keep the entries before it in sight if they fit.
	for lead := 2; lead >= 0 && focus >= 0 && (focus < s.first || min(focus, lp.Len()-1) >= s.first+shown); lead-- {
		s.first = max(min(focus, lp.Len()-1)-lead, 0) / s.stride() * s.stride()
		t, shown = s.lay(f, m, rows)
	}
	t.Draw()
	converting := m.focus == listpack.None && m.tone == v.Changed
	if s.Rows == 0 && !converting && !f.Narrow() { // on a phone, a tap on a byte says what the note would
		note := v.Say("listpack.hint")
		if m.focus != listpack.None && m.focus < lp.Size()-1 {
			e := lp.Entry(m.focus)
			note = v.Literal(decoded(e), "\n", v.Say("listpack.own-length", v.Hex(e.Backlen...)))
		}
		t.Note(note)
	}
}

// lay lays out the header, as many entries from s.first as fit, and the terminator.
func (s *Story) lay(f *v.Frame, m marks, rows int) (t *tape.Tape, shown int) {
	lp, data, count := s.pack, s.pack.Bytes(), s.pack.Len()
	t = tape.New(f, rows)
	header := v.ToneIf(m.edited, v.Changed)
	t.Add(tape.Group{ID: "total", Title: v.Say("listpack.total", lp.Size()), Span: 5, Tone: header,
		Cells: tape.Cells(data[:4], v.Say("listpack.total-detail", lp.Size()))})
	t.Add(tape.Group{ID: "count", Title: v.Say("listpack.count", count), Span: 3, Tone: header,
		Cells: tape.Cells(data[4:listpack.HeaderSize], v.Say("listpack.count-detail", count))})
	s.first = min(s.first, count)
	if s.first > 0 {
		t.Add(s.hidden(f, "before", s.first, s.first-2*rows))
	}
	end := tape.Group{ID: "end", Title: v.Say("listpack.end"), Muted: true, Tone: v.ToneIf(m.tone == v.Visited && m.to >= lp.Size(), m.tone),
		Cells: tape.Cells(data[lp.Size()-1:], v.Say("listpack.end-detail"))}
	seen, id := map[string]int{}, ""
	for pos := lp.Locate(s.first); pos != listpack.None; pos = lp.Next(pos) {
		e, index := lp.Entry(pos), s.first+shown
		if index%s.stride() > 0 {
			id += "-value"
		} else if id = v.ElementID(e.Value.Bytes(new(listpack.Scratch))); seen[id] > 0 {
			seen[id]++
			id += "_" + strconv.Itoa(seen[id])
		} else {
			seen[id] = 1
		}
		group := group(id, e, t.Columns())
		if pos >= m.from && pos < m.to {
			group.Tone, group.Quiet = m.tone, m.tone == v.Visited && pos != m.focus
		} else if pos >= m.to && m.shifted {
			group.Tone, group.Quiet = v.Changed, pos > m.to
		}
		if !t.Fits(group, s.hidden(f, "after", count, 0), end) {
			t.Add(s.hidden(f, "after", count-index, index))
			break
		}
		t.Add(group)
		shown++
	}
	t.Add(end)
	return t, shown
}

// hidden stands for entries that are not shown, and leads to them.
func (s *Story) hidden(f *v.Frame, id string, count, to int) tape.Group {
	return tape.Gap(id, count, f.PanTo(to), v.Say("listpack.hidden", count))
}

// group takes an entry apart into at most columns cells.
func group(id string, e listpack.Entry, columns int) tape.Group {
	text := e.Value.Text
	cells := tape.Cells(e.Head, decoded(e))
	cells[0].Under = v.Say("listpack.enc")
	cells = append(cells, tape.Text(text, min(maxText, columns-len(e.Head)-len(e.Backlen)))...)
	cells = append(cells, tape.Cells(e.Backlen, v.Say("listpack.backlen", e.Size()-len(e.Backlen)))...)
	cells[len(cells)-1].Under = v.Say("listpack.len")
	return tape.Group{ID: id, Title: shown(e.Value), Cells: cells}
}

// decoded explains an entry, starting from the bits of its head.
func decoded(e listpack.Entry) v.Phrase {
	tagBits := e.Encoding.TagBits()
	tag, width := v.Bits(uint64(e.Head[0])>>(8-tagBits), tagBits), 8*len(e.Head)-tagBits
	bits := v.Hex(e.Head...)
	if tagBits < 8 {
		bits += " = " + tag + " " + v.Bits(uint64(e.Head[0]), 8-tagBits)
		if len(e.Head) > 1 {
			bits += " " + v.Bits(uint64(e.Head[1]), 8)
		}
	} else {
		tag = v.Hex(e.Head[0])
	}
	meaning := v.Say("listpack.integer", tag, width, e.Value.Int)
	if e.Encoding.IsString() {
		meaning = v.Say("listpack.string", tag, width, len(e.Value.Text))
	}
	return v.Literal(bits, "\n", meaning)
}
