package listpack

import "github.com/redglass/redglass/engine/jemalloc"

// keptSlack is the spare room that a shrinking listpack may always keep, so that a short queue does not keep moving.
const keptSlack = 64

// Append adds values at the end. As in every change, they must not point into lp itself.
func (lp *Listpack) Append(values ...Value) { lp.Insert(None, values...) }

// Prepend adds values, in order, before the first entry.
func (lp *Listpack) Prepend(values ...Value) { lp.Insert(HeaderSize, values...) }

// Insert adds values before the entry at pos, or at the end if pos is None, and returns the position of the first.
func (lp *Listpack) Insert(pos int, values ...Value) int {
	if pos == None {
		pos = lp.end()
	}
	size := sizeOf(values)
	shifted := lp.splice(pos, 0, size, len(values))
	at := pos
	for _, v := range values {
		at += encode(lp.Bytes()[at:], v)
	}
	if lp.hook.On() {
		lp.hook.Emit(Inserted{Span{Place{lp, pos}, len(values), size}, shifted})
	}
	return pos
}

func sizeOf(values []Value) (size int) {
	for _, v := range values {
		size += v.EntrySize()
	}
	return size
}

// Replace overwrites the entry at pos. Nothing shifts if the new entry has the size of the old.
func (lp *Listpack) Replace(pos int, v Value) {
	oldSize, size, shifted := sizeAt(lp.Bytes(), pos), v.EntrySize(), 0
	if size != oldSize {
		shifted = lp.splice(pos, oldSize, size, 0)
	} else {
		lp.Grow(lp.Size()) // in case it is frozen
	}
	encode(lp.Bytes()[pos:], v)
	if lp.hook.On() {
		lp.hook.Emit(Replaced{Span{Place{lp, pos}, 1, size}, oldSize, shifted})
	}
}

// Delete removes up to n entries from pos on. It returns the position of the entry that followed them, or None.
func (lp *Listpack) Delete(pos, n int) int {
	span := Span{Place: Place{lp, pos}}
	for ; span.Count < n && pos+span.Size != lp.end(); span.Count++ {
		span.Size += sizeAt(lp.Bytes(), pos+span.Size)
	}
	if span.Count > 0 {
		lp.remove(span)
	}
	return lp.entryOrNone(pos)
}

// DeleteRange removes up to n entries from index on. Index -1 is the last entry.
func (lp *Listpack) DeleteRange(index, n int) {
	if n <= 0 {
		return
	}
	if pos := lp.Seek(index); pos != None {
		lp.Delete(pos, n)
	}
}

func (lp *Listpack) remove(span Span) {
	if lp.hook.On() {
		lp.hook.Emit(Deleting{span})
	}
	shifted := lp.splice(span.Pos, span.Size, 0, -span.Count)
	if lp.hook.On() {
		lp.hook.Emit(Deleted{span, shifted})
	}
}

// Split moves the entries from pos on into a new listpack. It emits no step.
func (lp *Listpack) Split(pos int) Listpack {
	moved, count := lp.Bytes()[pos:lp.end()], lp.countFrom(pos)
	rest := WithRoom(EmptySize+len(moved), lp.hook)
	rest.appendEntries(moved, count)
	lp.splice(pos, len(moved), 0, -count)
	return rest
}

// Merge appends a copy of the entries of other. It emits no step.
func (lp *Listpack) Merge(other *Listpack) {
	lp.appendEntries(other.Bytes()[HeaderSize:other.end()], other.Len())
}

// Grow makes room for lp to reach size bytes without moving.
func (lp *Listpack) Grow(size int) {
	if old := lp.Bytes(); size > lp.room() {
		copy(lp.allocate(max(size, len(old))), old)
	}
}

// Shrink gives up the spare room.
func (lp *Listpack) Shrink() {
	if lp.room() >= jemalloc.Size(1+lp.Size()) {
		*lp = lp.Clone()
	}
}

func (lp *Listpack) appendEntries(entries []byte, count int) {
	pos := lp.end()
	lp.splice(pos, 0, len(entries), count)
	copy(lp.Bytes()[pos:], entries)
}

// splice turns the oldSize bytes at pos into a gap of newSize, and returns how many bytes of entries lie after it.
func (lp *Listpack) splice(pos, oldSize, newSize, countChange int) (shifted int) {
	old, count := lp.Bytes(), lp.headerCount()
	size := len(old) - oldSize + newSize
	if room := lp.room(); size > room || newSize < oldSize && room > 2*size+keptSlack {
		copy(lp.allocate(size), old[:pos])
	}
	shifted = copy(lp.resize(size)[pos+newSize:], old[pos+oldSize:]) - 1
	if count == UnknownCount && countChange < 0 {
		lp.setCount(lp.countUpToUnknown())
	} else {
		lp.setCount(count + countChange)
	}
	return shifted
}

func (lp *Listpack) countUpToUnknown() (count int) {
	for pos := HeaderSize; pos != lp.end() && count < UnknownCount; pos += sizeAt(lp.Bytes(), pos) {
		count++
	}
	return count
}
