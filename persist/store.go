// Package persist keeps a node's data in Redis's own files: dump.rdb, and an append-only log in several parts.
//
// A [Store] does no I/O. It hands its host batches of file operations (see package disk) and is told how each went.
// It keeps three promises:
//
//   - Whenever the power fails, the files give back some earlier state of the data, with no transaction cut in two.
//   - No reply leaves while a write before it is still on its way to the log. Under appendfsync always, that way ends
//     on the disk itself. If the log cannot take a write, the writer gets an error in place of its reply.
//   - Work that grows with the data, such as a background save or a load, comes in bounded steps, one to a turn.
package persist

import (
	"slices"

	"github.com/redglass/redglass/engine/resp"
	"github.com/redglass/redglass/engine/server"
	"github.com/redglass/redglass/persist/aof"
	"github.com/redglass/redglass/persist/disk"
	"github.com/redglass/redglass/persist/rdb"
)

// A Store is the persistence of one node.
type Store struct {
	Settings Settings
	Ports

	server *server.Server
	// Work on the log keeps its order, and so does work on snapshot files. Neither waits for the other, or for a sync.
	logLane, fileLane, syncLane lane

	log      log
	manifest aof.Manifest
	saves    history
	rewrites history
	job      *job
	snapshot *Snapshot
	loading  *loading
	// forks counts the snapshots, for each of which Redis would have forked.
	forks    int
	lastLoad loadCounts
	shutdown *shutdown
	waiters  []waiter

	// savedChanges is the server's count of changes as of the last save, and savedAt is the time of that.
	savedChanges, savedAt int64
	// flushed tells that FLUSHALL has left dump.rdb out of date, and flushing counts the saves under way for that.
	flushed  bool
	flushing int
	// sealedAt is the position in the log that the replies held the longest are waiting for.
	sealedAt int64
	dumper   rdb.Writer
	batches  []*disk.Batch
}

// Ports are where other subsystems take part. Each may be left empty.
type Ports struct {
	Libraries Libraries
	// Scratch returns the store of a new empty node like this one, in which an imported log can be replayed.
	Scratch func() (*Store, error)
	// Aux gives auxiliary fields to write in dump.rdb. Started is given those of the dump.rdb that the node started from,
	// unless keys that had expired were left out, so that the data is no longer what the fields describe.
	Aux     func() []Field
	Started func(aux []Field)
	// ReplicasSynced counts the replicas that have synced the replication stream up to offset to their own logs.
	ReplicasSynced func(offset int64) int
	// ReplicasLag reports whether SHUTDOWN should wait for a replica to catch up.
	ReplicasLag func() bool
}

// Libraries are a node's function libraries, which are saved with its keys.
type Libraries interface {
	Sources() [][]byte
	// Restore loads all of the sources or none. Other libraries are dropped, unless keep is set.
	Restore(sources [][]byte, keep bool) error
}

// A Field is an auxiliary field of an RDB file.
type Field struct {
	Name, Value string
}

// Install adds persistence to a server, which will begin by loading its files.
func Install(s *server.Server) *Store {
	store := &Store{server: s, savedAt: s.Now()}
	store.saves.seconds, store.rewrites.seconds = never, never
	store.addSettings()
	store.addCommands()
	s.AddInfo("persistence", store.info)
	s.AddInfo("stats", func(info *server.Info) { info.Field("total_forks", store.forks) })
	s.Hooks.Start = append(s.Hooks.Start, store.start)
	s.Hooks.BeforeSleep = append(s.Hooks.BeforeSleep, store.step)
	s.Hooks.Flushed = append(s.Hooks.Flushed, store.noteFlush)
	s.Hooks.Unlogged = append(s.Hooks.Unlogged, store.storeUnlogged)
	s.Hooks.ResetStats = append(s.Hooks.ResetStats, func() { store.saves.count, store.rewrites.count, store.forks = 0, 0, 0 })
	return store
}

// step does one turn's background work.
func (s *Store) step() {
	if s.loading != nil {
		s.stepLoading()
	}
	if s.loading != nil || s.shutdown != nil && s.shutdown.storing {
		return
	}
	if s.flushed {
		s.saveFlush()
	}
	if !s.Busy() {
		s.beginDueJob()
	}
	if s.job != nil {
		s.stepJob()
	}
	s.answerWaiters()
}

// Batches returns the file operations that are ready for the host. The slice is good until the next call.
func (s *Store) Batches() []*disk.Batch {
	s.stepShutdown()
	s.flushLog()
	s.batches = slices.Delete(s.batches, 0, len(s.batches)) // which lets go of the files that they read
	for _, l := range s.lanes() {
		if batch := l.next(s.server.Now()); batch != nil {
			s.batches = append(s.batches, batch)
		}
	}
	return s.batches
}

func (s *Store) lanes() [3]*lane { return [...]*lane{&s.logLane, &s.fileLane, &s.syncLane} }

// Stored takes the outcome of a batch.
func (s *Store) Stored(batch *disk.Batch, err error) {
	if s.server.Trace.On() && len(batch.Ops) > 0 {
		s.server.Trace.Emit(Applied{s, batch, err})
	}
	for _, l := range s.lanes() {
		l.report(batch, err)
	}
	s.answerWaiters()
}

// Release is the server's Release, less the replies that have to wait for the disk.
func (s *Store) Release() []*server.Conn {
	switch stored := s.log.stored(); {
	case s.flushing > 0:
		return nil
	case stored >= s.log.owed || s.log.failure() != nil:
		return s.server.Release()
	case stored < s.sealedAt:
		return nil
	}
	s.sealedAt = s.log.owed
	return s.server.ReleaseEarlier()
}

const errSaveFailed = resp.Error("MISCONF Redis is configured to save RDB snapshots, but it's currently unable to " +
	"persist to disk. Commands that may modify the data set are disabled, because this instance is configured to " +
	"report errors during writes if RDB snapshotting fails (stop-writes-on-bgsave-error option). Please check the " +
	"Redis logs for details about the RDB error.")

func logRefusal(cause error) error {
	return resp.Error("MISCONF Errors writing to the AOF file: " + cause.Error())
}

// review refuses writes for as long as they could not be stored.
func (s *Store) review() error {
	switch refusal := &s.server.Refuse.Disk; {
	case s.saves.err != nil && s.Settings.StopOnSaveError && len(s.Settings.SavePoints) > 0:
		*refusal = errSaveFailed
	case s.log.failure() != nil:
		*refusal = logRefusal(s.log.failure())
	default:
		*refusal = nil
	}
	return nil
}

// quietly keeps the steps of the structures that work touches from observers, who are given the store's own instead.
func (s *Store) quietly(work func()) {
	observer := s.server.Trace.Attach(nil)
	work()
	s.server.Trace.Attach(observer)
}
