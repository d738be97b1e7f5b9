package persist

import (
	"errors"
	"slices"

	"github.com/redglass/redglass/persist/disk"
)

var errAbandoned = errors.New("the operation was abandoned")

// A task is a batch, and what to do once its outcome is known.
type task struct {
	disk.Batch
	done func(error)
}

// A lane gives its tasks to the host in order, and only one at a time, so none can overtake one that failed.
type lane struct {
	queue []*task
	out   *task
	// notBefore puts off the next task until a Unix millisecond.
	notBefore int64
}

// add queues a task. Its done may be nil.
func (l *lane) add(done func(error), ops ...disk.Op) *task {
	t := &task{disk.Batch{Ops: ops}, done}
	l.queue = append(l.queue, t)
	return t
}

func (l *lane) idle() bool { return l.out == nil && len(l.queue) == 0 }

func (l *lane) next(now int64) *disk.Batch {
	if l.out != nil || len(l.queue) == 0 || now < l.notBefore {
		return nil
	}
	l.out, l.notBefore = l.queue[0], 0
	l.queue = slices.Delete(l.queue, 0, 1)
	return &l.out.Batch
}

func (l *lane) report(batch *disk.Batch, err error) {
	if t := l.out; t != nil && batch == &t.Batch {
		l.out = nil
		t.finish(err)
	}
}

// retry puts a task that failed back at the front, to run at a later time.
func (l *lane) retry(t *task, at int64) { l.queue, l.notBefore = slices.Insert(l.queue, 0, t), at }

// abandon fails the tasks that the host has not been given.
func (l *lane) abandon() {
	queue := l.queue
	l.queue, l.notBefore = nil, 0
	for _, t := range queue {
		t.finish(errAbandoned)
	}
}

func (t *task) finish(err error) {
	if t.done != nil {
		t.done(err)
	}
}

func on(kind disk.Kind, name string) disk.Op { return disk.Op{Kind: kind, Name: name} }

func appendTo(name string, size int64, data []byte) disk.Op {
	return disk.Op{Kind: disk.Append, Name: name, Offset: size, Data: data}
}

// publish puts a finished temporary file in the place of another in its directory, such that a power cut leaves
// the old one or the new one, whole.
func publish(temp, name, dir string) []disk.Op {
	return []disk.Op{on(disk.Sync, temp), {Kind: disk.Rename, Name: temp, To: name}, on(disk.SyncDir, dir)}
}

// replaceFile is publish for content that is all at hand.
func replaceFile(temp, name, dir string, pieces ...[]byte) []disk.Op {
	ops, size := []disk.Op{on(disk.Create, temp)}, int64(0)
	for _, piece := range pieces {
		ops, size = append(ops, appendTo(temp, size, piece)), size+int64(len(piece))
	}
	return append(ops, publish(temp, name, dir)...)
}
