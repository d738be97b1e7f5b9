package dict

import (
	"encoding/binary"
	"math/bits"
)

// A Seed keys the hash function, so that nobody who lacks it can pick keys that collide.
type Seed [2]uint64

// Hash returns the SipHash-1-2 of key, the reduced-round variant that Redis uses.
func (seed *Seed) Hash(key []byte) uint64 {
	v0, v1 := seed[0]^0x736f6d6570736575, seed[1]^0x646f72616e646f6d
	v2, v3 := seed[0]^0x6c7967656e657261, seed[1]^0x7465646279746573

	last := uint64(len(key)) << 56
	for ; len(key) >= 8; key = key[8:] {
		word := binary.LittleEndian.Uint64(key)
		v0, v1, v2, v3 = sipRound(v0, v1, v2, v3^word)
		v0 ^= word
	}
	for i, c := range key {
		last |= uint64(c) << (8 * i & 63)
	}
	v0, v1, v2, v3 = sipRound(v0, v1, v2, v3^last)
	v0, v1, v2, v3 = sipRound(v0^last, v1, v2^0xff, v3)
	v0, v1, v2, v3 = sipRound(v0, v1, v2, v3)
	return v0 ^ v1 ^ v2 ^ v3
}

// sipRound is written in few statements so that the compiler inlines it.
func sipRound(v0, v1, v2, v3 uint64) (_, _, _, _ uint64) {
	v0 += v1
	v2 += v3
	v1 = bits.RotateLeft64(v1, 13) ^ v0
	v3 = bits.RotateLeft64(v3, 16) ^ v2
	v0 = bits.RotateLeft64(v0, 32) + v3
	v2 += v1
	return v0, bits.RotateLeft64(v1, 17) ^ v2, bits.RotateLeft64(v2, 32), bits.RotateLeft64(v3, 21) ^ v0
}
