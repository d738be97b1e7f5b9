package native

import (
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"runtime"
	"sync"

	"github.com/redglass/redglass/persist/disk"
)

// files is the working directory as a disk.Disk. It is safe for batches to use it at once.
type files struct {
	mu   sync.Mutex
	open map[string]*os.File // files being written, until they are renamed or removed
}

func (f *files) Do(op *disk.Op) error {
	name := filepath.FromSlash(op.Name)
	switch op.Kind {
	case disk.Read:
		data, err := os.ReadFile(name)
		op.Data, op.Found = data, err == nil
		return unlessMissing(err)
	case disk.Create:
		f.forget(name)
		if err := os.MkdirAll(filepath.Dir(name), 0o755); err != nil {
			return err
		}
		return os.WriteFile(name, nil, 0o644)
	case disk.Rename:
		f.forget(name)
		f.forget(filepath.FromSlash(op.To))
		defer freeInBackground(filepath.FromSlash(op.To))()
		return os.Rename(name, filepath.FromSlash(op.To))
	case disk.Remove:
		f.forget(name)
		defer freeInBackground(name)()
		return unlessMissing(os.Remove(name))
	case disk.SyncDir:
		return syncDirectory(name)
	default:
		return f.change(name, op)
	}
}

func (f *files) change(name string, op *disk.Op) error {
	file, err := f.handle(name)
	switch {
	case err != nil:
	case op.Kind == disk.Append:
		_, err = file.WriteAt(op.Data, op.Offset)
	case op.Kind == disk.Truncate:
		err = file.Truncate(op.Offset)
	default:
		err = file.Sync()
	}
	return err
}

func (f *files) handle(name string) (*os.File, error) {
	f.mu.Lock()
	defer f.mu.Unlock()
	if file := f.open[name]; file != nil {
		return file, nil
	}
	file, err := os.OpenFile(name, os.O_WRONLY, 0)
	if err == nil {
		f.open[name] = file
	}
	return file, err
}

func (f *files) forget(name string) {
	f.mu.Lock()
	defer f.mu.Unlock()
	if file := f.open[name]; file != nil {
		file.Close()
		delete(f.open, name)
	}
}

// freeInBackground holds a file open while its name is taken away. Freeing a large file is slow, and happens when its
// last descriptor is closed, which the returned function leaves to another goroutine.
func freeInBackground(name string) (release func()) {
	if runtime.GOOS != "windows" { // which cannot remove an open file
		if file, err := os.Open(name); err == nil {
			return func() { go file.Close() }
		}
	}
	return func() {}
}

func syncDirectory(name string) error {
	if runtime.GOOS == "windows" { // which cannot sync a directory, and journals names anyway
		return nil
	}
	directory, err := os.Open(name)
	if err != nil {
		return err
	}
	defer directory.Close()
	return directory.Sync()
}

func unlessMissing(err error) error {
	if errors.Is(err, fs.ErrNotExist) {
		return nil
	}
	return err
}

// editedFiles are redis.conf and the ACL file, which people edit too.
type editedFiles struct{}

func (editedFiles) ReadFile(path string) ([]byte, error) { return os.ReadFile(path) }

// WriteFile replaces the text in one step. It keeps the permissions, which may be guarding a password.
func (editedFiles) WriteFile(path string, text []byte) error {
	mode := fs.FileMode(0o600)
	if target, err := filepath.EvalSymlinks(path); err == nil {
		path = target
	}
	if info, err := os.Stat(path); err == nil {
		mode = info.Mode()
	}
	temp, err := os.CreateTemp(filepath.Dir(path), filepath.Base(path)+".*")
	if err != nil {
		return err
	}
	defer os.Remove(temp.Name())
	_, err = temp.Write(text)
	if err := errors.Join(err, temp.Chmod(mode), temp.Sync(), temp.Close()); err != nil {
		return err
	}
	if err := os.Rename(temp.Name(), path); err != nil {
		return err
	}
	return syncDirectory(filepath.Dir(path))
}
