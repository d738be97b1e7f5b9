package persist

import (
	"errors"
	"fmt"
	"io"

	"github.com/redglass/redglass/engine/server"
	"github.com/redglass/redglass/persist/aof"
	"github.com/redglass/redglass/persist/rdb"
)

// A File is a file's name and all of its bytes.
type File struct {
	Name string
	Data []byte
}

// A replay rebuilds a node's data from the parts of a log, or from a dump. Each part may open with an RDB.
type replay struct {
	store *Store
	files []File
	isLog bool
	// strict makes an error of a command that fails, which Redis passes over.
	strict bool

	current  int
	preamble *Load
	commands *aof.Reader
	client   *server.Client

	aux []Field
	loadCounts
	// sizes are those of the files, less any torn end, and dropped is the size of that.
	sizes          []int64
	total, dropped int
	finished       int
}

func (s *Store) newReplay(files []File, isLog bool) *replay {
	r := &replay{store: s, files: files, isLog: isLog}
	for _, file := range files {
		r.sizes, r.total = append(r.sizes, int64(len(file.Data))), r.total+len(file.Data)
	}
	return r
}

// progress returns how many bytes have been read.
func (r *replay) progress() int {
	switch {
	case r.preamble != nil:
		return r.finished + r.preamble.decoder.Offset()
	case r.commands != nil:
		_, end := r.commands.Span()
		return r.finished + end
	}
	return r.finished
}

func (r *replay) step() (done bool, err error) {
	for end := r.progress() + loadBytes; r.current < len(r.files) && r.progress() < end; {
		file := r.files[r.current]
		switch {
		case r.commands != nil:
			r.store.quietly(func() { err = r.runCommands(end - r.finished) })
		case r.preamble != nil:
			err = r.readPreamble()
		case rdb.HasSignature(file.Data) || !r.isLog:
			r.preamble = r.store.BeginLoad(file.Data)
			r.preamble.keepExpired = r.preamble.keepExpired || r.isLog
		default:
			r.beginCommands(0)
		}
		if err != nil {
			return false, fmt.Errorf("%s: %w", file.Name, err)
		}
	}
	return r.current == len(r.files), nil
}

func (r *replay) readPreamble() error {
	load := r.preamble
	if done, err := load.Step(); !done {
		return err
	}
	r.preamble, r.aux, r.loadCounts = nil, load.Aux, load.loadCounts
	first := r.current == 0
	if r.isLog {
		r.beginCommands(load.decoder.Offset())
	} else {
		r.nextFile()
	}
	if first {
		return load.Replace()
	}
	return load.merge()
}

func (r *replay) beginCommands(offset int) {
	r.commands, r.client = aof.NewReader(r.files[r.current].Data, offset), r.store.server.Internal(server.Loader)
}

func (r *replay) nextFile() {
	r.finished += len(r.files[r.current].Data)
	r.files[r.current].Data, r.commands = nil, nil
	r.current++
}

func (r *replay) runCommands(upTo int) error {
	for {
		args, err := r.commands.Next()
		if err != nil {
			return r.endCommands(err)
		}
		start, end := r.commands.Span()
		if err := r.run(args, start); err != nil || end >= upTo {
			return err
		}
	}
}

func (r *replay) run(args [][]byte, offset int) error {
	s := r.store.server
	failures := s.Stats.Errors
	if r.client.Run(args); s.Stats.Errors == failures {
		return nil
	}
	cmd := r.client.LastCommand
	if cmd == nil {
		return &aof.Error{Offset: offset, Cause: fmt.Sprintf("unknown command %.40q", args[0])}
	}
	failure := &aof.Error{Offset: offset, Cause: "the command " + cmd.Title() + " failed"}
	mayFail := !r.strict || cmd.Group == "scripting" // before 7.0, a script was logged even if it failed
	if !mayFail || !cmd.Accepts(len(args)) || cmd.Name == "select" {
		return failure
	}
	s.Log(r.files[r.current].Name + ": " + failure.Error())
	return nil
}

// endCommands accepts a torn end where a crash could have left one.
func (r *replay) endCommands(err error) error {
	failure, _ := errors.AsType[*aof.Error](err)
	isLast := r.finished+len(r.files[r.current].Data) == r.total
	switch {
	case errors.Is(err, io.EOF):
	case failure.Torn && isLast && r.store.Settings.LoadTruncated && !r.strict:
		r.sizes[r.current], r.dropped = int64(failure.Offset), len(r.files[r.current].Data)-failure.Offset
	default:
		return err
	}
	r.nextFile()
	return nil
}
