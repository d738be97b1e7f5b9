// Package diskview draws persistence: a write on its way from the AOF's buffer through the page cache to the disk, a
// snapshot beside the writes that go on meanwhile, the files and their bytes, and what a failure leaves of it all.
//
// The files are real ones. The page cache and the fork are models, and the pictures say so.
package diskview

import (
	"path"
	"slices"
	"strings"

	"github.com/redglass/redglass/engine/server"
	"github.com/redglass/redglass/engine/trace"
	"github.com/redglass/redglass/persist"
	"github.com/redglass/redglass/persist/aof"
	"github.com/redglass/redglass/persist/disk"
	v "github.com/redglass/redglass/visualize"
	"github.com/redglass/redglass/visualize/mechanism"
)

// Name is the view's name.
const Name = "disk"

// shownSaves is how many keys of a snapshot get a frame in one turn.
const shownSaves = 2

// A View follows the persistence of one node.
type View struct {
	node mechanism.Source
	fork fork
	turn
}

// A turn is what the steps since the last [mechanism.TurnEnded] have told.
type turn struct {
	// asked tells that a command called for a snapshot, and so wants to see it.
	asked bool
	// typed is the name of the running command, which had found so many changes.
	typed   string
	changes int64
	logged  bool
	saves   int
	// copied is a key that the running command is about to change while a snapshot needs it.
	copied []byte
}

// A picture is what one frame points out.
type picture struct {
	tone v.Tone
	// from is where the bytes begin, in the increment and the buffer after it, that have just come to a stage.
	stage stage
	from  int
	// via is the first stage that they have entered in this step.
	via   stage
	files []string
	key   []byte
	// lost is the last stage whose writes a failure takes with it.
	lost stage
}

// New returns the view of a node.
func New(node mechanism.Source) *View { return &View{node: node} }

// Still implements [mechanism.View].
func (view *View) Still(f *v.Frame) {
	if names := view.names(); f.Window.Open > 0 && f.Window.Open <= len(names) && view.node.Files() != nil {
		view.drawContent(f, names[f.Window.Open-1])
		return
	}
	view.draw(f, picture{})
	switch store := view.node.Store; {
	case store.Busy():
		f.Tell(v.Plain, "disk.still-forked")
	case store.Settings.AppendOnly:
		f.Tell(v.Plain, "disk.still-"+view.policy())
	default:
		f.Tell(v.Plain, "disk.still-off")
	}
}

func (view *View) policy() string { return view.node.Config.Lookup("appendfsync").Get() }

// Follow implements [mechanism.View].
func (view *View) Follow(step trace.Step, pinned bool) (scene v.Scene) {
	switch s := step.(type) {
	case server.Started:
		name := s.Call.Command.Name
		view.asked = view.asked || name == "save" || name == "bgsave" || name == "bgrewriteaof"
		view.typed = name
	case server.Received:
		view.changes, view.logged = view.node.Changes, false
	case persist.KeySaved:
		scene = view.keySaved(s)
	case mechanism.TurnEnded:
		view.turn = turn{}
	default:
		if pinned || view.asked {
			scene = view.follow(step)
		}
	}
	if !pinned && !view.asked {
		return v.Scene{}
	}
	return scene
}

func (view *View) follow(step trace.Step) v.Scene {
	switch s := step.(type) {
	case persist.Logged:
		return view.loggedScene(s.Bytes)
	case server.Finished:
		return view.finished(s.Client)
	case persist.Applied:
		if s.Err != nil {
			return view.scene(v.Milestone, picture{tone: v.Removed}, "disk.failed", v.Data([]byte(s.Err.Error())))
		}
		return view.applied(s.Batch.Ops)
	case persist.SnapshotBegun:
		return view.scene(v.Milestone, picture{tone: v.Visited}, "disk.forked", s.Keys)
	case persist.Loaded:
		return view.scene(v.Milestone, picture{tone: v.Visited, files: s.Files}, "disk.loaded", len(s.Files), s.Keys)
	}
	return v.Scene{}
}

func (view *View) scene(weight v.Weight, p picture, caption string, args ...any) v.Scene {
	return mechanism.Scene(weight, func(f *v.Frame) { view.draw(f, p) }, p.tone, caption, args...)
}

func (view *View) loggedScene(logged []byte) v.Scene {
	status, writes := view.node.Store.Status(), lastWrites(logged, 0)
	view.logged = true
	p := picture{tone: v.Added, stage: buffered, from: len(view.content(status.File)) + len(status.Buffer) - len(logged)}
	if len(writes) == 0 {
		return view.scene(v.Routine, p, "disk.logged-large", mechanism.Size(len(logged)))
	}
	last := writes[len(writes)-1]
	if !slices.Contains([]string{view.typed, "multi", "exec"}, last.name) {
		return view.scene(v.Routine, p, "disk.logged-effect", last.command)
	}
	return view.scene(v.Routine, p, "disk.logged", last.command)
}

func (view *View) finished(c *server.Client) v.Scene {
	copied, store := view.copied, view.node.Store
	switch view.copied = nil; {
	case copied != nil:
		return view.scene(v.Notable, picture{tone: v.Changed, key: copied}, "disk.copied", v.Data(copied))
	case view.logged || c.LastCommand == nil || c.LastCommand.Flags&(server.Write|server.ReadOnly) == 0 || c.Transaction != nil:
	case view.node.Changes == view.changes:
		return view.scene(v.Routine, picture{}, "disk.unchanged")
	case !store.Settings.AppendOnly:
		return view.scene(v.Routine, picture{tone: v.Changed}, "disk.memory-only", int(store.Status().Unsaved))
	}
	return v.Scene{}
}

func isIncrement(name string) bool { return strings.HasSuffix(name, ".incr.aof") }

func isManifest(name string) bool { return strings.HasSuffix(name, aof.ManifestSuffix) }

func fileName(name string) v.Datum { return v.Data([]byte(path.Base(name))) }

// applied tells a batch by the most telling of its operations.
func (view *View) applied(ops []disk.Op) v.Scene {
	find := func(kind disk.Kind) int {
		return slices.IndexFunc(ops, func(op disk.Op) bool { return op.Kind == kind })
	}
	first, renamed := ops[0], find(disk.Rename)
	switch {
	case first.Kind == disk.Create && isIncrement(first.Name):
		return view.scene(v.Milestone, picture{tone: v.Added, files: []string{first.Name}}, "disk.opened", fileName(first.Name))
	case renamed >= 0 && isManifest(ops[renamed].To):
		return view.scene(v.Milestone, picture{tone: v.Changed, files: []string{ops[renamed].To}}, "disk.switched")
	case renamed >= 0:
		return view.scene(v.Milestone, picture{tone: v.Added, files: []string{ops[renamed].To}}, "disk.renamed", fileName(ops[renamed].To))
	case !isIncrement(first.Name) || first.Kind == disk.Append && len(first.Data) == 0:
		return v.Scene{}
	}
	p := picture{tone: v.Changed, stage: synced, via: cached, from: int(first.Offset), files: []string{first.Name}}
	switch {
	case first.Kind == disk.Sync:
		logged, safe := view.node.Store.Positions() // the store has yet to hear of the batch
		p.via, p.from = synced, len(view.content(first.Name))-int(logged-safe)
		return view.scene(v.Notable, p, "disk.synced")
	case first.Kind != disk.Append:
		return v.Scene{}
	case find(disk.Sync) >= 0:
		return view.scene(v.Notable, p, "disk.written-always")
	}
	p.stage = cached
	if view.node.Store.Settings.Fsync == persist.FsyncNo {
		return view.scene(v.Notable, p, "disk.written-no")
	}
	return view.scene(v.Notable, p, "disk.written")
}

func (view *View) content(name string) []byte {
	if files := view.node.Files(); files != nil {
		return files.Content(name)
	}
	return nil
}
