// Package digest fingerprints data as DEBUG DIGEST does, so that two servers can be compared whatever their encodings.
//
// Parts whose order matters are mixed in one after another. Parts whose order does not are combined by XOR.
package digest

import (
	"crypto/sha1"
	"crypto/subtle"
	"encoding/binary"
	"encoding/hex"
	"fmt"

	"github.com/redglass/redglass/engine/keyspace"
	"github.com/redglass/redglass/engine/listpack"
	"github.com/redglass/redglass/engine/number"
	"github.com/redglass/redglass/engine/object"
	"github.com/redglass/redglass/engine/stream"
)

// A Sum is a fingerprint. That of no data is all zeros.
type Sum [sha1.Size]byte

func (s Sum) String() string { return hex.EncodeToString(s[:]) }

func (s *Sum) xor(part []byte) {
	hash := sha1.Sum(part)
	subtle.XORBytes(s[:], s[:], hash[:])
}

func (s *Sum) mix(part []byte) {
	s.xor(part)
	*s = sha1.Sum(s[:])
}

func (s *Sum) mixInt(n int) { s.mix(binary.BigEndian.AppendUint32(nil, uint32(n))) }

func (s *Sum) mixValue(v listpack.Value) { s.mix(v.AppendTo(nil)) }

// Of returns the fingerprint of all databases. It changes nothing.
func Of(space *keyspace.Space) (all Sum) {
	for id, db := range space.DBs {
		if db.Keys.Len() > 0 {
			all.mixInt(id)
		}
		for e := range db.Keys.All() {
			var one Sum
			one.mix(e.Key.Bytes())
			one.mixEntry(e)
			all.xor(one[:])
		}
	}
	return all
}

// OfValue returns the fingerprint of one key's value, and of whether it has a deadline.
func OfValue(e *keyspace.Entry) (sum Sum) {
	sum.mixEntry(e)
	return sum
}

func (s *Sum) mixEntry(e *keyspace.Entry) {
	value := &e.Value
	redisType := [...]int{
		object.TypeString: 0, object.TypeList: 1, object.TypeSet: 2, object.TypeZSet: 3, object.TypeHash: 4,
		object.TypeBloom: 5, object.TypeStream: 6,
	}
	s.mixInt(redisType[value.Type()])
	switch value.Type() {
	case object.TypeString:
		s.mix(value.Bytes(new(object.Digits)))
	case object.TypeList:
		for element := range value.List().All {
			s.mixValue(element)
		}
	case object.TypeSet:
		for member := range value.Set().All() {
			s.xor(member.AppendTo(nil))
		}
	case object.TypeZSet:
		s.mixZSet(value.ZSet())
	case object.TypeHash:
		s.mixHash(value.Hash())
	case object.TypeStream:
		s.mixStream(value.Stream())
	case object.TypeBloom:
		s.mix(value.Bloom().Encode(nil))
	}
	if keyspace.IsVolatile(e) {
		s.xor([]byte("!!expire!!"))
	}
}

func (s *Sum) mixZSet(z *object.ZSet) {
	for element := range z.All() {
		var pair Sum
		pair.mixValue(element.Member)
		pair.mix(number.AppendShortFloat(nil, element.Score))
		s.xor(pair[:])
	}
}

func (s *Sum) mixHash(h *object.Hash) {
	for field := range h.All {
		var pair Sum
		pair.mixValue(field.Name)
		pair.mixValue(field.Value)
		if field.Deadline != 0 {
			pair.xor([]byte("!!hexpire!!"))
		}
		s.xor(pair[:])
	}
}

func (s *Sum) mixStream(log *stream.Stream) {
	for entry := range log.Range(stream.ID{}, stream.MaxID()) {
		s.mix(fmt.Appendf(nil, "%d.%d", entry.ID.Ms, entry.ID.Seq))
		for field, value := range entry.Pairs() {
			s.mixValue(field)
			s.mixValue(value)
		}
	}
}
