package listpack

import (
	"encoding/binary"
	"errors"

	"github.com/redglass/redglass/engine/trace"
)

var (
	errFrame = errors.New("listpack: the size in the header or the terminator is wrong")
	errEntry = errors.New("listpack: an entry is malformed or runs past the end")
	errCount = errors.New("listpack: the count in the header is wrong")
)

// Load returns a Listpack that holds a copy of data, which may come from anywhere.
func Load(data []byte, hook *trace.Hook) (Listpack, error) {
	if err := check(data); err != nil {
		return Listpack{}, err
	}
	lp := Trusted(data, hook)
	lp.setCount(lp.Len())
	return lp, nil
}

// Check returns an error unless the bytes are a listpack that can be walked in both directions.
func (lp *Listpack) Check() error { return check(lp.Bytes()) }

func check(data []byte) error {
	end := len(data) - 1
	if len(data) < EmptySize || int(binary.LittleEndian.Uint32(data)) != len(data) || data[end] != Terminator {
		return errFrame
	}
	count := 0
	for entries := data[HeaderSize:end]; len(entries) > 0; count++ {
		size := 2 // a branch lets the processor run ahead, as a table would not
		if entries[0] >= byte(String6) {
			size = int(shortSizes[entries[0]])
		}
		ok := size <= len(entries) && size > 0 && int(entries[size-1]) == size-1
		if size == 0 {
			size, ok = checkEntry(entries)
		}
		if !ok {
			return errEntry
		}
		entries = entries[size:]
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
