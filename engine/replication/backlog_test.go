package replication

import (
	"bytes"
	"testing"

	"pgregory.net/rapid"
)

func TestTheBacklogIsTheTailOfTheStream(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		sizes := rapid.IntRange(1, 30)
		b, stream, held := newBacklog(sizes.Draw(t, "size"), 0), []byte{}, 0
		for range 20 {
			if rapid.IntRange(0, 5).Draw(t, "resize") == 0 {
				b = b.resized(sizes.Draw(t, "size"))
				held = min(held, b.Size())
			}
			data := rapid.SliceOfN(rapid.Byte(), 0, 70).Draw(t, "data")
			b.write(data)
			stream, held = append(stream, data...), min(held+len(data), b.Size())
			for missing := range len(stream) + 1 {
				offset := int64(len(stream) - missing + 1)
				if b.Covers(offset) != (missing <= held) || b.Covers(offset) && !bytes.Equal(b.since(offset), stream[offset-1:]) {
					t.Fatalf("wrong for the last %d bytes", missing)
				}
			}
		}
	})
}
