package rdb

import (
	"encoding/binary"
	"fmt"
	"math"
	"strconv"

	"github.com/redglass/redglass/engine/lzf"
)

// A reader takes the format's primitives from bytes. After its first error every read gives a zero value, so callers
// need only check ok where they loop.
type reader struct {
	data []byte
	pos  int
	err  *Error
	// expanded holds strings that were stored compressed or as integers. They stay good until forget is called.
	expanded []byte
}

func (r *reader) ok() bool { return r.err == nil }

func (r *reader) failAt(offset int, format string, args ...any) {
	if r.ok() {
		r.err = &Error{offset, fmt.Sprintf(format, args...)}
		r.pos = len(r.data)
	}
}

func (r *reader) fail(format string, args ...any) { r.failAt(r.pos, format, args...) }

// failure returns the first error, as an interface that is nil if there was none.
func (r *reader) failure() error {
	if r.ok() {
		return nil
	}
	return r.err
}

func (r *reader) left() uint64 { return uint64(len(r.data) - r.pos) }

func (r *reader) take(n uint64) []byte {
	if n > r.left() {
		r.fail("the data ends too soon: wanted %d more bytes but found %d", n, r.left())
		return nil
	}
	start := r.pos
	r.pos += int(n)
	return r.data[start:r.pos:r.pos]
}

// fixed is take for a field of at most 16 bytes, which reads as zeros after an error.
func (r *reader) fixed(n uint64) []byte {
	if b := r.take(n); b != nil {
		return b
	}
	return make([]byte, n)
}

func (r *reader) byte() byte {
	if r.pos < len(r.data) {
		r.pos++
		return r.data[r.pos-1]
	}
	return r.fixed(1)[0]
}

func (r *reader) int32() int64 { return int64(int32(binary.LittleEndian.Uint32(r.fixed(4)))) }

func (r *reader) int64() int64 { return int64(binary.LittleEndian.Uint64(r.fixed(8))) }

func (r *reader) length() uint64 { return r.lengthFrom(r.byte()) }

func (r *reader) lengthFrom(first byte) uint64 {
	switch {
	case first < length14:
		return uint64(first)
	case first < length32:
		return uint64(first-length14)<<8 | uint64(r.byte())
	case first == length32:
		return uint64(binary.BigEndian.Uint32(r.fixed(4)))
	case first == length64:
		return binary.BigEndian.Uint64(r.fixed(8))
	}
	r.failAt(r.pos-1, "byte 0x%02x does not begin a length", first)
	return 0
}

func (r *reader) skipLengths(n int) {
	for range n {
		r.length()
	}
}

// count reads how many items follow. Each takes at least a byte, so the result is safe to allocate for.
func (r *reader) count() int {
	start, n := r.pos, r.length()
	if n > r.left() {
		r.failAt(start, "the data ends too soon: %d items cannot fit in %d bytes", n, r.left())
		return 0
	}
	return int(n)
}

// string reads a string in any of its forms. The result may point into the input.
func (r *reader) string() []byte {
	switch first := r.byte(); first {
	case stringInt8:
		return r.print(int64(int8(r.byte())))
	case stringInt16:
		return r.print(int64(int16(binary.LittleEndian.Uint16(r.fixed(2)))))
	case stringInt32:
		return r.print(r.int32())
	case stringLZF:
		return r.compressed()
	default:
		return r.take(r.lengthFrom(first))
	}
}

func (r *reader) print(n int64) []byte { return r.keep(strconv.AppendInt(r.expanded, n, 10)) }

// keep returns the string that has just been appended to expanded.
func (r *reader) keep(grown []byte) (text []byte) {
	text, r.expanded = grown[len(r.expanded):len(grown):len(grown)], grown
	return text
}

// forget lets go of the strings that were read so far.
func (r *reader) forget() { r.expanded = r.expanded[:0] }

func (r *reader) compressed() []byte {
	start, packedSize, size := r.pos, r.length(), r.length()
	packed := r.take(packedSize)
	if size > math.MaxInt32 {
		r.failAt(start, "a compressed string claims to hold %d bytes", size)
		return nil
	}
	grown, err := lzf.AppendDecompressed(r.expanded, packed, int(size))
	if r.check(start, err); err != nil {
		return nil
	}
	return r.keep(grown)
}

// check fails with a structure's own complaint about the bytes that begin at offset.
func (r *reader) check(offset int, err error) {
	if err != nil {
		r.failAt(offset, "%v", err)
	}
}
