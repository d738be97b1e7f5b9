// Package hll is Redis's HyperLogLog, byte for byte. A sketch is an ordinary string:
//
//	| "HYLL" | encoding | 3 unused | cached count, 8 bytes | registers … |
//
// The low 14 bits of an element's hash pick one of 16,384 registers. The other bits give a rank, the length of their
// run of zeros plus one, and the register keeps the highest rank it has seen. Registers start out run-length coded
// (sparse) and are promoted, once and for good, to 6 bits each (dense). The top bit of the cached count marks it stale.
//
// Users can write any bytes to a string, so every function here treats the registers as untrusted.
package hll

import (
	"encoding/binary"
	"errors"
	"math/bits"

	"github.com/redglass/redglass/engine/murmur"
	"github.com/redglass/redglass/engine/sds"
	"github.com/redglass/redglass/engine/trace"
)

// The shape of a sketch.
const (
	IndexBits     = 14
	RegisterCount = 1 << IndexBits
	RegisterBits  = 6
	MaxRank       = 64 - IndexBits + 1
	HeaderSize    = 16
	DenseSize     = HeaderSize + RegisterCount*RegisterBits/8
)

const (
	magic          = "HYLL"
	encodingOffset = 4
	cacheOffset    = 8
	staleOffset    = HeaderSize - 1
	staleBit       = 0x80
	hashSeed       = 0xadc83b19

	encodingDense  = 0
	encodingSparse = 1
)

// ErrCorrupt means that sparse registers do not add up to RegisterCount.
var ErrCorrupt = errors.New("hll: the sparse registers are corrupt")

// Env is what changing a sketch depends on.
type Env struct {
	SparseMaxBytes int
	Trace          *trace.Hook
}

// A Sketch is a string that has a valid header. As with append, a method that changes it may move it.
type Sketch struct{ sds.String }

// New returns an empty sparse sketch.
func New() Sketch {
	b := make([]byte, HeaderSize, HeaderSize+2)
	copy(b, magic)
	b[encodingOffset] = encodingSparse
	return Sketch{sds.New(appendRun(b, 0, RegisterCount))}
}

// Valid reports whether b has the header of a sketch and, if dense, its size.
func Valid(b []byte) bool {
	return len(b) >= HeaderSize && string(b[:len(magic)]) == magic &&
		(b[encodingOffset] == encodingSparse || b[encodingOffset] == encodingDense && len(b) == DenseSize)
}

// Dense reports whether the registers take 6 bits each.
func (s Sketch) Dense() bool { return s.Bytes()[encodingOffset] == encodingDense }

func (s Sketch) body() []byte { return s.Bytes()[HeaderSize:] }

// Invalidate marks the cached count as stale.
func (s Sketch) Invalidate() { s.Bytes()[staleOffset] |= staleBit }

// Stale reports whether Count has to work the count out.
func (s Sketch) Stale() bool { return s.Bytes()[staleOffset]&staleBit != 0 }

// Add records an element and reports whether a register rose.
func (s *Sketch) Add(element []byte, env Env) (raised bool, err error) {
	hash := murmur.Sum64(element, hashSeed)
	register, rank := int(hash%RegisterCount), uint8(bits.TrailingZeros64(hash>>IndexBits|1<<(MaxRank-1))+1)
	if env.Trace.On() {
		env.Trace.Emit(Hashed{*s, element, hash, register, rank})
	}
	old, err := s.raise(register, rank, env)
	if err != nil {
		return false, err
	}
	if env.Trace.On() {
		env.Trace.Emit(Offered{Hashed{*s, element, hash, register, rank}, old})
	}
	return old < rank, nil
}

// raise makes a register at least rank, and returns what it was.
func (s *Sketch) raise(register int, rank uint8, env Env) (old uint8, err error) {
	if !s.Dense() {
		old, fits, err := s.raiseSparse(register, rank, env.SparseMaxBytes)
		if fits || err != nil {
			return old, err
		}
		if err := s.Promote(env.Trace); err != nil {
			return 0, err
		}
	}
	registers := dense(s.body())
	if old = registers.get(register); old < rank {
		registers.set(register, rank)
		s.Invalidate()
	}
	return old, nil
}

// Promote makes a sparse sketch dense.
func (s *Sketch) Promote(hook *trace.Hook) error {
	if s.Dense() {
		return nil
	}
	var registers Registers
	if err := registers.Absorb(*s); err != nil {
		return err
	}
	sparseSize, promoted := s.Len(), Sketch{sds.Zeroed(DenseSize)}
	copy(promoted.Bytes(), s.Bytes()[:HeaderSize])
	promoted.Bytes()[encodingOffset] = encodingDense
	dense(promoted.body()).pack(&registers)
	*s = promoted
	if hook.On() {
		hook.Emit(Promoted{*s, sparseSize})
	}
	return nil
}

// Merge sets the registers to union, which must have absorbed s.
func (s *Sketch) Merge(union *Registers, env Env) error {
	for register := 0; register < RegisterCount && !s.Dense(); register++ {
		if rank := union[register]; rank > 0 {
			if _, err := s.raise(register, rank, env); err != nil {
				return err
			}
		}
	}
	if s.Dense() {
		dense(s.body()).pack(union)
	}
	s.Invalidate()
	if env.Trace.On() {
		env.Trace.Emit(Merged{*s})
	}
	return nil
}

// Count returns the estimated number of distinct elements, and caches it.
func (s Sketch) Count(hook *trace.Hook) (uint64, error) {
	cache, stale := s.Bytes()[cacheOffset:HeaderSize], s.Stale()
	if stale {
		histogram, err := s.Histogram()
		if err != nil {
			return 0, err
		}
		binary.LittleEndian.PutUint64(cache, histogram.Estimate())
	}
	count := binary.LittleEndian.Uint64(cache)
	if hook.On() {
		hook.Emit(Counted{s, count, !stale})
	}
	return count, nil
}

// Check returns an error if s is not a well-formed sketch.
func (s Sketch) Check() error {
	if !Valid(s.Bytes()) {
		return errors.New("hll: the header is not valid")
	}
	_, err := s.Histogram()
	return err
}
