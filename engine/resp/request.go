package resp

import (
	"bytes"
	"math"

	"github.com/redglass/redglass/engine/number"
)

// MaxLineBytes is the limit on an inline request, and on a length line that has not ended yet.
const MaxLineBytes = 64 << 10

// RequestLimits bound what a request may announce.
type RequestLimits struct {
	Args      int // Redis allows math.MaxInt32
	BulkBytes int
	// Unauthenticated adds the far smaller limits that keep a stranger from taking memory.
	Unauthenticated bool
}

const (
	strangerArgs      = 10
	strangerBulkBytes = 16 << 10
)

func protocolError(detail string) error { return Error("ERR Protocol error: " + detail) }

// A RequestParser splits a byte stream into commands. It remembers how far it got in an unfinished one, so that a large
// command is read only twice, however many pieces it arrives in.
type RequestParser struct {
	args    [][]byte
	missing int // arguments announced and not yet read
	pos     int
}

// Next reads the command at the start of buf and returns its arguments and length, or length 0 if it is unfinished.
// In that case the next call's buf must start with the same bytes. An empty command has no arguments.
// The arguments point into buf and are good until the next call. After an error the stream cannot be read further.
func (p *RequestParser) Next(buf []byte, limits *RequestLimits) (args [][]byte, n int, err error) {
	if p.missing > 0 {
		// The buffer may have moved since the first arguments were read, so they are read again once all are there.
		if _, err := p.readArgs(buf, limits); p.missing > 0 {
			return nil, 0, err
		}
	}
	if len(buf) == 0 {
		return nil, 0, nil
	}
	if buf[0] != '*' {
		return nextInline(buf)
	}
	if n, err := p.begin(buf, limits); p.missing == 0 {
		return nil, n, err
	}
	if args, err = p.readArgs(buf, limits); p.missing > 0 {
		return nil, 0, err
	}
	return args, p.pos, nil
}

// readArgs reads as many of the missing arguments as buf has.
func (p *RequestParser) readArgs(buf []byte, limits *RequestLimits) (args [][]byte, err error) {
	args = p.args[:0]
	pos, missing := p.pos, p.missing
	for ; missing > 0; missing-- {
		size, start := shortBulkHeader(buf, pos)
		if start == 0 {
			size, start, err = bulkHeader(buf, pos, limits)
		}
		end := start + size
		if start == 0 || len(buf) < end+2 {
			break
		}
		args, pos = append(args, buf[start:end:end]), end+2
	}
	p.args, p.pos, p.missing = args, pos, missing
	return args, err
}

// Release lets go of the room that a huge command needed, and of the last buffer if that is large.
func (p *RequestParser) Release(buf []byte) {
	const keptArgs, keptBytes = 64, 32 << 10
	if cap(p.args) > keptArgs {
		p.args = nil
	} else if cap(buf) > keptBytes {
		clear(p.args[:cap(p.args)])
	}
}

// begin reads the number of arguments. It returns a length if that line is the whole command.
func (p *RequestParser) begin(buf []byte, limits *RequestLimits) (n int, err error) {
	if len(buf) >= len("*1\r\n") && buf[1]-'1' <= 8 && buf[2] == '\r' { // no limit can refuse one digit
		p.missing, p.pos = int(buf[1]-'0'), len("*1\r\n")
		return 0, nil
	}
	count, next, ok := lengthLine(buf, 0)
	switch {
	case next == 0 && len(buf) > MaxLineBytes:
		return 0, protocolError("too big mbulk count string")
	case next == 0:
		return 0, nil
	case !ok || count > int64(limits.Args):
		return 0, protocolError("invalid multibulk length")
	case count > strangerArgs && limits.Unauthenticated:
		return 0, protocolError("unauthenticated multibulk length")
	case count <= 0:
		return next, nil
	}
	p.missing, p.pos = int(count), next
	return 0, nil
}

// shortBulkHeader reads the usual header, "$" and one or two digits, which no limit can refuse. Otherwise start is 0.
func shortBulkHeader(buf []byte, pos int) (size, start int) {
	if len(buf)-pos < len("$10\r\n") || buf[pos] != '$' {
		return 0, 0
	}
	first, second := buf[pos+1]-'0', buf[pos+2]-'0'
	if first <= 9 && buf[pos+2] == '\r' {
		return int(first), pos + 4
	}
	if first-1 <= 8 && second <= 9 && buf[pos+3] == '\r' {
		return int(first*10 + second), pos + 5
	}
	return 0, 0
}

func bulkHeader(buf []byte, pos int, limits *RequestLimits) (size, start int, err error) {
	length, next, ok := lengthLine(buf, pos)
	switch {
	case next == 0 && len(buf)-pos > MaxLineBytes:
		return 0, 0, protocolError("too big bulk count string")
	case next == 0:
		return 0, 0, nil
	case buf[pos] != '$':
		return 0, 0, protocolError("expected '$', got '" + string(buf[pos:pos+1]) + "'")
	case !ok || length < 0 || length > int64(min(limits.BulkBytes, math.MaxInt32)):
		return 0, 0, protocolError("invalid bulk length")
	case length > strangerBulkBytes && limits.Unauthenticated:
		return 0, 0, protocolError("unauthenticated bulk length")
	}
	return int(length), next, nil
}

// lengthLine reads the number after the type byte at pos. next is where the following line starts, or 0 if none does.
func lengthLine(buf []byte, pos int) (n int64, next int, ok bool) {
	for end := pos; end < len(buf)-1; end++ {
		if buf[end] == '\r' {
			n, ok = number.ParseInt(buf[min(pos+1, end):end])
			return n, end + 2, ok
		}
	}
	return 0, 0, false
}

func nextInline(buf []byte) (args [][]byte, n int, err error) {
	line, _, found := bytes.Cut(buf, []byte{'\n'})
	if !found {
		if len(buf) > MaxLineBytes {
			return nil, 0, protocolError("too big inline request")
		}
		return nil, 0, nil
	}
	args, ok := SplitArgs(bytes.TrimSuffix(line, []byte{'\r'}))
	if !ok {
		return nil, 0, protocolError("unbalanced quotes in request")
	}
	return args, len(line) + 1, nil
}

// CloneArgs copies arguments out of the buffer that they were parsed from.
func CloneArgs(args [][]byte) [][]byte {
	all, clone := bytes.Join(args, nil), make([][]byte, len(args))
	for i, arg := range args {
		clone[i], all = all[:len(arg):len(arg)], all[len(arg):]
	}
	return clone
}
