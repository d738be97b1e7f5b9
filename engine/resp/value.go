package resp

import (
	"bytes"
	"errors"

	"github.com/redglass/redglass/engine/number"
)

// A Kind is the type of a reply, named by the byte that starts it.
type Kind byte

// The kinds of reply. Both of RESP2's missing values read as Null.
const (
	Status    Kind = '+'
	Failure   Kind = '-'
	Integer   Kind = ':'
	Bulk      Kind = '$'
	Array     Kind = '*'
	Null      Kind = '_'
	Boolean   Kind = '#'
	Double    Kind = ','
	BigNumber Kind = '('
	Verbatim  Kind = '='
	Map       Kind = '%'
	Set       Kind = '~'
	Push      Kind = '>'
	Attribute Kind = '|'
)

// MaxDepth is the deepest nesting that ReadValue accepts.
const MaxDepth = 2000

// The errors of reading a reply.
var (
	ErrIncomplete = errors.New("resp: the reply is unfinished")
	ErrMalformed  = errors.New("resp: the reply is malformed")
)

// A Value is a decoded reply.
type Value struct {
	Kind Kind
	// Text is the content of every kind but the aggregates. A Verbatim's starts with its format and a colon.
	Text []byte
	// Int is the value of an Integer, 1 or 0 for a Boolean, and the number of elements of an aggregate.
	Int int64
	// Items are the elements of an aggregate. Those of a Map alternate between key and value.
	Items []Value
}

// Err returns the error that v is, or nil.
func (v Value) Err() error {
	if v.Kind == Failure {
		return Error(v.Text)
	}
	return nil
}

// ReadValue decodes the reply at the start of buf, skipping attributes. Its text points into buf.
func ReadValue(buf []byte) (v Value, rest []byte, err error) { return readValue(buf, MaxDepth) }

func readValue(buf []byte, depthLeft int) (v Value, rest []byte, err error) {
	if depthLeft == 0 {
		return v, nil, ErrMalformed
	}
	if v, rest, err = ReadHead(buf); err != nil || !v.IsAggregate() {
		return v, rest, err
	}
	const shortestReply = len("_\r\n")
	if v.Int > int64(len(rest)/shortestReply) {
		return v, nil, ErrIncomplete
	}
	for range v.Int {
		var item Value
		if item, rest, err = readValue(rest, depthLeft-1); err != nil {
			return v, nil, err
		}
		v.Items = append(v.Items, item)
	}
	if v.Kind == Attribute {
		return readValue(rest, depthLeft-1)
	}
	return v, rest, nil
}

// IsAggregate reports whether v has elements.
func (v Value) IsAggregate() bool {
	return v.Kind == Array || v.Kind == Map || v.Kind == Set || v.Kind == Push || v.Kind == Attribute
}

// ReadHead is ReadValue without allocation: of an aggregate it reads only the header, and leaves Int elements to follow.
func ReadHead(buf []byte) (v Value, rest []byte, err error) {
	end := bytes.IndexByte(buf, '\n')
	if end < 0 {
		return v, nil, ErrIncomplete
	}
	if end < 2 || buf[end-1] != '\r' {
		return v, nil, ErrMalformed
	}
	v, rest = Value{Kind: Kind(buf[0]), Text: buf[1 : end-1]}, buf[end+1:]
	switch v.Kind {
	case Status, Failure, Null, Double, BigNumber:
		return v, rest, nil
	case Boolean:
		if string(v.Text) == "t" {
			v.Int = 1
		}
		return v, rest, nil
	}
	n, ok := number.ParseInt(v.Text)
	switch {
	case ok && v.Kind == Integer:
		v.Int = n
		return v, rest, nil
	case n == -1 && (v.Kind == Bulk || v.Kind == Array):
		return Value{Kind: Null}, rest, nil
	case !ok || n < 0 || n > 1<<40:
		return v, nil, ErrMalformed
	case v.Kind == Map || v.Kind == Attribute:
		return Value{Kind: v.Kind, Int: 2 * n}, rest, nil
	case v.IsAggregate():
		return Value{Kind: v.Kind, Int: n}, rest, nil
	case v.Kind != Bulk && v.Kind != Verbatim:
		return v, nil, ErrMalformed
	case n+2 > int64(len(rest)):
		return v, nil, ErrIncomplete
	}
	return Value{Kind: v.Kind, Text: rest[:n:n]}, rest[n+2:], nil
}
