package persist

import (
	"github.com/redglass/redglass/engine/keyspace"
	"github.com/redglass/redglass/persist/disk"
)

// Logged is the step in which a write joined the AOF's buffer. Bytes includes any SELECT that had to come first.
type Logged struct {
	Store *Store
	Bytes []byte
}

// Applied is the step in which the host reported a batch: appends, syncs, renames and the like.
type Applied struct {
	Store *Store
	Batch *disk.Batch
	Err   error
}

// SnapshotBegun is the step in which Redis would fork.
type SnapshotBegun struct {
	Store   *Store
	Purpose Purpose
	Keys    int
}

// KeySaved is the step in which a snapshot took a key: in its turn, or just before a write changed it.
type KeySaved struct {
	Store       *Store
	DB          int
	Entry       *keyspace.Entry
	BeforeWrite bool
}

// JobEnded is the step in which a background save or rewrite was over, having made File unless there is an error.
type JobEnded struct {
	Store   *Store
	Purpose Purpose
	File    string
	Err     error
}

// Loaded is the step in which the node had read its files. Dropped counts the bytes of a torn end that was cut off.
type Loaded struct {
	Store         *Store
	Files         []string
	Keys, Dropped int
}
