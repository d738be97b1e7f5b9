package disk

import (
	"bytes"
	"errors"
	"maps"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"
)

func apply(t *testing.T, d Disk, ops ...Op) {
	t.Helper()
	if err := (&Batch{Ops: ops}).Apply(d); err != nil {
		t.Fatal(err)
	}
}

// outcomes returns every state that power cuts leave, each as "name=content" for all files.
func outcomes(s *Simulated) []string {
	seen := map[string]bool{}
	for seed := range uint64(500) {
		after, state := s.CutPower(rand.New(rand.NewPCG(seed, 0))), []string{}
		for _, name := range after.Names() {
			state = append(state, name+"="+string(after.Content(name)))
		}
		seen[strings.Join(state, " ")] = true
	}
	return slices.Sorted(maps.Keys(seen))
}

func TestPowerCut(t *testing.T) {
	create, write := Op{Kind: Create, Name: "tmp"}, Op{Kind: Append, Name: "tmp", Data: []byte("n")}
	sync, rename := Op{Kind: Sync, Name: "tmp"}, Op{Kind: Rename, Name: "tmp", To: "f"}
	grow := Op{Kind: Append, Name: "f", Offset: 3, Data: []byte("xy")}
	for name, c := range map[string]struct {
		ops  []Op
		want []string
	}{
		"an append may be torn":        {[]Op{grow}, []string{"f=old", "f=oldx", "f=oldxy"}},
		"a synced append stays":        {[]Op{grow, {Kind: Sync, Name: "f"}}, []string{"f=oldxy"}},
		"a truncation may be lost":     {[]Op{{Kind: Truncate, Name: "f", Offset: 1}}, []string{"f=o", "f=old"}},
		"a rename may be lost":         {[]Op{create, write, sync, rename}, []string{"f=n", "f=old", "f=old tmp=n"}},
		"a rename does not sync":       {[]Op{create, write, rename, {Kind: SyncDir, Name: "."}}, []string{"f=", "f=n"}},
		"the whole recipe is safe":     {[]Op{create, write, sync, rename, {Kind: SyncDir, Name: "."}}, []string{"f=n"}},
		"another directory is no help": {[]Op{{Kind: Remove, Name: "f"}, {Kind: SyncDir, Name: "d"}}, []string{"", "f=old"}},
	} {
		var s Simulated
		s.Put("f", []byte("old"))
		apply(t, &s, c.ops...)
		if got := outcomes(&s); !slices.Equal(got, c.want) {
			t.Errorf("%s: got %q, want %q", name, got, c.want)
		}
	}
}

func TestCrashKeepsThePageCacheApartFromTheOriginal(t *testing.T) {
	var s Simulated
	s.Put("f", []byte("a"))
	apply(t, &s, Op{Kind: Append, Name: "f", Offset: 1, Data: []byte("b")})
	after := s.Crash()
	apply(t, after, Op{Kind: Append, Name: "f", Offset: 2, Data: []byte("c")})
	apply(t, &s, Op{Kind: Append, Name: "f", Offset: 2, Data: []byte("X")}, Op{Kind: Sync, Name: "f"})
	if cached, safe := string(after.Content("f")), string(after.CutPower(nil).Content("f")); cached != "abc" || safe != "a" {
		t.Errorf("the copy has %q, of which %q is safe", cached, safe)
	}
}

func TestFullDiskWritesWhatFits(t *testing.T) {
	d := &Limited{new(Simulated), 3}
	d.Put("f", []byte("a"))
	err := d.Do(&Op{Kind: Append, Name: "f", Offset: 1, Data: []byte("bcd")})
	if !errors.Is(err, ErrFull) || string(d.Content("f")) != "abc" {
		t.Errorf("got %v and %q", err, d.Content("f"))
	}
}

func TestALargeFileIsWholeInEachOfItsCopies(t *testing.T) {
	var written []byte
	grow := func(d *Simulated, from []byte, fill byte) []byte {
		data := bytes.Repeat([]byte{fill}, chunkBytes*2/3)
		if err := d.Do(&Op{Kind: Append, Name: "f", Offset: int64(len(from)), Data: data}); err != nil {
			t.Fatal(err)
		}
		return slices.Concat(from, data)
	}
	d := new(Simulated)
	d.Put("f", nil)
	for fill := range byte(7) {
		written = grow(d, written, fill)
	}
	if err := d.Do(&Op{Kind: Sync, Name: "f"}); err != nil {
		t.Fatal(err)
	}
	crashed := d.Crash()
	ours, theirs := grow(d, grow(d, written, 'a'), 'b'), grow(crashed, grow(crashed, written, 'c'), 'd')
	read := Op{Kind: Read, Name: "f"}
	if err := d.Do(&read); err != nil || !bytes.Equal(read.Data, ours) || !bytes.Equal(crashed.Content("f"), theirs) {
		t.Errorf("the copies got mixed up: %v", err)
	}
	if !bytes.Equal(d.CutPower(nil).Content("f"), written) {
		t.Error("a power cut did not leave what was synced")
	}
}
