package listpack

// An End is one end of a sequence, where a walk starts.
type End int

// The two ends.
const (
	Head End = iota
	Tail
)

// Opposite returns the other end.
func (e End) Opposite() End { return Head + Tail - e }

// At returns the position of the entry at one end, or None.
func (lp *Listpack) At(end End) int {
	if end == Head {
		return lp.First()
	}
	return lp.Last()
}

// Push adds v at one end.
func (lp *Listpack) Push(end End, v Value) {
	if end == Head {
		lp.Prepend(v)
	} else {
		lp.Append(v)
	}
}

// Skip returns the position n entries after pos, or None.
func (lp *Listpack) Skip(pos, n int) int { return lp.entryOrNone(skip(lp.Bytes(), pos, n)) }

// skip stops at the terminator.
func skip(data []byte, pos, n int) int {
	for ; n > 0 && data[pos] != Terminator; n-- {
		pos += sizeAt(data, pos)
	}
	return pos
}

// ReadInts fills ints from the integer entries at pos, and returns the position after them, or None.
func (lp *Listpack) ReadInts(pos int, ints []int64) (next int) {
	data := lp.Bytes()
	for i := range ints {
		if first := data[pos]; Encoding(first) < String6 {
			ints[i], pos = int64(first), pos+2
		} else {
			v, size := decode(data[pos:])
			ints[i], pos = v.Int, pos+size
		}
	}
	return lp.entryOrNone(pos)
}

// WalkFrom seeks the entry at index and walks on from it.
func (lp *Listpack) WalkFrom(index int, from End, yield func(Value) bool) bool {
	pos := lp.Seek(index)
	return yield(lp.Get(pos)) && lp.Walk(lp.onward(pos, from), from, yield)
}

// Walk yields the elements from pos on, moving away from the given end, each as a step.
// It reports whether it ran out of entries before yield stopped it.
func (lp *Listpack) Walk(pos int, from End, yield func(Value) bool) bool {
	for pos != None {
		lp.Visit(pos)
		v, next := lp.Read(pos)
		if !yield(v) {
			return false
		}
		if from == Tail {
			next = lp.Prev(pos)
		}
		pos = next
	}
	return true
}

// Compare checks each entry against key, starting from one end, and yields whether it matched.
// It reports whether it ran out of entries before yield stopped it.
func (lp *Listpack) Compare(key []byte, from End, yield func(match bool) bool) bool {
	for pos := lp.At(from); pos != None; pos = lp.onward(pos, from) {
		if !yield(lp.Matches(pos, key)) {
			return false
		}
	}
	return true
}

// Remove deletes up to limit entries that read as key, starting from one end, and returns how many it deleted.
func (lp *Listpack) Remove(key []byte, from End, limit int) (removed int) {
	for pos := lp.At(from); pos != None && removed < limit; {
		if !lp.Matches(pos, key) {
			pos = lp.onward(pos, from)
			continue
		}
		before := lp.Prev(pos)
		if pos = lp.Delete(pos, 1); from == Tail {
			pos = before
		}
		removed++
	}
	return removed
}

func (lp *Listpack) onward(pos int, from End) int {
	if from == Head {
		return lp.Next(pos)
	}
	return lp.Prev(pos)
}
