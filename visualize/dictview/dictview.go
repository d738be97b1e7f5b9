// Package dictview draws a hash table: its buckets and chains, both tables during a rehash, and the arithmetic that
// picks a bucket.
package dictview

import (
	"math/bits"
	"strconv"

	"github.com/redglass/redglass/engine/dict"
	v "github.com/redglass/redglass/visualize"
)

// Name is the view's name.
const Name = "dict"

// Values says what an entry maps its key to. It may be nil, or return the zero Phrase.
type Values func(key []byte) v.Phrase

// Draw adds the picture of a moment to f, and its caption.
func Draw(f *v.Frame, m Moment, values Values) {
	board := Board{Moment: m, Values: values, Rows: FullRows}
	board.Draw(f, f.Row(0, 0))
	m.Arithmetic(f)
	board.Pager(f)
	m.Tell(f)
}

// Arithmetic adds a row that shows how the moment's bucket follows from a hash, or the next cursor from this one.
// At other moments the row stays empty.
func (m Moment) Arithmetic(f *v.Frame) {
	row := f.Row(10, 24)
	if f.Narrow() {
		row.H = 46
	}
	f.Reserve(row.Bottom())
	if s, ok := m.step.(dict.Scanned); ok {
		m.cursorArithmetic(f, row, s)
	} else if m.Key != nil {
		m.hashArithmetic(f, row)
	}
}

func (m Moment) hashArithmetic(f *v.Frame, row v.Rect) {
	hash, count := m.Dict.Hash(m.Key), m.maskBits(m.Side)
	high := "…" + v.Bits(hash>>count, max(12-count, 3))
	mask := strconv.Itoa(m.size(m.Side) - 1)
	if count <= 8 {
		mask = v.Bits(1<<count-1, count)
	}
	result := "& " + mask + " = " + strconv.Itoa(m.Buckets[m.Side])
	highWidth, lowWidth := v.CodeWidth(len(high)-1, 0)+4, v.CodeWidth(count, 0)+14
	cells := v.R(row.Centre().X-(highWidth+lowWidth)/2, row.Bottom()-24, highWidth+lowWidth, 24)
	if f.Narrow() {
		f.Label("hash-of", v.R(row.X, row.Y, row.W, 16), v.Literal("hash(", v.Data(m.Key), ") ", result)).In(m.Tone)
	} else {
		f.Label("hash-of", v.R(row.X, row.Y, cells.X-row.X-8, 24), v.Literal("hash(", v.Data(m.Key), ") =")).With(v.End)
		f.Label("hash-masked", v.R(cells.Right()+10, row.Y, row.Right()-cells.Right()-10, 24), v.Literal(result)).
			With(v.Start).In(m.Tone)
	}
	f.Cell("hash-high", v.R(cells.X, cells.Y, highWidth, cells.H), v.Literal(high)).With(v.Muted).
		Explained("dict.hash", v.Data(m.Key), strconv.FormatUint(hash, 16))
	f.Cell("hash-low", v.R(cells.X+highWidth, cells.Y, lowWidth, cells.H), v.Literal(v.Bits(hash, count))).
		In(m.Tone).With(v.Unmarked).Explained("dict.mask", m.size(m.Side), count)
}

func (m Moment) cursorArithmetic(f *v.Frame, row v.Rect, s dict.Scanned) {
	count := m.maskBits(s.Side)
	reversed := func(n uint64) string { return v.Bits(bits.Reverse64(n)>>(64-count), count) }
	cursor := v.Say("dict.cursor", uint64(s.Bucket), v.Bits(s.Cursor, count), reversed(s.Cursor))
	next := v.Say("dict.cursor-next", reversed(s.Next), v.Bits(s.Next, count), s.Next)
	if count > 8 {
		cursor = v.Say("dict.cursor-short", reversed(s.Cursor))
		next = v.Say("dict.cursor-next-short", reversed(s.Next))
	}
	if f.Narrow() {
		f.Label("cursor", v.R(row.X, row.Y, row.W, 20), cursor).With(v.Small)
		f.Label("cursor-next", v.R(row.X, row.Y+22, row.W, 20), next).With(v.Small).In(v.Visited)
		return
	}
	half := row.W/2 - 8
	f.Label("cursor", v.R(row.X, row.Y, half, row.H), cursor).With(v.End | v.Small)
	f.Label("cursor-next", v.R(row.Right()-half, row.Y, half, row.H), next).With(v.Start | v.Small).In(v.Visited)
}
