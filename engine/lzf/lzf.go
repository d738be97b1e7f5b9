// Package lzf is the compression that Redis uses in RDB files and inside quicklists.
//
// A stream is a series of items, told apart by the top three bits of their first byte:
//
//	000LLLLL bytes…              L+1 literal bytes
//	LLLddddd dddddddd            repeat L+2 bytes from d+1 back
//	111ddddd LLLLLLLL dddddddd   repeat L+9 bytes from d+1 back
package lzf

import (
	"errors"
	"math"
	"slices"
)

const (
	maxLiterals = 1 << 5
	maxDistance = 1 << 13
	minMatch    = 3
	longMatch   = 7 // the length code that is followed by a length byte
	maxMatch    = longMatch + math.MaxUint8 + 2
	maxItemSize = 3

	// maxExpansion is the most that a stream can grow by.
	maxExpansion = maxMatch / maxItemSize
)

// ErrCorrupt means that a stream is malformed or does not give the stated number of bytes.
var ErrCorrupt = errors.New("invalid LZF compressed string")

// Decompress returns the size bytes that src stands for. It trusts neither: a size that src could not possibly give is
// refused before anything is allocated.
func Decompress(src []byte, size int) ([]byte, error) { return AppendDecompressed(nil, src, size) }

// AppendDecompressed is [Decompress] that adds the bytes to dst.
func AppendDecompressed(dst, src []byte, size int) ([]byte, error) {
	if size < 0 || size > len(src)*maxExpansion {
		return nil, ErrCorrupt
	}
	dst = slices.Grow(dst, size)[:len(dst)+size]
	out, n := dst[len(dst)-size:], 0
	for len(src) > 0 {
		first := int(src[0])
		if first < maxLiterals {
			length := first + 1
			if length >= len(src) || length > size-n {
				return nil, ErrCorrupt
			}
			if length <= word && word < len(src) && n+word <= size {
				*(*[word]byte)(out[n:]) = [word]byte(src[1:])
			} else {
				copy(out[n:], src[1:1+length])
			}
			n, src = n+length, src[1+length:]
			continue
		}
		length, itemSize := first>>5+2, 2
		if first>>5 == longMatch && len(src) > 1 {
			length, itemSize = length+int(src[1]), maxItemSize
		}
		if itemSize > len(src) {
			return nil, ErrCorrupt
		}
		from := n - (first&0x1F<<8 | int(src[itemSize-1])) - 1
		if from < 0 || length > size-n {
			return nil, ErrCorrupt
		}
		repeat(out, n, from, length)
		n, src = n+length, src[itemSize:]
	}
	if n != size {
		return nil, ErrCorrupt
	}
	return dst, nil
}

// word is how many bytes are copied in place of fewer, since a fixed size is much quicker. The extra ones are overwritten.
const word = 16

func repeat(out []byte, to, from, length int) {
	if length <= word && from+length <= to && to+word <= len(out) {
		*(*[word]byte)(out[to:]) = [word]byte(out[from:])
		return
	}
	for end := to + length; to < end; { // a repeat may overlap what it writes
		to += copy(out[to:end], out[from:to])
	}
}
