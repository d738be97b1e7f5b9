package persist

import (
	"bytes"
	"errors"
	"slices"

	"github.com/redglass/redglass/engine/resp"
	"github.com/redglass/redglass/engine/server"
	"github.com/redglass/redglass/persist/disk"
)

const (
	errReloadRDB = resp.Error("ERR Error trying to load the RDB dump, check server logs.")
	errReloadAOF = resp.Error("ERR Error trying to load the AOF files, check server logs.")
	errNested    = resp.Error("ERR a file cannot be read inside a transaction")
)

type reloadOptions struct {
	noSave, noFlush, merge bool
}

func (s *Store) debugReload(c *server.Call) error {
	var options reloadOptions
	for i := 2; i < len(c.Args); i++ {
		switch {
		case c.Is(i, "NOSAVE"):
			options.noSave = true
		case c.Is(i, "NOFLUSH"):
			options.noFlush = true
		case c.Is(i, "MERGE"):
			options.merge = true
		default:
			return errors.New("DEBUG RELOAD only supports the MERGE, NOFLUSH and NOSAVE options.")
		}
	}
	if options.noSave {
		return s.reloadFile(c, options)
	}
	s.expireDueKeys()
	var answer func(error)
	file := s.saveNow(func(err error) { answer(either(err, errSave)) })
	if err := s.reload(slices.Concat(file...), options); err != nil {
		answer = func(error) {}
		return s.explain(err, errReloadRDB)
	}
	answer = await(c)
	return nil
}

// expireDueKeys deletes the keys that a load would drop, so that the log and replicas hear of it.
func (s *Store) expireDueKeys() {
	if s.server.IsReplica {
		return
	}
	s.quietly(func() {
		for id, db := range s.server.Space.DBs {
			for timer := range db.Expires.All() {
				if timer.Value < s.server.Now() {
					s.server.Expire(id, db.Keys.Peek(timer.Key.Bytes()), false)
				}
			}
		}
	})
}

func (s *Store) reloadFile(c *server.Call, options reloadOptions) error {
	if !c.CanBlock() {
		return errNested
	}
	answer, ops := await(c), []disk.Op{on(disk.Read, s.Settings.DBFileName)}
	s.fileLane.add(func(err error) {
		if err == nil {
			err = s.reload(ops[0].Data, options)
		}
		if err == nil {
			s.server.ChangedUnlogged()
		}
		answer(s.explain(err, errReloadRDB))
	}, ops...)
	return nil
}

// reload reads a whole file in one turn and puts it in place.
func (s *Store) reload(file []byte, options reloadOptions) error {
	l := s.BeginLoad(file)
	for done := false; !done; {
		var err error
		if done, err = l.Step(); err != nil {
			return err
		}
	}
	s.lastLoad = l.loadCounts
	switch {
	case !options.noFlush:
		return l.Replace()
	case !options.merge && l.overlaps():
		return errors.New("the file has a key or a function library that exists already")
	}
	return l.merge()
}

func (l *Load) overlaps() bool {
	for id, db := range l.space.DBs {
		for e := range db.Keys.All() {
			if l.store.server.Space.DBs[id].Keys.Peek(e.Key.Bytes()) != nil {
				return true
			}
		}
	}
	return slices.ContainsFunc(l.store.sources(), func(existing []byte) bool {
		naming, _, _ := bytes.Cut(existing, []byte("\n"))
		return slices.ContainsFunc(l.functions, func(source []byte) bool { return bytes.HasPrefix(source, existing[:len(naming)+1]) })
	})
}

func (s *Store) explain(err, reply error) error {
	if err != nil {
		s.server.Log("Cannot load the data: " + err.Error())
	}
	return either(err, reply)
}

func (s *Store) debugLoadAOF(c *server.Call) error {
	switch {
	case !c.CanBlock():
		return errNested
	case s.loading != nil:
		return errLoading
	case s.log.detached || s.log.failure() != nil:
		return s.explain(errors.New("the AOF lacks some of the data"), errReloadAOF)
	}
	answer := await(c)
	s.interrupt()
	s.writeLog(false)
	s.beginLoading()
	s.loading.failed = func(error) { answer(errReloadAOF) }
	s.server.Flush(server.AllDatabases)
	if s.Libraries != nil {
		_ = s.Libraries.Restore(nil, false) // with no sources there is nothing to fail
	}
	s.loadLog(func(*replay) { answer(nil) })
	return nil
}
