package replication

// A Backlog is a ring that holds the latest bytes of the stream, for replicas that come back after a break.
// Offsets count the stream's bytes from 1, so the last byte held is at the node's own offset.
type Backlog struct {
	ring  []byte // grows to size as it is first filled
	size  int
	head  int // where the next byte goes
	first int64
}

func newBacklog(size int, offset int64) *Backlog { return &Backlog{size: size, first: offset + 1} }

// Size returns how many bytes the ring can hold.
func (b *Backlog) Size() int { return b.size }

// Len returns how many bytes it holds.
func (b *Backlog) Len() int { return len(b.ring) }

// First returns the offset of the oldest byte.
func (b *Backlog) First() int64 { return b.first }

// Head returns the position in the ring that is written next.
func (b *Backlog) Head() int { return b.head }

// Covers reports whether the stream from offset on can be replayed.
func (b *Backlog) Covers(offset int64) bool {
	return b.first <= offset && offset <= b.first+int64(b.Len())
}

func (b *Backlog) write(data []byte) {
	fresh := min(len(data), b.size-len(b.ring))
	b.ring = append(b.ring, data[:fresh]...)
	b.head, data = (b.head+fresh)%b.size, data[fresh:]
	b.first += int64(len(data))
	for len(data) > 0 {
		n := copy(b.ring[b.head:], data)
		b.head, data = (b.head+n)%b.size, data[n:]
	}
}

// since returns a copy of the stream from an offset that is covered.
func (b *Backlog) since(offset int64) []byte {
	older, newer, skip := b.ring[b.head:], b.ring[:b.head], int(offset-b.first)
	return append(append([]byte(nil), older[min(skip, len(older)):]...), newer[max(skip-len(older), 0):]...)
}

func (b *Backlog) resized(size int) *Backlog {
	resized := newBacklog(size, b.first-1)
	resized.write(b.since(b.first))
	return resized
}
