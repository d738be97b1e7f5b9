// Package durable is a node whose files are the rows of a Durable Object.
package durable

import (
	"iter"
	"math/rand/v2"
	"runtime"
	"slices"
	"time"

	"github.com/redglass/redglass/engine"
	"github.com/redglass/redglass/engine/config"
	"github.com/redglass/redglass/engine/server"
	"github.com/redglass/redglass/persist/chunks"
	"github.com/redglass/redglass/persist/disk"
	"github.com/redglass/redglass/wasm/edge/wire"
)

// Rows reads an object's table of chunks. Writes go out as actions.
type Rows interface {
	// Read returns the length of a file, and its chunks by rising offset. Each is good until the next.
	Read(file uint32) (size int, chunks iter.Seq2[int64, []byte])
}

// The files that are not the node's own. Package chunks counts its files from 1, and never gets this far.
const (
	seedFile uint32 = 1<<16 + iota
	ScriptsFile
	CountsFile
)

// Surroundings are what an object is opened in.
type Surroundings struct {
	Rows    Rows
	Out     *wire.Outbox
	Now     time.Time
	Entropy func([]byte)
}

// A Node turns its file operations into actions, and takes each as done: see package wire.
type Node struct {
	*engine.Node
	Out *wire.Outbox

	rows    Rows
	table   *chunks.Table
	batches []*disk.Batch
	// longestLog is the size at which the log is compacted, if it has also grown by half.
	longestLog, logRows int64
	// lastSweep is the Unix millisecond at which expired keys were last removed.
	lastSweep, wakeAt int64
}

// Open loads a node from its rows.
func Open(in Surroundings, host server.Host, settings []config.Pair) (*Node, error) {
	n := &Node{Out: in.Out, rows: in.Rows, longestLog: quietLog}
	var err error
	if n.table, err = chunks.Open(n.ReadFile(0)); err != nil {
		return nil, err
	}
	host.Entropy = in.Entropy
	options := engine.Options{Now: in.Now, Host: host, HostKeepsFiles: true, Settings: slices.Concat([]config.Pair{
		{Name: "appendonly", Value: "yes"}, {Name: "appendfsync", Value: "always"}, {Name: "save", Value: ""},
		{Name: "auto-aof-rewrite-percentage", Value: "50"},
	}, settings)}

	// The key of the hash tables is kept, so that a SCAN cursor outlives hibernation. Random draws must not repeat.
	if copy(options.Seed[:], n.ReadFile(seedFile)) == 0 {
		in.Entropy(options.Seed[:])
		n.Put(seedFile, 0, options.Seed[:])
	}
	if n.Node, err = engine.New(options); err != nil {
		return nil, err
	}
	in.Entropy(options.Seed[:])
	*n.Env.Rand = *rand.New(rand.NewChaCha8(options.Seed))
	n.RunID = n.RandomID()

	for n.Store.Loading() {
		runtime.Gosched() // nothing else lets wasm's collector run
		if _, err := n.store(); err != nil {
			return nil, err
		}
	}
	n.longestLog = busyLog
	return n, n.Store.LoadErr()
}

// ReadFile returns a file that was written with Put.
func (n *Node) ReadFile(file uint32) []byte {
	size, pieces := n.rows.Read(file)
	data := make([]byte, 0, size)
	for _, piece := range pieces {
		data = append(data, piece...)
	}
	return data
}

// Put stores data at an offset of a file.
func (n *Node) Put(file uint32, offset int64, data []byte) {
	for piece := range slices.Chunk(data, chunks.MaxChunk) {
		n.Out.Add(wire.Action{Kind: wire.Put, ID: file, Number: offset, Body: piece})
		offset += int64(len(piece))
	}
}

const bytesPerEvent = 1 << 20

// Settle ends an event: it stores what was written, and gives deliver each connection that has output or has closed.
// A snapshot that is under way is stored a piece to an event, which the host sends one after another.
func (n *Node) Settle(deliver func(*server.Conn)) error {
	for start := len(n.Out.Bytes); ; {
		conns, err := n.store()
		if err != nil {
			return err
		}
		for _, conn := range conns {
			deliver(conn)
		}
		if len(n.batches) == 0 {
			return nil
		}
		if len(n.Out.Bytes)-start > bytesPerEvent {
			n.Out.Add(wire.Action{Kind: wire.Again})
			return nil
		}
	}
}

// A busy object compacts seldom, as that costs as much as writing every key. But it loads again after each quiet spell,
// with its whole log in memory, so one that has just loaded does not leave a long log for the next time.
// Rows are slow to read, and each counts as so many bytes.
const busyLog, quietLog, rowWeight = 24 << 20, 2 << 20, 1536

func (n *Node) store() ([]*server.Conn, error) {
	if n.Store.Busy() {
		n.logRows = 0
	}
	n.Store.Settings.RewriteMinSize = max(n.longestLog-rowWeight*n.logRows, 0)
	if logged, synced := n.Store.Positions(); logged-synced > bytesPerEvent {
		n.Store.Settings.RewriteMinSize = config.NoMax // until the next event, when this one's copies are garbage
	}
	ready := n.Drain()
	n.batches = ready.Batches
	for _, batch := range ready.Batches {
		if err := n.apply(batch); err != nil {
			return nil, err
		}
		n.Stored(batch, nil)
	}
	return ready.Conns, nil
}

func (n *Node) apply(batch *disk.Batch) error {
	steps, err := n.table.Plan(batch)
	if err != nil {
		return err
	}
	const actionBytes = 32
	size := 0
	for _, step := range steps {
		size += len(step.Data) + actionBytes
	}
	n.Out.Grow(size)
	for _, step := range steps {
		switch step.Action {
		case chunks.Put:
			n.logRows++
			n.Out.Add(wire.Action{Kind: wire.Put, ID: step.File, Number: step.Offset, Body: step.Data})
		case chunks.Delete:
			n.Out.Add(wire.Action{Kind: wire.Delete, ID: step.File, Number: step.Offset})
		case chunks.Get:
			size, pieces := n.rows.Read(step.File)
			step.Expect(size)
			for offset, piece := range pieces {
				n.logRows++
				if err := step.Found(offset, piece); err != nil {
					return err
				}
			}
		}
	}
	n.table.Commit()
	return nil
}

// Used returns the modelled bytes of the node's data and scripts.
func (n *Node) Used() int { return n.UsedMemory() - n.overhead() }

// Limit sets how far Used may grow.
func (n *Node) Limit(bytes int) { n.Host.MaxMemory = max(bytes, 0) + n.overhead() }

// overhead is what the model adds for a Redis process and its sockets, neither of which is here.
func (n *Node) overhead() int {
	return server.StartupFootprint + server.ClientFootprint*len(n.Clients())
}
