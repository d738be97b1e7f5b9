package listpack

import (
	"encoding/binary"
	"math/bits"

	"github.com/redglass/redglass/engine/number"
)

// Distinct reports whether the first entry and every stride-th after it all read as different strings.
func (lp *Listpack) Distinct(stride int) bool {
	if lp.hashesDiffer(stride) {
		return true
	}
	seen := map[string]bool{}
	for pos := lp.First(); pos != None; pos = lp.Skip(pos, stride) {
		text := lp.Get(pos).String()
		if seen[text] {
			return false
		}
		seen[text] = true
	}
	return true
}

// hashesDiffer nearly always settles Distinct, without an allocation for each entry. Its hash is weak, so it gives up
// when it has to probe too much.
func (lp *Listpack) hashesDiffer(stride int) bool {
	var room [256]uint32
	count := lp.Len()/stride + 1
	width := bits.Len(uint(count)) + 2
	seen, probesLeft := room[:min(1<<width, len(room))], 2*count
	if len(seen) < 1<<width {
		seen = make([]uint32, 1<<width)
	}
	for data, pos := lp.Bytes(), HeaderSize; data[pos] != Terminator; {
		v, size := decode(data[pos:])
		hash := v.hash()
		slot, mark := int(hash>>(64-width)), uint32(hash>>16)|1
		for ; seen[slot] != 0; slot = (slot + 1) & (len(seen) - 1) {
			if probesLeft--; probesLeft == 0 || seen[slot] == mark {
				return false
			}
		}
		seen[slot] = mark
		pos = skip(data, pos+size, stride-1)
	}
	return true
}

// hash is the same for an integer and for its digits, which only a forged listpack holds as a string.
func (v Value) hash() uint64 {
	text, hash := v.Text, uint64(len(v.Text))
	if v.IsInt() {
		return mix(uint64(v.Int))
	} else if len(text) > 0 && text[0] <= '9' {
		if n, ok := number.ParseInt(text); ok {
			return mix(uint64(n))
		}
	}
	if len(text) < 8 {
		for _, c := range text {
			hash = hash<<8 | uint64(c)
		}
		return mix(hash)
	}
	for at := 0; at+8 < len(text); at += 8 {
		hash = mix(hash ^ binary.LittleEndian.Uint64(text[at:]))
	}
	return mix(hash ^ binary.LittleEndian.Uint64(text[len(text)-8:]))
}

func mix(n uint64) uint64 {
	const odd = 0x9E3779B97F4A7C15
	n *= odd
	return (n ^ n>>32) * odd
}
