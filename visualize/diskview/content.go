package diskview

import (
	"bytes"

	"github.com/redglass/redglass/engine/object"
	"github.com/redglass/redglass/persist/rdb"
	v "github.com/redglass/redglass/visualize"
	"github.com/redglass/redglass/visualize/mechanism"
)

// headBytes is how much of the start of a snapshot or a manifest is decoded.
const headBytes = 32 << 10

// A record is a stretch of a file, with what it means. Unless it is binary, it is shown as text.
type record struct {
	start, end int
	meaning    v.Phrase
	binary     bool
	context    bool
}

func (view *View) drawContent(f *v.Frame, name string) {
	data := view.content(name)
	f.Subject, f.Title = v.Literal(fileName(name)), v.Say("disk.file", v.Say("disk.role-"+view.role(name)), mechanism.Size(len(data)))
	var records []record
	switch {
	case rdb.HasSignature(data):
		records = snapshotRecords(data)
		f.Tell(v.Plain, "disk.content-rdb")
	case isManifest(name):
		records = manifestRecords(data)
		f.Tell(v.Plain, "disk.content-manifest")
	default:
		records = logRecords(data)
		f.Tell(v.Plain, "disk.content-aof")
	}
	head := f.Row(0, 24)
	f.Box("back", v.R(head.X, head.Y, 110, head.H), v.Say("disk.back")).With(v.Small).LeadsTo(v.Window{View: Name})
	if len(records) == 0 {
		mechanism.Aside(f, "empty", f.Row(12, 16), v.Say("disk.empty"))
	}
	count := 11
	if f.Narrow() {
		count = 7
	}
	first := v.Page(f.Window.At, count, len(records))
	shown := records[first:min(first+count, len(records))]
	for i, r := range shown {
		drawRecord(f, v.ID("record", first+i), r, data[r.start:r.end])
	}
	f.Pager(first, count, len(records), v.Range(first+1, first+len(shown), len(records)))
}

func drawRecord(f *v.Frame, id string, r record, data []byte) {
	const offsetWidth, height = 62, 21
	row := f.Row(4, height)
	f.Label(id+"-offset", v.R(row.X, row.Y, offsetWidth-8, height), v.Literal(v.Digits(int64(r.start)))).With(v.Small | v.Muted | v.End)
	cell := v.R(row.X+offsetWidth, row.Y, (row.W-offsetWidth)*11/20, height)
	meaning := v.R(cell.Right()+12, row.Y, row.Right()-cell.Right()-12, height)
	if f.Narrow() {
		cell.W = row.W - offsetWidth
		meaning = cell.Below(16)
	}
	text := v.Literal(v.Data(data))
	if fit := (cell.W - 16) / v.CodeWidth(3, v.Small); r.binary && len(data) > fit {
		text = v.Literal(v.Hex(data[:fit-1]...), " …")
	} else if r.binary {
		text = v.Literal(v.Hex(data...))
	}
	box := f.Cell(id, cell, text).With(v.Small | v.Start)
	label := f.Label(id+"-meaning", meaning, r.meaning).With(v.Small | v.Start)
	if r.context {
		box.With(v.Muted)
		label.With(v.Muted)
	}
}

func undecoded(start, end int) record {
	return record{start, end, v.Say("disk.record-rest", mechanism.Size(end-start)), true, true}
}

func logRecords(data []byte) (records []record) {
	at := 0
	for _, w := range lastWrites(data, 0) {
		if w.start > at {
			records = append(records, undecoded(at, w.start))
		}
		records, at = append(records, record{start: w.start, end: w.end, meaning: v.Literal(w.command), context: w.name == "select"}), w.end
	}
	if at < len(data) {
		records = append(records, undecoded(at, len(data)))
	}
	return records
}

func manifestRecords(data []byte) (records []record) {
	at := 0
	for line := range bytes.Lines(data[:min(len(data), headBytes)]) {
		role := "unlisted"
		if bytes.HasSuffix(line, []byte("type b\n")) {
			role = "base"
		} else if bytes.HasSuffix(line, []byte("type i\n")) {
			role = "increment"
		}
		records = append(records, record{start: at, end: at + len(line), meaning: v.Say("disk.record-" + role)})
		at += len(line)
	}
	return records
}

// snapshotRecords decodes with an environment of its own, so that the node's random draws stay as they are.
func snapshotRecords(data []byte) (records []record) {
	decoder := rdb.NewDecoder(data[:min(len(data), headBytes)], object.NewEnv([32]byte{}))
	at := decoder.Offset()
	records = append(records, record{0, at, v.Say("disk.record-signature", v.Data(data[:at])), true, true})
	for r, err := decoder.Next(); err == nil; r, err = decoder.Next() {
		records, at = append(records, record{r.Start, r.End, meaningOf(r), true, !r.Tag.HasValue()}), r.End
	}
	if at < len(data) {
		records = append(records, undecoded(at, len(data)))
	}
	return records
}

func meaningOf(r *rdb.Record) v.Phrase {
	tag := v.Hex(byte(r.Tag))
	switch {
	case r.Tag.HasValue() && r.Empty:
		return v.Literal(v.Data(r.Name))
	case r.Tag.HasValue() && r.Value.Type() == object.TypeString:
		return v.Say("disk.record-string", tag, v.Data(r.Name), v.Quoted(r.Value.Bytes(new(object.Digits))))
	case r.Tag.HasValue():
		return v.Say("disk.record-key", tag, r.Value.Type().String(), v.Data(r.Name), r.Value.Collection().Len())
	}
	switch r.Tag {
	case rdb.TagAux:
		return v.Say("disk.record-aux", tag, v.Data(r.Name), v.Data(r.Text))
	case rdb.TagSelect:
		return v.Say("disk.record-select", tag, r.DB)
	case rdb.TagSizeHint:
		return v.Say("disk.record-sizes", tag)
	case rdb.TagExpireMillis, rdb.TagExpireSeconds:
		return v.Say("disk.record-deadline", tag, v.Digits(r.Deadline))
	case rdb.TagIdle:
		return v.Say("disk.record-usage", tag, v.Say("eviction.score-lru", mechanism.Span(1000*r.Idle)))
	case rdb.TagFreq:
		return v.Say("disk.record-usage", tag, v.Say("eviction.score-lfu", r.Freq))
	case rdb.TagFunction:
		return v.Say("disk.record-function", tag)
	case rdb.TagEnd:
		return v.Say("disk.record-end", tag)
	}
	return v.Literal(tag)
}
