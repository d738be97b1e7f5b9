package lzf

import (
	"bytes"
	"math"
	"testing"

	"pgregory.net/rapid"
)

var repetitive = rapid.Custom(func(t *rapid.T) (src []byte) {
	for range rapid.IntRange(1, 12).Draw(t, "runs") {
		src = append(src, bytes.Repeat(rapid.SliceOfN(rapid.Byte(), 1, 40).Draw(t, "word"), rapid.IntRange(1, 300).Draw(t, "times"))...)
	}
	return src
})

func TestRoundTrip(t *testing.T) {
	var reused Compressor
	rapid.Check(t, func(t *rapid.T) {
		src := repetitive.Draw(t, "src")
		stream, ok := reused.Compress([]byte("kept"), src, 2*len(src)+8)
		fresh, _ := new(Compressor).Compress([]byte("kept"), src, 2*len(src)+8)
		if !ok || !bytes.Equal(stream, fresh) {
			t.Fatal("earlier inputs changed the stream")
		}
		stream = bytes.TrimPrefix(stream, []byte("kept"))
		if back, err := Decompress(stream, len(src)); err != nil || !bytes.Equal(back, src) {
			t.Fatalf("did not come back: %v", err)
		}
		if _, ok := reused.Compress(nil, src, len(stream)-1); ok {
			t.Fatal("went past the limit")
		}
	})
}

func TestCorruptStreams(t *testing.T) {
	for stream, size := range map[string]int{
		"\x01a":             2,           // literals run out
		"\x00a":             2,           // too short
		"\x01ab":            1,           // too long
		"\x00a\x20":         4,           // a repeat is cut off
		"\x00a\xe0\x00":     10,          // a long repeat is cut off
		"\x00a\x20\x01":     4,           // a repeat reaches before the start
		"\x00a\x20\x00":     3,           // a repeat runs past the end
		"\x00a\xe0\xff\x00": math.MaxInt, // an impossible size
	} {
		if _, err := Decompress([]byte(stream), size); err == nil {
			t.Errorf("%q was accepted as %d bytes", stream, size)
		}
	}
}

func TestSameStreamAsRedis(t *testing.T) {
	src := []byte("to be or not to be, to be or not to be: zzzzzzzzzzzzzzzzzzz")
	const dumped = "\x0dto be or not t@\x0c\x00,\x80\x06\xe0\x04\x13\x02: z\xe0\x07\x00\x01zz"
	if got, _ := new(Compressor).Compress(nil, src, len(src)); string(got) != dumped {
		t.Fatalf("got %q, want %q", got, dumped)
	}
}
