// Package recorder turns the steps of commands into frames, and draws keys at rest.
//
// The structures of the values that a command touches lead. A database's own tables are shown when they are the whole
// story, as for DEL, SCAN or a missing key, when they start to resize or gain or lose an entry that matters, and when
// they are pinned.
package recorder

import (
	"bytes"
	"slices"

	"github.com/redglass/redglass/engine/geo"
	"github.com/redglass/redglass/engine/keyspace"
	"github.com/redglass/redglass/engine/listpack"
	"github.com/redglass/redglass/engine/server"
	"github.com/redglass/redglass/engine/trace"
	v "github.com/redglass/redglass/visualize"
	"github.com/redglass/redglass/visualize/dictview"
	"github.com/redglass/redglass/visualize/keyspaceview"
	"github.com/redglass/redglass/visualize/tally"
	"github.com/redglass/redglass/visualize/valueview"
)

const (
	// maxKeys is how many keys of one command are followed at a time.
	maxKeys = 8
	// maxWatched is how many steps of one recording are counted. A step along a listpack is so slight, and so common,
	// that stepCost of them count as one.
	maxWatched = 1 << 15
	stepCost   = 16
)

// A Recorder is a [trace.Observer] for one server. Attach it to the server's hook, and Take what it has seen.
type Recorder struct {
	Server *server.Server
	// Width is that of the stage in CSS pixels, or 0.
	Width int
	Pin   Pin
	// Mechanisms are offered every step, inside a command or not. [Recorder.Use] sets them.
	Mechanisms []Mechanism

	recording        Recording
	shots            []shot
	values, keyspace reel
	server           reel
	call             call
	spent            int
	tallies          tally.Book
}

// A Pin holds the stage on one subject. The zero Pin follows each command.
type Pin struct {
	// Key, unless it is nil, leaves out the steps in other keys.
	Key []byte
	// View is the picture to use wherever it suits. Keyspace leaves out the steps inside values, and a mechanism
	// those of every other view.
	View string
}

// A Recording is what happened between two calls of [Recorder.Take].
type Recording struct {
	Frames []*v.Frame
	// Work counts all the steps, including those that got no frame.
	Work []Count
	// CutShort says that there were too many steps to watch them all, so the counts fall short.
	CutShort bool
	// Command is the first that ran, if any did.
	Command *server.Command
	// DB and Key are those of the last frame that shows a key. Key is nil if none does.
	DB  int
	Key []byte
}

// A shot is a frame. If it is minor, it is only kept where no value has a frame.
type shot struct {
	*v.Frame
	minor bool
}

// Take returns what has been recorded, and starts afresh.
func (r *Recorder) Take() Recording {
	if r.recording.CutShort {
		r.call.omitted = v.Scene{}
		r.sumUp()
		r.call = call{}
		r.Server.Trace.Mute(false)
	}
	r.endTurn()
	recording := r.recording
	recording.Work = r.keyspace.work
	if r.values.drawn > 0 {
		recording.Work = r.values.work
	}
	recording.Work = append(recording.Work, r.server.work...)
	for _, s := range r.shots {
		if !s.minor || r.values.drawn == 0 {
			recording.Frames = append(recording.Frames, s.Frame)
		}
	}
	r.recording, r.shots, r.values, r.keyspace, r.server, r.spent = Recording{}, nil, reel{}, reel{}, reel{}, 0
	return recording
}

// Observe implements [trace.Observer].
func (r *Recorder) Observe(step trace.Step) {
	if r.offer(step) {
		return
	}
	switch step := step.(type) {
	case server.Started:
		r.endCall()
		r.beginCall(step.Call)
	case server.Finished:
		r.endCall()
		r.sumUp()
		r.call = call{}
	case server.KeyFound:
		r.call.missed = r.call.missed || step.Entry == nil
		r.touch(step.DB, step.Entry, v.Visited)
	case server.KeyStored:
		r.touch(step.DB, step.Entry, v.Added)
	case geo.Encoded:
		r.showEncoded(step)
	case server.KeyDeleted:
		r.call.keys = slices.DeleteFunc(r.call.keys, func(k *touched) bool { return k.entry == step.Entry })
	default:
		r.follow(step)
	}
	r.spend(step)
}

// spend stops watching once a recording has had its share of steps, so that a bulk load runs at full speed.
func (r *Recorder) spend(step trace.Step) {
	switch step.(type) {
	case listpack.Scanned, listpack.Compared:
		r.spent++
	default:
		if c := r.call.command; c != nil && !tallied(c) {
			r.spent += stepCost
		}
	}
	if r.spent > maxWatched*stepCost && r.call.command != nil {
		r.recording.CutShort = true
		r.Server.Trace.Mute(true)
	}
}

// tallied reports whether a command is one whose elements are all counted, to set beside an estimate.
func tallied(c *server.Command) bool { return c.Group == "hyperloglog" || c.Group == "bf" }

func (r *Recorder) shoot(f *v.Frame, draw func(*v.Frame), minor bool) {
	draw(f)
	r.shots = append(r.shots, shot{f, minor})
}

func (r *Recorder) follow(step trace.Step) {
	if m, ok := dictview.Read(step); ok {
		for id := range r.Server.Space.DBs {
			if db := (keyspaceview.Database{Server: r.Server, ID: id}); db.Holds(m.Dict) {
				r.followKeyspace(db, m)
				return
			}
		}
	}
	for _, k := range slices.Backward(r.call.keys) {
		if k.Follow(step, k.show) {
			return
		}
	}
}

func (r *Recorder) followKeyspace(db keyspaceview.Database, m dictview.Moment) {
	pinned := r.Pin.View == Keyspace
	if r.call.command == nil && !(pinned && m.Rehashes()) || r.Pin.Key != nil && !pinned && !bytes.Equal(m.Key, r.Pin.Key) {
		return
	}
	inKeys := m.Dict == r.Server.Space.DBs[db.ID].Keys
	major := pinned || inKeys && (m.BeginsResize() || m.Tone == v.Removed) || !inKeys && m.Tone == v.Added
	scene := db.Scene(m)
	if !major && (r.values.drawn > 0 || !inKeys && m.Tone == v.Visited && !m.Found()) {
		scene.Draw = nil
	}
	if r.keyspace.admit(scene) {
		r.shoot(v.NewFrame(Keyspace, r.Width), scene.Draw, !major)
		if r.values.drawn == 0 && !m.Rehashes() {
			r.recording.DB, r.recording.Key = db.ID, bytes.Clone(m.Key)
		}
	}
}

func (r *Recorder) story(db int, e *keyspace.Entry, wanted ...string) valueview.Story {
	return valueview.Story{Key: e.Key.Bytes(), Value: &e.Value, Wanted: wanted, Truth: r.tallies.Find(db, e.Key.Bytes())}
}

// touch notes that the running command has come to a key.
func (r *Recorder) touch(db int, e *keyspace.Entry, tone v.Tone) {
	c := &r.call
	if e == nil || c.command == nil || r.Pin.Key != nil && r.Pin.View != Keyspace && !e.Key.Equal(r.Pin.Key) {
		return
	}
	var k *touched
	if i := slices.IndexFunc(c.keys, func(k *touched) bool { return k.entry == e }); i >= 0 {
		k = c.keys[i]
		c.keys = slices.Delete(c.keys, i, i+1)
	} else {
		k = &touched{recorder: r, db: db, entry: e}
		c.keys = c.keys[max(len(c.keys)+1-maxKeys, 0):]
	}
	if k.tone != v.Added || tone == v.Added {
		if tone == v.Added && tallied(c.command) {
			r.tallies.Start(db, e.Key.Bytes())
		}
		k.Story = r.story(db, e, r.Pin.View, c.view())
		k.tone = tone
	}
	c.keys = append(c.keys, k)
}
