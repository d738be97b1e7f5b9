package rdb

import (
	"encoding/binary"

	"github.com/redglass/redglass/engine/object"
)

// Header begins a file.
func (w *Writer) Header() { w.Buf = append(w.Buf, redisSignature+"0011"...) }

// Aux writes an auxiliary field, which is a fact about the file such as the time of its making.
func (w *Writer) Aux(name, value string) {
	w.tag(TagAux)
	w.string([]byte(name))
	w.string([]byte(value))
}

// Function writes the source of one function library.
func (w *Writer) Function(source []byte) {
	w.tag(TagFunction)
	w.string(source)
}

// Select says which database the following keys are in.
func (w *Writer) Select(db int) {
	w.tag(TagSelect)
	w.count(db)
}

// SizeHint lets a reader size the selected database's tables once.
func (w *Writer) SizeHint(keys, expiring int) {
	w.tag(TagSizeHint)
	w.count(keys)
	w.count(expiring)
}

// Key writes a key of the selected database. Of a large value it writes only the start, and returns the rest.
func (w *Writer) Key(key *Key) Rest {
	if key.Deadline != Absent {
		w.tag(TagExpireMillis)
		w.int64(key.Deadline)
	}
	if key.Idle != Absent {
		w.tag(TagIdle)
		w.length(uint64(key.Idle))
	}
	if key.Freq != Absent {
		w.Buf = append(w.Buf, byte(TagFreq), byte(key.Freq))
	}
	tag := TagOf(&key.Value)
	w.tag(tag)
	w.string(key.Name)
	return w.value(tag, &key.Value)
}

// A Rest writes what is left of a value, as it was when it was begun. The value may go on changing, but nothing else may be
// given to the Writer until the Rest has ended. A nil Rest is done.
type Rest = object.Reading

// Finish writes all that is left.
func Finish(rest Rest) {
	for more := rest != nil; more; {
		more = rest.Next()
	}
}

// A Sum is the checksum of a file's bytes so far.
type Sum uint64

// Add extends the sum over the next bytes.
func (s *Sum) Add(data []byte) { *s = Sum(checksum(uint64(*s), data)) }

// End finishes a file. The sum covers the bytes that were already taken out of Buf; nil leaves the checksum out.
func (w *Writer) End(sum *Sum) {
	w.tag(TagEnd)
	var total Sum
	if sum != nil {
		total = *sum
		total.Add(w.Buf)
	}
	w.Buf = binary.LittleEndian.AppendUint64(w.Buf, uint64(total))
}
