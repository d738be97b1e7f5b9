// Package chunks keeps a node's files in a transactional table, such as IndexedDB or a Durable Object's SQLite.
//
// The table maps (file, offset) to bytes. Files go by number, so that a rename moves no data, and the directory that
// gives them names is itself the chunk (0, 0). An append is one new chunk, or several if it is large. No chunk is ever
// read in order to be changed: a file is cut short by putting an empty chunk where it should end, since each chunk
// hides whatever earlier ones hold from its offset on.
//
// A host reads the directory chunk and calls [Open]. Then, for one batch at a time, it calls [Table.Plan], carries
// out the steps in one transaction, and calls [Table.Commit] if that went through.
package chunks

import (
	"bytes"
	"errors"
	"fmt"
	"io/fs"
	"maps"
	"slices"
	"strconv"

	"github.com/redglass/redglass/persist/disk"
)

// MaxChunk is the size of the largest chunk, well within a Durable Object's limit for a row.
const MaxChunk = 1 << 20

// layout is the first line of the directory. Each further line is a file's number and its quoted name.
const layout = "redglass files 1"

// An Action is what a step does to the table.
type Action uint8

// The actions.
const (
	// Put stores Data as the chunk (File, Offset), replacing any that is there.
	Put Action = iota + 1
	// Delete removes the chunks of File from Offset on.
	Delete
	// Get reads the chunks of File. The host passes each to [Step.Found], by rising offset.
	Get
)

// A Step is one request to the table.
type Step struct {
	Action Action
	File   uint32
	Offset int64
	Data   []byte

	read *disk.Op
}

// Expect makes room at once for a file of that size, for a host that knows it and is short of memory.
func (s *Step) Expect(size int) { s.read.Data = slices.Grow(s.read.Data, size) }

// Found takes a copy of one chunk that a Get step read.
func (s *Step) Found(offset int64, data []byte) error {
	if offset < 0 || offset > int64(len(s.read.Data)) {
		return fmt.Errorf("%s has lost its bytes from offset %d to %d", s.read.Name, len(s.read.Data), offset)
	}
	s.read.Data = append(s.read.Data[:offset], data...)
	return nil
}

// A Table knows which number each file has.
type Table struct {
	stored, planned map[string]uint32
}

// Open returns the table whose chunk (0, 0) is directory, which is empty for a new table.
func Open(directory []byte) (*Table, error) {
	t := &Table{stored: map[string]uint32{}}
	if len(directory) == 0 {
		return t, nil
	}
	lines := bytes.Split(directory, []byte("\n"))
	if string(lines[0]) != layout {
		return nil, fmt.Errorf("the stored files have the layout %.40q, but this version reads %q", lines[0], layout)
	}
	for _, line := range lines[1:] {
		digits, quoted, _ := bytes.Cut(line, []byte(" "))
		file, badNumber := strconv.ParseUint(string(digits), 10, 32)
		name, badName := strconv.Unquote(string(quoted))
		if err := errors.Join(badNumber, badName); err != nil {
			return nil, fmt.Errorf("the list of stored files is damaged: %w", err)
		}
		t.stored[name] = uint32(file)
	}
	return t, nil
}

// Names returns the names of all files, sorted.
func (t *Table) Names() []string { return slices.Sorted(maps.Keys(t.stored)) }

// Plan returns the steps that carry out a batch. They point into the batch.
func (t *Table) Plan(batch *disk.Batch) ([]Step, error) {
	t.planned = maps.Clone(t.stored)
	var steps []Step
	for i := range batch.Ops {
		op := &batch.Ops[i]
		_, exists := t.planned[op.Name]
		if !exists && (op.Kind == disk.Append || op.Kind == disk.Truncate || op.Kind == disk.Rename) {
			return nil, &fs.PathError{Op: op.Kind.String(), Path: op.Name, Err: fs.ErrNotExist}
		}
		steps = t.plan(steps, op)
	}
	if !maps.Equal(t.planned, t.stored) {
		steps = append(steps, Step{Action: Put, Data: t.directory()})
	}
	return steps, nil
}

// Commit records that the last plan was carried out.
func (t *Table) Commit() { t.stored = t.planned }

func (t *Table) plan(steps []Step, op *disk.Op) []Step {
	file, exists := t.planned[op.Name]
	switch op.Kind {
	case disk.Read:
		if op.Data, op.Found = nil, exists; exists {
			steps = append(steps, Step{Action: Get, File: file, read: op})
		}
	case disk.Create:
		steps = t.remove(steps, op.Name)
		t.planned[op.Name] = t.freeNumber()
	case disk.Append:
		offset := op.Offset
		for data := range slices.Chunk(op.Data, MaxChunk) {
			steps = append(steps, Step{Action: Put, File: file, Offset: offset, Data: data})
			offset += MaxChunk
		}
	case disk.Truncate:
		steps = append(steps, Step{Action: Delete, File: file, Offset: op.Offset}, Step{Action: Put, File: file, Offset: op.Offset})
	case disk.Rename:
		delete(t.planned, op.Name)
		steps = t.remove(steps, op.To)
		t.planned[op.To] = file
	case disk.Remove:
		steps = t.remove(steps, op.Name)
	case disk.Sync, disk.SyncDir: // the transaction is the sync
	}
	return steps
}

func (t *Table) remove(steps []Step, name string) []Step {
	if file, exists := t.planned[name]; exists {
		delete(t.planned, name)
		steps = append(steps, Step{Action: Delete, File: file})
	}
	return steps
}

func (t *Table) freeNumber() uint32 {
	taken, file := slices.Sorted(maps.Values(t.planned)), uint32(1)
	for slices.Contains(taken, file) {
		file++
	}
	return file
}

func (t *Table) directory() []byte {
	text := []byte(layout)
	for _, name := range slices.Sorted(maps.Keys(t.planned)) {
		text = strconv.AppendUint(append(text, '\n'), uint64(t.planned[name]), 10)
		text = strconv.AppendQuote(append(text, ' '), name)
	}
	return text
}
