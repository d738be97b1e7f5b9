// Package slot maps keys to the 16,384 hash slots by which a cluster shares them out.
package slot

import "bytes"

// Count is the number of slots.
const Count = 16384

// Of returns the slot of a key.
func Of(key []byte) int { return int(CRC16(Hashed(key))) % Count }

// Hashed returns the part of a key that decides its slot: what stands between the first { and the next }, unless that
// is nothing, and otherwise the whole key. Keys with the same such tag are always on one node.
func Hashed(key []byte) []byte {
	if open := bytes.IndexByte(key, '{'); open >= 0 {
		if length := bytes.IndexByte(key[open+1:], '}'); length > 0 {
			return key[open+1:][:length]
		}
	}
	return key
}

// CRC16 is the XMODEM checksum. Its polynomial, x¹⁶ + x¹² + x⁵ + 1, is sparse enough for shifts to replace a table.
func CRC16(data []byte) (crc uint16) {
	for _, b := range data {
		x := crc>>8 ^ uint16(b)
		x ^= x >> 4
		crc = crc<<8 ^ x<<12 ^ x<<5 ^ x
	}
	return crc
}
