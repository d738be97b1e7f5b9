package persist

import (
	"bytes"
	"errors"
	"fmt"
	"path"
	"slices"
	"strings"

	"github.com/redglass/redglass/engine/keyspace"
	"github.com/redglass/redglass/engine/server"
	"github.com/redglass/redglass/persist/aof"
	"github.com/redglass/redglass/persist/rdb"
)

// An Import reads a user's files beside the node's data, which stays as it is until [Import.Merge] or [Import.Replace].
type Import struct {
	store *Store
	// A log is first replayed on a scratch node, whose data then comes over as an RDB file.
	replay *replay
	load   *Load
	name   string
	file   []byte
	// share is how much of the work was over when load began.
	share float64
	ready bool
}

// IsDataFile reports whether a file is an RDB or a log, and not text such as a list of commands.
func IsDataFile(data []byte) bool {
	return rdb.HasSignature(data) || bytes.HasPrefix(data, []byte("*")) || bytes.HasPrefix(data, []byte("#TS:"))
}

// BeginImport takes one RDB file, one AOF in a single file, or a manifest with its parts. Names may have folders in them.
// Other files that come with a manifest are left out, so a whole data folder will do.
func (s *Store) BeginImport(files []File) (*Import, error) {
	parts, isLog, err := chooseParts(files)
	if err != nil {
		return nil, err
	}
	i := &Import{store: s, name: parts[0].Name}
	if !isLog {
		i.beginLoad(parts[0].Data)
		return i, nil
	}
	return i, i.beginReplay(parts)
}

func chooseParts(files []File) (parts []File, isLog bool, err error) {
	files = slices.DeleteFunc(slices.Clone(files), func(f File) bool {
		name := path.Base(f.Name)
		return len(files) > 1 && (strings.HasPrefix(name, ".") || strings.HasPrefix(name, "temp-"))
	})
	isManifest := func(f File) bool { return strings.HasSuffix(f.Name, aof.ManifestSuffix) }
	if i := slices.IndexFunc(files, isManifest); i >= 0 {
		if slices.ContainsFunc(files[i+1:], isManifest) {
			return nil, false, errors.New("there is more than one manifest: import one log at a time")
		}
		parts, err = listedParts(files[i], files)
		return parts, true, err
	}
	switch parts = slices.DeleteFunc(files, func(f File) bool { return !IsDataFile(f.Data) }); len(parts) {
	case 0:
		return nil, false, errors.New("found neither an RDB file nor an AOF")
	case 1:
		return parts, !rdb.HasSignature(parts[0].Data), nil
	}
	return nil, false, errors.New("there are several data files and no manifest to give their order: import one at a time")
}

func listedParts(manifest File, files []File) (parts []File, err error) {
	m, err := aof.ParseManifest(manifest.Data)
	if err != nil {
		return nil, fmt.Errorf("%s: %w", manifest.Name, err)
	}
	for _, part := range m.Parts() {
		name := path.Join(path.Dir(manifest.Name), part.Name)
		i := slices.IndexFunc(files, func(f File) bool { return path.Clean(f.Name) == name })
		if i < 0 {
			return nil, fmt.Errorf("%s lists %s, which is missing", manifest.Name, part.Name)
		}
		parts = append(parts, files[i])
	}
	return parts, nil
}

func (i *Import) beginReplay(parts []File) error {
	scratch, err := i.store.Scratch()
	if err == nil {
		scratch.server.Loading, scratch.Settings.Compress = true, false
		i.load, i.replay = nil, scratch.newReplay(parts, true)
		i.replay.strict = true
	}
	return err
}

func (i *Import) beginLoad(file []byte) { i.load, i.file = i.store.BeginLoad(file), file }

// Step reads on, and reports whether that was all. An error names the file, the cause and the offset.
func (i *Import) Step() (done bool, err error) {
	if err := i.checkSize(0); err != nil {
		return false, err
	}
	if i.load == nil {
		if done, err = i.replay.step(); done {
			i.beginLoad(slices.Concat(i.replay.store.encodeAll(nil, nil)...))
			i.replay, i.share = nil, replayShare
		}
		return false, err
	}
	if done, err = i.load.Step(); err != nil {
		return false, fmt.Errorf("%s: %w", i.name, err)
	}
	if done && IsDataFile(i.file[i.load.decoder.Offset():]) { // it was only the preamble of a log
		return false, i.beginReplay([]File{{i.name, i.file}})
	}
	i.ready = done
	return done, nil
}

// space returns the keys that have been read so far.
func (i *Import) space() *keyspace.Space {
	if i.load == nil {
		return i.replay.store.server.Space
	}
	return i.load.space
}

func (i *Import) checkSize(keptBytes int) error {
	if limit := i.store.server.Host.MaxMemory; limit > 0 && keptBytes+i.space().Footprint() > limit {
		return fmt.Errorf("%s: the data would take more than the %s that this host allows", i.name, server.HumanSize(limit))
	}
	return nil
}

// replayShare is about how much of the time to import a log goes to replaying it.
const replayShare = 0.8

// Progress returns how much of the work is done, from 0 to 1.
func (i *Import) Progress() float64 {
	switch {
	case i.ready:
		return 1
	case i.load == nil:
		return replayShare * float64(i.replay.progress()) / float64(max(i.replay.total, 1))
	}
	return i.share + (1-i.share)*float64(i.load.decoder.Offset())/float64(len(i.file))
}

// Counts returns how many keys and function libraries have been read, and how many keys were left out as expired.
func (i *Import) Counts() (keys, libraries, expired int) {
	if i.load == nil {
		return i.space().Len(), 0, 0
	}
	return i.load.keys, len(i.load.functions), i.load.expired
}

// Merge adds what was read to the node's data, in place of keys and libraries of the same names.
// It is stored once [Status.Logging] is true again.
func (i *Import) Merge() error { return i.commit(i.load.merge, i.store.server.Space.Footprint()) }

// Replace is Merge that first drops all of the node's keys and libraries.
func (i *Import) Replace() error { return i.commit(i.load.Replace, 0) }

func (i *Import) commit(apply func() error, keptBytes int) error {
	s := i.store.server
	switch {
	case !i.ready:
		return errors.New("the import has not been read to its end, or was used already")
	case i.store.loading != nil:
		return errLoading
	case s.Refuse.ReadOnly != nil:
		return s.Refuse.ReadOnly
	}
	if err := i.checkSize(keptBytes); err != nil {
		return err
	}
	if err := apply(); err != nil {
		return fmt.Errorf("%s: %w", i.name, err)
	}
	i.ready, s.Changes = false, s.Changes+int64(i.load.keys)+1
	s.ChangedUnlogged()
	return nil
}

// A KeyName is a key of one database.
type KeyName struct {
	DB   int
	Name string
}

// Export returns the data as a dump.rdb, and names the keys in it that Redis 7.2 could not load: hashes whose fields
// have deadlines, and Bloom filters. With portable set, those are named but left out.
func (s *Store) Export(portable bool) (file []byte, unportable []KeyName) {
	pieces := s.encodeAll(nil, func(db int, e *keyspace.Entry) bool {
		if rdb.TagOf(&e.Value).IsPortable() {
			return true
		}
		unportable = append(unportable, KeyName{db, e.Key.String()})
		return !portable
	})
	return slices.Concat(pieces...), unportable
}
