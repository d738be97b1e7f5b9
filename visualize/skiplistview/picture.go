package skiplistview

import (
	"slices"
	"strconv"

	"github.com/redglass/redglass/engine/skiplist"
	v "github.com/redglass/redglass/visualize"
)

const (
	maxColumns   = 11
	axisWidth    = 28
	topHeight    = 40
	memberHeight = 38
	// shapeBudget is for towers, at three shapes a level.
	shapeBudget = 220
)

// A picture shows the head and as many towers as fit: first those that the step concerns, then their neighbours.
type picture struct {
	frame *v.Frame
	list  *skiplist.List

	focus     int
	wanted    []int // ranks, most wanted first
	path      []stop
	links     map[stop]v.Tone // by the cell that they leave
	members   map[int]v.Tone  // by rank
	tower     int
	towerTone v.Tone
	refused   *stop // the link that a search has just declined
	backward  bool
	newcomer  *skiplist.HeightDrawn
	top       v.Phrase
	topWidth  int

	room, paged           int
	columns               []column
	pitch, cellWidth      int
	levels, rowPitch, low int
}

// A column is a node, or the place of the newcomer if node is nil.
type column struct {
	node    *skiplist.Node
	rank, x int
	id      string
}

func newPicture(f *v.Frame, list *skiplist.List) *picture {
	narrowest := 74
	if f.Narrow() {
		narrowest = 58
	}
	if tail := list.Tail(); tail != nil { // one name stands for all, so that the columns stay put during a search
		narrowest = min(max(narrowest, v.Data(tail.Member().Bytes()).Width(v.Small)+24), narrowest+24)
	}
	narrowest = max(narrowest, 30+v.CodeWidth(len(strconv.Itoa(list.Len())), v.Small))
	room := min(max((f.Inner()-axisWidth)/narrowest, 4), maxColumns, max(shapeBudget/(3*list.Height()), 4))
	return &picture{frame: f, list: list, room: room, links: map[stop]v.Tone{}, members: map[int]v.Tone{}}
}

// pageFrom shows consecutive elements, starting with the one that has index first.
func (p *picture) pageFrom(first int) {
	p.paged = p.room - 1
	p.focus = max(min(first, p.list.Len()-p.paged), 0) + 1
	for i := range p.paged {
		p.wanted = append(p.wanted, p.focus+i)
	}
}

func (p *picture) chooseRanks(room int) []int {
	ranks := []int{0}
	want := func(rank int) {
		if len(ranks) < room && rank > 0 && rank <= p.list.Len() && !slices.Contains(ranks, rank) {
			ranks = append(ranks, rank)
		}
	}
	want(p.focus)
	for _, rank := range p.wanted {
		want(rank)
	}
	for i := range room {
		if p.members[p.focus-i] != v.Plain || p.members[p.focus+i] != v.Plain {
			want(p.focus - i)
			want(p.focus + i)
		}
	}
	if len(p.path) > 0 { // where the search can go next, and where it has been
		here := p.path[len(p.path)-1]
		if node := p.list.At(min(here.rank, p.list.Len())); here.level < node.Height() {
			want(here.rank + node.Span(here.level))
		}
	}
	for _, stop := range slices.Backward(p.path) {
		want(stop.rank)
	}
	for distance := 1; distance < room; distance++ {
		want(p.focus + distance)
		want(p.focus - distance)
	}
	slices.Sort(ranks)
	return ranks
}

func (p *picture) arrange() {
	p.levels = p.list.Height()
	room := p.room
	if p.newcomer != nil {
		p.levels, room = max(p.levels, p.newcomer.Height), room-1
	}
	for _, rank := range p.chooseRanks(room) {
		c := column{node: p.list.At(rank), rank: rank, id: "head"}
		if rank > 0 {
			c.id = v.ElementID(c.node.Member().Bytes())
		}
		if p.columns = append(p.columns, c); p.newcomer != nil && rank == p.focus {
			p.columns = append(p.columns, column{rank: rank, id: v.ElementID(p.newcomer.Cut.Member)})
		}
	}
	width := p.frame.Inner() - axisWidth
	p.pitch = min(width/len(p.columns), 120)
	p.cellWidth = min(p.pitch-4-max(v.CodeWidth(len(strconv.Itoa(p.list.Len())), v.Small), 26), 52)
	for i := range p.columns {
		p.columns[i].x = v.Margin + axisWidth + (width-p.pitch*len(p.columns))/2 + i*p.pitch + p.pitch/2
	}
	p.rowPitch = min(max(176/p.levels, 22), 44)
	p.low = v.Margin + topHeight + max(p.levels*p.rowPitch, 132)
}

func (p *picture) cell(c column, level int) v.Rect {
	return v.R(c.x-p.cellWidth/2, p.low-(level+1)*p.rowPitch, p.cellWidth, p.rowPitch*3/4+1)
}

func (p *picture) member(c column) v.Rect {
	return v.R(c.x-p.pitch/2+7, p.low+2, p.pitch-14, memberHeight)
}

func (p *picture) height(c column) int {
	if c.node == nil {
		return 0
	}
	return min(c.node.Height(), p.list.Height())
}

func (p *picture) draw() {
	f := p.frame
	p.arrange()
	for i := 1; i < len(p.path); i++ {
		if from := p.path[i-1]; from.level == p.path[i].level && p.links[from] == v.Plain {
			p.links[from] = v.Visited
		}
	}
	axis := v.R(p.columns[0].x-p.pitch/2-axisWidth, 0, axisWidth, 14)
	for level := range p.levels {
		axis.Y = p.cell(p.columns[0], level).Centre().Y - 7
		f.Label(v.ID("level", level), axis, v.Literal("L", level+1)).With(v.Small | v.Muted | v.Start)
	}
	axis.Y = p.low + memberHeight + 6
	f.Label("rank", axis, v.Say("skiplist.rank")).With(v.Small | v.Muted | v.Start)
	over := f.Width / 2
	for i, c := range p.columns {
		if c.node == nil {
			p.drawNewcomer(c)
			over = c.x
		} else {
			p.drawNode(i)
		}
	}
	for i, c := range p.columns {
		for level := range p.height(c) {
			p.drawLink(i, level)
		}
	}
	p.drawTop(over)
	if p.paged > 0 {
		f.Pager(p.focus-1, p.paged, p.list.Len(), v.Range(p.focus, p.focus+p.paged-1, p.list.Len()))
	}
}

func (p *picture) drawTop(over int) {
	if p.top.IsZero() {
		return
	}
	width := min(p.frame.Inner(), max(p.topWidth, 310))
	r := v.R(min(max(over-width/2, v.Margin), p.frame.Width-v.Margin-width), v.Margin, width, 26)
	p.frame.Pill("top", r, p.top).With(v.Small).In(p.frame.Tone)
}

func (p *picture) drawNewcomer(c column) {
	f, step := p.frame, p.newcomer
	for level := range step.Height {
		f.Box(v.ID(c.id, level), p.cell(c, level), v.Phrase{}).In(v.Added).With(v.Dashed | v.Unmarked)
	}
	f.Box(c.id, p.member(c), v.Literal(v.Data(step.Cut.Member))).Over(v.Literal(Score(step.Cut.Score))).
		In(v.Added).With(v.Bold | v.Dashed)
	f.Arrow("landing", v.P(c.x, v.Margin+26), p.cell(c, step.Height-1).North()).In(v.Added).With(v.Dashed | v.Overlay)
}

func (p *picture) drawNode(i int) {
	f, c := p.frame, p.columns[i]
	for level := range p.height(c) {
		sign := "•"
		if c.node.Next(level) == nil {
			sign = "∅"
		}
		cell := f.Box(v.ID(c.id, level), p.cell(c, level), v.Literal(sign)).With(v.Small)
		if c.rank == p.tower && p.towerTone != v.Plain {
			cell.In(p.towerTone).With(v.Unmarked)
		} else if slices.Contains(p.path, stop{c.rank, level}) {
			if cell.In(v.Visited); p.path[len(p.path)-1] != (stop{c.rank, level}) {
				cell.With(v.Unmarked)
			}
		}
	}
	box := f.Box(c.id, p.member(c), v.Literal("head")).With(v.Bold | v.Muted).In(p.members[c.rank])
	f.Label(c.id+"-rank", v.R(c.x-p.pitch/2, box.Bottom()+4, p.pitch, 14), v.Literal(c.rank)).With(v.Small | v.Muted)
	if c.rank == 0 {
		box.Explained("skiplist.head", skiplist.MaxHeight, p.list.Height())
		return
	}
	name, score := v.Data(c.node.Member().Bytes()), Score(c.node.Score())
	if box.Text = v.Literal(name); name.Width(0) > box.W-8 {
		box.With(v.Small)
	}
	box.Over(v.Literal(score)).Explained("skiplist.node", name, score, c.rank, c.node.Height())
	switch left := p.columns[i-1]; {
	case c.rank > left.rank+1:
		f.Label(c.id+"-gap", v.R(box.X-14, box.Y, 14, box.H), v.Literal("…")).With(v.Small|v.Muted).
			LeadsTo(f.PanTo(left.rank)).Explained("skiplist.hidden", c.rank-left.rank-1)
	case left.rank > 0 && left.node != nil:
		taken := p.backward && p.members[c.rank] != v.Plain && p.members[left.rank] != v.Plain
		f.Arrow(c.id+"-back", box.West(), p.member(left).East()).With(v.Muted).In(v.ToneIf(taken, v.Visited))
	}
}

// drawLink draws the link that leaves a cell, with its span. One to a tower that is not shown stops short, and a
// dashed line stands for the way on from there.
func (p *picture) drawLink(i, level int) {
	f, c := p.frame, p.columns[i]
	if c.node.Next(level) == nil {
		return
	}
	id, span, from := v.ID(c.id, level), c.node.Span(level), p.cell(c, level).East()
	to, reaches := v.P(min(from.X+p.pitch-p.cellWidth, f.Width), from.Y), false
	if ahead := slices.IndexFunc(p.columns[i+1:], func(c column) bool { return p.height(c) > level }); ahead >= 0 {
		next := p.columns[i+1+ahead]
		to, reaches = p.cell(next, level).West(), next.rank == c.rank+span
		if !reaches {
			stub := v.P(from.X+(p.pitch-p.cellWidth)*2/3, from.Y)
			f.Line(id+"-onward", stub, to).With(v.Dashed | v.Muted)
			to = stub
		}
	} else {
		to.X = min(to.X, from.X+20)
	}
	tone := p.links[stop{c.rank, level}]
	arrow := f.Arrow(id+"-link", from, to).In(tone)
	if p.refused != nil && *p.refused == (stop{c.rank, level}) {
		arrow.In(v.Visited).With(v.Dashed)
	}
	label := v.R(from.X, from.Y-16, p.pitch-p.cellWidth, 14)
	if reaches && p.newcomer == nil {
		label.W = to.X - from.X
	}
	if label.Right() <= f.Width {
		f.Label(id+"-span", label, v.Literal(span)).With(v.Small | v.Muted).In(tone)
	}
}
