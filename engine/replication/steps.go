package replication

// A Request is the history and the next byte that a replica asked for.
type Request struct {
	ID     string
	Offset int64
}

// A Verdict is why a replica may go on from its offset, or needs a snapshot.
type Verdict uint8

// The verdicts. Only the first avoids a full sync.
const (
	Continues Verdict = iota
	// NoHistory is a replica that has never synced.
	NoHistory
	// OtherHistory is an ID that the master does not know.
	OtherHistory
	// PastTheBranch is a replica that has writes from the old master which the new one never got.
	PastTheBranch
	// OutOfBacklog is a replica whose missing bytes have been overwritten.
	OutOfBacklog
)

// SyncAsked is the step in which a master answered PSYNC.
type SyncAsked struct {
	State   *State
	Replica *Replica
	Request Request
	Verdict Verdict
}

// StageReached is the step in which a full sync moved on, on the master's side.
type StageReached struct {
	State   *State
	Replica *Replica
}

// PhaseReached is the step in which a replica's link changed its phase.
type PhaseReached struct {
	State *State
}

// RoleChanged is the step in which a node became a master, or the replica of another node.
type RoleChanged PhaseReached

// Streamed is the step in which bytes joined the stream and the backlog.
type Streamed struct {
	State *State
	Data  []byte
}
