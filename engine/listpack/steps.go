package listpack

// A Place is a byte offset in a listpack.
type Place struct {
	Listpack *Listpack
	Pos      int
}

// In returns the listpack that a step is in.
func (p Place) In() *Listpack { return p.Listpack }

// A Span is a run of Count entries that takes Size bytes.
type Span struct {
	Place
	Count, Size int
}

// Scanned is the step in which a walk reached the entry at Place without comparing it.
type Scanned struct {
	Place
}

// Compared is the step in which a search checked the entry at Place against Key.
type Compared struct {
	Place
	Key   []byte
	Match bool
}

// Missed is the step in which a search reached the terminator.
type Missed struct {
	Listpack *Listpack
	Key      []byte
}

// In returns the listpack that was searched.
func (m Missed) In() *Listpack { return m.Listpack }

// Inserted is the step in which Span was written, after Shifted bytes of entries had moved right to make room.
type Inserted struct {
	Span
	Shifted int
}

// Replaced is the step in which an entry of OldSize bytes became Span, and Shifted bytes of entries moved to suit.
type Replaced struct {
	Span
	OldSize, Shifted int
}

// Deleting is the step just before Span is removed.
type Deleting struct {
	Span
}

// Deleted is the step in which Shifted bytes of entries moved left over Span. Its Pos may now be the terminator's.
type Deleted struct {
	Span
	Shifted int
}
