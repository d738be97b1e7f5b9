package chunks

import (
	"bytes"
	"maps"
	"slices"
	"testing"

	"pgregory.net/rapid"

	"github.com/redglass/redglass/persist/disk"
)

type rows map[uint32]map[int64][]byte

func (r rows) run(t *rapid.T, steps []Step) {
	for _, step := range steps {
		if r[step.File] == nil {
			r[step.File] = map[int64][]byte{}
		}
		switch file := r[step.File]; step.Action {
		case Put:
			file[step.Offset] = slices.Clone(step.Data)
		case Delete:
			maps.DeleteFunc(file, func(offset int64, _ []byte) bool { return offset >= step.Offset })
		case Get:
			for _, offset := range slices.Sorted(maps.Keys(file)) {
				if err := step.Found(offset, file[offset]); err != nil {
					t.Fatal(err)
				}
			}
		}
	}
}

func drawOp(t *rapid.T, model *disk.Simulated) disk.Op {
	names := rapid.SampledFrom([]string{"a", "dir/b", "odd \"name\"\n"})
	op := disk.Op{Kind: disk.Kind(rapid.IntRange(1, 8).Draw(t, "kind")), Name: names.Draw(t, "name"), To: names.Draw(t, "to")}
	op.Offset = int64(len(model.Content(op.Name)))
	if op.Kind == disk.Truncate {
		op.Offset = rapid.Int64Range(0, op.Offset).Draw(t, "size")
	}
	if op.Kind == disk.Append {
		size := rapid.SampledFrom([]int{0, 1, 5, 9, 9, MaxChunk + 1}).Draw(t, "size")
		op.Data = bytes.Repeat([]byte{rapid.Byte().Draw(t, "fill")}, size)
	}
	return op
}

func TestChunksBehaveAsFiles(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		model, stored := new(disk.Simulated), rows{}
		table, _ := Open(nil)
		for range 60 {
			op := drawOp(t, model)
			batch := &disk.Batch{Ops: []disk.Op{op}}
			steps, err := table.Plan(batch)
			if err != nil || rapid.IntRange(0, 9).Draw(t, "abort") == 9 || model.Do(&op) != nil {
				continue
			}
			stored.run(t, steps)
			table.Commit()
			if got := batch.Ops[0]; got.Found != op.Found || !bytes.Equal(got.Data, op.Data) {
				t.Fatalf("read %d bytes of %s, want %d", len(got.Data), op.Name, len(op.Data))
			}
		}
		reopened, err := Open(stored[0][0])
		if err != nil || !slices.Equal(reopened.Names(), model.Names()) {
			t.Fatalf("reopened with %v and other names than %q", err, model.Names())
		}
		maps.DeleteFunc(stored, func(number uint32, file map[int64][]byte) bool { return number == 0 || len(file) == 0 })
		if len(stored) > len(model.Names()) {
			t.Fatalf("chunks of %d files are kept for %q", len(stored), model.Names())
		}
	})
}

func TestOpenRefusesOtherLayouts(t *testing.T) {
	for _, directory := range []string{"redglass files 2", layout + "\nx \"a\"", layout + "\n1 a"} {
		if _, err := Open([]byte(directory)); err == nil {
			t.Errorf("%q was accepted", directory)
		}
	}
}
