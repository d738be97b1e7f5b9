package ziplist

// A Span is the Size bytes of one entry, from the offset Pos.
type Span struct {
	Ziplist   *Ziplist
	Pos, Size int
}

// Inserted is the step in which Span was written, after Shifted bytes had moved right. The next prevlen is still stale.
type Inserted struct {
	Span
	Shifted int
}

// Deleting is the step just before Span is removed.
type Deleting struct {
	Span
}

// Deleted is the step in which Shifted bytes moved left over Span. The prevlen now at Pos is still stale.
type Deleted struct {
	Span
	Shifted int
}

// PrevlenUpdated is the step in which the entry at Pos was told the new size of the one before. If that changed the
// prevlen's width, Shifted bytes moved and the next entry follows. Depth counts the entries updated before this one.
type PrevlenUpdated struct {
	Ziplist              *Ziplist
	Pos                  int
	OldPrevlen, OldWidth int
	Shifted, Depth       int
}
