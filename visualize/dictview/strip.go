package dictview

import (
	"strconv"

	v "github.com/redglass/redglass/visualize"
)

// Strip adds a compact picture of the dict below another structure: a row of buckets, darker where they hold keys,
// and under it the chain that the moment is at.
func (m Moment) Strip(f *v.Frame, prefix string, values Values) {
	row := f.Row(6, rowHeight)
	size := m.size(m.Side)
	width := max(v.CodeWidth(len(strconv.Itoa(size-1)), v.Small)+8, 32)
	count := min(size, row.W/width, 16)
	first := v.Page(m.Buckets[m.Side], count, size)
	board := Board{Moment: m, Prefix: prefix, Values: values}
	for bucket := first; bucket < min(first+count, size); bucket++ {
		length := 0
		for range m.Dict.Chain(m.Side, bucket) {
			length++
		}
		cell := f.Cell(v.ID(prefix+"bucket", size, bucket), v.R(row.X+(bucket-first)*width, row.Y, width, row.H),
			v.Literal(bucket)).With(v.Small).Shaded(min(length, 3), 9)
		if bucket != m.Buckets[m.Side] {
			continue
		}
		cell.In(m.Tone).Shade = 0
		// The chain hangs to the right of its bucket, or from the margin if the bucket is too far over.
		start := v.R(min(cell.Centre().X, row.Right()-260), row.Bottom()+10, 0, rowHeight)
		if board.chain(f, column{Rect: row, side: m.Side}, bucket, start) > start.X {
			f.Line(prefix+"drop", cell.South(), v.P(cell.Centre().X, start.Y-5), v.P(start.X, start.Y-5), start.West()).In(m.Tone)
		}
	}
	f.Reserve(row.Bottom() + 10 + rowHeight)
}
