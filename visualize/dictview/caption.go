package dictview

import (
	"github.com/redglass/redglass/engine/dict"
	v "github.com/redglass/redglass/visualize"
)

// Tell sets the caption.
func (m Moment) Tell(f *v.Frame) {
	key, bucket := v.Data(m.Key), m.Buckets[m.Side]
	say := func(id string, args ...any) { f.Tell(m.Tone, id, args...) }
	either := func(first bool, a, b string) string {
		if first {
			return a
		}
		return b
	}
	switch s := m.step.(type) {
	case dict.Hashed:
		id := either(!m.Dict.Rehashing(), "dict.hashed", either(s.Side == 0, "dict.hashed-old", "dict.hashed-new"))
		say(id, key, m.maskBits(s.Side), bucket)
	case dict.Compared:
		say(either(s.Match, "dict.found", "dict.differs"), key, s.Depth+1, bucket)
	case dict.Missed:
		say(either(m.Dict.Rehashing(), "dict.missed-both", "dict.missed"), key, bucket)
	case dict.Inserted:
		say(either(s.Side == 1, "dict.inserted-new", "dict.inserted"), key, bucket)
	case dict.Unlinking:
		say("dict.unlinking", key, bucket)
	case dict.Unlinked:
		f.Tell(v.Removed, "dict.unlinked", key, m.Dict.Len())
	case dict.ResizeBegun:
		id := either(s.To < s.From, "dict.shrinks", either(m.Dict.Len() >= s.From, "dict.grows", "dict.reserves"))
		say(id, m.Dict.Len(), s.From, s.To)
	case dict.BucketPicked:
		say("dict.picked", bucket)
	case dict.EntryMoved:
		extra := m.maskBits(1) - m.maskBits(0)
		say(either(extra > 0, "dict.moved-up", "dict.moved-down"), key, s.From, bucket, max(extra, -extra))
	case dict.GaveUp:
		say("dict.gave-up")
	case dict.ResizeEnded:
		say("dict.resized", m.size(0))
	case dict.Scanned:
		say(either(m.Dict.Rehashing(), "dict.scanned-both", either(s.Next == 0, "dict.scanned-last", "dict.scanned")),
			bucket, s.Side, s.Next)
	default:
		_, left := m.Dict.Table(0)
		say(either(m.Dict.Rehashing(), "dict.still-rehashing", "dict.still"), m.Dict.Len(), m.size(0), left)
	}
}
