package stream

// Unknown stands for a count of entries that deletions have made impossible to tell without reading them all.
const Unknown = -1

// EntriesUpTo returns how many entries the stream was ever given up to and including id, or Unknown.
// It can tell at the two ends of the stream, as long as no entry was deleted from between them.
func (s *Stream) EntriesUpTo(id ID) int64 {
	switch {
	case s.EntriesAdded == 0:
		return 0
	case s.length == 0 && !s.LastID.Less(id):
		return s.EntriesAdded
	case !id.IsZero() && id.Less(s.MaxDeletedID):
		return Unknown
	case id == s.LastID:
		return s.EntriesAdded
	case s.LastID.Less(id) || s.hasGapFrom(s.firstID):
		return Unknown
	case id.Less(s.firstID):
		return s.EntriesAdded - s.length
	case id == s.firstID:
		return s.EntriesAdded - s.length + 1
	}
	return Unknown
}

// hasGapFrom reports whether an entry at or after id was deleted.
func (s *Stream) hasGapFrom(id ID) bool {
	return s.length > 0 && !s.MaxDeletedID.IsZero() && !s.MaxDeletedID.Less(id)
}

// canCountOn reports whether EntriesRead is known and no unread entry was deleted.
func (g *Group) canCountOn() bool { return g.EntriesRead != Unknown && !g.stream.hasGapFrom(g.LastID) }

// Lag returns how many entries the group has still to read.
func (g *Group) Lag() (lag int64, known bool) {
	s := g.stream
	switch {
	case s.EntriesAdded == 0 || s.length == 0:
		return 0, true
	case g.LastID.Less(s.firstID) && s.MaxDeletedID.Less(s.firstID):
		return s.length, true
	case g.canCountOn():
		return s.EntriesAdded - g.EntriesRead, true
	}
	read := s.EntriesUpTo(g.LastID)
	return s.EntriesAdded - read, read != Unknown
}

func (g *Group) advance(id ID) {
	if g.canCountOn() && !g.LastID.Less(g.stream.firstID) {
		g.EntriesRead++
	} else if g.stream.EntriesAdded > 0 {
		g.EntriesRead = g.stream.EntriesUpTo(id)
	}
	g.LastID = id
}
