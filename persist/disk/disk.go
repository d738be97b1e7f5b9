// Package disk is the contract between a node, which does no I/O, and the host that keeps its files.
//
// The node hands out batches of operations. The host carries out each batch in order and then reports it back, with
// the error that stopped it if there was one. Loading works the same way: a starting node asks to read its files.
//
// Batches that are out at the same time never depend on one another, so a host may apply them in any order or at once.
// After a failure the node assumes nothing: any leading part of the batch may have happened, or none of it.
package disk

// A Kind says what an operation does.
type Kind uint8

// The kinds of operation.
const (
	// Read sets Data to the whole file and Found to whether it exists. A missing file is not an error.
	Read Kind = iota + 1
	// Create makes an empty file, and its directory if need be. A file of that name is replaced.
	Create
	// Append adds Data to the end of a file, which is Offset bytes long.
	Append
	// Truncate cuts a file down to Offset bytes.
	Truncate
	// Sync makes a file's content survive a power cut.
	Sync
	// Rename gives a file the name To, replacing any file of that name in one step.
	Rename
	// Remove deletes a file. A missing file is not an error.
	Remove
	// SyncDir makes the names in a directory survive a power cut.
	SyncDir
)

// String returns the kind's name in lower case.
func (k Kind) String() string {
	return [...]string{"", "read", "create", "append", "truncate", "sync", "rename", "remove", "syncdir"}[k]
}

// An Op is one operation on the file, or for SyncDir the directory, called Name.
// Names are slash-separated paths from the node's own directory, which is ".".
type Op struct {
	Kind   Kind
	Name   string
	To     string
	Offset int64
	// Data is the node's again once the batch is reported, so a host copies what it keeps.
	Data  []byte
	Found bool
}

// A Batch is a list of operations to carry out in order. A host that has transactions makes it one transaction.
type Batch struct {
	Ops []Op
	// Background marks a batch that may be slow and that commands should not wait for, such as the sync that
	// appendfsync everysec makes. A host with threads gives it to another; any other host ignores the mark.
	Background bool
}

// Durable reports whether the batch has to reach the disk itself, not just the operating system.
func (b *Batch) Durable() bool {
	for i := range b.Ops {
		if kind := b.Ops[i].Kind; kind == Sync || kind == SyncDir {
			return true
		}
	}
	return false
}

// A Disk carries out one operation at a time.
type Disk interface {
	Do(*Op) error
}

// Apply carries out the batch on d, up to the first operation that fails.
func (b *Batch) Apply(d Disk) error {
	for i := range b.Ops {
		if err := d.Do(&b.Ops[i]); err != nil {
			return err
		}
	}
	return nil
}
