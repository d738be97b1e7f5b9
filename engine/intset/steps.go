package intset

// A Place is a slot of a set, and the value that the step is about.
type Place struct {
	Set   *Set
	Index int
	Value int64
}

// In returns the set that a step is in.
func (p Place) In() *Set { return p.Set }

// Probed is the step in which a search compared Value with slot Index, the middle of those from Low to High.
type Probed struct {
	Place
	Low, High int
}

// Missed is the step in which a search ran out of slots. Value belongs at Index.
type Missed struct {
	Place
}

// Outside is the step in which Value proved to be beyond one end, so that no search was needed. Index is 0 or Len.
type Outside struct {
	Place
}

// Upgrading is the step just before the slots grow from From bytes to To, to take Value at Index.
type Upgrading struct {
	Place
	From, To int
}

// Widened is the step in which Value moved from narrow slot OldIndex to wide slot Index.
// The header already has the new width and count. At may be asked of the slots from Index on, except the gap that is
// left for the new value, and Narrow of those that have yet to move.
type Widened struct {
	Place
	OldIndex, OldWidth int
}

// Narrow returns the value in a narrow slot before OldIndex.
func (w Widened) Narrow(index int) int64 { return read(w.Set.slots(), w.OldWidth, index) }

// Inserted is the step in which Value was written at Index, after the later slots had moved right.
type Inserted struct {
	Place
}

// Removing is the step just before Value leaves Index.
type Removing struct {
	Place
}

// Removed is the step in which the later slots moved left over Index.
type Removed struct {
	Place
}
