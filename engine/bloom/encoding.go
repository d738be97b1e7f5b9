package bloom

import (
	"bytes"
	"encoding/binary"
	"errors"
	"fmt"
	"math"

	"github.com/redglass/redglass/engine/trace"
)

const (
	formatVersion = 1
	// maxHashes is above what the smallest error rate needs in the last layer.
	maxHashes = 2048
)

// Encode appends the stored form of f. All numbers are 64 bits, little-endian:
//
//	version, error rate (IEEE 754), expansion; then for each layer: capacity, items, hashes, n, and n bytes of bits
func (f *Filter) Encode(dst []byte) []byte {
	dst = appendWords(dst, formatVersion, int64(math.Float64bits(f.errorRate)), f.expansion)
	for _, layer := range f.layers {
		dst = appendWords(dst, layer.Capacity, layer.Items, int64(layer.Hashes), int64(len(layer.Bits)))
		dst = append(dst, layer.Bits...)
	}
	return dst
}

func appendWords(dst []byte, words ...int64) []byte {
	for _, word := range words {
		dst = binary.LittleEndian.AppendUint64(dst, uint64(word))
	}
	return dst
}

var errTruncated = errors.New("bloom: the filter is cut short")

// Decode reads what [Filter.Encode] wrote. It trusts nothing in data and keeps no part of it.
func Decode(data []byte, hook *trace.Hook) (*Filter, error) {
	word := func(i int) int64 { return int64(binary.LittleEndian.Uint64(data[i*wordBytes:])) }
	const headerBytes, layerHeaderBytes = 3 * wordBytes, 4 * wordBytes
	if len(data) < headerBytes {
		return nil, errTruncated
	}
	if word(0) != formatVersion {
		return nil, fmt.Errorf("bloom: unknown format version %d", word(0))
	}
	f := newFilter(math.Float64frombits(uint64(word(1))), word(2), hook)
	for data = data[headerBytes:]; len(data) > 0; {
		if len(data) < layerHeaderBytes || uint64(word(3)) > uint64(len(data)-layerHeaderBytes) {
			return nil, errTruncated
		}
		end := layerHeaderBytes + word(3)
		f.push(Layer{word(0), word(1), int(word(2)), bytes.Clone(data[layerHeaderBytes:end])})
		data = data[end:]
	}
	if err := f.Check(); err != nil {
		return nil, err
	}
	return f, nil
}

// Check returns an error if f is not a filter that New and Add could have made.
func (f *Filter) Check() error {
	if !(f.errorRate > 0 && f.errorRate < 1) || f.expansion < 0 || f.expansion > MaxExpansion {
		return fmt.Errorf("bloom: error rate %v or expansion %d is out of range", f.errorRate, f.expansion)
	}
	if len(f.layers) == 0 || len(f.layers) > MaxLayers {
		return fmt.Errorf("bloom: a filter cannot have %d layers", len(f.layers))
	}
	for i, layer := range f.layers {
		if layer.Capacity < 1 || layer.Capacity > 8*int64(len(layer.Bits)) || layer.Hashes < 1 || layer.Hashes > maxHashes {
			return fmt.Errorf("bloom: layer %d has an impossible shape", i)
		}
		if layer.Items < 0 || layer.Items > layer.Capacity {
			return fmt.Errorf("bloom: layer %d counts %d items but has room for %d", i, layer.Items, layer.Capacity)
		}
	}
	return nil
}
