package persist

import (
	"errors"
	"path"

	"github.com/redglass/redglass/persist/disk"
)

const (
	// syncEvery spreads the cost of syncing a large file, so that the log's syncs never queue behind one huge one.
	syncEvery = 4 << 20
	// never is how long a job that has not run yet took.
	never = -1
)

// A job is what Redis's child process does: it writes a snapshot to a temporary file, and renames that when it is whole.
type job struct {
	*Snapshot
	temp, target     string
	size, syncedSize int64
	started          int64
	created, waiting bool
	// written runs when the file has its name, and sees to it that the job ends.
	written func()
}

// A history is what is known of the saves, or of the rewrites.
type history struct {
	scheduled       bool
	count, failures int
	err             error
	seconds         int64
	copied          int
	// retryAt keeps a failing job from starting again and again by itself.
	retryAt int64
}

// Busy reports whether a snapshot is being made or stored. There is only ever one.
func (s *Store) Busy() bool { return s.job != nil || s.snapshot != nil }

func (s *Store) isDoing(purpose Purpose) bool { return s.job != nil && s.job.purpose == purpose }

func (s *Store) historyOf(purpose Purpose) *history {
	if purpose == Rewriting {
		return &s.rewrites
	}
	return &s.saves
}

func (s *Store) beginDueJob() {
	if s.rewriteIsDue() {
		s.beginRewrite()
	} else if s.saveIsDue() {
		s.beginSave()
	}
}

func (s *Store) beginJob(purpose Purpose, temp, target string) *job {
	h := s.historyOf(purpose)
	h.scheduled, h.count = false, h.count+1
	s.job = &job{temp: temp, target: target, started: s.server.Now()}
	s.job.Snapshot = s.beginSnapshot(purpose, s.auxFor(purpose))
	s.server.Log("Background " + purpose.String() + " started")
	return s.job
}

// stepJob hands the host the next piece of the file, once the last is stored.
func (s *Store) stepJob() {
	j := s.job
	if j.waiting || j.Delayed() {
		return
	}
	piece, last, _ := j.Step() // it is never aborted without its job
	var ops []disk.Op
	if !j.created {
		ops, j.created = append(ops, on(disk.Create, j.temp)), true
	}
	ops = append(ops, appendTo(j.temp, j.size, piece))
	switch j.size += int64(len(piece)); {
	case last:
		ops = append(ops, publish(j.temp, j.target, path.Dir(j.target))...)
	case j.size-j.syncedSize >= syncEvery && s.Settings.syncsInSteps(j.purpose):
		ops, j.syncedSize = append(ops, on(disk.Sync, j.temp)), j.size
	}
	j.waiting = true
	s.fileLane.add(func(err error) {
		switch {
		case s.job != j:
		case err != nil:
			s.endJob(err)
		case last:
			j.written()
		default:
			j.waiting = false
		}
	}, ops...).Background = !s.log.vouched
}

func (s *Store) abortJob() { s.endJob(errAbandoned) }

func (s *Store) endJob(err error) {
	j, now := s.job, s.server.Now()
	s.job = nil
	j.Abort()
	if err != nil {
		s.fileLane.add(nil, on(disk.Remove, j.temp)).Background = true
	}
	if !errors.Is(err, errAbandoned) {
		s.historyOf(j.purpose).record(j, now, err)
		s.report(j.purpose, err)
	}
	if s.server.Trace.On() {
		s.server.Trace.Emit(JobEnded{s, j.purpose, j.target, err})
	}
}

func (h *history) record(j *job, now int64, err error) {
	h.err, h.seconds, h.copied = err, (now-j.started)/second, j.copied
	if err == nil {
		h.failures, h.retryAt = 0, 0
		return
	}
	const longestWait = 6 // doublings of a second
	h.failures++
	h.retryAt = now + second<<min(h.failures, longestWait)
}

func (s *Store) report(purpose Purpose, err error) {
	if err == nil {
		s.server.Log("Background " + purpose.String() + " finished")
	} else {
		s.server.Log("Background " + purpose.String() + " failed: " + err.Error())
	}
	if purpose == Rewriting && s.log.vouched {
		s.setLogError(&s.log.attachErr, err)
	}
	_ = s.review()
}

// interrupt ends any snapshot because the data is about to be replaced, and has a job start again afterwards.
func (s *Store) interrupt() {
	if s.job != nil {
		s.historyOf(s.job.purpose).scheduled = true
		s.abortJob()
	}
	if s.snapshot != nil {
		s.snapshot.Abort()
	}
}
