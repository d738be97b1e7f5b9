package ziplistview

import (
	"github.com/redglass/redglass/engine/listpack"
	v "github.com/redglass/redglass/visualize"
)

const (
	entryPitch  = 150
	entryHeight = 44
	// The widths of a length field: a little for each of its bytes.
	fieldBase, fieldByte = 30, 7
)

func (p *pair) draw(f *v.Frame) {
	count := max(f.Inner()/entryPitch, 2)
	first := max(min(p.focus-count/2, p.zip.Len()-count), 0)
	if p.count == 0 && p.rewritten == 0 && f.Window.At > 0 {
		first = v.Page(f.Window.At, count, p.zip.Len())
	}
	pitch := f.Inner() / count

	f.Heading("ziplist", f.Row(0, 18), v.Say("ziplist.old", len(p.zip.Bytes())))
	row, index := f.Row(8, entryHeight), -1
	for e := range p.zip.All() {
		if index++; index >= first+count {
			break
		} else if index < first {
			continue
		}
		r := v.R(row.X+(index-first)*pitch, row.Y, pitch-8, row.H)
		field := v.R(r.X, r.Y, fieldBase+fieldByte*e.PrevlenWidth, r.H)
		tone := p.added(index)
		if after := index - p.index - p.count; after >= 0 && (after < p.rewritten || index == p.focus && p.updated) {
			tone = v.Changed
		}
		id := v.ID("zip", index-p.count)
		f.Cell(id+"-prevlen", field, number(e.Prevlen)).Over(v.Literal(e.PrevlenWidth, " B")).With(v.Small).In(tone).
			Explained("ziplist.prevlen", e.Prevlen, e.PrevlenWidth)
		body(f, id, v.R(field.Right(), r.Y, r.W-field.W, r.H), e.Value, e.Size()).In(p.added(index))
	}
	f.Reserve(row.Bottom())
	f.Label("ziplist-rule", f.Row(4, 16), v.Say("ziplist.old-rule")).With(v.Small | v.Muted | v.Start)

	f.Heading("listpack", f.Row(24, 18), v.Say("ziplist.new", p.pack.Size()))
	row = f.Row(8, entryHeight)
	for index, pos := first, p.pack.Locate(first); pos != listpack.None && index < first+count; index, pos = index+1, p.pack.Next(pos) {
		e, id := p.pack.Entry(pos), v.ID("pack", index-p.count)
		r := v.R(row.X+(index-first)*pitch, row.Y, pitch-8-fieldBase-fieldByte*len(e.Backlen), row.H)
		body(f, id, r, e.Value, e.Size()).In(p.added(index))
		f.Cell(id+"-backlen", v.R(r.Right(), r.Y, pitch-8-r.W, r.H), number(e.Size()-len(e.Backlen))).
			Over(v.Literal(len(e.Backlen), " B")).With(v.Small).In(p.added(index)).Explained("listpack.backlen", e.Size()-len(e.Backlen))
	}
	f.Reserve(row.Bottom())
	f.Label("listpack-rule", f.Row(4, 16), v.Say("ziplist.new-rule")).With(v.Small | v.Muted | v.Start)
	f.Pager(first, count, p.pack.Len(), v.Range(first+1, min(first+count, p.pack.Len()), p.pack.Len()))
}

func (p *pair) added(index int) v.Tone {
	return v.ToneIf(index >= p.index && index < p.index+p.count, v.Added)
}

func number(n int) v.Phrase { return v.Literal(v.Digits(int64(n))) }

func body(f *v.Frame, id string, r v.Rect, value listpack.Value, size int) *v.Shape {
	return f.Cell(id, r, v.Literal(v.Data(value.Bytes(new(listpack.Scratch))))).Over(v.Literal(size, " B")).With(v.Small | v.Unmarked | v.Start)
}
