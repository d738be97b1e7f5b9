package dictview

import (
	v "github.com/redglass/redglass/visualize"
)

const (
	stripPitch = 80
	stripDepth = 2
	stripRow   = 20
	stripLink  = 10
)

// Strip adds a compact picture of one table below another structure: a row of buckets, with chains hanging from them.
func (m Moment) Strip(f *v.Frame, prefix string, values Values) {
	row, size := f.Row(6, stripRow), m.size(m.Side)
	count := min(size, HalfRows)
	if row.W >= FullRows*stripPitch {
		count = min(size, FullRows)
	}
	pitch, first := min(row.W/max(count, 1), 2*stripPitch), v.Page(m.Buckets[m.Side], max(count, 1), size)
	board := Board{Moment: m, Prefix: prefix, Values: values}
	for bucket := first; bucket < first+count; bucket++ {
		r := v.R(row.X+(bucket-first)*pitch, row.Y, pitch, row.H)
		f.Cell(v.ID(prefix+"bucket", size, bucket), r, v.Literal(bucket)).With(v.Small | v.Muted).
			In(v.ToneIf(bucket == m.Buckets[m.Side], m.Tone))
		board.hang(f, bucket, r.Inset(3, 0))
	}
	f.Reserve(row.Bottom() + stripDepth*(stripLink+stripRow) + 14)
}

// hang draws a chain downwards from its bucket.
func (b *Board) hang(f *v.Frame, bucket int, last v.Rect) {
	length := b.length(b.Side, bucket)
	first, depth := b.firstShown(b.Side, bucket, stripDepth, length), -1
	for key := range b.Dict.Chain(b.Side, bucket) {
		if depth++; depth < first || depth >= first+stripDepth {
			continue
		}
		r := v.R(last.X, last.Bottom()+stripLink, last.W, stripRow)
		entry := b.entry(f, key, r, v.Small).In(b.entryTone(b.Side, bucket, depth))
		entry.Rect = r
		if link := f.Arrow(entry.ID+"-link", last.South(), r.North()).In(entry.Tone); depth == first && first > 0 {
			link.With(v.Dashed)
		}
		last = r
	}
	if hidden := length - stripDepth; hidden > 0 {
		f.Label(v.ID(b.Prefix+"later", b.Side, bucket), last.Below(14), v.Literal("+", hidden)).With(v.Small | v.Muted)
	}
}
