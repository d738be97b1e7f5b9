package netview

import (
	"slices"

	"github.com/redglass/redglass/engine/world"
	"github.com/redglass/redglass/visualize"
)

// These are in percent of a link: the margin at each end that keeps a dot off the boxes, and where a cut stops it.
const dotMargin, cutAt = 8, 30

// drawMessages puts a dot where each has got to. Of a crowd on one link it draws those that say most.
func (d *Diagram) drawMessages(picked visualize.Window, moving bool) {
	const crowd = 3
	w, first, onRoute := d.Watcher, len(d.Shapes), map[route]int{}
	for _, rank := range [...]Rank{Signal, Routine, Heartbeat} {
		for _, m := range w.flying {
			r := route{m.From, m.To}
			if m.Rank != rank || m.Kind != world.Data || !w.shows(m) || onRoute[r] >= crowd || len(d.Shapes)-first >= maxDots {
				continue
			}
			way, held := d.progress(m)
			if held && (onRoute[r] > 0 || rank == Heartbeat && way == cutAt) {
				continue
			}
			onRoute[r]++
			d.drawDot(m, way, held, !moving || rank == Signal, picked == m.Window())
		}
	}
	slices.Reverse(d.Shapes[first:])
}

// progress returns how many percent of its way a message has come, and whether it is held up there.
func (d *Diagram) progress(m *Message) (way int, held bool) {
	way, limit := int(100*(d.Watcher.now()-m.SentAt)/max(m.DueAt-m.SentAt, 1)), 100
	if d.Watcher.World.IsCut(m.From, m.To) {
		limit = cutAt
	}
	return min(way, limit), way >= limit
}

func (d *Diagram) drawDot(m *Message, way int, held, clickable, picked bool) {
	const style = visualize.Overlay | visualize.Unmarked
	from, isSeated := d.seatOf(m.From)
	to, alsoSeated := d.seatOf(m.To)
	if !isSeated || !alsoSeated {
		return
	}
	size, lane, tone := [...]int{6, 9, 13}[m.Rank], 0, m.Tone
	if d.isLinked(m.From, m.To) {
		lane = laneWidth
	}
	if held {
		tone = visualize.Removed
	}
	spot := around(d.course(from, to, lane).at(dotMargin+way*(100-2*dotMargin)/100), size, size)
	dot := d.Pill(visualize.ID("message", int(m.ID)), spot, visualize.Phrase{}).In(tone).With(style)
	dot.Shade = [...]uint8{45, 70, 100}[m.Rank]
	if clickable {
		dot.LeadsTo(m.Window()).Explained("net.message", m.Label.Text, Name(m.From), Name(m.To))
	}
	if picked {
		d.Pill("picked-message", spot.Inset(-3, -3), visualize.Phrase{}).In(visualize.Visited).With(style)
	}
}
