package stream

import (
	"encoding/binary"
	"math"
	"strconv"
)

// The sizes of an ID as a key and, at most, as text.
const (
	KeySize  = 16
	MaxIDLen = 41
)

// An ID names an entry: a time in milliseconds, and a sequence number within that millisecond.
type ID struct{ Ms, Seq uint64 }

// MaxID returns the last possible ID. The zero ID is the first, and no entry has it.
func MaxID() ID { return ID{math.MaxUint64, math.MaxUint64} }

// IsZero reports whether id is 0-0.
func (id ID) IsZero() bool { return id == ID{} }

// Less reports whether id comes before other.
func (id ID) Less(other ID) bool { return id.Ms < other.Ms || id.Ms == other.Ms && id.Seq < other.Seq }

// Next returns the ID after id, unless id is the last.
func (id ID) Next() (next ID, ok bool) {
	if id.Seq < math.MaxUint64 {
		return ID{id.Ms, id.Seq + 1}, true
	}
	return ID{id.Ms + 1, 0}, id.Ms < math.MaxUint64
}

// Prev returns the ID before id, unless id is the first.
func (id ID) Prev() (prev ID, ok bool) {
	if id.Seq > 0 {
		return ID{id.Ms, id.Seq - 1}, true
	}
	return ID{id.Ms - 1, math.MaxUint64}, id.Ms > 0
}

// Key returns id in big-endian, so that keys sort as IDs do and neighbours share a prefix.
func (id ID) Key() []byte {
	var key [KeySize]byte
	binary.BigEndian.PutUint64(key[:], id.Ms)
	binary.BigEndian.PutUint64(key[KeySize/2:], id.Seq)
	return key[:]
}

// IDOfKey undoes [ID.Key].
func IDOfKey(key [KeySize]byte) ID {
	return ID{binary.BigEndian.Uint64(key[:]), binary.BigEndian.Uint64(key[KeySize/2:])}
}

// AppendTo appends id as text to dst.
func (id ID) AppendTo(dst []byte) []byte {
	return strconv.AppendUint(append(strconv.AppendUint(dst, id.Ms, 10), '-'), id.Seq, 10)
}

func (id ID) String() string { return string(id.AppendTo(nil)) }
