// Package bloom is a scalable Bloom filter (Almeida, Baquero, Preguiça and Hutchison, 2007).
//
// A filter is a stack of layers. An item sets k bits of the top layer, and is "possibly present" if all its bits are
// set in any one layer. So an item that was added is never missed. When the top layer holds its capacity, a larger and
// stricter one goes on top. The first layer is given half of the error rate and each later one two fifths of the one
// before, so that together they stay under five sixths of it however far the filter grows.
package bloom

import (
	"errors"
	"math"
	"math/bits"
	"slices"

	"github.com/redglass/redglass/engine/jemalloc"
	"github.com/redglass/redglass/engine/murmur"
	"github.com/redglass/redglass/engine/trace"
)

// The limits of a filter's shape.
const (
	MaxCapacity  = 1 << 30
	MaxExpansion = 1 << 15
	MaxLayers    = 512
)

const (
	firstShare = 0.5
	tightening = 0.4
	hashSeed   = 0xc6a4a7935bd1e995
	wordBytes  = 8

	// The sizes of the structs of Redis's Bloom module, for the memory model.
	headerFootprint = 32
	layerFootprint  = 64
)

// The reasons why a filter cannot be made or cannot take an item.
var (
	ErrFull     = errors.New("bloom: the filter is full and may not grow")
	ErrTooLarge = errors.New("bloom: the filter would be too large")
)

// Options are what a filter is asked for.
type Options struct {
	ErrorRate float64 // between 0 and 1, both excluded
	Capacity  int64   // of the first layer
	Expansion int64   // how many times larger each further layer is, or 0 for no further layer
}

// A Layer is one plain Bloom filter.
type Layer struct {
	Capacity, Items int64
	Hashes          int
	Bits            []byte // bit i is the one of value 0x80>>(i%8) in byte i/8, as in a bitmap
}

// bit returns the position of an item's nth bit. Each is mixed afresh, as in SplitMix64: the usual h1+n*h2 makes
// whole items collide in a small layer far more often than a strict error rate allows.
func (l *Layer) bit(hash uint64, nth int) uint64 {
	x := hash + uint64(nth)*0x9e3779b97f4a7c15
	x = (x ^ x>>30) * 0xbf58476d1ce4e5b9
	x = (x ^ x>>27) * 0x94d049bb133111eb
	position, _ := bits.Mul64(x^x>>31, 8*uint64(len(l.Bits)))
	return position
}

// IsSet reports whether a bit is 1.
func (l *Layer) IsSet(bit uint64) bool { return l.Bits[bit/8]&(0x80>>(bit%8)) != 0 }

func (l *Layer) has(hash uint64) bool {
	for nth := range l.Hashes {
		if !l.IsSet(l.bit(hash, nth)) {
			return false
		}
	}
	return true
}

// A Filter tells whether an item was possibly added, or certainly not.
type Filter struct {
	errorRate float64
	expansion int64
	layers    []Layer

	size, footprint int
	hook            *trace.Hook
}

// New returns an empty filter, unless it would take more than maxSize bytes.
func New(options Options, maxSize int64, hook *trace.Hook) (*Filter, error) {
	f := newFilter(options.ErrorRate, options.Expansion, hook)
	if err := f.grow(options.Capacity, maxSize); err != nil {
		return nil, err
	}
	return f, nil
}

func newFilter(errorRate float64, expansion int64, hook *trace.Hook) *Filter {
	return &Filter{errorRate: errorRate, expansion: expansion, size: headerFootprint, footprint: headerFootprint, hook: hook}
}

// grow adds the smallest layer that keeps its share of the error rate with capacity items in it.
func (f *Filter) grow(capacity, maxSize int64) error {
	hashes := -math.Log2(f.errorRate) - math.Log2(firstShare) - float64(float64(len(f.layers))*math.Log2(tightening))
	size := wordBytes * math.Ceil(float64(capacity)*hashes/math.Ln2/(8*wordBytes))
	if len(f.layers) == MaxLayers || float64(f.size+layerFootprint)+size > float64(min(maxSize, math.MaxUint32)) {
		return ErrTooLarge
	}
	f.push(Layer{Capacity: capacity, Hashes: int(math.Ceil(hashes)), Bits: make([]byte, int(size))})
	if f.hook.On() {
		f.hook.Emit(LayerAdded{f, len(f.layers) - 1})
	}
	return nil
}

func (f *Filter) push(layer Layer) {
	f.layers = append(f.layers, layer)
	f.size += layerFootprint + len(layer.Bits)
	f.footprint += layerFootprint + jemalloc.Size(len(layer.Bits))
}

// Has reports whether item was possibly added.
func (f *Filter) Has(item []byte) bool { return f.search(item, murmur.Sum64(item, hashSeed)) }

func (f *Filter) search(item []byte, hash uint64) bool {
	for i := len(f.layers) - 1; i >= 0; i-- {
		found := f.layers[i].has(hash)
		if f.hook.On() {
			f.hook.Emit(Tested{f.probe(i, item, hash), found})
		}
		if found {
			return true
		}
	}
	return false
}

// Add records item and reports whether it was certainly new. The filter does not grow past maxSize bytes.
func (f *Filter) Add(item []byte, maxSize int64) (added bool, err error) {
	hash := murmur.Sum64(item, hashSeed)
	if f.search(item, hash) {
		return false, nil
	}
	if top := &f.layers[len(f.layers)-1]; top.Items >= top.Capacity {
		if f.expansion == 0 {
			return false, ErrFull
		}
		if err := f.grow(top.Capacity*f.expansion, maxSize); err != nil {
			return false, err
		}
	}
	top := &f.layers[len(f.layers)-1]
	for nth := range top.Hashes {
		bit := top.bit(hash, nth)
		top.Bits[bit/8] |= 0x80 >> (bit % 8)
	}
	top.Items++
	if f.hook.On() {
		f.hook.Emit(Added{f.probe(len(f.layers)-1, item, hash)})
	}
	return true, nil
}

// Layers returns the layers, oldest first. They must not be changed.
func (f *Filter) Layers() []Layer { return f.layers }

// Options returns what the filter was asked for.
func (f *Filter) Options() Options { return Options{f.errorRate, f.layers[0].Capacity, f.expansion} }

// Count returns the number of items that were found to be new, and how many the layers have room for.
func (f *Filter) Count() (items, capacity int64) {
	for _, layer := range f.layers {
		items += layer.Items
		capacity += layer.Capacity
	}
	return items, capacity
}

// Size returns the bytes that BF.INFO reports.
func (f *Filter) Size() int { return f.size }

// Footprint returns the bytes that Redis would allocate.
func (f *Filter) Footprint() int { return f.footprint }

// Clone returns a copy that shares nothing with f but the hook.
func (f *Filter) Clone() *Filter {
	clone := *f
	clone.layers = slices.Clone(f.layers)
	for i := range clone.layers {
		clone.layers[i].Bits = slices.Clone(f.layers[i].Bits)
	}
	return &clone
}

// Len returns the number of items that were found to be new.
func (f *Filter) Len() int {
	items, _ := f.Count()
	return int(items)
}

// Encoding returns what OBJECT ENCODING reports, as it does for every module's type.
func (f *Filter) Encoding() string { return "raw" }
