package sets

import (
	"cmp"
	"iter"
	"math"
	"slices"

	"github.com/redglass/redglass/engine/commands/combining"
	"github.com/redglass/redglass/engine/intset"
	"github.com/redglass/redglass/engine/listpack"
	"github.com/redglass/redglass/engine/object"
	"github.com/redglass/redglass/engine/resp"
	"github.com/redglass/redglass/engine/server"
)

const (
	errNumkeys     = resp.Error("ERR numkeys should be greater than 0")
	errTooManyKeys = resp.Error("ERR Number of keys can't be greater than number of args")
)

// An operation makes a new set out of others, among which a missing key is nil.
type operation func(env *object.Env, sets []*object.Set) *object.Set

func readSets(c *server.Call, keys [][]byte) (sets []*object.Set, err error) {
	sets = make([]*object.Set, len(keys))
	for i, key := range keys {
		if sets[i], err = readSet(c, key); err != nil {
			return nil, err
		}
	}
	return sets, nil
}

func collect(into *object.Set, members iter.Seq[listpack.Value]) *object.Set {
	var scratch listpack.Scratch
	for member := range members {
		into.AddValue(member, &scratch)
	}
	return into
}

// filter yields the members of the first set that are in all the others or, if within is false, in none of them.
func filter(sets []*object.Set, within bool) iter.Seq[listpack.Value] {
	return func(yield func(listpack.Value) bool) {
		var scratch listpack.Scratch
		for member := range sets[0].All() {
			fails := func(other *object.Set) bool {
				return (other == sets[0] || other.ContainsValue(member, &scratch)) != within
			}
			if !slices.ContainsFunc(sets[1:], fails) && !yield(member) {
				return
			}
		}
	}
}

// shared yields the intersection. It walks the smallest set, and tries the others from the likeliest to say no.
func shared(sets []*object.Set) iter.Seq[listpack.Value] {
	slices.SortStableFunc(sets, func(a, b *object.Set) int { return cmp.Compare(a.Len(), b.Len()) })
	return filter(sets, true)
}

func intersection(env *object.Env, sets []*object.Set) *object.Set {
	common := shared(sets)
	members := slices.AppendSeq(make([]listpack.Value, 0, min(sets[0].Len(), env.Limits.SetIntsetEntries)), common)
	var scratch listpack.Scratch
	isText := func(member listpack.Value) bool { return !listpack.ValueOf(member.Bytes(&scratch)).IsInt() }
	integers := sets[0].Len() > 0 && sets[0].Intset() != nil ||
		len(members) <= env.Limits.SetIntsetEntries && !slices.ContainsFunc(members, isText)
	if integers {
		return collect(object.SetOfIntset(env, intset.New()), slices.Values(members))
	}
	return collect(object.NewSet(env, len(members), false), slices.Values(members))
}

func union(env *object.Env, sets []*object.Set) *object.Set {
	result := object.NewSet(env, 0, true)
	for _, set := range sets {
		collect(result, set.All())
	}
	return result
}

// difference either tries each member of the first set against the others, or copies it and strikes out theirs,
// whichever looks like less work.
func difference(env *object.Env, sets []*object.Set) *object.Set {
	result, tries, strikes := object.NewSet(env, 0, true), 0, 0
	for _, set := range sets {
		if set != nil {
			tries, strikes = tries+sets[0].Len(), strikes+set.Len()
		}
	}
	if tries/2 <= strikes {
		return collect(result, filter(sets, false))
	}
	collect(result, sets[0].All())
	var scratch listpack.Scratch
	for _, set := range sets[1:] {
		for member := range set.All() {
			result.Remove(member.Bytes(&scratch))
		}
	}
	return result
}

func replying(op operation) func(*server.Call) error {
	return func(c *server.Call) error {
		sets, err := readSets(c, c.Args[1:])
		if err != nil {
			return err
		}
		return replySet(c, op(c.Server.Env, sets))
	}
}

func storing(op operation) func(*server.Call) error {
	return func(c *server.Call) error {
		sets, err := readSets(c, c.Args[2:])
		if err != nil {
			return err
		}
		return combining.Store(c, c.Args[1], object.FromSet(op(c.Server.Env, sets)), server.SetEvents, c.Command.Name)
	}
}

func sinter(c *server.Call) error {
	sets, err := readSets(c, c.Args[1:])
	if err != nil {
		return err
	}
	mark, count := c.Reply.Begin(), 0
	for member := range shared(sets) {
		replyMember(c, member)
		count++
	}
	c.Reply.EndSet(mark, count)
	return nil
}

func sintercard(c *server.Call) error {
	numkeys, err := c.IntBetween(1, 1, math.MaxInt64, errNumkeys)
	if err != nil {
		return err
	}
	if numkeys > int64(len(c.Args)-2) {
		return errTooManyKeys
	}
	limit, err := combining.Limit(c, 2+int(numkeys))
	if err != nil {
		return err
	}
	sets, err := readSets(c, c.Args[2:2+numkeys])
	if err != nil {
		return err
	}
	return combining.ReplyCount(c, shared(sets), limit)
}
