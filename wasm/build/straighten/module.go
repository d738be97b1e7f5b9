package main

import (
	"bytes"
	"encoding/binary"
	"iter"
	"maps"
	"slices"
)

const headerBytes = 8

const (
	customSection byte = iota
	typeSection
	importSection
	functionSection
	tableSection
	memorySection
	globalSection
	exportSection
	_
	elementSection
	codeSection
	dataSection
)

func sections(module []byte) iter.Seq2[byte, []byte] {
	return func(yield func(byte, []byte) bool) {
		in := reader{module[headerBytes:]}
		for len(in.rest) > 0 {
			if !yield(in.take(1)[0], in.sized()) {
				return
			}
		}
	}
}

func join(header []byte, sections map[byte][]byte) []byte {
	out := slices.Clone(header)
	for _, id := range slices.Sorted(maps.Keys(sections)) {
		out = append(append(out, id), sized(sections[id])...)
	}
	return out
}

func number(n int) []byte { return binary.AppendUvarint(nil, uint64(n)) }

func sized[T string | []byte](content T) []byte { return append(number(len(content)), content...) }

func vector(entries [][]byte) []byte {
	return append(number(len(entries)), bytes.Join(entries, nil)...)
}

// extend adds an entry to a vector.
func extend(entries, entry []byte) []byte {
	in := reader{entries}
	count := in.number()
	return slices.Concat(number(count+1), in.rest, entry)
}
