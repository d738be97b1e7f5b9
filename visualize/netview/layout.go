package netview

import (
	"slices"

	"github.com/redglass/redglass/engine/world"
	"github.com/redglass/redglass/visualize"
)

// The machines stand in two banks with a channel between them, so that no link has to cross a box. The banks are rows
// where there is room, and otherwise columns.
const (
	boxHeight            = 46
	widestBox, narrowBox = 156, 104
	// roomyBox is the width from which a box has its full status.
	roomyBox = 150
	// rowChannel is the space between rows, and rowVerge the space outside them for links that skip a neighbour.
	rowChannel, rowVerge = 84, 35
	leastGap, columnGap  = 16, 28
	widestPitch          = 270
	// lane keeps the two directions of a link apart.
	lane = 6
)

// A seat is where a machine stands. Along and across are relative to the banks.
type seat struct {
	machine       *world.Machine
	bank, place   int
	along, across int // of its centre
}

type layout struct {
	seats   []seat
	columns bool
	// length and depth are the size of a box, along and across its bank.
	length, depth int
	height        int
}

// banks puts clients, Sentinels and masters in the first, and the nodes that they look after in the second.
func (w *Watcher) banks() (banks [2][]*world.Machine) {
	hasSentinels := slices.ContainsFunc(w.known, func(r *record) bool { return r.isSentinel })
	for _, m := range w.World.Machines {
		switch r := w.record(m); {
		case m.Port == 0:
			banks[0] = slices.Insert(banks[0], 0, m)
		case r.isSentinel || !hasSentinels && !r.follows:
			banks[0] = append(banks[0], m)
		default:
			banks[1] = append(banks[1], m)
		}
	}
	if nodes := banks[1]; hasSentinels && len(nodes) > 2 { // the first master goes amid its replicas
		banks[1] = slices.Insert(slices.Clone(nodes[1:]), (len(nodes)-1)/2, nodes[0])
	}
	return banks
}

// arrange seats the machines. Those that a bank has no room for move to the other.
func arrange(f *visualize.Frame, banks [2][]*world.Machine) layout {
	half := (len(banks[0]) + len(banks[1]) + 1) / 2
	room := f.Inner() / (narrowBox + leastGap)
	l := layout{columns: f.Narrow() || room < half}
	if l.columns {
		room = max(half, 4)
	}
	for i, bank := range banks {
		if len(bank) > room {
			banks[i], banks[1-i] = bank[:room], slices.Concat(banks[1-i], bank[room:])
			break
		}
	}
	longest := max(len(banks[0]), len(banks[1]), 1)
	var pitch, middle int
	var across [2]int
	if l.columns {
		l.length, l.depth = boxHeight, min(f.Inner()/3, widestBox)
		pitch = boxHeight + columnGap
		l.height = longest*pitch - columnGap + 3*visualize.Margin
		middle = l.height / 2
		reach := min(f.Inner()-l.depth, 2*widestBox+widestPitch/2) / 2
		across = [2]int{f.Width/2 - reach, f.Width/2 + reach}
	} else {
		l.length, l.depth = min(max(f.Inner()/longest-3*leastGap, narrowBox), widestBox), boxHeight
		pitch, middle = min((f.Inner()-l.length)/max(longest-1, 1), widestPitch), f.Width/2
		across = [2]int{rowVerge + boxHeight/2, rowVerge + boxHeight*3/2 + rowChannel}
		l.height = 2*(rowVerge+boxHeight) + rowChannel
	}
	for i, bank := range banks {
		first := middle - pitch*(len(bank)-1)/2
		if i == 1 && len(banks[0]) == len(bank)+1 && banks[0][0].Port == 0 {
			first += pitch / 2 // the client stands apart, and each of the others faces a node
		}
		for place, m := range bank {
			l.seats = append(l.seats, seat{m, i, place, first + place*pitch, across[i]})
		}
	}
	return l
}

func (l *layout) seatOf(m *world.Machine) (seat, bool) {
	for _, s := range l.seats {
		if s.machine == m {
			return s, true
		}
	}
	return seat{}, false
}

func (l *layout) point(along, across int) visualize.Point {
	if l.columns {
		return visualize.P(across, along)
	}
	return visualize.P(along, across)
}

func (l *layout) box(s seat) visualize.Rect {
	corner, size := l.point(s.along-l.length/2, s.across-l.depth/2), l.point(l.length, l.depth)
	return visualize.R(corner.X, corner.Y, size.X, size.Y)
}

// A course is a cubic Bézier curve from one box to another.
type course [4]visualize.Point

func (l *layout) course(from, to seat) course {
	const clearance = 2
	inward, onward, edge := 1-2*from.bank, 1, l.depth/2+clearance
	if to.along < from.along {
		onward = -1
	}
	switch apart := max(to.place-from.place, from.place-to.place); {
	case from.bank != to.bank:
		lean := min(max((to.along-from.along)/8, -l.length/4), l.length/4)
		return straight(l.point(from.along+lean+inward*lane, from.across+inward*edge), l.point(to.along-lean+inward*lane, to.across-inward*edge))
	case apart == 1:
		side, across := onward*(l.length/2+clearance), from.across-onward*lane
		return straight(l.point(from.along+side, across), l.point(to.along-side, across))
	default:
		side, rise := -inward, 24+onward*lane
		if l.columns {
			side, rise = inward, 2*rise
		}
		shift, base := onward*(l.length/4-onward*lane), from.across+side*edge
		a, b, bend := from.along+shift, to.along-shift, (to.along-from.along)/8
		return course{l.point(a, base), l.point(a+bend, base+side*rise), l.point(b-bend, base+side*rise), l.point(b, base)}
	}
}

func straight(a, b visualize.Point) course { return course{a, between(a, b, 33), between(a, b, 67), b} }

func between(a, b visualize.Point, percent int) visualize.Point {
	return visualize.P(a.X+(b.X-a.X)*percent/100, a.Y+(b.Y-a.Y)*percent/100)
}

// at returns the point so many percent of the way along.
func (c course) at(percent int) (p visualize.Point) {
	const whole = 100 * 100 * 100
	t, u := percent, 100-percent
	for i, weight := range [...]int{u * u * u, 3 * u * u * t, 3 * u * t * t, t * t * t} {
		p.X, p.Y = p.X+weight*c[i].X, p.Y+weight*c[i].Y
	}
	return visualize.P((p.X+whole/2)/whole, (p.Y+whole/2)/whole)
}

// around returns a rectangle centred on p.
func around(p visualize.Point, width, height int) visualize.Rect {
	return visualize.R(p.X-width/2, p.Y-height/2, width, height)
}
