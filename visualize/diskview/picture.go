package diskview

import (
	"bytes"
	"cmp"
	"errors"
	"io"
	"path"
	"slices"
	"strings"

	"github.com/redglass/redglass/persist/aof"
	v "github.com/redglass/redglass/visualize"
	"github.com/redglass/redglass/visualize/mechanism"
)

const (
	// tailBytes is how much of the end of a log is decoded.
	tailBytes = 8 << 10
	maxFiles  = 8
)

// A stage is how far a write has come.
type stage int

const (
	buffered stage = iota + 1
	cached
	synced
)

// A write is a command in a log.
type write struct {
	start, end int
	name       string
	command    v.Datum
}

// lastWrites decodes the end of a log, whose first byte is at an offset. A log cannot be read backwards, so it starts at
// the first line of the tail from which the rest reads as commands.
func lastWrites(log []byte, offset int) (writes []write) {
	const mostTries = 16
	for start, tries := max(len(log)-tailBytes, 0), 0; tries < mostTries; tries++ {
		if start > 0 {
			next := bytes.Index(log[start:], []byte("\r\n*"))
			if next < 0 {
				return nil
			}
			start += next + 2
		}
		reader := aof.NewReader(log, start)
		args, err := reader.Next()
		for writes = nil; err == nil; args, err = reader.Next() {
			from, to := reader.Span()
			writes = append(writes, write{offset + from, offset + to, strings.ToLower(string(args[0])), mechanism.Command(args)})
		}
		if failure := (*aof.Error)(nil); start == 0 || errors.Is(err, io.EOF) || errors.As(err, &failure) && failure.Torn && writes != nil {
			return writes
		}
	}
	return nil
}

func (view *View) draw(f *v.Frame, p picture) {
	f.Subject, f.Title = v.Say("view.disk"), v.Literal("appendonly no")
	store := view.node.Store
	if store.Settings.AppendOnly {
		f.Title = v.Literal("appendfsync ", view.policy())
	}
	switch {
	case view.node.Space.Snapshotting() && p.stage == 0 && p.lost == 0:
		view.drawFork(f, p)
	case store.Settings.AppendOnly:
		view.drawLanes(f, p)
	default:
		view.drawUnsaved(f, p)
	}
	view.drawFiles(f, p)
}

// drawLanes puts the last writes in the buffer, the page cache or the disk, by where their bytes end.
func (view *View) drawLanes(f *v.Frame, p picture) {
	status := view.node.Store.Status()
	log, safe := view.content(status.File), 0
	sizes := map[stage]int{buffered: int(status.Unwritten), cached: int(status.Unsynced - status.Unwritten), synced: int(status.Size)}
	if files := view.node.Files(); files != nil {
		safe, _ = files.Synced(status.File)
		sizes = map[stage]int{buffered: len(status.Buffer), cached: len(log) - safe, synced: safe}
	}
	lanes := map[stage][]write{buffered: lastWrites(status.Buffer, len(log))}
	for _, w := range lastWrites(log, 0) {
		if w.end > safe {
			lanes[cached] = append(lanes[cached], w)
		} else {
			lanes[synced] = append(lanes[synced], w)
		}
	}
	grid := mechanism.Grid{Rect: f.Row(0, 212), Columns: 3, Rows: 1, Gap: 64}
	if f.Narrow() {
		grid = mechanism.Grid{Rect: f.Row(0, 290), Columns: 1, Rows: 3, Gap: 22}
	}
	for i, name := range []string{"buffer", "cache", "disk"} {
		at, r := stage(i+1), grid.At(i)
		fate := cmp.Or(v.ToneIf(at <= p.lost, v.Removed), v.ToneIf(p.lost != 0, v.Added))
		places, writes := drawLane(f, name, r, sizes[at], fate), lanes[at]
		for place, w := range writes[max(len(writes)-places.Len(), 0):] {
			box := f.Box(v.ID(v.IDOf("write", []byte(status.File)), w.start), places.At(place), v.Literal(w.command))
			if box.With(v.Small | v.Start).In(fate); at == p.stage && w.end > p.from {
				box.In(p.tone)
			}
		}
		if i > 0 {
			drawCall(f, [...]string{"", "write", "fsync"}[i], grid.At(i-1), r, v.ToneIf(at <= p.stage && at >= p.via, p.tone))
		}
	}
}

// drawLane returns the places for its writes.
func drawLane(f *v.Frame, name string, r v.Rect, size int, fate v.Tone) mechanism.Grid {
	f.Panel(name, r)
	title, risk := v.R(r.X+8, r.Y+6, r.W-16, 16), v.R(r.X+8, r.Y+24, r.W-16, 14)
	places := mechanism.Grid{Rect: v.R(r.X+6, r.Y+46, r.W-12, r.H-52), Columns: 1, Rows: 6, Gap: 4}
	align := v.Start
	if f.Narrow() {
		title.W, risk.X, risk.Y, risk.W, align = r.W/2-16, r.X+r.W/2-4, title.Y+1, r.W/2-4, v.End
		places = mechanism.Grid{Rect: v.R(r.X+6, r.Y+28, r.W-12, r.H-34), Columns: 2, Rows: 2, Gap: 4}
	}
	f.Heading(name+"-name", title, v.Say("disk.lane-"+name)).Explained("disk.about-" + name)
	f.Label(name+"-size", risk, v.Say("disk.file", mechanism.Size(size), v.Say("disk.risk-"+name))).With(v.Small | v.Muted | align).In(fate)
	return places
}

func drawCall(f *v.Frame, call string, from, to v.Rect, tone v.Tone) {
	start, end, name := from.East(), to.West(), v.R(from.Right(), from.East().Y-22, to.X-from.Right(), 16)
	if f.Narrow() {
		start, end, name = from.South(), to.North(), v.R(from.South().X+6, from.Bottom()+3, 64, 16)
	}
	f.Arrow(call, start, end).In(tone)
	f.Label(call+"-name", name, v.Literal(call, "()")).With(v.Small).In(tone)
}

// drawUnsaved stands in for the lanes while there is no log.
func (view *View) drawUnsaved(f *v.Frame, p picture) {
	grid := mechanism.Grid{Rect: f.Row(0, 56), Columns: 2, Rows: 1, Gap: f.Width / 12}
	unsaved, name := int(view.node.Store.Status().Unsaved), view.node.Store.Settings.DBFileName
	memory := f.Box("memory", grid.At(0), v.Say("disk.memory")).Over(v.Say("disk.unsaved", unsaved)).With(v.Bold)
	if p.files == nil {
		memory.In(p.tone)
	}
	dump := f.Box("dump", grid.At(1), v.Literal(fileName(name))).Over(v.Say("disk.last-snapshot"))
	if view.node.Files() != nil && view.content(name) == nil {
		dump.With(v.Dashed | v.Muted).Over(v.Say("disk.no-snapshot"))
	}
	f.Arrow("save", memory.East(), dump.West()).With(v.Dashed)
	mechanism.Hint(f, "hint", f.Row(14, 0), v.Say("disk.hint"))
}

// names lists the data files. Where they cannot be read, it lists those of the manifest.
func (view *View) names() (names []string) {
	if files := view.node.Files(); files != nil {
		return slices.DeleteFunc(files.Names(), func(name string) bool { return path.Ext(name) == ".conf" })
	}
	for _, part := range view.node.Store.Status().Manifest.Parts() {
		names = append(names, view.node.Store.Settings.AppendDirName+"/"+part.Name)
	}
	return names
}

func (view *View) role(name string) string {
	base := path.Base(name)
	switch listed := slices.ContainsFunc(view.node.Store.Status().Manifest.Parts(), func(p aof.Part) bool { return p.Name == base }); {
	case strings.HasPrefix(base, "temp-"):
		return "temp"
	case isManifest(name):
		return "manifest"
	case path.Dir(name) == ".":
		return "snapshot"
	case !listed:
		return "unlisted"
	case isIncrement(name):
		return "increment"
	}
	return "base"
}

func (view *View) drawFiles(f *v.Frame, p picture) {
	names, title := view.names(), "disk.files"
	switch {
	case view.node.Files() == nil:
		title = "disk.files-away"
	case len(names) == 0:
		title = "disk.files-none"
	}
	f.Heading("files", f.Row(12, 16), v.Say(title)).With(v.Small)
	grid := mechanism.NewGrid(f.Row(6, 38), min(f.Inner()/2-4, 190), maxFiles, 8)
	for i := max(len(names)-maxFiles, 0); i < len(names); i++ {
		name, role := names[i], view.role(names[i])
		box := f.Box(v.IDOf("file", []byte(name)), grid.At(i-max(len(names)-maxFiles, 0)), v.Literal(fileName(name))).
			Over(v.Say("disk.role-" + role)).With(v.Small).In(v.ToneIf(slices.Contains(p.files, name), p.tone))
		if role == "temp" || role == "unlisted" {
			box.With(v.Dashed)
		}
		if view.node.Files() != nil {
			content := v.Window{View: Name, Open: i + 1}
			if isIncrement(name) {
				content.At = tailBytes // past its last record: the newest writes are the ones of interest
			}
			box.Over(v.Say("disk.file", box.Sub, mechanism.Size(len(view.content(name))))).
				LeadsTo(content).Explained("disk.open", fileName(name))
		}
	}
}
