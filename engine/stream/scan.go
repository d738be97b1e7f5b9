package stream

import "iter"

// A Range is the IDs from First to Last, both included, to be read from the last if Reverse.
type Range struct {
	First, Last ID
	Reverse     bool
}

// Everything returns the range of all IDs.
func Everything() Range { return Range{Last: MaxID()} }

// After returns the range of the IDs above id, which must not be MaxID.
func After(id ID) Range {
	next, _ := id.Next()
	return Range{First: next, Last: MaxID()}
}

// Scan yields the live entries in r. The entries must not change meanwhile.
func (s *Stream) Scan(r Range) iter.Seq[Entry] {
	return func(yield func(Entry) bool) { s.scan(r, yield) }
}

// Range is Scan from first to last.
func (s *Stream) Range(first, last ID) iter.Seq[Entry] {
	return s.Scan(Range{First: first, Last: last})
}

func (s *Stream) scan(r Range, yield func(Entry) bool) {
	if r.Reverse {
		s.scanBackward(r, yield)
		return
	}
	visit := func(e Entry) bool { return !r.Last.Less(e.ID) && yield(s.read(e)) && e.ID != r.Last }
	rest := r.First
	if n, found := s.nodes.Floor(r.First.Key()); found {
		if !n.scan(r.First, visit) || n == s.tail {
			return
		}
		rest = After(n.master).First
	}
	for n := range s.nodes.Ascend(rest.Key()) {
		if !n.scan(r.First, visit) {
			return
		}
	}
}

func (s *Stream) scanBackward(r Range, yield func(Entry) bool) {
	for n := range s.nodes.Descend(r.Last.Key()) {
		for e := range n.Backward() {
			if !e.Deleted() && !r.Last.Less(e.ID) && (e.ID.Less(r.First) || !yield(s.read(e))) {
				return
			}
		}
	}
}

func (s *Stream) read(e Entry) Entry {
	if s.hook.On() {
		s.hook.Emit(Read{s, e})
	}
	return e
}

func (s *Stream) firstIn(r Range) (e Entry, found bool) {
	for e := range s.Scan(r) {
		return e, true
	}
	return e, false
}

// Get returns the live entry that has id.
func (s *Stream) Get(id ID) (e Entry, found bool) { return s.firstIn(Range{First: id, Last: id}) }

// peekID returns the ID of the first live entry that a scan of r meets, or the zero ID, without a step.
func (s *Stream) peekID(r Range) ID {
	var e Entry
	s.quietly(func() { e, _ = s.firstIn(r) })
	return e.ID
}

// TopID returns the ID of the last live entry, or the zero ID.
func (s *Stream) TopID() ID { return s.peekID(Range{Last: MaxID(), Reverse: true}) }

// findFirstID moves firstID on after entries have gone.
func (s *Stream) findFirstID() { s.firstID = s.peekID(Range{First: s.firstID, Last: MaxID()}) }
