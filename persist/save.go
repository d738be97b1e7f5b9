package persist

import (
	"slices"
	"strconv"

	"github.com/redglass/redglass/engine/server"
	"github.com/redglass/redglass/persist/disk"
)

func (s *Store) tempRDB() string { return "temp-" + strconv.Itoa(s.server.Host.ProcessID) + ".rdb" }

func (s *Store) saveIsDue() bool {
	changes, now := s.server.Changes-s.savedChanges, s.server.Now()
	return s.saves.scheduled || now >= s.saves.retryAt && slices.ContainsFunc(s.Settings.SavePoints, func(p SavePoint) bool {
		return s.saves.err != nil || changes >= p.Changes && (now-s.savedAt)/second > p.Seconds
	})
}

func (s *Store) beginSave() {
	changes := s.server.Changes
	s.beginJob(Saving, s.tempRDB(), s.Settings.DBFileName).written = func() {
		s.saved(changes)
		s.endJob(nil)
	}
}

func (s *Store) saved(changes int64) {
	s.savedChanges, s.savedAt, s.saves.err = max(s.savedChanges, changes), s.server.Now(), nil
	_ = s.review()
}

// saveNow encodes all of the data in this turn, as SAVE does, and returns the pieces of the file that it queues.
func (s *Store) saveNow(done func(error)) [][]byte {
	if s.isDoing(Saving) {
		s.abortJob() // it would put older data in place
	}
	file, changes := s.encodeAll(s.auxFor(Saving), nil), s.server.Changes
	s.fileLane.add(func(err error) {
		if err == nil {
			s.saved(changes)
			s.server.Log("Saved " + s.Settings.DBFileName)
		} else {
			s.fileLane.add(nil, on(disk.Remove, s.tempRDB()))
			s.server.Log("Cannot save " + s.Settings.DBFileName + ": " + err.Error())
		}
		done(err)
	}, replaceFile(s.tempRDB(), s.Settings.DBFileName, ".", file...)...)
	return file
}

// noteFlush keeps what FLUSHALL deleted from coming back from dump.rdb.
func (s *Store) noteFlush(db int) {
	if db != server.AllDatabases || s.server.Loading {
		return
	}
	if s.isDoing(Saving) {
		s.abortJob()
	}
	s.flushed = len(s.Settings.SavePoints) > 0
}

func (s *Store) saveFlush() {
	s.flushed = false
	s.flushing++
	s.saveNow(func(error) { s.flushing-- })
}
