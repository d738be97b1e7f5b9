package hll

import "iter"

// Sparse registers are a list of runs, each in one of three forms. Lengths and ranks are stored less one.
//
//	00llllll            up to 64 zeros
//	01llllll llllllll   up to 16,384 zeros
//	1rrrrrll            up to 4 registers of one rank, up to 32
const (
	longZerosTag  = 0x40
	rankTag       = 0x80
	maxShortZeros = 64
	maxRankRun    = 4
	maxSparseRank = 32

	// maxGrowth is how many bytes longer the list gets when a run splits in three.
	maxGrowth = 3
	maxSpare  = 300
	// joinWindow is how many runs, from the one before a change, Redis tries to join. The bytes depend on it.
	joinWindow = 5
)

// A Run is Length registers that hold Rank, coded in Size bytes.
type Run struct {
	Rank         uint8
	Length, Size int
}

func runAt(b []byte, at int) Run {
	switch op := b[at]; {
	case op >= rankTag:
		return Run{op>>2&(maxSparseRank-1) + 1, int(op%maxRankRun) + 1, 1}
	case op < longZerosTag:
		return Run{0, int(op) + 1, 1}
	case at+1 < len(b):
		return Run{0, int(op-longZerosTag)<<8 + int(b[at+1]) + 1, 2}
	default: // cut short: Redis reads the string's closing NUL
		return Run{0, int(op-longZerosTag)<<8 + 1, 1}
	}
}

func appendRun(b []byte, rank uint8, length int) []byte {
	switch {
	case length == 0:
		return b
	case rank > 0:
		return append(b, rankTag|(rank-1)<<2|byte(length-1))
	case length <= maxShortZeros:
		return append(b, byte(length-1))
	}
	return append(b, longZerosTag|byte((length-1)>>8), byte(length-1))
}

// Runs yields the runs of a sparse sketch.
func (s Sketch) Runs() iter.Seq[Run] {
	return func(yield func(Run) bool) {
		for b, at := s.body(), 0; at < len(b); {
			run := runAt(b, at)
			if !yield(run) {
				return
			}
			at += run.Size
		}
	}
}

// raiseSparse is raise for as long as the result fits the sparse encoding.
func (s *Sketch) raiseSparse(register int, rank uint8, maxBytes int) (old uint8, fits bool, err error) {
	if rank > maxSparseRank {
		return 0, false, nil
	}
	s.reserve(maxBytes)
	b := s.Bytes()
	previous, at, before := locate(b, register)
	if at >= len(b) {
		return 0, false, ErrCorrupt
	}
	run := runAt(b, at)
	if run.Rank >= rank {
		return run.Rank, true, nil
	}

	split := make([]byte, 0, 2+maxGrowth)
	split = appendRun(split, run.Rank, before)
	split = appendRun(split, rank, 1)
	split = appendRun(split, run.Rank, run.Length-before-1)
	if growth := len(split) - run.Size; growth > 0 && len(b)+growth > maxBytes {
		return 0, false, nil
	}
	s.replace(at, run.Size, split)
	s.joinRuns(previous)
	s.Invalidate()
	return run.Rank, true, nil
}

// shortLengths gives the length of a run of one byte, and 0 for a longer one.
var shortLengths = func() (lengths [256]uint8) {
	for op := range lengths {
		if run := runAt([]byte{byte(op), 0}, 0); run.Size == 1 {
			lengths[op] = uint8(run.Length)
		}
	}
	return lengths
}()

// locate returns where the run that holds a register is, and the run before it, and how many of its registers come first.
func locate(b []byte, register int) (previous, at, before int) {
	for previous, at = HeaderSize, HeaderSize; at < len(b); {
		length, next := int(shortLengths[b[at]]), at+1
		if length == 0 {
			run := runAt(b, at)
			length, next = run.Length, at+run.Size
		}
		if register < length {
			break
		}
		previous, at, register = at, next, register-length
	}
	return previous, at, register
}

// reserve makes room for one split, with less to spare than other strings get: a sparse sketch is meant to be small.
func (s *Sketch) reserve(maxBytes int) {
	if needed := s.Len() + maxGrowth; s.Cap() < min(needed, maxBytes) {
		s.String = s.Resize(max(min(needed+min(needed, maxSpare), maxBytes), s.Len()))
	}
}

func (s *Sketch) replace(at, size int, with []byte) {
	oldLen := s.Len()
	newLen := oldLen + len(with) - size
	s.String = s.Extend(newLen, nil)
	b := s.Bytes()
	copy(b[at+len(with):], b[at+size:oldLen])
	copy(b[at:], with)
	if newLen < oldLen {
		s.String = s.Truncate(newLen)
	}
}

func (s *Sketch) joinRuns(at int) {
	for range joinWindow {
		b := s.Bytes()
		if at+1 >= len(b) {
			return
		}
		run, next := runAt(b, at), runAt(b, at+1)
		if run.Rank > 0 && next.Rank == run.Rank && run.Length+next.Length <= maxRankRun {
			s.replace(at, 2, appendRun(make([]byte, 0, 1), run.Rank, run.Length+next.Length))
		} else {
			at += run.Size
		}
	}
}
