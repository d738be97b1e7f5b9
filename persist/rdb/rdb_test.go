package rdb

import (
	"bytes"
	"errors"
	"io"
	"math"
	"os"
	"path/filepath"
	"slices"
	"testing"

	"pgregory.net/rapid"

	"github.com/redglass/redglass/engine/object"
)

func TestChecksumIsJones(t *testing.T) {
	if got := checksum(checksum(0, []byte("1234")), []byte("56789")); got != 0xe9c6d914c4b8d9ca {
		t.Errorf("got %x", got)
	}
}

func TestLengthsAndStringsRoundTrip(t *testing.T) {
	texts := rapid.OneOf(rapid.StringMatching(`-?[0-9]{0,11}`), rapid.StringMatching(`(ab|c){0,200}`), rapid.String())
	lengths := rapid.OneOf(rapid.Uint64(), rapid.SampledFrom([]uint64{63, 64, 16383, 16384, math.MaxUint32, math.MaxUint32 + 1}))
	rapid.Check(t, func(t *rapid.T) {
		w := Writer{Compress: rapid.Bool().Draw(t, "compress")}
		text, n := texts.Draw(t, "text"), lengths.Draw(t, "length")
		w.string([]byte(text))
		w.length(n)
		if r := (reader{data: w.Buf}); string(r.string()) != text || r.length() != n || r.left() > 0 || !r.ok() {
			t.Fatalf("%x did not read back: %v", w.Buf, r.err)
		}
	})
}

func TestFunctionsRoundTrip(t *testing.T) {
	sources := [][]byte{[]byte("1"), bytes.Repeat([]byte("source "), 50), []byte("2")}
	payload := DumpFunctions(sources)
	if got, err := RestoreFunctions(payload); err != nil || !slices.EqualFunc(got, sources, bytes.Equal) {
		t.Errorf("got %q and %v", got, err)
	}
	if _, err := RestoreFunctions(payload[1:]); !errors.Is(err, ErrFooter) {
		t.Errorf("a damaged payload gave %v", err)
	}
}

// A sample is a value as a real server wrote it, from its tag on.
type sample struct {
	body    []byte
	version int
}

func samples(t testing.TB) (all []sample) {
	names, _ := filepath.Glob("../testdata/*/dump.rdb")
	for _, name := range names {
		file, _ := os.ReadFile(name)
		for d := NewDecoder(file, object.NewEnv([32]byte{})); ; {
			record, err := d.Next()
			if errors.Is(err, io.EOF) {
				break
			} else if err != nil {
				t.Fatal(name, err)
			}
			if record.Tag.HasValue() && record.DB == 0 {
				r := reader{data: file[record.Start+1 : record.End]}
				r.string()
				all = append(all, sample{append([]byte{byte(record.Tag)}, r.take(r.left())...), d.Version()})
			}
		}
	}
	return append(all, sample{[]byte("\x09\x09\x01\x01a\x02\x01bc!\xff"), 3}, sample{[]byte("\x03\x02\x01a\x031.5\x01b\xfe"), 3})
}

// restoreSealed gives a body a valid checksum, so that only the reader stands between it and the structures.
func restoreSealed(t testing.TB, env *object.Env, body []byte, version int) (accepted bool) {
	w := Writer{Buf: slices.Clone(body)}
	o, err := Restore(w.seal(uint16(version)), env)
	if err != nil {
		return false
	}
	if o.Type() != object.TypeString {
		err = o.Collection().Check()
	}
	if _, again := Restore(w.Dump(&o), env); err != nil || again != nil {
		t.Fatalf("%q was accepted, but is unsound (%v) or cannot be restored again (%v)", body, err, again)
	}
	return true
}

func TestEveryCutAndChangedByteOfAPayloadIsSafe(t *testing.T) {
	env, seen := object.NewEnv([32]byte{}), map[string]bool{}
	for _, s := range samples(t) {
		if seen[string(s.body)] {
			continue
		}
		if seen[string(s.body)] = true; !restoreSealed(t, env, s.body, s.version) {
			t.Fatalf("%q was refused", s.body)
		}
		for i, original := range s.body {
			if restoreSealed(t, env, s.body[:i], s.version) {
				t.Fatalf("%q was accepted when cut at %d", s.body, i)
			}
			for _, s.body[i] = range []byte{0, 1, original - 1, original + 1, 0x7f, 0x80, 0x81, 0xc3, 0xff, original} {
				restoreSealed(t, env, s.body, s.version)
			}
		}
		for s.body[0] = 0; s.body[0] <= byte(tagArray); s.body[0]++ {
			restoreSealed(t, env, s.body, s.version)
		}
	}
}

func FuzzRestore(f *testing.F) {
	for _, s := range samples(f) {
		f.Add(s.body, s.version)
	}
	env := object.NewEnv([32]byte{})
	f.Fuzz(func(t *testing.T, body []byte, version int) { restoreSealed(t, env, body, version) })
}
