// Package keyspaceview draws a database: the key table, the expiry table beside it, and the way from one key's entry
// through its object header to its value.
package keyspaceview

import (
	"math"
	"strconv"

	"github.com/redglass/redglass/engine/dict"
	"github.com/redglass/redglass/engine/keyspace"
	"github.com/redglass/redglass/engine/object"
	"github.com/redglass/redglass/engine/server"
	v "github.com/redglass/redglass/visualize"
	"github.com/redglass/redglass/visualize/dictview"
)

// Name is the name of the picture, whose frames are of the dict view.
const Name = "keyspace"

const (
	// sideWidth is for the object header and the expiry table.
	sideWidth     = 324
	expiresPrefix = "expires-"
)

// A Database is one database of a server.
type Database struct {
	Server *server.Server
	ID     int
}

func (d Database) db() *keyspace.DB { return d.Server.Space.DBs[d.ID] }

// Holds reports whether table is one of the database's two.
func (d Database) Holds(table dict.View) bool { return table == d.db().Keys || table == d.db().Expires }

// Still draws the database at rest. If it holds key, that stands out in the given tone.
func (d Database) Still(f *v.Frame, key []byte, tone v.Tone) {
	db := d.db()
	keys, expires := dictview.AtRest(db.Keys), dictview.AtRest(db.Expires)
	f.Tell(v.Plain, "keyspace.still", db.Keys.Len(), db.Expires.Len())
	if db.Keys.Len() == 0 {
		f.Tell(v.Plain, "keyspace.empty")
	}
	if e := db.Keys.Peek(key); key != nil && e != nil {
		keys, expires = dictview.Holding(db.Keys, key, tone), dictview.Holding(db.Expires, key, tone)
		f.Tell(tone, "keyspace.key", v.Data(key), e.Value.Type().String(), d.lifetime(key))
	}
	d.draw(f, keys, expires, keys)
}

// Scene returns the scene of a moment in either table.
func (d Database) Scene(m dictview.Moment) v.Scene {
	scene := m.Scene(func(f *v.Frame) {
		if db := d.db(); m.Dict == db.Keys {
			d.draw(f, m, dictview.AtRest(db.Expires), m)
		} else {
			d.draw(f, dictview.Holding(db.Keys, m.Key, v.Plain), m, m)
		}
	})
	if draw := scene.Draw; m.Dict == d.db().Expires {
		scene.Draw = func(f *v.Frame) {
			draw(f)
			f.Tell(f.Tone, "keyspace.in-expires", f.Caption)
		}
	}
	return scene
}

// draw shows both tables, unless the one that the action is in needs all the room for its rehash.
func (d Database) draw(f *v.Frame, inKeys, inExpires, active dictview.Moment) {
	f.View, f.Subject, f.Title = dictview.Name, v.Literal("db ", d.ID), v.Say("title.keyspace")
	keys := dictview.Board{Moment: inKeys, Name: "dict.", Values: d.summary, Rows: dictview.FullRows}
	expires := dictview.Board{Moment: inExpires, Name: "expires.", Prefix: expiresPrefix, Values: d.lifetime, Rows: dictview.HalfRows}
	area := f.Row(0, 0)
	switch {
	case active.Dict.Rehashing() && active.Dict == inExpires.Dict:
		expires.Rows = dictview.FullRows
		expires.Draw(f, area)
	case active.Dict.Rehashing():
		keys.Draw(f, area)
	case f.Narrow():
		keys.Rows = dictview.HalfRows
		keys.Draw(f, area)
		d.drawObject(f, f.Row(14, 0), active.Key)
		if inExpires.Key != nil {
			expires.Draw(f, f.Row(14, 0))
		}
	default:
		side := v.R(area.Right()-sideWidth, area.Y, sideWidth, 0)
		area.W -= sideWidth + 16
		keys.Draw(f, area)
		d.drawObject(f, side, active.Key)
		if side.Y += 116; inExpires.Dict.Rehashing() {
			f.Note("expires-hint", v.R(side.X, side.Y, side.W, v.NoteHeight(2)), v.Say("keyspace.expires-rehashing", inExpires.Dict.Len()))
		} else {
			expires.Draw(f, side)
		}
	}
	active.Arithmetic(f)
	keys.Pager(f)
}

// drawObject shows the header that key's entry points to, and under it the value.
func (d Database) drawObject(f *v.Frame, r v.Rect, key []byte) {
	const height = 100
	e := d.db().Keys.Peek(key)
	if key == nil || e == nil || e.Value.IsZero() {
		f.Note("object-hint", v.R(r.X, r.Y, r.W, height), v.Say("keyspace.hint")).With(v.Muted | v.Dashed)
		return
	}
	o := &e.Value
	f.Heading("object", v.R(r.X, r.Y, r.W, 18), v.Say("keyspace.object", v.Data(key)))
	cell := v.R(r.X, r.Y+22, 0, 38)
	field := func(name string, width int, text string) *v.Shape {
		cell.X, cell.W = cell.Right(), width
		return f.Cell("object-"+name, cell, v.Literal(text)).Over(v.Literal(name)).With(v.Small)
	}
	field("type", 66, o.Type().String()).Explained("keyspace.type")
	field("encoding", 74, o.Encoding()).Explained("keyspace.encoding")
	if meter := d.Server.Usage; meter.LFU {
		field("lfu", 74, strconv.Itoa(meter.Count(o.Stamp))).Explained("keyspace.lfu", meter.Count(o.Stamp))
	} else {
		field("lru", 74, strconv.Itoa(int(o.Stamp))).Explained("keyspace.lru", meter.IdleSeconds(o.Stamp))
	}
	references := 1
	if o.Type() == object.TypeString && o.IsShared() {
		references = math.MaxInt32
	}
	field("refcount", 74, strconv.Itoa(references)).Explained("sds.references-detail", int64(references))
	field("ptr", 36, "•")
	value := v.R(r.X, r.Y+height-26, sideWidth, 26)
	f.Arrow("object-link", cell.South(), v.P(cell.Centre().X, value.Y))
	f.Box("object-value", value, v.Say("keyspace.value", content(o), o.Footprint())).With(v.Small | v.Muted)
}

func content(o *object.Object) v.Phrase {
	if o.Type() == object.TypeString {
		return v.Literal(v.Quoted(o.Bytes(new(object.Digits))))
	}
	return v.Say("keyspace.elements", o.Collection().Len())
}

func (d Database) summary(key []byte) v.Phrase {
	e := d.db().Keys.Peek(key)
	if e == nil || e.Value.IsZero() {
		return v.Phrase{}
	}
	return v.Literal(e.Value.Type().String(), " · ", e.Value.Encoding())
}

func (d Database) lifetime(key []byte) v.Phrase {
	timer := d.db().Expires.Peek(key)
	switch {
	case timer == nil:
		return v.Say("keyspace.forever")
	case timer.Value == 0: // just being added
		return v.Phrase{}
	case timer.Value < d.Server.Now():
		return v.Say("keyspace.overdue")
	}
	return v.Say("keyspace.expires", (timer.Value-d.Server.Now()+500)/1000)
}
