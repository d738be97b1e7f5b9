package rdb

import (
	"math"

	"github.com/redglass/redglass/engine/intset"
	"github.com/redglass/redglass/engine/listpack"
	"github.com/redglass/redglass/engine/number"
	"github.com/redglass/redglass/engine/object"
	"github.com/redglass/redglass/engine/quicklist"
	"github.com/redglass/redglass/engine/ziplist"
)

// values reads values into the encodings that env's limits call for, whatever they were stored in.
type values struct {
	reader
	env     *object.Env
	version int
}

func (v *values) knows(tag Tag) bool {
	last := tagArray
	if v.version == valkeyVersion {
		last = tagHashTTLDraft
	}
	return tag <= last && tag != TagModule+1
}

// value reads the value that follows a known tag, and reports whether it is a collection of nothing.
func (v *values) value(tag Tag) (o object.Object, empty bool) {
	switch tag {
	case TagString:
		return object.NewString(v.env, v.string()), false
	case TagList, TagListZiplist, TagListZiplists, TagListQuicklist:
		o = object.FromList(v.list(tag))
	case TagSet, TagSetIntset, TagSetListpack:
		o = object.FromSet(v.set(tag))
	case TagZSet, TagZSetText, TagZSetZiplist, TagZSetListpack:
		o = object.FromZSet(v.zset(tag))
	case TagStream1, TagStream2, TagStream3, TagStream4, TagStream5:
		return object.FromStream(v.stream(tag)), false
	case TagModule, tagModuleDraft:
		return object.FromBloom(v.bloom(tag)), false
	case tagArray:
		v.fail("cannot load an array, which is a type that Redis 8.8 added")
	default:
		o = object.FromHash(v.hash(tag))
	}
	return o, v.ok() && o.Collection().Len() == 0
}

// each calls read n times, or until an error.
func (v *values) each(n int, read func()) {
	for ; n > 0 && v.ok(); n-- {
		read()
		v.forget()
	}
}

// packed reads a listpack, or the ziplist that came before it. After an error the result is empty.
func (v *values) packed(isZiplist bool) listpack.Listpack {
	start, data := v.pos, v.string()
	var pack listpack.Listpack
	var err error
	if isZiplist {
		var old *ziplist.Ziplist
		if old, err = ziplist.Load(data, nil); err == nil {
			pack = old.Listpack(v.env.Trace)
		}
	} else {
		pack, err = listpack.Load(data, v.env.Trace)
	}
	if v.check(start, err); err != nil {
		return listpack.New(nil)
	}
	return pack
}

func (v *values) unique(added bool) {
	if !added {
		v.fail("an element is repeated")
	}
}

func (v *values) list(tag Tag) *object.List {
	if tag == TagList {
		list := object.NewList(v.env)
		v.each(v.count(), func() { list.Push(listpack.Tail, v.string()) })
		return list
	}
	chain, nodes := object.NewQuicklist(v.env), 1
	if tag != TagListZiplist {
		nodes = v.count()
	}
	v.each(nodes, func() { v.listNode(chain, tag) })
	return object.AdoptList(v.env, chain)
}

func (v *values) listNode(chain *quicklist.Quicklist, tag Tag) {
	kind := uint64(packedNode)
	if tag == TagListQuicklist {
		kind = v.length()
	}
	switch kind {
	case plainNode:
		chain.AppendPlain(v.string())
	case packedNode:
		if pack := v.packed(tag != TagListQuicklist); pack.Len() > 0 {
			chain.AppendListpack(pack)
		}
	default:
		v.fail("unknown kind of list node %d", kind)
	}
}

func (v *values) set(tag Tag) (set *object.Set) {
	switch start := v.pos; tag {
	case TagSet:
		count := v.count()
		set = object.NewSet(v.env, count, true)
		v.each(count, func() { v.unique(set.Add(v.string())) })
	case TagSetIntset:
		ints, err := intset.Load(v.string())
		v.check(start, err)
		set = object.SetOfIntset(v.env, ints)
	default:
		set = object.SetOfListpack(v.env, v.packed(false))
		v.unique(set.Listpack().Distinct(1))
	}
	if v.ok() {
		set.Reserve(set.Len())
	}
	return set
}

func (v *values) zset(tag Tag) *object.ZSet {
	if tag == TagZSetZiplist || tag == TagZSetListpack {
		start, zset := v.pos, object.ZSetOfListpack(v.env, v.packed(tag == TagZSetZiplist))
		if v.check(start, zset.CheckEntries()); v.ok() {
			zset.Reserve(zset.Len())
		}
		return zset
	}
	count := v.count()
	zset := object.NewZSet(v.env, count, 0)
	v.each(count, func() {
		if member, score := v.string(), v.score(tag == TagZSetText); math.IsNaN(score) {
			v.fail("a score is not a number")
		} else {
			v.unique(zset.Add(member, score))
		}
	})
	return zset
}

func (v *values) score(asText bool) float64 {
	if !asText {
		return math.Float64frombits(uint64(v.int64()))
	}
	const notANumber, infinity, minusInfinity = 253, 254, 255 // in place of the text's length
	switch size := v.byte(); size {
	case infinity:
		return math.Inf(1)
	case minusInfinity:
		return math.Inf(-1)
	case notANumber:
	default:
		if score, _, ok := number.ParseLooseFloat(v.take(uint64(size))); ok {
			return score
		}
	}
	return math.NaN()
}
