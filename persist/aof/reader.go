// Package aof reads and writes Redis's append-only file: commands in RESP, and the manifest that lists its parts.
package aof

import (
	"bytes"
	"errors"
	"fmt"
	"io"
)

// An Error says what is wrong with a log, and where.
type Error struct {
	Offset int
	Cause  string
	// Torn means that the log just stops, as it does after a crash. All that comes before Offset is whole.
	Torn bool
}

func (e *Error) Error() string { return fmt.Sprintf("%s at offset %d", e.Cause, e.Offset) }

var errTorn = errors.New("the file ends in the middle of a command")

// A Reader takes commands from a log. It never begins a transaction whose end is missing.
type Reader struct {
	data  []byte
	pos   int
	start int
	// wholeUpTo is where the transaction being read ends.
	wholeUpTo int
	args      [][]byte
}

// NewReader reads the commands in data from offset on.
func NewReader(data []byte, offset int) *Reader { return &Reader{data: data, pos: offset} }

// Span returns where the last command begins and ends.
func (r *Reader) Span() (start, end int) { return r.start, r.pos }

// InTransaction reports whether commands of a transaction are still to come.
func (r *Reader) InTransaction() bool { return r.pos < r.wholeUpTo }

// Next returns a command's arguments, which point into the log. The list is reused by the next call.
// The error is [io.EOF] at a clean end, and otherwise an [*Error].
func (r *Reader) Next() ([][]byte, error) {
	if err := r.command(); err != nil {
		return nil, err
	}
	if !r.InTransaction() && r.is("multi") {
		if err := r.findExec(); err != nil {
			return nil, err
		}
	}
	return r.args, nil
}

func (r *Reader) is(name string) bool {
	return len(r.args) == 1 && bytes.EqualFold(r.args[0], []byte(name))
}

func (r *Reader) findExec() error {
	multi, ahead := r.args[0], *r
	for {
		err := ahead.command()
		if failure := (*Error)(nil); errors.Is(err, io.EOF) || errors.As(err, &failure) && failure.Torn {
			return &Error{r.start, "the file ends in the middle of a transaction", true}
		}
		if err != nil {
			return err
		}
		if ahead.is("exec") {
			r.args, r.wholeUpTo = ahead.args, ahead.pos
			r.args[0] = multi
			return nil
		}
	}
}

func (r *Reader) command() error {
	err := r.skipAnnotations()
	if r.start = r.pos; err == nil {
		if r.pos == len(r.data) {
			return io.EOF
		}
		err = r.arguments()
	}
	switch {
	case err == nil:
		return nil
	case errors.Is(err, errTorn):
		return &Error{r.start, err.Error(), true}
	}
	return &Error{Offset: r.pos, Cause: err.Error()}
}

// skipAnnotations passes over lines such as "#TS:1700000000".
func (r *Reader) skipAnnotations() error {
	for r.pos < len(r.data) && r.data[r.pos] == '#' {
		end := bytes.IndexByte(r.data[r.pos:], '\n')
		if end < 0 {
			return errTorn
		}
		r.pos += end + 1
	}
	return nil
}

func (r *Reader) arguments() error {
	count, err := r.header('*')
	if err != nil {
		return err
	}
	if count == 0 {
		return errors.New("a command has no name")
	}
	r.args = r.args[:0]
	for range count {
		size, err := r.header('$')
		if err != nil {
			return err
		}
		if size > int64(len(r.data)-r.pos) {
			return errTorn
		}
		end := r.pos + int(size)
		r.args = append(r.args, r.data[r.pos:end:end])
		r.pos = end
		if err := r.endOfLine(); err != nil {
			return err
		}
	}
	return nil
}

// header reads a line such as "$5".
func (r *Reader) header(marker byte) (n int64, err error) {
	const maxDigits = 10
	if err := r.expect(marker); err != nil {
		return 0, err
	}
	first := r.pos
	for ; r.pos < len(r.data) && r.data[r.pos]-'0' <= 9 && r.pos-first < maxDigits; r.pos++ {
		n = n*10 + int64(r.data[r.pos]-'0')
	}
	if r.pos == first && r.pos < len(r.data) {
		return 0, fmt.Errorf("expected a length but found %q", r.data[r.pos])
	}
	return n, r.endOfLine()
}

func (r *Reader) endOfLine() error {
	if r.pos+1 < len(r.data) && r.data[r.pos] == '\r' && r.data[r.pos+1] == '\n' {
		r.pos += 2
		return nil
	}
	if err := r.expect('\r'); err != nil {
		return err
	}
	return r.expect('\n')
}

func (r *Reader) expect(want byte) error {
	switch {
	case r.pos == len(r.data):
		return errTorn
	case r.data[r.pos] != want:
		return fmt.Errorf("expected %q but found %q", want, r.data[r.pos])
	}
	r.pos++
	return nil
}
