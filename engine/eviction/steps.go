package eviction

// OverLimit is the step in which memory was found to be over maxmemory.
type OverLimit struct {
	Evictor *Evictor
}

// Sampled is the step in which one database's samples had been offered to the pool.
type Sampled struct {
	Evictor *Evictor
	Samples []Candidate
}

// Evicting is the step just before the victim is deleted. It has left the pool already.
type Evicting struct {
	Evictor *Evictor
	Victim  Candidate
}

// Ended is the step in which eviction stopped. If it has not made room, writes are refused.
type Ended struct {
	Evictor  *Evictor
	MadeRoom bool
}
