package persist

import (
	"slices"

	"github.com/redglass/redglass/engine/server"
	"github.com/redglass/redglass/persist/aof"
	"github.com/redglass/redglass/persist/disk"
)

// A rewrite replaces a long log by a snapshot. New writes go to a new increment, a job writes the data as it was at that
// moment to a new base, and then the manifest is replaced by one that lists just those two. Until then the old manifest
// holds, so a crash at any point loses nothing.

// RestartLog starts the log again from a snapshot, after a full sync from a master.
func (s *Store) RestartLog() {
	if s.Settings.AppendOnly && s.loading == nil {
		s.detach(false)
	}
}

// storeUnlogged is RestartLog for data that exists nowhere else, such as an import. No reply goes out until it is stored.
func (s *Store) storeUnlogged() {
	if s.Settings.AppendOnly && s.loading == nil {
		s.detach(true)
	}
}

// detach leaves the files in the manifest as they are, and schedules the rewrite that will replace them.
func (s *Store) detach(vouched bool) {
	l := &s.log
	s.abortRewrite()
	if !l.detached {
		s.writeLog(true)
		l.detached, l.detachedAt = true, l.logged
	}
	l.file, l.buf, l.vouched = "", nil, l.vouched || vouched
	s.advance(1)
	s.setLogError(&l.attachErr, nil)
	s.rewrites.scheduled = true
	s.server.Follow(server.ToAOF, s.follow)
}

func (s *Store) abortRewrite() {
	if s.job != nil && s.job.purpose == Rewriting {
		s.abortJob()
	}
}

func (s *Store) rewriteIsDue() bool {
	l, set := &s.log, &s.Settings
	grown := l.file != "" && set.RewritePercent > 0 && l.size > set.RewriteMinSize &&
		l.size*100/max(l.baseSize, 1)-100 >= set.RewritePercent
	return s.rewrites.scheduled || (grown || l.detached) && l.writeErr == nil && s.server.Now() >= s.rewrites.retryAt
}

func (s *Store) beginRewrite() {
	s.server.EndUnit()
	next := aof.Manifest{Base: s.manifest.NextBase(s.Settings.AppendFileName, s.Settings.RDBPreamble)}
	if s.Settings.AppendOnly {
		next.Increments = []aof.Part{s.openIncrement()}
	}
	j := s.beginJob(Rewriting, s.tempBase(), s.inLogDir(next.Base.Name))
	j.written = func() { s.switchManifest(j, next) }
}

// openIncrement sends writes to a new file. The old one is synced first, as only the last part may have a torn end.
func (s *Store) openIncrement() aof.Part {
	l, part := &s.log, s.manifest.NextIncrement(s.Settings.AppendFileName)
	s.writeLog(true)
	l.switchTo(s.inLogDir(part.Name), 0)
	ops := []disk.Op{on(disk.Create, l.file), on(disk.SyncDir, s.Settings.AppendDirName)}
	if !l.detached {
		s.manifest.Increments = append(s.manifest.Increments, part)
		ops = append(ops, s.writeManifest()...)
	}
	position := l.logged
	s.insist(ops, func() { l.written, l.synced = position, position })
	return part
}

// switchManifest makes the new base count, and then deletes what it replaces.
func (s *Store) switchManifest(j *job, next aof.Manifest) {
	isKept := func(part aof.Part) bool { return slices.Contains(next.Increments, part) }
	next.History = slices.DeleteFunc(slices.Concat(s.manifest.History, s.manifest.Parts()), isKept)
	s.manifest = next
	ops := append([]disk.Op{on(disk.SyncDir, ".")}, s.writeManifest()...) // the log's directory may itself be new
	s.insist(append(ops, s.dropHistory()...), func() {
		if s.job != j {
			return
		}
		l := &s.log
		l.size, l.detached, l.vouched = j.size, false, false
		if l.file != "" {
			l.size += l.fileSize
		}
		l.baseSize = l.size
		s.setLogError(&l.attachErr, nil)
		s.endJob(nil)
	})
}

func (s *Store) dropHistory() (ops []disk.Op) {
	if len(s.manifest.History) == 0 || s.Settings.KeepHistory {
		return nil
	}
	for _, part := range s.manifest.History {
		ops = append(ops, on(disk.Remove, s.inLogDir(part.Name)))
	}
	s.manifest.History = nil
	return append(ops, s.writeManifest()...)
}

func (s *Store) writeManifest() []disk.Op {
	name := s.Settings.AppendFileName + aof.ManifestSuffix
	return replaceFile(s.inLogDir("temp-"+name), s.inLogDir(name), s.Settings.AppendDirName, s.manifest.Bytes())
}

func (s *Store) inLogDir(name string) string { return s.Settings.AppendDirName + "/" + name }

func (s *Store) tempBase() string { return s.inLogDir("temp-" + s.Settings.AppendFileName + ".base") }
