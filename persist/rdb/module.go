package rdb

import (
	"strings"

	"github.com/redglass/redglass/engine/bloom"
)

// A Bloom filter is stored as the value of a module type of our own. So Redis's tools can check a file that has one,
// and Redis itself refuses it by name instead of misreading it.
const bloomModule = "RGbloom--"

// A module type's ID is its name in nine digits of base 64, then ten bits of version.
const (
	moduleAlphabet    = "ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789-_"
	moduleVersionBits = 10
)

// The marks before each part of a module's value.
const (
	moduleEnd    = 0
	moduleString = 5
)

func moduleID(name string) (id uint64) {
	for _, c := range name {
		id = id<<6 | uint64(strings.IndexRune(moduleAlphabet, c))
	}
	return id << moduleVersionBits
}

func moduleName(id uint64) string {
	var name [9]byte
	for i := range name {
		name[i], id = moduleAlphabet[id>>58], id<<6
	}
	return string(name[:])
}

func (w *Writer) bloom(filter *bloom.Filter) {
	w.length(moduleID(bloomModule))
	w.length(moduleString)
	w.string(filter.Encode(nil))
	w.length(moduleEnd)
}

func (v *values) bloom(tag Tag) *bloom.Filter {
	start, id := v.pos, v.length()
	if id != moduleID(bloomModule) || tag != TagModule {
		v.failAt(start, "cannot load data of the module type %q", moduleName(id))
	}
	mark, encoded, end := v.length(), v.string(), v.length()
	if mark != moduleString || end != moduleEnd {
		v.failAt(start, "a Bloom filter is malformed")
	}
	filter, err := bloom.Decode(encoded, v.env.Trace)
	v.check(start, err)
	return filter
}
