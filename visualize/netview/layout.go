package netview

import (
	"slices"

	"github.com/redglass/redglass/engine/world"
	"github.com/redglass/redglass/visualize"
)

// The machines stand in two banks with a channel between them, so that no link has to cross a box. The banks are rows
// where there is room, and otherwise columns. A client, which talks to both, stands in the mouth of the channel.
const (
	boxHeight            = 46
	widestBox, narrowBox = 156, 104
	// roomyBox is the width from which a box has its full status.
	roomyBox = 150
	// rowChannel is the space between rows, and rowVerge the space outside them for links that skip a neighbour.
	rowChannel, rowVerge = 104, 35
	leastGap, columnGap  = 16, 40
	widestPitch          = 270
	// laneWidth keeps the two directions of a link apart.
	laneWidth = 6
	// inChannel is the bank of the client.
	inChannel = 2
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

// banks puts Sentinels or masters in the first, and the nodes that they look after in the second. It leaves out one client.
func (w *Watcher) banks() (banks [2][]*world.Machine, client *world.Machine) {
	hasSentinels := slices.ContainsFunc(w.known, func(r *record) bool { return r.isSentinel })
	for _, m := range w.World.Machines {
		switch r := w.record(m); {
		case m.Port == 0 && client == nil:
			client = m
		case m.Port == 0 || r.isSentinel || !hasSentinels && !r.follows:
			banks[0] = append(banks[0], m)
		default:
			banks[1] = append(banks[1], m)
		}
	}
	if nodes := banks[1]; hasSentinels && len(nodes) > 2 { // the first master goes amid its replicas
		banks[1] = slices.Insert(slices.Clone(nodes[1:]), (len(nodes)-1)/2, nodes[0])
	}
	return banks, client
}

// arrange seats the machines. Those that a bank has no room for move to the other.
func (w *Watcher) arrange(f *visualize.Frame) layout {
	banks, client := w.banks()
	half, mouth := (len(banks[0])+len(banks[1])+1)/2, 0
	if client != nil {
		mouth = narrowBox
	}
	room := (f.Inner() - mouth + leastGap) / (narrowBox + leastGap)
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
	var pitch, start int // of the banks, with the mouth
	var across [2]int
	if l.columns {
		l.length, l.depth = boxHeight, min(f.Inner()/3, widestBox)
		pitch, start, mouth = boxHeight+columnGap, visualize.Margin, min(mouth, boxHeight+leastGap)
		l.height = mouth + longest*pitch - columnGap + 3*visualize.Margin
		reach := min(f.Inner()-l.depth, 2*widestBox+widestPitch/2) / 2
		across = [2]int{f.Width/2 - reach, f.Width/2 + reach}
	} else {
		l.length, l.depth = min(max((f.Inner()-mouth)/longest-2*leastGap, narrowBox), widestBox), boxHeight
		pitch = min((f.Inner()-mouth-l.length)/max(longest-1, 1), widestPitch)
		spare := f.Inner() - mouth - l.length - pitch*(longest-1)
		extra := min(spare, mouth)
		start, mouth = visualize.Margin+(spare-extra)/2, mouth+extra
		across = [2]int{rowVerge + boxHeight/2, rowVerge + boxHeight*3/2 + rowChannel}
		l.height = 2*(rowVerge+boxHeight) + rowChannel
	}
	for i, bank := range banks {
		first := start + mouth + l.length/2 + pitch*(longest-len(bank))/2
		for place, m := range bank {
			l.seats = append(l.seats, seat{m, i, place, first + place*pitch, across[i]})
		}
	}
	if client != nil {
		l.seats = append(l.seats, seat{machine: client, bank: inChannel, across: (across[0] + across[1]) / 2})
		s := &l.seats[len(l.seats)-1]
		s.along = start + l.lengthOf(*s)/2
	}
	return l
}

func (l *layout) lengthOf(s seat) int {
	if s.bank == inChannel {
		return min(l.length, narrowBox)
	}
	return l.length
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
	corner, size := l.point(s.along-l.lengthOf(s)/2, s.across-l.depth/2), l.point(l.lengthOf(s), l.depth)
	return visualize.R(corner.X, corner.Y, size.X, size.Y)
}

// A course is a cubic Bézier curve from one box to another.
type course [4]visualize.Point

// course runs so far to one side of the link's middle.
func (l *layout) course(from, to seat, lane int) course {
	const clearance = 2
	if to.bank == inChannel {
		c := l.course(to, from, -lane)
		return course{c[3], c[2], c[1], c[0]}
	}
	inward, onward, edge := 1-2*from.bank, 1, l.depth/2+clearance
	if to.along < from.along {
		onward = -1
	}
	switch apart := max(to.place-from.place, from.place-to.place); {
	case from.bank == inChannel: // it keeps to the middle of the channel, and turns in at the end
		outward := 2*to.bank - 1
		start := from.along + l.lengthOf(from)/2 + clearance
		middle, end := from.across+outward*(8+lane), to.along-l.length*3/8-lane
		return course{l.point(start, middle), l.point((start+end)/2, middle), l.point(end, middle), l.point(end, to.across-outward*edge)}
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
