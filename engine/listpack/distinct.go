package listpack

import "slices"

// Distinct reports whether the first entry and every stride-th after it all read as different strings.
// Nearly always their hashes are enough to tell, which spares a loader an allocation for each.
func (lp *Listpack) Distinct(stride int) bool {
	var room [128]uint64
	var digits Scratch
	hashes := room[:0]
	lp.everyNth(stride, func(v Value) { hashes = append(hashes, fnv(v.Bytes(&digits))) })
	if slices.Sort(hashes); len(slices.Compact(hashes)) == len(hashes) {
		return true
	}
	seen := make(map[string]bool, len(hashes))
	lp.everyNth(stride, func(v Value) { seen[v.String()] = true })
	return len(seen) == len(hashes)
}

func (lp *Listpack) everyNth(stride int, visit func(Value)) {
	for data, pos := lp.Bytes(), HeaderSize; data[pos] != Terminator; {
		v, size := decode(data[pos:])
		visit(v)
		pos += size
		for skipped := 1; skipped < stride && data[pos] != Terminator; skipped++ {
			pos += sizeAt(data, pos)
		}
	}
}

func fnv(text []byte) uint64 {
	hash := uint64(0xCBF29CE484222325)
	for _, c := range text {
		hash = (hash ^ uint64(c)) * 0x100000001B3
	}
	return hash
}
