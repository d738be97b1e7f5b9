package listpack

import (
	"encoding/binary"
	"errors"
	"slices"

	"github.com/redglass/redglass/engine/trace"
)

const minEntrySize = 2

var (
	errFrame = errors.New("listpack: the size in the header or the terminator is wrong")
	errEntry = errors.New("listpack: an entry is malformed or runs past the end")
	errCount = errors.New("listpack: the count in the header is wrong")
)

// Load returns a Listpack that holds a copy of data, which may come from anywhere.
func Load(data []byte, hook *trace.Hook) (Listpack, error) {
	return load(data, hook, nil)
}

// LoadIndexed is Load for a caller with checks of its own. It also gives each entry's position, in room if they fit.
func LoadIndexed(data []byte, room []uint32) (lp Listpack, positions []uint32, err error) {
	most := len(data) / minEntrySize
	if len(data) >= EmptySize {
		if stated := int(binary.LittleEndian.Uint16(data[countOffset:])); stated != UnknownCount {
			most = stated
		}
	}
	positions = slices.Grow(room[:0], most)[:most]
	if lp, err = load(data, nil, positions); err != nil {
		return lp, nil, err
	}
	return lp, positions[:lp.Len()], nil
}

func load(data []byte, hook *trace.Hook, positions []uint32) (Listpack, error) {
	if err := check(data, positions); err != nil {
		return Listpack{}, err
	}
	lp := Trusted(data, hook)
	lp.setCount(lp.Len())
	return lp, nil
}

// Check returns an error unless the bytes are a listpack that can be walked in both directions.
func (lp *Listpack) Check() error { return check(lp.Bytes(), nil) }

// check notes as many positions as it is given room for.
func check(data []byte, positions []uint32) error {
	end := len(data) - 1
	if len(data) < EmptySize || int(binary.LittleEndian.Uint32(data)) != len(data) || data[end] != Terminator {
		return errFrame
	}
	count, entries := 0, data[:end]
	for pos := HeaderSize; pos < len(entries); count++ {
		if uint(count) < uint(len(positions)) {
			positions[count] = uint32(pos)
		}
		size := minEntrySize // a branch lets the processor run ahead, as a table would not
		if first := entries[pos]; Encoding(first)&^0x3F == String6 {
			size += int(first & 0x3F)
		} else if Encoding(first) >= String6 {
			if size = int(shortSizes[first]); size == 0 {
				long, ok := checkEntry(entries[pos:])
				if pos += long; !ok {
					return errEntry
				}
				continue
			}
		}
		if pos += size; uint(pos-1) >= uint(len(entries)) || int(entries[pos-1]) != size-1 {
			return errEntry
		}
	}
	if stated := int(binary.LittleEndian.Uint16(data[countOffset:])); stated != UnknownCount && stated != count {
		return errCount
	}
	return nil
}

// checkEntry is for an entry whose first byte does not give its size.
func checkEntry(b []byte) (size int, ok bool) {
	e := encodingOf(b[0])
	if size = e.headSize(); e > Int64 || size > len(b) {
		return 0, false
	}
	switch e {
	case String12:
		size += int(binary.BigEndian.Uint16(b) & 0xFFF)
	case String32:
		size += int(binary.LittleEndian.Uint32(b[1:]))
	default:
	}
	var backlen [maxBacklenSize]byte
	width := encodeBacklen(backlen[:], size)
	return size + width, size+width <= len(b) && string(b[size:size+width]) == string(backlen[:width])
}
