// Package resp reads and writes the Redis protocol, versions 2 and 3.
package resp

import (
	"slices"
	"strconv"

	"github.com/redglass/redglass/engine/number"
)

// An Error is the text of an error reply, starting with its code, as in "WRONGTYPE Operation against …".
type Error string

func (e Error) Error() string { return string(e) }

// A Writer appends replies to Buf. It writes each RESP3 type as its RESP2 stand-in unless RESP3 is set.
type Writer struct {
	Buf   []byte
	RESP3 bool
	// Limit, unless it is 0, is the length past which strings are dropped and Overflowed is set.
	Limit      int
	Overflowed bool
}

// Raw writes bytes that are already encoded.
func (w *Writer) Raw(encoded []byte) { w.Buf = append(w.Buf, encoded...) }

// OK writes the status OK.
func (w *Writer) OK() { w.Buf = append(w.Buf, "+OK\r\n"...) }

// Status writes a simple string.
func (w *Writer) Status(text string) { w.line('+', text) }

// Error writes an error reply. The text starts with its code.
func (w *Writer) Error(text string) { w.line('-', text) }

// line turns line breaks into spaces, so that quoted user text cannot forge a second reply.
func (w *Writer) line(kind byte, text string) {
	start := len(w.Buf) + 1
	w.Buf = append(append(w.Buf, kind), text...)
	for i, c := range w.Buf[start:] {
		if c == '\r' || c == '\n' {
			w.Buf[start+i] = ' '
		}
	}
	w.Buf = append(w.Buf, '\r', '\n')
}

// Int writes an integer.
func (w *Writer) Int(n int) { w.Buf = appendHeader(w.Buf, ':', int64(n)) }

// Int64 writes an integer.
func (w *Writer) Int64(n int64) { w.Buf = appendHeader(w.Buf, ':', n) }

// bulkOverhead is the most that a string's framing takes.
const bulkOverhead = len("$4294967295\r\n\r\n")

// Bulk writes a binary-safe string.
func (w *Writer) Bulk(b []byte) {
	if w.Limit > 0 && len(w.Buf)+len(b) > w.Limit {
		w.Overflowed = true
		return
	}
	if needed := len(b) + bulkOverhead; needed > cap(w.Buf)-len(w.Buf) {
		w.Buf = slices.Grow(w.Buf, needed+len(w.Buf)) // append grows by a quarter, and so copies a long reply five times
	}
	w.Buf = append(append(appendHeader(w.Buf, '$', int64(len(b))), b...), '\r', '\n')
}

// BulkString writes a binary-safe string.
func (w *Writer) BulkString(s string) { w.Buf = AppendBulk(w.Buf, s) }

// BulkInt writes the digits of n as a string.
func (w *Writer) BulkInt(n int64) {
	var digits [number.MaxIntLen]byte
	w.Bulk(strconv.AppendInt(digits[:0], n, 10))
}

// Field writes the key of a map's pair, and returns w for its value.
func (w *Writer) Field(name string) *Writer {
	w.BulkString(name)
	return w
}

// Strings writes an array of strings.
func (w *Writer) Strings(items ...string) {
	w.Array(len(items))
	for _, item := range items {
		w.BulkString(item)
	}
}

// Null writes a missing string.
func (w *Writer) Null() { w.either("$-1\r\n", "_\r\n") }

// NullArray writes a missing array.
func (w *Writer) NullArray() { w.either("*-1\r\n", "_\r\n") }

// Bool writes a boolean, which is 1 or 0 in RESP2.
func (w *Writer) Bool(b bool) {
	if b {
		w.either(":1\r\n", "#t\r\n")
	} else {
		w.either(":0\r\n", "#f\r\n")
	}
}

func (w *Writer) either(resp2, resp3 string) {
	if w.RESP3 {
		resp2 = resp3
	}
	w.Buf = append(w.Buf, resp2...)
}

// Double writes a floating-point number, which is a string in RESP2.
func (w *Writer) Double(f float64) {
	var digits [32]byte
	w.DoubleText(number.AppendFloat(digits[:0], f))
}

// DoubleText writes a floating-point number that is already printed.
func (w *Writer) DoubleText(digits []byte) { w.numeral(',', digits) }

// BigNumber writes an integer of any size, which is a string in RESP2.
func (w *Writer) BigNumber(digits []byte) { w.numeral('(', digits) }

func (w *Writer) numeral(kind byte, digits []byte) {
	if w.RESP3 {
		w.line(kind, string(digits))
	} else {
		w.Bulk(digits)
	}
}

// Verbatim writes text that is meant to be shown as it is. The format has three letters, such as "txt".
func (w *Writer) Verbatim(format string, text []byte) {
	if !w.RESP3 {
		w.Bulk(text)
		return
	}
	w.Buf = appendHeader(w.Buf, '=', int64(len(format)+1+len(text)))
	w.Buf = append(append(append(append(w.Buf, format...), ':'), text...), '\r', '\n')
}

// Array starts an array of n elements.
func (w *Writer) Array(n int) { w.Buf = appendHeader(w.Buf, '*', int64(n)) }

// Set starts a set of n elements.
func (w *Writer) Set(n int) { w.aggregate('~', n, n) }

// Map starts a map of n pairs.
func (w *Writer) Map(n int) { w.aggregate('%', n, 2*n) }

// Push starts an out-of-band message of n elements.
func (w *Writer) Push(n int) { w.aggregate('>', n, n) }

// Attribute starts n pairs that annotate the next reply. RESP2 has no stand-in for it.
func (w *Writer) Attribute(n int) { w.Buf = appendHeader(w.Buf, '|', int64(n)) }

func (w *Writer) aggregate(kind byte, n, flatLen int) {
	if w.RESP3 {
		w.Buf = appendHeader(w.Buf, kind, int64(n))
	} else {
		w.Array(flatLen)
	}
}

// A Mark is where an aggregate of yet unknown length starts. Nested marks are ended innermost first.
type Mark int

// Begin starts an aggregate that EndArray, EndSet or EndMap finishes.
func (w *Writer) Begin() Mark { return Mark(len(w.Buf)) }

// EndArray makes an array of the n elements written since the mark.
func (w *Writer) EndArray(m Mark, n int) { w.Array(n); w.moveHeader(m) }

// EndSet makes a set of the n elements written since the mark.
func (w *Writer) EndSet(m Mark, n int) { w.Set(n); w.moveHeader(m) }

// EndMap makes a map of the n pairs written since the mark.
func (w *Writer) EndMap(m Mark, n int) { w.Map(n); w.moveHeader(m) }

// Cancel drops what was written since the mark.
func (w *Writer) Cancel(m Mark) { w.Buf = w.Buf[:m] }

// Prepend puts encoded bytes before what was written since the mark.
func (w *Writer) Prepend(m Mark, encoded []byte) { w.Buf = slices.Insert(w.Buf, int(m), encoded...) }

// moveHeader moves the header that was just written back to the mark.
func (w *Writer) moveHeader(m Mark) {
	start := len(w.Buf) - len("\r\n") - 1
	for w.Buf[start]-'0' <= 9 {
		start--
	}
	var room [number.MaxIntLen + len("*\r\n")]byte
	header := append(room[:0], w.Buf[start:]...)
	w.Buf = w.Buf[:start]
	w.Prepend(m, header)
}

// AppendBulk appends s as a binary-safe string.
func AppendBulk[S string | []byte](dst []byte, s S) []byte {
	return append(append(appendHeader(dst, '$', int64(len(s))), s...), '\r', '\n')
}

// AppendCommand appends a request in the form that clients send.
func AppendCommand[S string | []byte](dst []byte, args ...S) []byte {
	dst = appendHeader(dst, '*', int64(len(args)))
	for _, arg := range args {
		dst = AppendBulk(dst, arg)
	}
	return dst
}

func appendHeader(dst []byte, kind byte, n int64) []byte {
	switch {
	case uint64(n) < 10:
		return append(dst, kind, '0'+byte(n), '\r', '\n')
	case uint64(n) < 100:
		return append(dst, kind, '0'+byte(n/10), '0'+byte(n%10), '\r', '\n')
	}
	return append(strconv.AppendInt(append(dst, kind), n, 10), '\r', '\n')
}
