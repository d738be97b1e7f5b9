package rdb

import (
	"github.com/redglass/redglass/engine/deadlines"
	"github.com/redglass/redglass/engine/listpack"
	"github.com/redglass/redglass/engine/object"
)

func (v *values) hash(tag Tag) *object.Hash {
	var earliest int64
	if tag == TagHashTTL || tag == TagHashListpackTTL {
		earliest = v.int64()
	}
	switch start := v.pos; tag {
	case TagHashZiplist, TagHashListpack:
		hash, err := object.AdoptHash(v.env, v.packed(tag == TagHashZiplist))
		v.check(start, err)
		return hash
	case TagHashZipmap:
		return v.zipmap()
	case TagHashListpackTTL, tagHashListpackTTLDraft:
		return v.triples()
	}
	count, hash := v.count(), object.NewHash(v.env)
	hash.ReserveFields(count)
	v.each(count, func() { v.field(hash, tag, earliest) })
	return hash
}

func (v *values) field(hash *object.Hash, tag Tag, earliest int64) {
	var deadline int64
	isValkeys := tag == tagHashTTLDraft && v.version == valkeyVersion
	if tag != TagHash && !isValkeys {
		if deadline = int64(v.length()); tag == TagHashTTL && deadline != 0 {
			deadline += earliest - 1
		}
	}
	name, value := v.string(), v.string()
	if isValkeys {
		deadline = min(max(v.int64(), 0), deadlines.Max)
	}
	v.addField(hash, name, value, deadline)
}

func (v *values) addField(hash *object.Hash, name, value []byte, deadline int64) {
	if deadline < 0 || deadline > deadlines.Max {
		v.fail("a field's deadline is out of range")
	}
	if v.unique(hash.Update(name, value)); v.ok() && deadline != 0 {
		hash.SetDeadline(name, deadline)
	}
}

// triples reads a listpack in which each field has a value and a deadline.
func (v *values) triples() *object.Hash {
	pack, hash := v.packed(false), object.NewHash(v.env)
	if pack.Len()%3 != 0 {
		v.fail("a field lacks its value or its deadline")
	}
	var entries [3]listpack.Value
	var nameDigits, valueDigits listpack.Scratch
	pos := pack.First()
	v.each(pack.Len()/3, func() {
		for i := range entries {
			entries[i], pos = pack.Read(pos)
		}
		if !entries[2].IsInt() {
			v.fail("a field's deadline is not a number")
		}
		v.addField(hash, entries[0].Bytes(&nameDigits), entries[1].Bytes(&valueDigits), entries[2].Int)
	})
	return hash
}

// zipmap reads the small hashes of Redis 2.4: a count, then fields and values with their lengths, then an end mark.
func (v *values) zipmap() *object.Hash {
	const longLength, end = 254, 255
	start, hash := v.pos, object.NewHash(v.env)
	inner := reader{data: v.string()}
	length := func(first byte) uint64 {
		if first == longLength {
			return uint64(uint32(inner.int32()))
		}
		return uint64(first)
	}
	inner.byte() // the count, which stops at 254
	for first := inner.byte(); first != end && inner.ok() && v.ok(); first = inner.byte() {
		name := inner.take(length(first))
		size, spare := length(inner.byte()), inner.byte()
		v.addField(hash, name, inner.take(size), 0)
		inner.take(uint64(spare))
	}
	if !inner.ok() || inner.left() > 0 {
		v.failAt(start, "a zipmap is malformed")
	}
	return hash
}
