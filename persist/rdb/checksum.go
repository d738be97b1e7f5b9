package rdb

import (
	"encoding/binary"
	"hash/crc64"
)

// A slicer has, for each byte of a word, what its values add to the checksum.
type slicer [8][256]uint64

// The slicers of the two words of a block. The library would work these out again in every call.
var firstWord, lastWord = func() (first, last *slicer) {
	first, last = new(slicer), new(slicer)
	jones := crc64.MakeTable(0x95AC9329AC4BC9B5)
	for value, sum := range jones {
		for _, s := range [...]*slicer{last, first} {
			for i := len(s) - 1; i >= 0; i-- {
				s[i][value], sum = sum, jones[byte(sum)]^sum>>8
			}
		}
	}
	return first, last
}()

// checksum extends a CRC-64/Jones, which is not inverted on the way in or out.
func checksum(sum uint64, data []byte) uint64 {
	for f, l := firstWord, lastWord; len(data) >= 16; data = data[16:] {
		a, b := sum^binary.LittleEndian.Uint64(data), (*[8]byte)(data[8:])
		sum = l[0][b[0]] ^ l[1][b[1]] ^ l[2][b[2]] ^ l[3][b[3]] ^ l[4][b[4]] ^ l[5][b[5]] ^ l[6][b[6]] ^ l[7][b[7]] ^
			((f[0][byte(a)] ^ f[1][byte(a>>8)]) ^ (f[2][byte(a>>16)] ^ f[3][byte(a>>24)])) ^
			((f[4][byte(a>>32)] ^ f[5][byte(a>>40)]) ^ (f[6][byte(a>>48)] ^ f[7][a>>56]))
	}
	for _, c := range data {
		sum = lastWord[7][byte(sum)^c] ^ sum>>8
	}
	return sum
}
