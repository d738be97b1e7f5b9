package listpack

import (
	"bytes"
	"encoding/binary"
	"math"
	"math/bits"
	"unsafe"

	"github.com/redglass/redglass/engine/jemalloc"
)

// A Listpack keeps a pointer where a slice would be three words, because most keys hold one small listpack and those
// words would add a tenth to their memory. The length is in the header anyway, and the size of the allocation is in one
// byte before it:
//
//	| size class | total bytes | count | entries … | 0xFF | spare … |
//	             ^ start
//
// Allocations have the sizes that Redis's allocator uses, all of which are 4, 5, 6 or 7 times a power of two.
//
// A tiny listpack that fills its allocation does without that byte, which would cost it a size class. Its address is
// then even.
const (
	classBits = 2
	frozen    = 0x80      // in place of a size class: the bytes are lent out, so any change has to move them
	tinySize  = keptSlack // so it never has room to give back, and need not know how much it has
)

// Bytes returns the whole encoding, not a copy.
func (lp *Listpack) Bytes() []byte { return lp.prefix(lp.Size()) }

// prefix is unsafe.Slice, which in wasm costs a call.
func (lp *Listpack) prefix(n int) []byte {
	return (*[math.MaxUint32]byte)(unsafe.Pointer(lp.start))[:n:n]
}

// Size returns the length of Bytes.
func (lp *Listpack) Size() int {
	return int(binary.LittleEndian.Uint32((*[4]byte)(unsafe.Pointer(lp.start))[:]))
}

// Freeze returns the whole encoding as bytes that will never change. The next change to lp is made to a copy.
func (lp *Listpack) Freeze() []byte {
	if lp.isTiny() {
		return bytes.Clone(lp.Bytes())
	}
	*lp.class() = frozen
	return lp.Bytes()
}

func (lp *Listpack) isTiny() bool { return uintptr(unsafe.Pointer(lp.start))%2 == 0 }

func (lp *Listpack) class() *byte { return (*byte)(unsafe.Add(unsafe.Pointer(lp.start), -1)) }

// room returns the size that lp can grow to without moving.
func (lp *Listpack) room() int {
	if lp.isTiny() {
		return jemalloc.Size(lp.Size())
	}
	class := int(*lp.class())
	if class == frozen {
		return 0
	}
	return (1<<classBits|class&(1<<classBits-1))<<(class>>classBits) - 1
}

// allocate points lp at new memory with at least the given room, and returns that for the caller to fill.
func (lp *Listpack) allocate(room int) []byte {
	if room <= tinySize && room == jemalloc.Size(room) {
		block := make([]byte, room)
		lp.start = &block[0]
		return block
	}
	block := make([]byte, jemalloc.Size(1+room))
	shift := bits.Len(uint(len(block))) - 1 - classBits
	block[0] = byte(shift<<classBits | len(block)>>shift&(1<<classBits-1))
	lp.start = &block[1]
	return block[1:]
}

// resize returns the bytes of lp, made longer or shorter within its room.
func (lp *Listpack) resize(size int) []byte {
	data := lp.prefix(size)
	binary.LittleEndian.PutUint32(data, uint32(size))
	return data
}
