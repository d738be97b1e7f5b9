package hll

// Hashed is the step in which an element's hash was split into a register and a rank.
type Hashed struct {
	Sketch   Sketch
	Element  []byte
	Hash     uint64
	Register int
	Rank     uint8
}

// Offered is the step in which the register, which held Old, kept the higher of that and Rank.
type Offered struct {
	Hashed
	Old uint8
}

// Promoted is the step in which a sparse sketch of SparseSize bytes became dense.
type Promoted struct {
	Sketch     Sketch
	SparseSize int
}

// Merged is the step in which a sketch took the highest rank of each register from several.
type Merged struct {
	Sketch Sketch
}

// Counted is the step in which the estimate was worked out, or read from the header.
type Counted struct {
	Sketch Sketch
	Count  uint64
	Cached bool
}

// UnionCounted is the step in which the estimate for several sketches together was worked out.
type UnionCounted struct {
	Union Registers
	Count uint64
}
