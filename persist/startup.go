package persist

import (
	"fmt"
	"io/fs"
	"strconv"

	"github.com/redglass/redglass/engine/resp"
	"github.com/redglass/redglass/engine/server"
	"github.com/redglass/redglass/persist/aof"
	"github.com/redglass/redglass/persist/disk"
)

const errLoading = resp.Error("LOADING Redis is loading the dataset in memory")

// loading is the state of a node that is reading its files, or has failed to.
type loading struct {
	started int64
	// replay is nil until the files have come, and done runs when it is over.
	replay *replay
	done   func(*replay)
	failed func(error)
	err    error
}

// Loading reports whether the node is still reading its files.
func (s *Store) Loading() bool { return s.loading != nil && s.loading.err == nil }

// LoadErr returns why the node could not read its files. Such a node refuses commands, and never touches the files.
func (s *Store) LoadErr() error {
	if s.loading == nil {
		return nil
	}
	return s.loading.err
}

func (s *Store) beginLoading() {
	s.loading = &loading{started: s.server.Now(), failed: func(error) {}}
	s.server.Loading, s.server.Refuse.Loading = true, errLoading
}

func (s *Store) endLoading() {
	s.loading, s.server.Loading, s.server.Refuse.Loading = nil, false, nil
}

func (s *Store) failLoading(err error) {
	s.loading.err, s.loading.replay = err, nil
	s.server.Refuse.Loading = resp.Error("ERR the stored data could not be loaded: " + err.Error())
	s.server.Log("Cannot load the data: " + err.Error())
	s.loading.failed(err)
}

// read asks for files, after all that is queued for the log, and gives them all or the first that is missing.
func (s *Store) read(names []string, then func(files []File, missing error)) {
	ops := make([]disk.Op, len(names))
	for i, name := range names {
		ops[i] = on(disk.Read, name)
	}
	s.logLane.add(func(err error) {
		if err != nil {
			s.failLoading(err)
			return
		}
		var files []File
		for _, op := range ops {
			if !op.Found {
				then(nil, fmt.Errorf("%s: %w", op.Name, fs.ErrNotExist))
				return
			}
			files = append(files, File{op.Name, op.Data})
		}
		then(files, nil)
	}, ops...)
}

func (s *Store) start() error {
	if s.server.Mode == "sentinel" {
		s.Settings.SavePoints, s.Settings.AppendOnly = nil, false
		return nil
	}
	s.beginLoading()
	s.read([]string{s.inLogDir(s.Settings.AppendFileName + aof.ManifestSuffix)}, s.takeManifest)
	return nil
}

// takeManifest picks what to load. Where Redis would start a new log empty, dump.rdb is loaded and becomes its base.
func (s *Store) takeManifest(files []File, missing error) {
	if missing == nil {
		var err error
		if s.manifest, err = aof.ParseManifest(files[0].Data); err != nil {
			s.failLoading(fmt.Errorf("%s: %w", files[0].Name, err))
			return
		}
	}
	switch {
	case !s.Settings.AppendOnly:
		s.loadDump()
	case missing == nil:
		s.loadLog(s.reopenLog)
	default:
		s.read([]string{s.Settings.AppendFileName}, func(files []File, missing error) { // a log from before Redis 7
			if missing != nil {
				s.loadDump()
				return
			}
			s.loading.replay, s.loading.done = s.newReplay(files, true), s.beginAfresh
		})
	}
}

func (s *Store) loadDump() {
	s.read([]string{s.Settings.DBFileName}, func(files []File, _ error) {
		s.loading.replay, s.loading.done = s.newReplay(files, false), s.beginAfresh
	})
}

func (s *Store) loadLog(done func(*replay)) {
	var names []string
	for _, part := range s.manifest.Parts() {
		names = append(names, s.inLogDir(part.Name))
	}
	s.read(names, func(files []File, missing error) {
		if missing != nil {
			s.failLoading(missing)
			return
		}
		s.loading.replay, s.loading.done = s.newReplay(files, true), done
	})
}

// stepLoading ends a step that was not the last with an empty batch, which brings the host back for the next.
func (s *Store) stepLoading() {
	l := s.loading
	r := l.replay
	if r == nil || !s.syncLane.idle() {
		return
	}
	switch done, err := r.step(); {
	case err != nil:
		s.failLoading(err)
	case !done:
		s.syncLane.add(nil).Background = true
	default:
		s.endLoading()
		s.savedChanges, s.lastLoad = s.server.Changes, r.loadCounts
		s.announce(r)
		l.done(r)
	}
}

func (s *Store) announce(r *replay) {
	step := Loaded{Store: s, Keys: s.server.Space.Len(), Dropped: r.dropped}
	for _, file := range r.files {
		step.Files = append(step.Files, file.Name)
		s.server.Log("Loaded " + file.Name)
	}
	if r.dropped > 0 {
		s.server.Log("The AOF had a torn end, so its last " + strconv.Itoa(r.dropped) + " bytes were dropped")
	}
	if s.server.Trace.On() {
		s.server.Trace.Emit(step)
	}
}

// beginAfresh follows the load of anything but the log that the manifest lists.
func (s *Store) beginAfresh(r *replay) {
	if s.Started != nil && !r.isLog && r.expired == 0 {
		s.Started(r.aux)
	}
	s.removeLeftovers()
	s.storeUnlogged()
}

func (s *Store) removeLeftovers() {
	s.fileLane.add(nil, on(disk.Remove, s.tempRDB()), on(disk.Remove, s.tempBase()))
}

// reopenLog goes on with the log that was loaded. The last process may have died before it synced the manifest or an
// increment, and what is acknowledged from now on depends on both.
func (s *Store) reopenLog(r *replay) {
	l := &s.log
	s.removeLeftovers()
	ops := []disk.Op{on(disk.SyncDir, "."), on(disk.SyncDir, s.Settings.AppendDirName)}
	for i, file := range r.files {
		if r.dropped > 0 {
			ops = append(ops, disk.Op{Kind: disk.Truncate, Name: file.Name, Offset: r.sizes[i]})
		}
		ops, l.size = append(ops, on(disk.Sync, file.Name)), l.size+r.sizes[i]
	}
	s.insist(append(ops, s.dropHistory()...), func() {})
	if s.manifest.Base.Name != "" {
		l.baseSize = r.sizes[0]
	}
	if last := len(r.files) - 1; len(s.manifest.Increments) > 0 {
		l.switchTo(r.files[last].Name, r.sizes[last])
	} else {
		s.openIncrement()
	}
	s.server.Follow(server.ToAOF, s.follow)
}
