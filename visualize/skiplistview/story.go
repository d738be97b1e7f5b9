// Package skiplistview draws a skiplist: towers, spans, the path of a search and the rank that it adds up.
package skiplistview

import (
	"strconv"

	"github.com/redglass/redglass/engine/number"
	"github.com/redglass/redglass/engine/skiplist"
	"github.com/redglass/redglass/engine/trace"
	v "github.com/redglass/redglass/visualize"
)

// Name is the view's name.
const Name = "skiplist"

// A Story follows the steps of one command in one skiplist.
type Story struct {
	path  []stop // of the latest search
	spans []int  // that it crossed
	// walked is the range of ranks that a walk along the bottom has taken.
	walked [2]int
	focus  int
}

// A stop is a cell of a tower that a search stood on.
type stop struct{ rank, level int }

// Follow returns the scene of a step.
func (s *Story) Follow(step trace.Step) v.Scene {
	scene := v.Scene{Weight: v.Notable}
	var place skiplist.Place
	switch step := step.(type) {
	case skiplist.SearchBegun:
		place, *s = step.Place, Story{path: append(s.path[:0], stop{0, step.Level})}
	case skiplist.Hopped:
		place, scene.Weight, scene.Work = step.Place, v.Routine, "work.hops"
		s.path, s.spans = append(s.path, stop{step.Rank, step.Level}), append(s.spans, step.Span)
	case skiplist.Dropped:
		if place = step.Place; step.Level > 0 {
			s.path = append(s.path, stop{step.Rank, step.Level - 1})
		}
	case skiplist.Walked:
		if s.walked[0] == 0 {
			s.walked[0] = step.Rank
		}
		place, s.walked[1], scene.Weight, scene.Work = step.Place, step.Rank, v.Routine, "work.walked"
	case skiplist.Ranked:
		place, scene.Weight = step.Place, v.Milestone
	case skiplist.HeightDrawn:
		place = step.Place
	case skiplist.Linked:
		place, scene.Weight = step.Place, v.Milestone
	case skiplist.Unlinking:
		place = step.Place
	case skiplist.Unlinked:
		place = step.Place
	case skiplist.Rescored:
		place = step.Place
	default:
		return v.Scene{}
	}
	s.focus = place.Rank
	scene.Draw = func(f *v.Frame) { s.draw(f, place, step) }
	return scene
}

// Still draws the list with nothing lit, around the story's last step or else from the frame's window.
func (s *Story) Still(f *v.Frame, list *skiplist.List) {
	p := newPicture(f, list)
	if p.focus = min(s.focus, list.Len()); s.focus == 0 {
		p.pageFrom(f.Window.At)
	}
	p.draw()
	f.Tell(v.Plain, "skiplist.still", list.Len(), list.Height())
}

// Beside draws the list while the action is elsewhere. If node is not nil, it was reached from there with no search.
func (s *Story) Beside(f *v.Frame, list *skiplist.List, node *skiplist.Node) {
	p := newPicture(f, list)
	if p.focus = min(s.focus, list.Len()); node != nil {
		p.focus = list.Rank(node)
		p.members[p.focus] = v.Visited
	}
	p.draw()
}

// draw lights up the search so far, and on top of it what the step did.
func (s *Story) draw(f *v.Frame, at skiplist.Place, step trace.Step) {
	p := newPicture(f, at.List)
	p.focus, p.path = at.Rank, s.path
	name, hops := nameOf(at), len(s.spans)
	switch step := step.(type) {
	case skiplist.SearchBegun:
		f.Tell(v.Visited, "skiplist.begun", target(step.Cut), step.Level+1)
	case skiplist.Hopped:
		p.sum(s.spans)
		f.Tell(v.Visited, "skiplist.hopped", relation(name, step.Cut, true), step.Level+1, step.Span)
	case skiplist.Dropped:
		p.sum(s.spans)
		p.dropped(step, name, hops)
	case skiplist.Ranked:
		p.members[at.Rank] = v.Visited
		p.sum(s.spans)
		f.Tell(v.Visited, "skiplist.ranked", name, at.Rank, at.Rank-1, at.List.Len()-at.Rank)
	case skiplist.Walked:
		p.walked(s.walked, step.Backward, name)
	case skiplist.HeightDrawn:
		p.drawn(step)
	case skiplist.Linked:
		p.touch(at.Node.Height(), at.Rank, v.Added)
		f.Tell(v.Added, "skiplist.linked", name, nameOf(at.List.Reaching(at.Rank-1, 0)), at.Node.Height(), hops, at.Rank-1)
	case skiplist.Unlinking:
		p.touch(at.Node.Height(), at.Rank, v.Removed)
		f.Tell(v.Removed, "skiplist.unlinking", name, at.Node.Height())
	case skiplist.Unlinked:
		p.closed(step)
	case skiplist.Rescored:
		p.members[at.Rank] = v.Changed
		f.Tell(v.Changed, "skiplist.rescored", name, Score(step.OldScore), Score(at.Node.Score()))
	}
	p.draw()
}

func (p *picture) dropped(step skiplist.Dropped, name v.Phrase, hops int) {
	next := skiplist.Place{Node: step.Node.Next(step.Level), Rank: step.Rank + step.Node.Span(step.Level)}
	switch {
	case step.Level == 0:
		p.members[step.Rank] = v.Visited
		p.frame.Tell(v.Visited, "skiplist.arrived", name, hops)
	case next.Node == nil:
		p.frame.Tell(v.Visited, "skiplist.dropped-end", name, step.Level+1, step.Level)
	default:
		p.wanted, p.refused = append(p.wanted, next.Rank), &stop{step.Rank, step.Level}
		p.frame.Tell(v.Visited, "skiplist.dropped", relation(nameOf(next), step.Cut, false), step.Level+1, step.Level)
	}
}

func (p *picture) walked(ranks [2]int, backward bool, name v.Phrase) {
	low, high := min(ranks[0], ranks[1]), max(ranks[0], ranks[1])
	for rank := max(low, p.focus-maxColumns); rank <= min(high, p.focus+maxColumns); rank++ {
		p.members[rank] = v.Visited
		if rank < high && !backward {
			p.links[stop{rank, 0}] = v.Visited
		}
	}
	if p.backward = backward; backward {
		p.frame.Tell(v.Visited, "skiplist.walked-back", name)
	} else {
		p.frame.Tell(v.Visited, "skiplist.walked", name)
	}
}

func (p *picture) drawn(step skiplist.HeightDrawn) {
	draws := v.Say("skiplist.draw-stop")
	if ups := step.Height - 1; ups > 3 {
		draws = v.Say("skiplist.draw-ups", ups, draws)
	} else {
		for range ups {
			draws = v.Say("skiplist.draw-up", draws)
		}
	}
	p.top, p.newcomer = v.Say("skiplist.draw", draws, step.Height), &step
	p.frame.Tell(v.Added, "skiplist.drawn", v.Data(step.Cut.Member), step.Height)
}

// touch lights a tower with the links into and out of it, and shows the towers at their other ends.
func (p *picture) touch(height, rank int, tone v.Tone) {
	p.members[rank], p.tower, p.towerTone = tone, rank, tone
	node := p.list.At(rank)
	for level := range p.list.Height() {
		before := p.list.Reaching(rank-1, level)
		if level >= height {
			if tone == v.Added {
				p.links[stop{before.Rank, level}] = v.Changed
			}
			continue
		}
		p.links[stop{before.Rank, level}], p.links[stop{rank, level}] = tone, tone
		p.wanted = append(p.wanted, before.Rank, min(rank+node.Span(level), p.list.Len()))
	}
}

func (p *picture) closed(step skiplist.Unlinked) {
	for level := range p.list.Height() {
		before := p.list.Reaching(step.Rank, level)
		p.links[stop{before.Rank, level}] = v.Changed
		if level < step.Removed.Height() {
			p.wanted = append(p.wanted, before.Rank, min(before.Rank+before.Node.Span(level), p.list.Len()))
		}
	}
	p.frame.Tell(v.Removed, "skiplist.unlinked", v.Data(step.Removed.Member().Bytes()))
}

// sum spells out the running rank. The spans of a long search are folded into the first term.
func (p *picture) sum(spans []int) {
	const wordsWidth = 124
	total, terms := 0, ""
	for _, span := range spans {
		total += span
	}
	folded, room := total, min(p.frame.Inner(), 560)-wordsWidth
	for i := len(spans) - 1; i > 0; i-- {
		longer := " + " + strconv.Itoa(spans[i]) + terms
		if v.CodeWidth(len(longer)+2*len(strconv.Itoa(total))+3, v.Small) > room {
			break
		}
		terms, folded = longer, folded-spans[i]
	}
	if terms != "" {
		terms += " = " + strconv.Itoa(total)
	}
	terms = strconv.Itoa(folded) + terms
	p.top, p.topWidth = v.Say("skiplist.sum", terms), wordsWidth+v.CodeWidth(len(terms), v.Small)
}

func nameOf(p skiplist.Place) v.Phrase {
	if p.Rank == 0 {
		return v.Say("skiplist.the-head")
	}
	return v.Literal(v.Data(p.Node.Member().Bytes()))
}

// relation says on which side of a cut a member is. Some searches stop on their target, and others just short of it.
func relation(member v.Phrase, cut skiplist.Cut, before bool) v.Phrase {
	switch reaches := cut.After || cut.By == skiplist.ByRank; {
	case reaches && before:
		return v.Say("skiplist.not-past", member, target(cut))
	case reaches:
		return v.Say("skiplist.past", member, target(cut))
	case before:
		return v.Say("skiplist.before", member, target(cut))
	}
	return v.Say("skiplist.not-before", member, target(cut))
}

func target(cut skiplist.Cut) v.Phrase {
	switch cut.By {
	case skiplist.ByRank:
		return v.Say("skiplist.target-rank", cut.Rank)
	case skiplist.ByScore:
		return v.Say("skiplist.target-score", Score(cut.Score))
	case skiplist.ByMember:
		return v.Literal(v.Data(cut.Member))
	}
	return v.Say("skiplist.target", v.Data(cut.Member), Score(cut.Score))
}

// Score returns a score as Redis prints it.
func Score(score float64) v.Datum { return v.Data(number.AppendFloat(nil, score)) }
