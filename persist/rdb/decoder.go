package rdb

import (
	"bytes"
	"io"
	"math"
	"strconv"

	"github.com/redglass/redglass/engine/object"
)

// Absent stands in a [Key] for what the file does not say.
const Absent = -1

// A Key is a key with all that a file holds about it.
type Key struct {
	DB    int
	Name  []byte
	Value object.Object
	// Deadline is in Unix milliseconds, Idle is in seconds, and Freq is the LFU counter.
	Deadline, Idle, Freq int64
}

// A Record is one stretch of a file, from Start up to End. Its bytes are good until the next record is read.
type Record struct {
	Tag        Tag
	Start, End int
	// Key is whole in a record whose Tag is a value's. The records before that one each fill in a part.
	// Of an auxiliary field, it has the Name.
	Key
	// Empty marks a collection with no elements, which old versions could write by mistake. It has no Value.
	Empty bool
	// Text is the value of an auxiliary field, or the source of a function library.
	Text []byte
	// Keys and Expiring are how many keys a size hint announces for the database, and how many of them have deadlines.
	Keys, Expiring int
}

// HasValue reports whether the tag opens a key and its value.
func (t Tag) HasValue() bool { return t < tagKeyMetadata }

// A Decoder reads a file one record at a time.
type Decoder struct {
	// SkipChecksum makes the decoder accept any checksum.
	SkipChecksum bool

	values
	record Record
	name   []byte
	sum    uint64
	summed int
}

// HasSignature reports whether data begins as an RDB file does.
func HasSignature(data []byte) bool {
	return bytes.HasPrefix(data, []byte(redisSignature)) || bytes.HasPrefix(data, []byte(valkeySignature))
}

// NewDecoder reads the file at the start of data. The values that it builds belong to env, and share nothing with data.
func NewDecoder(data []byte, env *object.Env) *Decoder {
	d := &Decoder{values: values{reader: reader{data: data}, env: env}}
	if !HasSignature(data) {
		d.fail("not an RDB file: the signature is wrong")
	}
	header := d.fixed(headerSize)
	version, err := strconv.ParseUint(string(bytes.TrimLeft(header, redisSignature+valkeySignature)), 10, 16)
	if d.version = int(version); err != nil || version == 0 || !isKnown(d.version) {
		d.failAt(0, "cannot read the RDB version %q", header)
	}
	return d
}

// Version returns the file's version.
func (d *Decoder) Version() int { return d.version }

// Offset returns how many bytes have been read.
func (d *Decoder) Offset() int { return d.pos }

// Next returns the next record, or [io.EOF] after the one that ends the file. Any other error is an [*Error].
func (d *Decoder) Next() (*Record, error) {
	r := &d.record
	if r.Tag == TagEnd && d.ok() {
		return nil, io.EOF
	}
	if r.Tag.HasValue() {
		r.Deadline, r.Idle, r.Freq = Absent, Absent, Absent
	}
	d.forget()
	r.Start = d.pos
	if r.Tag = Tag(d.byte()); r.Tag.HasValue() {
		d.readKey(r)
	} else {
		d.readOther(r)
	}
	r.End = d.pos
	if !d.ok() {
		return nil, d.err
	}
	const stillInCache = 256 << 10
	if d.pos-d.summed > stillInCache {
		d.updateSum()
	}
	return r, nil
}

func (d *Decoder) readKey(r *Record) {
	if !d.knows(r.Tag) {
		d.failAt(r.Start, "unknown type of value %d", r.Tag)
		return
	}
	d.name = append(d.name[:0], d.string()...) // it has to outlive the value's strings
	r.Name = d.name
	r.Value, r.Empty = d.value(r.Tag)
	if !d.ok() && len(r.Name) > 0 {
		const shown = 60
		d.err.Cause = "key " + strconv.Quote(string(r.Name[:min(len(r.Name), shown)])) + ": " + d.err.Cause
	}
}

func (d *Decoder) readOther(r *Record) {
	switch r.Tag {
	case TagExpireMillis:
		r.Deadline = max(d.int64(), 0)
	case TagExpireSeconds:
		r.Deadline = max(d.int32(), 0) * 1000
	case TagIdle:
		r.Idle = int64(min(d.length(), math.MaxInt32))
	case TagFreq:
		r.Freq = int64(d.byte())
	case TagSelect:
		r.DB = int(min(d.length(), math.MaxInt32))
	case TagSizeHint:
		const smallKey = 8 // bytes, which keeps a false hint from reserving much more than the size of the file
		most := d.left() / smallKey
		r.Keys, r.Expiring = int(min(d.length(), most)), int(min(d.length(), most))
	case TagAux:
		r.Name, r.Text = d.string(), d.string()
	case TagFunction:
		r.Text = d.string()
	case TagSlotInfo:
		d.skipLengths(3) // a slot and the sizes of its two tables
	case TagEnd:
		d.checkSum()
	default:
		d.refuse(r)
	}
}

func (d *Decoder) refuse(r *Record) {
	switch {
	case r.Tag == tagModuleAux:
		d.failAt(r.Start, "cannot load data of the module %q", moduleName(d.length()))
	case r.Tag == tagFunctionDraft:
		d.failAt(r.Start, "%v", ErrFunctionDraft)
	case d.version == valkeyVersion:
		d.failAt(r.Start, "cannot load a file that was saved while cluster slots were being imported")
	default:
		d.failAt(r.Start, "cannot load metadata that a module attached to a key")
	}
}

func (d *Decoder) updateSum() {
	if !d.SkipChecksum {
		d.sum = checksum(d.sum, d.data[d.summed:d.pos])
	}
	d.summed = d.pos
}

func (d *Decoder) checkSum() {
	if d.version < checksumVersion {
		return
	}
	d.updateSum()
	// A file that was written without a checksum has zero in its place.
	if stated := uint64(d.int64()); stated != 0 && stated != d.sum && !d.SkipChecksum {
		d.failAt(d.summed, "the file is damaged: its bytes sum to %016x but its checksum is %016x", d.sum, stated)
	}
}
