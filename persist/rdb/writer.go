package rdb

import (
	"encoding/binary"
	"math"

	"github.com/redglass/redglass/engine/listpack"
	"github.com/redglass/redglass/engine/lzf"
	"github.com/redglass/redglass/engine/number"
)

const (
	// Shorter strings are not worth compressing, and compression has to save minSaving bytes.
	minCompressed = 21
	minSaving     = 4

	maxInt32Digits = len("-2147483648")
)

// A Writer appends to Buf. The zero Writer is ready for use and does not compress.
type Writer struct {
	Buf      []byte
	Compress bool

	packer *packer
	digits listpack.Scratch
}

// A packer is the working memory of compression.
type packer struct {
	lzf.Compressor
	packed []byte
}

// Sibling returns an empty Writer that shares the settings and the working memory of w.
func (w *Writer) Sibling() Writer { return Writer{Compress: w.Compress, packer: w.sharedPacker()} }

func (w *Writer) sharedPacker() *packer {
	if w.packer == nil {
		w.packer = new(packer)
	}
	return w.packer
}

func (w *Writer) tag(t Tag) { w.Buf = append(w.Buf, byte(t)) }

func (w *Writer) int64(n int64) { w.Buf = binary.LittleEndian.AppendUint64(w.Buf, uint64(n)) }

func (w *Writer) count(n int) { w.length(uint64(n)) }

func (w *Writer) length(n uint64) {
	switch {
	case n < 1<<6:
		w.Buf = append(w.Buf, length6|byte(n))
	case n < 1<<14:
		w.Buf = append(w.Buf, length14|byte(n>>8), byte(n))
	case n <= math.MaxUint32:
		w.Buf = binary.BigEndian.AppendUint32(append(w.Buf, length32), uint32(n))
	default:
		w.Buf = binary.BigEndian.AppendUint64(append(w.Buf, length64), n)
	}
}

// string writes text in the shortest of its forms.
func (w *Writer) string(text []byte) {
	if len(text) <= maxInt32Digits {
		if n, ok := number.ParseInt(text); ok && w.smallInt(n) {
			return
		}
	}
	if w.Compress && len(text) >= minCompressed {
		var shorter bool
		p := w.sharedPacker()
		if p.packed, shorter = p.Compress(p.packed[:0], text, len(text)-minSaving); shorter {
			w.compressed(p.packed, len(text))
			return
		}
	}
	w.count(len(text))
	w.Buf = append(w.Buf, text...)
}

func (w *Writer) compressed(packed []byte, size int) {
	w.Buf = append(w.Buf, stringLZF)
	w.count(len(packed))
	w.count(size)
	w.Buf = append(w.Buf, packed...)
}

// smallInt writes n as a string if it fits 32 bits.
func (w *Writer) smallInt(n int64) (written bool) {
	switch n {
	case int64(int8(n)):
		w.Buf = append(w.Buf, stringInt8, byte(n))
	case int64(int16(n)):
		w.Buf = binary.LittleEndian.AppendUint16(append(w.Buf, stringInt16), uint16(n))
	case int64(int32(n)):
		w.Buf = binary.LittleEndian.AppendUint32(append(w.Buf, stringInt32), uint32(n))
	default:
		return false
	}
	return true
}
