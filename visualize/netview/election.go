package netview

import (
	"slices"
	"strings"

	"github.com/redglass/redglass/engine/world"
	"github.com/redglass/redglass/visualize"
)

// The measures of the panels below the machines.
const (
	HeadingHeight = 20
	RowHeight     = 21
	// sideBySide is the width from which two panels share a row.
	sideBySide = 700
)

// Halves returns the areas of two panels below everything so far, side by side if there is room.
func (d *Diagram) Halves(first, second int) (a, b visualize.Rect) {
	const gap = 32
	a = d.Row(16, first)
	if d.Width < sideBySide {
		b = visualize.R(a.X, a.Bottom()+10, a.W, second)
	} else {
		a.W = (a.W - gap) / 2
		b = visualize.R(a.Right()+gap, a.Y, a.W, second)
	}
	d.Reserve(max(a.Bottom(), b.Bottom()))
	return a, b
}

// Head adds a panel's heading, and returns the first row under it.
func (d *Diagram) Head(id string, area visualize.Rect, text visualize.Phrase) visualize.Rect {
	d.Heading(id, visualize.R(area.X, area.Y, area.W, 16), text).With(visualize.Small)
	return visualize.R(area.X, area.Y+HeadingHeight, area.W, RowHeight-3)
}

// Remark adds a quiet line of text.
func (d *Diagram) Remark(id string, row visualize.Rect, text visualize.Phrase) *visualize.Shape {
	return d.Label(id, row, text).With(visualize.Small | visualize.Muted | visualize.Start)
}

// Phases adds a pill for each phase of a protocol, with the catalogue entries PREFIX+NAME and PREFIX+NAME+"-about".
// Present is a place among the names: -1 before the first, and their number after the last.
func (d *Diagram) Phases(row visualize.Rect, prefix string, names []string, present int) {
	const widest, roomy = 116, 80
	pitch := min(row.W/len(names), widest)
	x, gap := row.Centre().X-pitch*len(names)/2, 1
	if pitch >= roomy {
		gap = 4
	}
	for i, name := range names {
		pill := d.Pill("phase-"+name, visualize.R(x+i*pitch, row.Y, pitch, row.H).Inset(gap, 0), visualize.Say(prefix+name))
		pill.With(visualize.Small).In(visualize.ToneIf(i == present, visualize.Changed)).Explained(prefix + name + "-about")
		if i < present {
			pill.With(visualize.Muted)
		}
	}
}

// Ballots are the latest votes that were seen to be cast. A node itself keeps only its last.
type Ballots struct{ tallies []*Tally }

// A Tally is one candidate's votes in one epoch.
type Tally struct {
	Epoch     int64
	Candidate *world.Machine
	Voters    []*world.Machine
	Needed    int
	Won       bool
}

// Of returns a tally, which is new if the candidate had none in that epoch.
func (b *Ballots) Of(candidate *world.Machine, epoch int64) *Tally {
	const kept = 16
	for _, t := range b.tallies {
		if t.Candidate == candidate && t.Epoch == epoch {
			return t
		}
	}
	t := &Tally{Epoch: epoch, Candidate: candidate}
	b.tallies = append(b.tallies[max(len(b.tallies)+1-kept, 0):], t)
	slices.SortStableFunc(b.tallies, func(a, b *Tally) int { return int(a.Epoch - b.Epoch) })
	return t
}

// Rivals counts the candidates of an epoch.
func (b *Ballots) Rivals(epoch int64) (n int) {
	for _, t := range b.tallies {
		if t.Epoch == epoch {
			n++
		}
	}
	return n
}

// Draw fills an area with a row for each of the latest tallies.
func (b *Ballots) Draw(d *Diagram, area visualize.Rect) {
	row := d.Head("ballots", area, visualize.Say("net.ballots"))
	if len(b.tallies) == 0 {
		d.Remark("no-ballots", row, visualize.Say("net.no-ballots"))
	}
	shown := b.tallies[max(len(b.tallies)-(area.H-HeadingHeight)/RowHeight, 0):]
	for i, t := range shown {
		t.draw(d, row, i == 0 || shown[i-1].Epoch != t.Epoch)
		row.Y += RowHeight
	}
}

func (t *Tally) draw(d *Diagram, row visualize.Rect, opensEpoch bool) {
	const epochWidth, nameWidth, resultWidth, pipPitch = 66, 78, 66, 21
	id := visualize.IDOf(visualize.ID("tally", int(t.Epoch)), []byte(t.Candidate.Host))
	if opensEpoch {
		d.Remark(id+"-epoch", visualize.R(row.X, row.Y, epochWidth, row.H), visualize.Say("net.epoch", visualize.Digits(t.Epoch)))
	}
	d.Label(id, visualize.R(row.X+epochWidth, row.Y, nameWidth-4, row.H), visualize.Literal(Name(t.Candidate))).With(visualize.Small | visualize.Start)
	x, pips := row.X+epochWidth+nameWidth, max(len(t.Voters), t.Needed, 1)
	pitch := max(min((row.Right()-resultWidth-x-6)/pips, pipPitch), 1)
	tone, result := visualize.Changed, visualize.Say("net.needs", t.Needed)
	if t.Won {
		tone, result = visualize.Added, visualize.Say("net.elected")
	}
	for i := range min(pips, len(d.seats)) {
		size := max(min(pitch-2, row.H), 1)
		pip := d.Pill(visualize.ID(id, i), visualize.R(x+i*pitch, row.Y+(row.H-size)/2, size, size), visualize.Phrase{}).With(visualize.Small | visualize.Unmarked)
		if i >= len(t.Voters) {
			pip.With(visualize.Dashed)
			continue
		}
		name := t.Voters[i].Name
		if number := name[len(strings.TrimRight(name, "0123456789")):]; len(number) == 1 && size == row.H {
			pip.Text = visualize.Literal(number)
		}
		pip.In(tone).Explained("net.voted", Name(t.Voters[i]), Name(t.Candidate), t.Epoch)
	}
	d.Remark(id+"-result", visualize.R(x+pips*pitch+6, row.Y, resultWidth, row.H), result).In(visualize.ToneIf(t.Won, tone))
}
