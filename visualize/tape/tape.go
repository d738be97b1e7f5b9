// Package tape lays out memory as rows of bytes, in titled groups that are kept whole.
package tape

import (
	"strconv"
	"unicode/utf8"

	v "github.com/redglass/redglass/visualize"
)

const (
	narrowCell  = 26
	wideCell    = 32
	cellHeight  = 32
	titleHeight = 26
	underHeight = 16
	groupGap    = 10
	// maxRowWidth keeps a tape within a frame's shapes however wide the stage is.
	maxRowWidth = 860
)

// A Cell is one byte, or stands for several.
type Cell struct {
	Text          string
	Under, Detail v.Phrase
	// Tone, if set, overrides the group's.
	Tone  v.Tone
	Muted bool
}

// A Group is bytes that belong together.
type Group struct {
	ID    string
	Title v.Phrase
	Cells []Cell
	Tone  v.Tone
	// Quiet leaves off the tone's sign, Muted greys the cells, and Dashed outlines them.
	Quiet, Muted, Dashed bool
	// Span is the least width of the group, in cells of a narrow tape, to give its title room.
	Span int

	gap *v.Window
	at  v.Point
}

// Cells returns a cell for each byte, all with one detail.
func Cells(bytes []byte, detail v.Phrase) []Cell {
	cells := make([]Cell, len(bytes))
	for i, b := range bytes {
		cells[i] = Cell{Text: v.Hex(b), Detail: detail}
	}
	return cells
}

// Text returns at most limit cells for a user's bytes. The last stands for the rest if they are too many.
func Text(text []byte, limit int) []Cell {
	shown := len(text)
	if shown > limit {
		shown = max(limit-1, 0)
	}
	cells := make([]Cell, shown, shown+1)
	for i := range cells {
		cells[i] = Byte(text, i)
	}
	if shown < len(text) {
		cells = append(cells, Cell{Text: "…", Muted: true, Detail: v.Say("tape.more", len(text)-shown)})
	}
	return cells
}

// Byte returns the cell for text[i], whose detail names the character that it is part of.
func Byte(text []byte, i int) Cell {
	start := v.CharacterStart(text, i)
	_, size := utf8.DecodeRune(text[start:])
	detail := v.Say("tape.byte", i, v.Quoted(text[i:i+1]))
	if size > 1 && i < start+size {
		detail = v.Say("tape.utf8", i, v.Quoted(text[start:start+size]), size)
	}
	return Cell{Text: v.Hex(text[i]), Detail: detail}
}

// Gap returns a group that stands for count things that are not shown, and leads to them.
func Gap(id string, count int, to v.Window, detail v.Phrase) Group {
	text := "+" + strconv.Itoa(count)
	return Group{ID: id, Cells: []Cell{{Text: text, Detail: detail}}, Span: (v.CodeWidth(len(text), v.Small)+8)/narrowCell + 1, gap: &to}
}

// A Tape collects groups, and draws them below whatever its frame holds.
type Tape struct {
	// Bare leaves no room for words under the cells.
	Bare bool

	frame      *v.Frame
	area       v.Rect
	rows, cell int
	style      v.Style
	next       v.Point
	groups     []Group
}

// New returns an empty tape of at most so many rows.
func New(f *v.Frame, rows int) *Tape {
	area := f.Row(4, 0)
	area = area.Inset(max(area.W-maxRowWidth, 0)/2, 0)
	t := &Tape{frame: f, area: area, rows: rows, cell: wideCell, next: v.P(area.X, area.Y)}
	if f.Narrow() {
		t.cell, t.style = narrowCell, v.Small
	}
	return t
}

func (t *Tape) width(g Group) int { return max(len(g.Cells)*t.cell, g.Span*narrowCell) }

// Columns returns the cells in a row, which is the most that a group may have.
func (t *Tape) Columns() int { return t.area.W / t.cell }

func (t *Tape) pitch() int {
	if t.Bare {
		return titleHeight + cellHeight + 6
	}
	return titleHeight + cellHeight + underHeight + 4
}

// place returns where g goes if the tape has got to next, and how far it has got then.
func (t *Tape) place(g Group, next v.Point) (at, after v.Point) {
	if next.X+t.width(g) > t.area.Right() {
		next = v.P(t.area.X, next.Y+t.pitch())
	}
	return next, v.P(next.X+t.width(g)+groupGap, next.Y)
}

// Fits reports whether the tape has room for all the groups.
func (t *Tape) Fits(groups ...Group) bool {
	next := t.next
	for _, g := range groups {
		_, next = t.place(g, next)
	}
	return next.Y < t.area.Y+t.rows*t.pitch()
}

// Add appends a group, whether it fits or not.
func (t *Tape) Add(g Group) {
	g.at, t.next = t.place(g, t.next)
	t.groups = append(t.groups, g)
}

// Draw adds the groups to the frame. A group's title has its id, and its cells are numbered from 0 after it.
func (t *Tape) Draw() {
	for _, g := range t.groups {
		area := v.R(g.at.X, g.at.Y+titleHeight, t.width(g), cellHeight)
		if g.gap != nil {
			t.frame.Box(g.ID, area, v.Literal(g.Cells[0].Text)).With(v.Small | v.Dashed).LeadsTo(*g.gap).Detail = g.Cells[0].Detail
			continue
		}
		t.frame.Label(g.ID, area.Above(titleHeight).Inset(-groupGap/2, 2), g.Title).With(t.style)
		area = area.Inset((area.W-len(g.Cells)*t.cell)/2, 0)
		for i := range g.Cells {
			t.drawCell(g, i, v.R(area.X+i*t.cell, area.Y, t.cell, cellHeight))
		}
	}
	t.frame.Reserve(t.next.Y + t.pitch())
}

func (t *Tape) drawCell(g Group, i int, r v.Rect) {
	c, id := g.Cells[i], v.ID(g.ID, i)
	s := t.frame.Cell(id, r, v.Literal(c.Text)).With(t.style).In(g.Tone)
	if s.Detail = c.Detail; c.Tone != v.Plain {
		s.Tone = c.Tone
	}
	if last := i == len(g.Cells)-1; g.Quiet || !last && g.Cells[i+1].Tone == c.Tone {
		s.With(v.Unmarked)
	}
	if g.Muted || c.Muted {
		s.With(v.Muted)
	}
	if g.Dashed {
		s.With(v.Dashed)
	}
	if !c.Under.IsZero() {
		t.frame.Label(id+"-under", r.Below(underHeight), c.Under).With(v.Small | v.Muted)
	}
}

// Note adds a card of three lines below the tape.
func (t *Tape) Note(text v.Phrase) {
	row := t.frame.Row(10, v.NoteHeight(3))
	t.frame.Note("note", v.R(t.area.X, row.Y, min(t.area.W, 520), row.H), text)
}
