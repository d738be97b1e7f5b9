package persist

import (
	"github.com/redglass/redglass/engine/server"
	"github.com/redglass/redglass/persist/aof"
)

// Status is what a host or a view can tell of a store. It is good until the next call into the node.
type Status struct {
	// Logging tells that the files lead to the present data and follow its writes. It is false while the log is off,
	// and until the rewrite ends when it has just been turned on or was bypassed.
	Logging bool
	// Err is why writes are not being stored, or nil.
	Err error
	// Unwritten and Unsynced count the bytes of logged commands that a crash, and a power cut, would lose.
	Unwritten, Unsynced int64
	// Buffer is the commands that have not been handed to the host, and File is where they will go.
	Buffer   []byte
	File     string
	Manifest aof.Manifest
	// Size is that of the whole log, and BaseSize what it was after the last rewrite.
	Size, BaseSize int64
	// Unsaved counts the changes that dump.rdb lacks.
	Unsaved int64

	// Doing is the purpose of the running snapshot or job, or 0. It has taken KeysSaved of Keys, and
	// Copied of its bytes were encoded ahead of a write.
	Doing                   Purpose
	Keys, KeysSaved, Copied int
	// LoadedBytes of LoadingBytes have been read, while the node is loading.
	LoadedBytes, LoadingBytes int
}

// Status reads the store's state.
func (s *Store) Status() Status {
	l := &s.log
	status := Status{
		Logging: l.file != "" && !l.detached, Err: l.failure(), Buffer: l.buf, File: l.file, Manifest: s.manifest,
		Size: l.size, BaseSize: l.baseSize, Unsaved: s.server.Changes - s.savedChanges,
	}
	if s.Settings.AppendOnly {
		status.Unwritten, status.Unsynced = l.logged-l.stored(), l.logged-l.reachable(l.synced)
	}
	if status.Err == nil && s.server.Refuse.Disk != nil {
		status.Err = s.saves.err
	}
	snapshot := s.snapshot
	if s.job != nil {
		snapshot = s.job.Snapshot
	}
	if snapshot != nil {
		status.Doing, status.Keys, status.KeysSaved, status.Copied = snapshot.purpose, snapshot.keys, snapshot.saved, snapshot.copied
	}
	if s.loading != nil && s.loading.replay != nil {
		status.LoadedBytes, status.LoadingBytes = s.loading.replay.progress(), s.loading.replay.total
	}
	return status
}

func (s *Store) info(info *server.Info) {
	status := s.Status()
	if s.flushed {
		status.Unsaved = 0
	}
	info.Field("loading", s.server.Refuse.Loading != nil)
	info.Field("async_loading", 0)
	info.Field("current_cow_peak", status.Copied)
	info.Field("current_cow_size", status.Copied)
	info.Field("current_cow_size_age", 0)
	info.Field("current_fork_perc", percent(status.KeysSaved, status.Keys))
	info.Field("current_save_keys_processed", status.KeysSaved)
	info.Field("current_save_keys_total", status.Keys)
	info.Field("rdb_changes_since_last_save", status.Unsaved)
	info.Field("rdb_bgsave_in_progress", status.Doing == Saving || status.Doing == Replicating)
	info.Field("rdb_last_save_time", s.savedAt/second)
	info.Field("rdb_last_bgsave_status", okOrErr(s.saves.err))
	info.Field("rdb_last_bgsave_time_sec", s.saves.seconds)
	info.Field("rdb_current_bgsave_time_sec", s.secondsOf(Saving))
	info.Field("rdb_saves", s.saves.count)
	info.Field("rdb_last_cow_size", s.saves.copied)
	info.Field("rdb_last_load_keys_expired", s.lastLoad.expired)
	info.Field("rdb_last_load_keys_loaded", s.lastLoad.keys)
	s.logInfo(info)
	if s.Loading() {
		elapsed, left := (s.server.Now()-s.loading.started)/second, int64(status.LoadingBytes-status.LoadedBytes)
		info.Field("loading_start_time", s.loading.started/second)
		info.Field("loading_total_bytes", status.LoadingBytes)
		info.Field("loading_loaded_bytes", status.LoadedBytes)
		info.Field("loading_loaded_perc", percent(status.LoadedBytes, status.LoadingBytes))
		info.Field("loading_eta_seconds", max(elapsed*left/int64(status.LoadedBytes+1), 1))
	}
}

func (s *Store) logInfo(info *server.Info) {
	info.Field("aof_enabled", s.Settings.AppendOnly)
	info.Field("aof_rewrite_in_progress", s.isDoing(Rewriting) || s.rewrites.scheduled && !s.Busy())
	info.Field("aof_rewrite_scheduled", s.rewrites.scheduled && s.Busy())
	info.Field("aof_last_rewrite_time_sec", s.rewrites.seconds)
	info.Field("aof_current_rewrite_time_sec", s.secondsOf(Rewriting))
	info.Field("aof_last_bgrewrite_status", okOrErr(s.rewrites.err))
	info.Field("aof_rewrites", s.rewrites.count)
	info.Field("aof_rewrites_consecutive_failures", s.rewrites.failures)
	info.Field("aof_last_write_status", okOrErr(s.log.failure()))
	info.Field("aof_last_cow_size", s.rewrites.copied)
	info.Field("module_fork_in_progress", 0)
	info.Field("module_fork_last_cow_size", 0)
	if s.Settings.AppendOnly {
		info.Field("aof_current_size", s.log.size)
		info.Field("aof_base_size", s.log.baseSize)
		info.Field("aof_pending_rewrite", s.rewrites.scheduled && s.Busy())
		info.Field("aof_buffer_length", len(s.log.buf))
		info.Field("aof_pending_bio_fsync", !s.syncLane.idle())
		info.Field("aof_delayed_fsync", 0)
	}
}

func (s *Store) secondsOf(purpose Purpose) int64 {
	if !s.isDoing(purpose) {
		return never
	}
	return (s.server.Now() - s.job.started) / second
}

func percent(part, whole int) float64 { return 100 * float64(part) / float64(max(whole, 1)) }

func okOrErr(err error) string {
	if err != nil {
		return "err"
	}
	return "ok"
}
