package bitmap

// Read is the step in which a field, or one bit, was read. It may lie past the end of Bytes.
type Read struct {
	Bytes []byte
	Field Field
	Value int64
}

// Written is the step in which a field, or one bit, went from Old to Value.
type Written struct {
	Bytes      []byte
	Field      Field
	Old, Value int64
}

// Counted is the step in which the ones in Range were counted.
type Counted struct {
	Bytes []byte
	Range Range
	Ones  int64
}

// Searched is the step in which Range was searched for a one or a zero. Position is -1 if it has none.
type Searched struct {
	Bytes    []byte
	Range    Range
	One      bool
	Position int64
}

// Combined is the step in which Bytes was computed from Sources.
type Combined struct {
	Bytes     []byte
	Operation Operation
	Sources   [][]byte
}
