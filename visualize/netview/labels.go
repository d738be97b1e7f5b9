package netview

import (
	"slices"

	"github.com/redglass/redglass/visualize"
)

const labelHeight = 14

// drawLabels sets each label beside its link, clear of everything. Failing that it goes on the link, or is left out.
func (d *Diagram) drawLabels() {
	var taken, trails []visualize.Rect
	for _, s := range d.seats {
		taken = append(taken, d.box(s).Inset(-3, -3))
	}
	for _, l := range d.links {
		steps := min(max(distance(l.course[0], l.course[3])/6, 4), 100)
		for step := range steps + 1 {
			trails = append(trails, around(l.course.at(100*step/steps), 4, 4))
		}
	}
	isFree := func(r visualize.Rect) bool {
		return r.X >= 0 && r.Y >= 0 && r.Right() <= d.Width && r.Bottom() <= d.height && !slices.ContainsFunc(taken, r.Overlaps)
	}
	for _, l := range d.links {
		if l.label.Width == 0 {
			continue
		}
		beside, on := l.places()
		if i := slices.IndexFunc(beside, func(r visualize.Rect) bool { return isFree(r) && !slices.ContainsFunc(trails, r.Overlaps) }); i >= 0 {
			taken = append(taken, d.Label(l.id("label"), beside[i], l.label.Text).In(l.tone).With(visualize.Small).Rect)
		} else if i := slices.IndexFunc(on, isFree); i >= 0 {
			taken = append(taken, d.Pill(l.id("tag"), on[i], l.label.Text).In(l.tone).With(visualize.Small|visualize.Unmarked).Rect)
		}
	}
}

// places lists where a link's label could go, best first.
func (l *link) places() (beside, on []visualize.Rect) {
	width := l.label.Width
	dx, dy := width/2+8, labelHeight/2+5
	for _, way := range [...]int{50, 36, 64, 24, 76} {
		p := l.course.at(way)
		for _, shift := range [...]visualize.Point{{Y: -dy}, {Y: dy}, {X: dx}, {X: -dx}, {X: dx, Y: -dy}, {X: -dx, Y: -dy}} {
			beside = append(beside, around(visualize.P(p.X+shift.X, p.Y+shift.Y), width, labelHeight))
		}
		on = append(on, around(p, width+10, labelHeight+4))
	}
	return beside, on
}

func distance(a, b visualize.Point) int { return max(a.X-b.X, b.X-a.X) + max(a.Y-b.Y, b.Y-a.Y) }
