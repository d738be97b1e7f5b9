package workbench

import (
	"bytes"
	"slices"
	"strconv"
	"time"

	"github.com/redglass/redglass/engine"
	"github.com/redglass/redglass/engine/config"
	"github.com/redglass/redglass/engine/resp"
	"github.com/redglass/redglass/persist"
	"github.com/redglass/redglass/persist/disk"
	"github.com/redglass/redglass/ui/page"
)

// The journal's cap. Past any of these it starts again from a snapshot.
const (
	MaxInputs = 20_000
	MaxBytes  = 8 << 20
	MaxWakes  = 1_000_000
)

// maxSnapshot is the most data, in bytes, that is snapshot unasked: more would make the page stutter.
const maxSnapshot = 2 << 20

// A Script replays a node: it is how the node started, and its inputs from then on.
type Script struct {
	Seed     [32]byte
	Start    int64
	Settings []config.Pair
	// Files are what the node found on its disk, and Hosted tells that the host kept them.
	Files  []persist.File
	Hosted bool
	// FromSnapshot tells that Files stand in for earlier inputs. They hold the data, but not its layout.
	FromSnapshot bool
	Inputs       []Input
}

// A Mark is a point between two inputs.
type Mark struct {
	// At is the node's time. Footprint is that of its data, by which a replay can tell that it has come out the same.
	At        int64
	Footprint int
	inputs    int // since the bench was made, each wake counted
}

// A journal is the script of a bench's node, for as long as that stays under the cap.
type journal struct {
	Script
	first, end   int // as in Mark.inputs
	bytes, wakes int
	loaded, shut bool
}

func (j *journal) begin(s Script) {
	*j = journal{Script: s, first: j.end + 1, end: j.end + 1, loaded: !s.Hosted}
}

func (j *journal) close() { j.Script, j.shut = Script{}, true }

// note adds an input that the node has taken.
func (b *Bench) note(in Input) {
	j := &b.journal
	j.end, j.bytes, j.wakes = j.end+1, j.bytes+len(in.Data), j.wakes+in.Wakes
	j.loaded = j.loaded || !b.Node.Store.Loading()
	switch last := len(j.Inputs) - 1; {
	case j.shut || len(j.Inputs) == MaxInputs || j.bytes > MaxBytes || j.wakes > MaxWakes:
		j.close()
	case in.Wakes > 0 && in.Label == "" && last >= 0 && j.Inputs[last].Wakes > 0 && j.Inputs[last].Label == "":
		j.Inputs[last].Wakes++
	default:
		j.Inputs = append(j.Inputs, in)
	}
}

// noteFiles keeps what a starting node reads.
func (j *journal) noteFiles(batch *disk.Batch) {
	for _, op := range batch.Ops {
		if op.Kind == disk.Read && op.Found && !j.loaded && !j.shut {
			if j.bytes += len(op.Data); j.bytes <= MaxBytes {
				j.Files = append(j.Files, persist.File{Name: op.Name, Data: bytes.Clone(op.Data)})
			}
		}
	}
}

// reopenJournal starts a journal that is past its cap again, at a moment when a snapshot is cheap and loses little.
func (b *Bench) reopenJournal() {
	busy := func(c *Client) bool { return c.Client != nil && (c.Transaction != nil || !c.Console.Idle()) }
	if b.journal.shut && !b.exited && !b.Node.Store.Loading() && b.Node.Space.Footprint() <= maxSnapshot &&
		!slices.ContainsFunc(b.Clients[1:], busy) {
		b.journal.begin(b.Snapshot())
		b.journal.end += len(b.journal.Inputs)
	}
}

// Mark returns the present.
func (b *Bench) Mark() Mark { return Mark{b.now, b.Node.Space.Footprint(), b.journal.end} }

// ScriptTo returns what leads to a mark, unless the journal no longer reaches back to it.
// Only the inputs whose scenes are still kept have a Label.
func (b *Bench) ScriptTo(mark Mark) (s Script, ok bool) {
	j := &b.journal
	if j.shut || mark.inputs < j.first {
		return Script{}, false
	}
	oldest := j.end
	if scenes := b.Player.Scenes(); len(scenes) > 0 {
		take, _ := scenes[0].Detail.(Take)
		oldest = take.Before.inputs
	}
	s = j.Script
	s.Inputs = nil
	for i, at := 0, j.first; at < mark.inputs; i++ {
		in := j.Inputs[i]
		if in.Wakes = min(in.Wakes, mark.inputs-at); at < oldest {
			in.Label = ""
		}
		s.Inputs, at = append(s.Inputs, in), at+max(in.Wakes, 1)
	}
	return s, true
}

// Snapshot returns a script that starts from the node's present data and settings.
func (b *Bench) Snapshot() Script {
	dump, _ := b.Node.Store.Export(false)
	s := Script{Seed: b.Options.Seed, Start: b.now, FromSnapshot: true, Files: []persist.File{{Name: "dump.rdb", Data: dump}}}
	s.Settings = b.settings()
	for i, c := range b.Clients {
		if c.Client != nil && c.DB != 0 {
			s.Inputs = append(s.Inputs, Input{Kind: Feed, At: b.now, Client: i, Data: resp.AppendCommand(nil, "SELECT", strconv.Itoa(c.DB))})
		}
	}
	return s
}

// settings leaves out the passwords, which the consoles could not give again, and the settings that would have a node
// look for other files.
func (b *Bench) settings() (pairs []config.Pair) {
	for _, setting := range b.Node.Config.All() {
		if setting.Traits&(config.Immutable|config.Protected|config.Sensitive) == 0 && setting.Name != "appendonly" &&
			(setting.Get() != setting.Default || setting.Name == "save") {
			pairs = append(pairs, config.Pair{Name: setting.Name, Value: setting.Get()})
		}
	}
	return pairs
}

// Begin starts a scratch bench as a script does. The caller goes on to Redo the script's inputs.
func Begin(p *page.Page, s Script) (*Bench, error) {
	b := newBench(p)
	if err := b.start(p, s); err != nil {
		return nil, err
	}
	b.openConsole()
	return b, nil
}

func (b *Bench) start(p *page.Page, s Script) error {
	files := new(disk.Simulated)
	for _, file := range s.Files {
		files.Put(file.Name, bytes.Clone(file.Data))
	}
	options := engine.Options{Seed: s.Seed, Now: time.UnixMilli(s.Start), Settings: s.Settings}
	if b.files = nil; s.Hosted {
		b.files = files
	} else if s.FromSnapshot {
		options.Disk = files
	}
	if err := b.Restart(p, options, nil); err != nil {
		return err
	}
	if s.FromSnapshot {
		b.journal.Files, b.journal.FromSnapshot = s.Files, true
	}
	return nil
}
