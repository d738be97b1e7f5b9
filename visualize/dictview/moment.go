package dictview

import (
	"math"
	"math/bits"

	"github.com/redglass/redglass/engine/dict"
	"github.com/redglass/redglass/engine/trace"
	v "github.com/redglass/redglass/visualize"
)

// The depths of a step that concerns no single entry.
const (
	noEntry    = -1
	wholeChain = math.MaxInt
)

// A Moment is a dict at one step, or at rest, and what is lit up in it.
type Moment struct {
	Dict dict.View
	// Key is what the step looks for or moves, if anything.
	Key []byte
	// Side is the table that the step is in, and Buckets are where it has been in each table, or -1.
	Side    int
	Buckets [2]int
	Tone    v.Tone

	step   trace.Step
	depth  int
	before v.Tone // of the entries that come before depth
	all    v.Tone // of the entries in other buckets
	weight v.Weight
	work   string
}

// AtRest returns a moment in which nothing happens.
func AtRest(d dict.View) Moment { return Moment{Dict: d, Buckets: [2]int{-1, -1}, depth: noEntry} }

// Whole returns a moment at rest in which every entry has a tone.
func Whole(d dict.View, tone v.Tone) Moment {
	m := AtRest(d)
	m.all = tone
	return m
}

// Holding returns a moment at rest in which key's entry, if it has one, stands out.
func Holding(d dict.View, key []byte, tone v.Tone) Moment {
	for side := range 2 {
		if size, _ := d.Table(side); size > 0 {
			place := dict.Place{Dict: d, Side: side, Bucket: int(d.Hash(key) & uint64(size-1))}
			for held := range d.Chain(side, place.Bucket) {
				if string(held) == string(key) {
					return at(place, key, tone)
				}
				place.Depth++
			}
		}
	}
	return AtRest(d)
}

func at(p dict.Place, key []byte, tone v.Tone) Moment {
	m := AtRest(p.Dict)
	m.Key, m.Side, m.Buckets[p.Side], m.depth, m.Tone, m.weight = key, p.Side, p.Bucket, p.Depth, tone, v.Notable
	return m
}

// searching returns the moment at which a search has reached depth, having been through all that comes before.
func searching(p dict.Place, depth int, key []byte, hash uint64) Moment {
	m := at(p, key, v.Visited)
	size, _ := p.Dict.Table(0)
	m.Buckets[0], m.depth, m.before = int(hash&uint64(size-1)), depth, v.Visited
	return m
}

func resizing(d dict.View, weight v.Weight) Moment {
	m := AtRest(d)
	m.Tone, m.weight = v.Changed, weight
	return m
}

// Read returns the moment of a step, if it is a dict's.
func Read(step trace.Step) (m Moment, ok bool) {
	switch s := step.(type) {
	case dict.Hashed:
		m = searching(s.Place, noEntry, s.Key, s.Hash)
		m.work = "work.buckets"
	case dict.Compared:
		m = searching(s.Place, s.Depth, s.Key, s.Hash)
		m.work = "work.comparisons"
	case dict.Missed:
		last := dict.Place{Dict: s.Dict}
		if s.Dict.Rehashing() {
			size, _ := s.Dict.Table(1)
			last.Side, last.Bucket = 1, int(s.Hash&uint64(size-1))
		}
		m = searching(last, wholeChain, s.Key, s.Hash)
	case dict.Inserted:
		m = at(s.Place, s.Key, v.Added)
	case dict.Unlinking:
		m = at(s.Place, s.Key, v.Removed)
	case dict.Unlinked:
		m = at(s.Place, s.Key, v.Changed)
		m.depth = noEntry
	case dict.ResizeBegun:
		m = resizing(s.Dict, v.Milestone)
	case dict.BucketPicked:
		m = at(s.Place, nil, v.Changed)
		m.depth, m.before = wholeChain, v.Changed
	case dict.EntryMoved:
		m = at(s.Place, s.Key, v.Changed)
		m.Buckets[0], m.work = s.From, "work.rehashed"
	case dict.GaveUp:
		m = resizing(s.Dict, v.Notable)
	case dict.ResizeEnded:
		m = resizing(s.Dict, v.Notable)
	case dict.Scanned:
		m = at(s.Place, nil, v.Visited)
		m.depth, m.before, m.work = wholeChain, v.Visited, "work.buckets"
		if m.length(s.Side, s.Bucket) == 0 {
			m.weight = v.Routine
		}
	default:
		return m, false
	}
	m.step = step
	return m, true
}

// Scene returns the moment's scene, in which draw makes the picture and the moment adds its caption.
func (m Moment) Scene(draw func(*v.Frame)) v.Scene {
	return v.Scene{Weight: m.weight, Work: m.work, Draw: func(f *v.Frame) {
		draw(f)
		m.Tell(f)
	}}
}

// Rehashes reports whether the step is part of a resize, and not what a command asked for.
func (m Moment) Rehashes() bool {
	switch m.step.(type) {
	case dict.ResizeBegun, dict.BucketPicked, dict.EntryMoved, dict.GaveUp, dict.ResizeEnded:
		return true
	}
	return false
}

// BeginsResize reports whether the step allocated a second table.
func (m Moment) BeginsResize() bool {
	_, begun := m.step.(dict.ResizeBegun)
	return begun
}

// Found reports whether the step is a search coming upon its key.
func (m Moment) Found() bool {
	s, ok := m.step.(dict.Compared)
	return ok && s.Match
}

// Decides reports whether the step is an outcome, and not the way to one.
func (m Moment) Decides() bool {
	switch m.step.(type) {
	case dict.Missed, dict.Inserted, dict.Unlinking, dict.Scanned:
		return true
	}
	return m.Found()
}

func (m Moment) entryTone(side, bucket, depth int) v.Tone {
	switch {
	case bucket != m.Buckets[side]:
		return m.all
	case side < m.Side || depth < m.depth:
		return m.before
	}
	return v.ToneIf(depth == m.depth, m.Tone)
}

// scanned reports whether a scan's cursor has gone past a bucket.
func (m Moment) scanned(side, bucket int) bool {
	s, ok := m.step.(dict.Scanned)
	place, cursor := bits.Reverse64(uint64(bucket)), bits.Reverse64(s.Cursor&uint64(m.size(side)-1))
	return ok && (place < cursor || place == cursor && m.size(side) < m.size(s.Side)) // the smaller table goes first
}

func (m Moment) size(side int) int {
	size, _ := m.Dict.Table(side)
	return size
}

func (m Moment) length(side, bucket int) (entries int) {
	for range m.Dict.Chain(side, bucket) {
		entries++
	}
	return entries
}

func (m Moment) maskBits(side int) int { return bits.Len(uint(max(m.size(side)-1, 0))) }
