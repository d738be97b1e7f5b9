package recorder

import (
	"bytes"
	"encoding/hex"
	"fmt"
	"slices"
	"strconv"
	"strings"
	"testing"

	"github.com/redglass/redglass/engine/bitmap"
	"github.com/redglass/redglass/engine/dict"
	"github.com/redglass/redglass/engine/geo"
	"github.com/redglass/redglass/engine/hll"
	"github.com/redglass/redglass/engine/intset"
	"github.com/redglass/redglass/engine/listpack"
	"github.com/redglass/redglass/engine/object"
	"github.com/redglass/redglass/engine/quicklist"
	"github.com/redglass/redglass/engine/sds"
	"github.com/redglass/redglass/engine/skiplist"
	"github.com/redglass/redglass/engine/stream"
	"github.com/redglass/redglass/engine/trace"
	"github.com/redglass/redglass/ui/text"
	v "github.com/redglass/redglass/visualize"
)

func say(p v.Phrase) string { return v.Translator(text.English.Spans).Text(p) }

// A reading takes a frame apart as a viewer would, and compares what it shows with a structure.
type reading struct {
	*testing.T
	*v.Frame
	compared int
}

func (r *reading) same(what string, got, want any) {
	r.Helper()
	if r.compared++; fmt.Sprint(got) != fmt.Sprint(want) {
		r.Fatalf("%s frame %q shows %v for %s, but the structure has %v", r.View, r.Caption.ID, got, what, want)
	}
}

func (r *reading) text(id string) string {
	if s := r.Find(id); s != nil {
		return say(s.Text)
	}
	return "nothing"
}

// numbered yields the shapes whose ids are prefix and a number.
func (r *reading) numbered(prefix string) func(func(int, *v.Shape) bool) {
	return func(yield func(int, *v.Shape) bool) {
		for _, s := range r.Shapes {
			digits, ok := strings.CutPrefix(s.ID, prefix+"-")
			if n, err := strconv.Atoi(digits); ok && err == nil && !yield(n, s) {
				return
			}
		}
	}
}

// checkAgrees returns how many things it compared.
func (b bench) checkAgrees(t *testing.T, f *v.Frame, step trace.Step) int {
	r := &reading{T: t, Frame: f}
	if f.Window.View == Keyspace {
		db := b.Server.Space.DBs[f.Subject.Args[1].(int)]
		r.table(db.Keys, "")
		r.table(db.Expires, "expires-")
		return r.compared
	}
	if s, ok := step.(geo.Encoded); ok {
		r.interleaving(s)
		return r.compared
	}
	if say(f.Subject) != v.Data(b.recording.Key).String() {
		return 0 // one of several keys that ended together, or a result that is not stored
	}
	o := &b.Server.Space.DBs[b.recording.DB].Keys.Peek(b.recording.Key).Value
	switch f.View {
	case "dict":
		r.table(tableOf(o), "")
	case "skiplist":
		r.skiplist(o.ZSet().Skiplist())
	case "listpack":
		r.listpack(o.Collection().(interface{ Listpack() *listpack.Listpack }).Listpack())
	case "quicklist":
		r.quicklist(o.List().Quicklist())
	case "ziplist":
		r.ziplist(o.List().Listpack(), step)
	case "intset":
		r.intset(o.Set().Intset(), step)
	case "sds":
		r.sds(o, step)
	case "bitmap":
		r.bitmap(o, step)
	case "hll":
		r.hll(o, step)
	case "bloom":
		r.bloom(o)
	case "geo":
		r.geo(o.ZSet())
	case "stream":
		r.stream(o.Stream())
	default:
		t.Fatalf("nothing reads the %s view", f.View)
	}
	return r.compared
}

func tableOf(o *object.Object) dict.View {
	switch o.Type() {
	case object.TypeHash:
		return o.Hash().Table()
	case object.TypeSet:
		return o.Set().Table()
	}
	return o.ZSet().Table()
}

// table follows the arrows from each bucket that is drawn.
func (r *reading) table(d dict.View, prefix string) {
	for side := range 2 {
		size, _ := d.Table(side)
		for bucket, box := range r.numbered(v.ID(prefix+"bucket", size)) {
			var chain, shown []string
			for key := range d.Chain(side, bucket) {
				chain = append(chain, prefix+v.ElementID(key))
			}
			earlier, _ := strconv.Atoi(r.text(v.ID(prefix+"earlier", side, bucket)))
			later, _ := strconv.Atoi(r.text(v.ID(prefix+"later", side, bucket)))
			end := box.East()
			if earlier > 0 {
				end = r.Find(v.ID(prefix+"earlier", side, bucket)).East()
			}
			for _, s := range r.Shapes {
				if entry, ok := strings.CutSuffix(s.ID, "-link"); ok && s.Points[0] == end {
					shown, end = append(shown, entry), r.Find(entry).East()
				}
			}
			r.same(box.ID, shown, chain[earlier:len(chain)-later])
		}
	}
}

func (r *reading) skiplist(l *skiplist.List) {
	rank, lastX, id := 0, 0, "head"
	for n := l.Head(); n != nil; n, rank = n.Next(0), rank+1 {
		if rank > 0 {
			id = v.ElementID(n.Member().Bytes())
		}
		box := r.Find(id)
		if box == nil {
			continue
		}
		r.same("the order of "+id, box.X > lastX, true)
		r.same("the rank of "+id, r.text(id+"-rank"), rank)
		lastX = box.X
		for level := range skiplist.MaxHeight {
			cell := v.ID(id, level)
			r.same("the tower of "+id, r.Find(cell) != nil, level < min(n.Height(), l.Height()))
			if r.Find(cell+"-span") == nil {
				continue
			}
			r.same("the span of "+cell, r.text(cell+"-span"), n.Span(level))
			if next := r.Find(v.ID(v.ElementID(n.Next(level).Member().Bytes()), level)); next != nil {
				r.same("the end of the link from "+cell, r.Find(cell + "-link").Points[1], next.West())
			}
		}
	}
}

// cells returns the bytes in each run of hex cells that no gap interrupts.
func (r *reading) cells() [][]byte {
	runs := [][]byte{nil}
	for _, s := range r.Shapes {
		b, err := hex.DecodeString(say(s.Text))
		if s.Kind == v.KindCell && err == nil {
			runs[len(runs)-1] = append(runs[len(runs)-1], b...)
		} else if s.Kind == v.KindCell || s.ID == "before" || s.ID == "after" {
			runs = append(runs, nil)
		}
	}
	return runs
}

// spells checks that runs are stretches of want, in order, from its start to its end.
func (r *reading) spells(runs [][]byte, want []byte) {
	r.same("the first bytes", runs[0], want[:min(len(runs[0]), len(want))])
	r.same("the last bytes", bytes.HasSuffix(want, runs[len(runs)-1]), true)
	if len(runs) == 1 {
		r.same("the size", len(runs[0]), len(want))
	}
	for _, run := range runs {
		_, rest, found := bytes.Cut(want, run)
		r.same("the bytes "+hex.EncodeToString(run), found, true)
		want = rest
	}
}

func (r *reading) listpack(lp *listpack.Listpack) { r.spells(r.cells(), lp.Bytes()) }

func (r *reading) quicklist(q *quicklist.Quicklist) {
	nodes, elements := slices.Collect(q.Nodes()), 0
	for _, n := range nodes {
		elements += n.Listpack().Len()
	}
	for _, s := range r.Shapes {
		if s.Text.ID == "quicklist.heading" {
			r.same("the count of elements", s.Text.Args[1], elements)
		}
		if s.Detail.ID == "quicklist.open" {
			n := nodes[s.Pan.Open-1]
			r.same("the count of "+s.ID, s.Text.Args[0], n.Listpack().Len())
			r.same("the compression of "+s.ID, s.Sub.ID == "quicklist.lzf", n.Compressed())
		}
	}
	if r.Find("inside") != nil {
		r.listpack(nodes[r.Window.Open-1].Listpack())
	}
}

func (r *reading) ziplist(lp *listpack.Listpack, step trace.Step) {
	if s, ok := step.(listpack.Deleting); ok {
		r.same("the size of the listpack", r.Find("listpack").Text.Args[0], lp.Size()-s.Size)
		return
	}
	r.same("the size of the listpack", r.Find("listpack").Text.Args[0], lp.Size())
	for i, entry := range r.numbered("zip") {
		if next := r.Find(v.ID("zip", i+1) + "-prevlen"); next != nil && (step == nil || r.Caption.ID == "ziplist.cascaded") {
			r.same("the prevlen after "+entry.ID, say(next.Text), entry.Sub.Args[0])
		}
	}
}

func (r *reading) intset(s *intset.Set, step trace.Step) {
	widening, _ := step.(intset.Widened)
	for _, label := range r.Shapes {
		if id, ok := strings.CutSuffix(label.ID, "-index"); ok {
			if index := label.Text.Args[0].(int); index < widening.OldIndex {
				r.same("a narrow slot", r.text(id), widening.Narrow(index))
			} else {
				r.same("a slot", r.text(id), s.At(index))
			}
		}
	}
}

func (r *reading) sds(o *object.Object, step trace.Step) {
	if o.IsInt() {
		n, _ := o.Int()
		r.same("the pointer field", r.text("pointer"), fmt.Sprint("ptr = ", n))
		return
	}
	s := o.SDS()
	switch step := step.(type) {
	case sds.Regrown:
		s = step.String
	case sds.Written:
		s = step.String
	}
	runs := slices.DeleteFunc(r.cells()[1:], func(run []byte) bool { return len(run) == 0 })
	r.spells(runs, slices.Concat(s.HeaderBytes(), s.Bytes(), []byte{0}))
}

func (r *reading) bitmap(o *object.Object, step trace.Step) {
	content := bitmap.Bitmap{Bytes: o.Bytes(new(object.Digits))}
	if s, ok := step.(bitmap.Written); ok {
		content.Bytes = s.Bytes
	}
	for offset, cell := range r.numbered("bit") {
		r.same(cell.ID, say(cell.Text), content.Peek(bitmap.Bit(int64(offset))))
	}
}

func (r *reading) hll(o *object.Object, step trace.Step) {
	sketch := hll.Sketch{String: o.SDS()}
	switch s := step.(type) {
	case hll.Hashed:
		sketch = s.Sketch
	case hll.Offered:
		sketch = s.Sketch
	case hll.Promoted:
		sketch = s.Sketch
	case hll.Merged:
		sketch = s.Sketch
	}
	var registers hll.Registers
	r.same("the sketch's fault", registers.Absorb(sketch), nil)
	r.same("the estimate", r.text("estimate"), registers.Count(nil))
	for i, cell := range r.numbered("register") {
		r.same(cell.ID, say(cell.Text), registers[i])
	}
}

func (r *reading) bloom(o *object.Object) {
	for i, box := range r.numbered("layer") {
		layer := &o.Bloom().Layers()[i]
		if r.same(box.ID, box.Sub.Args[0], layer.Items); box.Style&v.Bold != 0 {
			for _, probe := range r.numbered("probe") {
				r.same(probe.ID, say(probe.Text) == "1", layer.IsSet(probe.Sub.Args[1].(uint64)))
			}
		}
	}
}

func (r *reading) stream(s *stream.Stream) {
	entries := 0
	for n := range s.Tree().All() {
		if leaf := "node-" + n.Master().String(); r.Find(leaf) != nil {
			r.same("the path to "+leaf, r.Find("edge-"+hex.EncodeToString(n.Master().Key())).Y, r.Find(leaf).Y)
		}
		for e := range n.Entries() {
			box := r.Find("entry-" + e.ID.String())
			if box == nil {
				continue
			}
			entries++
			r.same("the tombstone of "+box.ID, box.Sub.ID == "stream.tombstone", e.Deleted())
			for g := range s.Groups() {
				if cell := r.Find(v.IDOf("group", g.Name) + "-" + e.ID.String()); cell != nil {
					pending := g.Pending().Get(e.ID) != nil
					r.same("pending", cell.Text.ID == "stream.pending", pending)
					r.same("waiting", cell.Text.ID == "stream.waiting", !pending && g.LastID.Less(e.ID))
				}
			}
		}
	}
	r.same("whether there are entries", entries > 0, s.Tree().Len() > 0)
}

func (r *reading) geo(z *object.ZSet) {
	for e := range z.All() {
		if dot := r.Find(v.ElementID(e.Member.AppendTo(nil))); dot != nil {
			r.same("the latitude of "+dot.ID, dot.Detail.Args[2], fmt.Sprintf("%.4f", geo.CellOf(e.Score).Centre().Lat))
		}
	}
}

func (r *reading) interleaving(s geo.Encoded) {
	for row, bits := range []string{fmt.Sprintf("%026b", s.Cell.X), fmt.Sprintf("%026b", s.Cell.Y), fmt.Sprintf("%052b", s.Cell.Bits())} {
		shown := ""
		for _, cell := range r.numbered(v.ID("bit", row)) {
			shown += say(cell.Text)
		}
		r.same("a row of bits", shown, bits[:max(len(shown), 1)])
	}
}
