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
	start := len(dst)
	dst = slices.Grow(dst, size+word)
	if decompress(dst[start:start+size+word], src) != size {
		return nil, ErrCorrupt
	}
	return dst[:start+size], nil
}

// word is how many bytes are copied in place of fewer, since a fixed size is much quicker. The extra ones are overwritten.
const word = 16

// decompress leaves the last word of out for those extra bytes. It returns how many others it wrote, or a negative number.
func decompress(out, src []byte) (n int) {
	for at := 0; at+1 < len(src); {
		first := int(src[at])
		if first < maxLiterals {
			length := first + 1
			if at += 1 + length; at > len(src) || n+length+word > len(out) {
				return -1
			}
			if from := at - length; length <= word && from+word <= len(src) {
				*(*[word]byte)(out[n : n+word : n+word]) = [word]byte(src[from : from+word : from+word])
			} else {
				copy(out[n:], src[from:at])
			}
			if n += length; at == len(src) {
				return n
			}
			continue
		}
		length := first>>5 + 2
		if at++; length == longMatch+2 {
			length, at = length+int(src[at]), at+1
		}
		if at >= len(src) {
			return -1
		}
		from := n - (first&0x1F<<8 | int(src[at])) - 1
		if from < 0 || n+length+word > len(out) {
			return -1
		}
		switch {
		case length <= word/2 && from+length <= n: // a wider read would more often have to wait for the latest writes
			*(*[word / 2]byte)(out[n : n+word : n+word]) = [word / 2]byte(out[from : from+word : from+word])
			n += length
		case length <= word && from+length <= n:
			*(*[word]byte)(out[n : n+word : n+word]) = [word]byte(out[from : from+word : from+word])
			n += length
		default:
			for end := n + length; n < end; { // a repeat may overlap what it writes
				n += copy(out[n:end], out[from:n])
			}
		}
		if at++; at == len(src) {
			return n
		}
	}
	return -len(src) // an item is cut short, unless there is none
}
