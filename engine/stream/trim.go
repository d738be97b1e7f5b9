package stream

// Delete removes the entry that has id, and reports whether there was one.
func (s *Stream) Delete(id ID) bool {
	e, found := s.Get(id)
	if !found {
		return false
	}
	if s.MaxDeletedID.Less(id) {
		s.MaxDeletedID = id
	}
	if live, _ := e.Node.Count(); live == 1 {
		s.dropNode(e.Node)
	} else {
		e.bury()
		s.countBuried(e.Node, id, id, 1)
	}
	if id == s.firstID {
		s.findFirstID()
	}
	return true
}

func (s *Stream) countBuried(n *Node, first, last ID, entries int64) {
	s.footprint -= n.footprint()
	n.countDeleted(entries)
	s.footprint += n.footprint()
	s.length -= entries
	if s.hook.On() {
		s.hook.Emit(Buried{s, n, first, last, entries})
	}
}

// A Trim says which of the oldest entries go: those beyond MaxLen or, if ByID, those below MinID.
type Trim struct {
	ByID   bool
	MaxLen int64
	MinID  ID
	// Approximate spares a node unless all of it can go, which costs a few extra entries and rewrites nothing.
	Approximate bool
	// Limit stops the trim before the node that would take it past this many entries. Zero means no limit.
	Limit int64
}

// Trim removes old entries and returns how many.
func (s *Stream) Trim(t Trim) int64 {
	before := s.length
	for more := true; more && s.head != nil && (t.ByID || s.length > t.MaxLen); {
		more = s.trimNode(s.head, t, before-s.length)
	}
	if s.length != before {
		s.findFirstID()
	}
	return before - s.length
}

// trimNode trims the first node and reports whether all of it went.
func (s *Stream) trimNode(n *Node, t Trim, removed int64) bool {
	live, _ := n.Count()
	switch {
	case t.Limit > 0 && removed+live > t.Limit:
	case t.ByID && n.last().ID.Less(t.MinID), !t.ByID && s.length-live >= t.MaxLen:
		s.dropNode(n)
		return true
	case !t.Approximate:
		s.buryOldest(n, t)
		return false
	}
	if s.hook.On() {
		s.hook.Emit(NodeSpared{s, n, t})
	}
	return false
}

func (s *Stream) buryOldest(n *Node, t Trim) {
	var buried int64
	var last ID
	n.scan(s.firstID, func(e Entry) bool {
		if t.ByID && !e.ID.Less(t.MinID) || !t.ByID && s.length-buried <= t.MaxLen {
			s.firstID = e.ID
			return false
		}
		e.bury()
		buried, last = buried+1, e.ID
		return true
	})
	if buried > 0 {
		s.countBuried(n, n.master, last, buried)
	}
}
