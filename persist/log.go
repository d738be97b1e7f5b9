package persist

import (
	"cmp"
	"errors"
	"slices"

	"github.com/redglass/redglass/engine/server"
	"github.com/redglass/redglass/persist/aof"
	"github.com/redglass/redglass/persist/disk"
)

const (
	second = 1000 // milliseconds
	// keptBuffer is the largest buffer that is kept for reuse.
	keptBuffer = 1 << 20
)

// A log is the open end of the AOF. A command is logged to a buffer, then written to a file, then synced to the disk.
type log struct {
	// file is the increment that takes writes, if there is one, and fileSize counts all that has left buf for it.
	file       string
	fileSize   int64
	buf, spare []byte
	db         int
	timestamp  int64

	// These are positions in the history of all that was ever logged.
	logged, written, synced int64
	// writtenTo is the file that written falls in, which lags behind file while a switch is queued.
	writtenTo string
	// owed is the position that has to be stored before any more replies go out.
	owed int64

	// A detached log has data that the files in the manifest do not lead to, because it has only just been turned on
	// or was bypassed. Nothing after detachedAt is stored until a rewrite ends. If vouched is set, replies wait for that.
	detached, vouched bool
	detachedAt        int64

	// size is that of all parts together, and baseSize is what auto-aof-rewrite-percentage is measured from.
	size, baseSize int64
	lastSync       int64

	writeErr, syncErr, attachErr error
}

func (l *log) failure() error { return cmp.Or(l.writeErr, l.syncErr, l.attachErr) }

// stored returns the position that a restart would reach.
func (l *log) stored() int64 { return l.reachable(l.written) }

func (l *log) reachable(position int64) int64 {
	if l.detached {
		return min(position, l.detachedAt)
	}
	return position
}

// Positions returns how much has ever been logged, and how much of that is safe from a power cut.
func (s *Store) Positions() (logged, synced int64) {
	return s.log.logged, s.log.reachable(s.log.synced)
}

// follow is given each write.
func (s *Store) follow(db int, command []byte) {
	l := &s.log
	s.advance(len(command))
	if l.file == "" {
		return // the snapshot that is about to begin will have it
	}
	start := len(l.buf)
	if s.Settings.Timestamps && s.server.Now()/second > l.timestamp {
		l.timestamp = s.server.Now() / second
		l.buf = aof.AppendTimestamp(l.buf, l.timestamp)
	}
	if db != l.db && db != server.AnyDatabase {
		l.buf, l.db = aof.AppendSelect(l.buf, db), db
	}
	l.buf = append(l.buf, command...)
	if s.server.Trace.On() {
		s.server.Trace.Emit(Logged{s, l.buf[start:]})
	}
}

func (s *Store) advance(n int) {
	l := &s.log
	if l.logged += int64(n); !l.detached || l.vouched {
		l.owed = l.logged
	}
	if writer := s.server.Current; writer != nil {
		writer.LogPosition = l.logged
	}
}

// switchTo makes file, which has size bytes, the one that takes writes.
func (l *log) switchTo(file string, size int64) {
	l.file, l.fileSize, l.db, l.timestamp = file, size, server.AnyDatabase, 0
}

// flushLog ends a turn. While the host is busy with one batch, writes gather for the next.
func (s *Store) flushLog() {
	l := &s.log
	if l.file == "" {
		return
	}
	policy := s.Settings.Fsync
	if s.Settings.NoFsyncOnRewrite && s.Busy() {
		policy = FsyncNo
	}
	if s.logLane.idle() && (len(l.buf) > 0 || policy == FsyncAlways && l.synced < l.written) {
		s.writeLog(policy == FsyncAlways)
	}
	wanted := policy == FsyncEverySecond && l.synced < l.written || l.syncErr != nil
	if since := s.server.Now() - l.lastSync; wanted && s.syncLane.idle() && (since >= second || since < 0) {
		s.syncInBackground()
	}
}

// writeLog queues all that is in the buffer.
func (s *Store) writeLog(sync bool) {
	l := &s.log
	if l.file == "" {
		return
	}
	file, data, position := l.file, l.buf, l.logged
	ops := append(make([]disk.Op, 0, 2), appendTo(file, l.fileSize, data))
	if sync {
		ops = append(ops, on(disk.Sync, file))
	}
	l.buf, l.spare = l.spare, nil
	l.fileSize, l.size = l.fileSize+int64(len(data)), l.size+int64(len(data))
	s.insist(ops, func() {
		if l.written, l.writtenTo = position, file; sync {
			l.synced = position
		}
		if cap(data) <= keptBuffer {
			l.spare = data[:0]
		}
	})
}

// insist queues operations on the log, and tries them again each second until they succeed. So they must be harmless to
// repeat, except that an append may come first.
func (s *Store) insist(ops []disk.Op, then func()) {
	var t *task
	t = s.logLane.add(func(err error) {
		switch {
		case err == nil:
			s.setLogError(&s.log.writeErr, nil)
			then()
		case s.Settings.AppendOnly && !errors.Is(err, errAbandoned):
			if first := t.Ops[0]; first.Kind == disk.Append {
				t.Ops = slices.Insert(t.Ops, 0, disk.Op{Kind: disk.Truncate, Name: first.Name, Offset: first.Offset})
			}
			s.logLane.retry(t, s.server.Now()+second)
			s.setLogError(&s.log.writeErr, err)
		default:
			s.giveUpOnLog(err)
		}
	}, ops...)
}

// giveUpOnLog drops what was queued behind a task that failed after the log was turned off.
func (s *Store) giveUpOnLog(err error) {
	s.retract(err)
	s.log.owed = 0
	s.logLane.abandon()
	if s.job != nil && s.job.purpose == Rewriting {
		s.endJob(err)
	}
}

func (s *Store) syncInBackground() {
	l := &s.log
	position := l.written
	l.lastSync = s.server.Now()
	s.syncLane.add(func(err error) {
		if err == nil || l.synced >= position || !s.Settings.AppendOnly { // a file that was closed meanwhile may be gone
			l.synced, err = max(l.synced, position), nil
		}
		s.setLogError(&l.syncErr, err)
	}, on(disk.Sync, l.writtenTo)).Background = true
}

// setLogError records the latest outcome of one kind of work on the log.
func (s *Store) setLogError(kind *error, err error) {
	if *kind == nil && err == nil {
		return
	}
	wasFailing := s.log.failure() != nil
	switch *kind = err; {
	case err != nil && !wasFailing:
		s.server.Log("Cannot write the AOF, so writes are refused until that works again: " + err.Error())
		s.retract(err)
	case s.log.failure() == nil:
		s.server.Log("The AOF can be written again")
	}
	_ = s.review()
}

// retract turns the replies that were waiting for the log into errors.
func (s *Store) retract(cause error) {
	if stored := s.log.stored(); s.log.owed > stored {
		s.server.Retract(stored, logRefusal(cause))
	}
}

// toggleLog follows a change of appendonly.
func (s *Store) toggleLog() error {
	switch {
	case s.loading != nil:
		return errors.New("it cannot be changed while the data is loading")
	case s.Settings.AppendOnly:
		s.detach(false)
	default:
		s.stopLog()
	}
	return nil
}

func (s *Store) stopLog() {
	l := &s.log
	s.server.Follow(server.ToAOF, nil)
	s.abortRewrite()
	if l.failure() != nil || l.detached {
		s.retract(errAbandoned)
		l.owed, l.buf = 0, nil
		s.logLane.abandon()
	} else {
		s.writeLog(true)
	}
	l.file, l.detached, l.vouched, s.rewrites.scheduled = "", false, false, false
	l.writeErr, l.syncErr, l.attachErr = nil, nil, nil
	_ = s.review()
}
