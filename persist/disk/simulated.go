package disk

import (
	"fmt"
	"io/fs"
	"maps"
	"math/rand/v2"
	"path"
	"slices"
)

// Simulated is a disk in memory with a model of the page cache: what has not been synced survives the death of a
// process, but perhaps not a power cut. The zero value is an empty disk.
//
// The model is a journalling file system's. A file never holds bytes that were not written to it, and a rename is
// atomic. Apart from that, each unsynced change of a name is kept or lost by itself.
type Simulated struct {
	names    map[string]*inode // as a process sees them
	durable  map[string]*inode // as the disk has them
	unsynced []relink
}

type inode struct {
	cached  content
	durable content
	cut     bool // cached was truncated, so durable may not be a prefix of it
}

func syncedInode(data []byte) *inode {
	return &inode{cached: contentOf(data), durable: contentOf(data)}
}

// A relink is an atomic change of names: from goes, and to leads to file. Either name may be empty.
type relink struct {
	from, to string
	file     *inode
}

func (r relink) apply(names map[string]*inode) {
	delete(names, r.from)
	if r.to != "" {
		names[r.to] = r.file
	}
}

// Do implements [Disk].
func (s *Simulated) Do(op *Op) error {
	file := s.names[op.Name]
	switch op.Kind {
	case Read:
		if op.Data, op.Found = nil, file != nil; op.Found {
			op.Data = file.cached.clone()
		}
	case Create:
		s.relink(relink{to: op.Name, file: &inode{}})
	case Remove:
		s.relink(relink{from: op.Name})
	case SyncDir:
		s.syncDir(op.Name)
	default:
		if file == nil {
			return &fs.PathError{Op: op.Kind.String(), Path: op.Name, Err: fs.ErrNotExist}
		}
		return s.change(file, op)
	}
	return nil
}

func (s *Simulated) change(file *inode, op *Op) error {
	size := int64(file.cached.size)
	switch {
	case op.Kind == Append && op.Offset == size:
		file.cached.append(op.Data)
	case op.Kind == Truncate && op.Offset <= size:
		file.cached = contentOf(file.cached.bytes()[:op.Offset])
		file.cut = file.cut || op.Offset < int64(file.durable.size)
	case op.Kind == Sync:
		file.durable, file.cut = file.cached, false
	case op.Kind == Rename:
		s.relink(relink{op.Name, op.To, file})
	default:
		return fmt.Errorf("%s at offset %d of %s, which has %d bytes", op.Kind, op.Offset, op.Name, size)
	}
	return nil
}

func (s *Simulated) relink(r relink) {
	if s.names == nil {
		s.names, s.durable = map[string]*inode{}, map[string]*inode{}
	}
	r.apply(s.names)
	s.unsynced = append(s.unsynced, r)
}

func (s *Simulated) syncDir(dir string) {
	s.unsynced = slices.DeleteFunc(s.unsynced, func(r relink) bool {
		name := r.to
		if name == "" {
			name = r.from
		}
		if path.Dir(name) != dir {
			return false
		}
		r.apply(s.durable)
		return true
	})
}

// Put stores a file and syncs it, as if it had been there all along.
func (s *Simulated) Put(name string, data []byte) {
	s.relink(relink{to: name, file: syncedInode(slices.Clone(data))})
	s.syncDir(path.Dir(name))
}

// Names returns the names of all files, sorted.
func (s *Simulated) Names() []string { return slices.Sorted(maps.Keys(s.names)) }

// Content returns a file's bytes, which must not be changed, or nil if it does not exist.
func (s *Simulated) Content(name string) []byte {
	if file := s.names[name]; file != nil {
		return file.cached.bytes()
	}
	return nil
}

// Synced returns how many of a file's bytes are safe from a power cut, and whether its name is.
func (s *Simulated) Synced(name string) (bytes int, linked bool) {
	file := s.names[name]
	if file == nil {
		return 0, false
	}
	return min(file.durable.size, file.cached.size), s.durable[name] == file
}

// Used returns the size of all files together.
func (s *Simulated) Used() (bytes int64) {
	for _, name := range s.Names() {
		bytes += int64(s.names[name].cached.size)
	}
	return bytes
}

// Crash returns the disk that a restarted process would find: a copy, page cache and all.
func (s *Simulated) Crash() *Simulated {
	copies := map[*inode]*inode{nil: nil}
	copyOf := func(file *inode) *inode {
		if _, done := copies[file]; !done {
			copies[file] = &inode{file.cached.fork(), file.durable, file.cut}
		}
		return copies[file]
	}
	after := &Simulated{names: mapFiles(s.names, copyOf), durable: mapFiles(s.durable, copyOf)}
	for _, r := range s.unsynced {
		after.unsynced = append(after.unsynced, relink{r.from, r.to, copyOf(r.file)})
	}
	return after
}

// CutPower returns the disk that would be found after a power cut, and leaves s as it is. What was synced is there,
// and luck decides on the rest, which may end in the middle of a write. With a nil luck all of the rest is lost.
func (s *Simulated) CutPower(luck *rand.Rand) *Simulated {
	names := maps.Clone(s.durable)
	for _, r := range s.unsynced {
		if luck != nil && luck.IntN(2) == 0 {
			r.apply(names)
		}
	}
	names = mapFiles(names, func(file *inode) *inode { return syncedInode(file.survivor(luck)) })
	return &Simulated{names: names, durable: maps.Clone(names)}
}

func (f *inode) survivor(luck *rand.Rand) []byte {
	switch {
	case luck == nil || luck.IntN(3) == 0:
		return f.durable.bytes()
	case f.cut || luck.IntN(2) == 0:
		return f.cached.bytes()
	}
	return f.cached.bytes()[:f.durable.size+luck.IntN(f.cached.size-f.durable.size+1)]
}

func mapFiles(names map[string]*inode, change func(*inode) *inode) map[string]*inode {
	mapped := maps.Clone(names)
	for _, name := range slices.Sorted(maps.Keys(names)) {
		mapped[name] = change(names[name])
	}
	return mapped
}
