package recorder

import (
	"bytes"
	"slices"
	"strings"

	"github.com/redglass/redglass/engine/geo"
	"github.com/redglass/redglass/engine/keyspace"
	"github.com/redglass/redglass/engine/object"
	"github.com/redglass/redglass/engine/server"
	v "github.com/redglass/redglass/visualize"
	"github.com/redglass/redglass/visualize/geoview"
	"github.com/redglass/redglass/visualize/keyspaceview"
	"github.com/redglass/redglass/visualize/valueview"
)

// A call is the running command. A transaction or a script is followed as the commands inside it.
type call struct {
	command *server.Command
	db      int
	// changes and failures are the server's and the command's counts when it began.
	changes, failures int64
	keys              []*touched
	missed            bool     // a key that it looked for
	args              [][]byte // good only while the command runs

	// omitted is the latest scene that got no frame, and last is the latest key, of this call or one before it.
	omitted v.Scene
	last    *touched
}

// touched is a key that the command has come to.
type touched struct {
	valueview.Story
	recorder *Recorder
	db       int
	entry    *keyspace.Entry
	tone     v.Tone // Added if the command stored it
	stepped  bool
}

// view returns the picture that the command's family is about, where that is not the value's usual one.
func (c *call) view() string {
	if c.command.Group == "hyperloglog" {
		return "hll"
	}
	return c.command.Group
}

// aboutKeys reports whether the command works on keys whatever they hold.
func (c *call) aboutKeys() bool {
	name, _, _ := strings.Cut(c.command.Name, "|")
	return c.command.Group == "generic" && !slices.Contains([]string{"object", "sort", "sort_ro", "dump", "restore"}, name)
}

func (r *Recorder) beginCall(c *server.Call) {
	r.call = call{
		command: c.Command, args: c.Args, db: c.Client.DB, last: r.call.last,
		changes: r.Server.Changes, failures: c.Command.Stats.Failed,
	}
	if r.recording.Command == nil {
		r.recording.Command = c.Command
	}
}

func (k *touched) show(scene v.Scene) {
	r := k.recorder
	if r.Pin.View == Keyspace {
		return
	}
	k.stepped, r.call.last = k.stepped || scene.Draw != nil, k
	if r.values.admit(scene) {
		k.shoot(scene.Draw)
	} else if scene.Draw != nil {
		r.call.omitted = scene
	}
}

func (k *touched) shoot(draw func(*v.Frame)) {
	r := k.recorder
	r.shoot(k.Frame(r.Width), draw, false)
	r.recording.DB, r.recording.Key = k.db, bytes.Clone(k.Key)
}

// showEncoded shows a step of GEOADD that comes before it has looked up its key.
func (r *Recorder) showEncoded(step geo.Encoded) {
	key, scene := r.call.args[1], geoview.Encoded(step)
	if r.Pin.View == Keyspace || r.Pin.Key != nil && !bytes.Equal(r.Pin.Key, key) || !r.values.admit(scene) {
		return
	}
	f := v.NewFrame(geoview.Name, r.Width)
	f.Subject, f.Title = v.Literal(v.Data(key)), v.Say("title.geo")
	r.shoot(f, scene.Draw, false)
}

// endCall shows the keys that the command used without any step in their structures.
func (r *Recorder) endCall() {
	c := &r.call
	if c.command == nil {
		return
	}
	changed := r.Server.Changes != c.changes
	if c.aboutKeys() || r.Pin.View == Keyspace || len(c.keys) == 0 {
		r.endInKeyspace(changed)
		return
	}
	led := slices.ContainsFunc(c.keys, func(k *touched) bool { return k.stepped || k.tone == v.Added })
	for _, k := range c.keys {
		switch {
		case !k.stepped && led && k.tone != v.Added: // a source, which would only put off the result
		case !k.stepped:
			k.show(v.Scene{Weight: v.Notable, Draw: func(f *v.Frame) { k.still(f, changed) }})
		case changed:
			k.show(k.Overwritten())
		}
	}
}

func readsDatabase(command string) bool {
	return slices.Contains([]string{"keys", "scan", "randomkey", "dbsize", "flushdb", "flushall", "swapdb"}, command)
}

// endInKeyspace shows the entry that the command ended at, or else the database if the command used that with no step.
func (r *Recorder) endInKeyspace(changed bool) {
	c := &r.call
	db, tone := keyspaceview.Database{Server: r.Server, ID: c.db}, v.Visited
	var key []byte
	if len(c.keys) > 0 {
		k := c.keys[len(c.keys)-1]
		db.ID, key = k.db, k.Key
	} else if r.keyspace.drawn+r.values.drawn > 0 || r.Pin.Key != nil || !c.missed && !readsDatabase(c.command.Name) {
		return
	}
	if changed {
		tone = v.Changed
	}
	scene := v.Scene{Weight: v.Notable, Draw: func(f *v.Frame) { db.Still(f, key, tone) }}
	if r.keyspace.admit(scene) {
		r.shoot(v.NewFrame(Keyspace, r.Width), scene.Draw, false)
		r.recording.DB, r.recording.Key = db.ID, bytes.Clone(key)
	}
}

func (k *touched) still(f *v.Frame, changed bool) {
	c := &k.recorder.call
	tone, isString := k.tone, k.Value.Type() == object.TypeString
	switch name := c.command.Name; {
	case !changed && c.command.Stats.Failed > c.failures:
		k.Still(f, v.Plain)
		f.Tell(v.Plain, "value.refused", v.Data(k.Key), k.Value.Type().String())
	case isString && changed && tone == v.Visited && len(c.keys) == 1 && name != "getex":
		k.Still(f, v.Changed)
	case isString || tone == v.Added:
		k.Still(f, tone)
	case slices.Contains([]string{"llen", "hlen", "scard", "zcard", "xlen"}, name):
		k.Still(f, v.Plain)
		f.Tell(v.Visited, "value.counted", k.Value.Collection().Len())
	case slices.Contains([]string{"hgetall", "hkeys", "hvals", "smembers", "sunion", "sunionstore", "dump"}, name):
		k.Still(f, v.Visited)
		f.Tell(v.Visited, "value.read-all", k.Value.Collection().Len())
	default:
		k.Still(f, v.Plain)
	}
}

// sumUp ends a command whose last steps got no frames with the state that it left.
func (r *Recorder) sumUp() {
	c, summary := &r.call, "value.omitted"
	if r.recording.CutShort {
		summary = "value.cut-short"
	}
	if k := c.last; k != nil && r.values.omitted > 0 && r.Server.Space.DBs[k.db].Keys.Peek(k.Key) == k.entry {
		k.shoot(func(f *v.Frame) {
			if c.omitted.Draw != nil && c.omitted.Weight == v.Routine && r.Server.Changes == c.changes {
				c.omitted.Draw(f)
			} else {
				k.Still(f, v.Plain)
			}
			f.Tell(f.Tone, summary, r.values.omitted)
		})
	} else if omitted := r.keyspace.omitted + r.values.omitted; omitted > 0 && (r.values.drawn == 0 || r.values.omitted > 0) {
		r.shoot(v.NewFrame(Keyspace, r.Width), func(f *v.Frame) {
			keyspaceview.Database{Server: r.Server, ID: c.db}.Still(f, nil, v.Plain)
			f.Tell(v.Plain, summary, omitted)
		}, false)
	}
	r.values.omitted, r.keyspace.omitted = 0, 0
}
