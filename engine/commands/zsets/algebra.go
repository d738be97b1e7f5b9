package zsets

import (
	"bytes"
	"cmp"
	"iter"
	"math"
	"slices"

	"github.com/redglass/redglass/engine/commands/combining"
	"github.com/redglass/redglass/engine/listpack"
	"github.com/redglass/redglass/engine/number"
	"github.com/redglass/redglass/engine/object"
	"github.com/redglass/redglass/engine/resp"
	"github.com/redglass/redglass/engine/server"
)

const errWeight = resp.Error("ERR weight value is not a float")

// An input is a sorted set, a set whose members all score 1, or a missing key.
type input struct {
	zset   *object.ZSet
	set    *object.Set
	weight float64
}

func (in input) len() int { return in.zset.Len() + in.set.Len() }

// all yields each member, which is good until the input changes, with its score.
func (in input) all(yield func([]byte, float64) bool) {
	for e := range in.zset.All() {
		if !yield(e.Member.Bytes(scratchFor(e.Member)), e.Score) {
			return
		}
	}
	for member := range in.set.All() {
		if !yield(member.Bytes(scratchFor(member)), 1) {
			return
		}
	}
}

func scratchFor(v listpack.Value) *listpack.Scratch {
	if v.IsInt() {
		return new(listpack.Scratch)
	}
	return nil
}

func (in input) find(member []byte) (score float64, found bool) {
	if in.set != nil {
		return 1, in.set.Contains(member)
	}
	slot := in.zset.Find(member)
	return slot.Score, slot.Found
}

// A combination is the arguments of ZUNION, ZINTER, ZDIFF and their kin.
type combination struct {
	inputs     []input
	aggregate  func(total, score float64) float64
	withScores bool
}

func zeroIfNaN(f float64) float64 {
	if math.IsNaN(f) {
		return 0
	}
	return f
}

func sum(total, score float64) float64 { return zeroIfNaN(total + score) }

// least and greatest differ from min and max in that they pass over NaN and hold both zeros equal.
func least(total, score float64) float64 {
	if score < total {
		return score
	}
	return total
}

func greatest(total, score float64) float64 { return -least(-total, -score) }

// readInputs looks up "numkeys key [key ...]" from argument at.
func readInputs(c *server.Call, at int) (*combination, error) {
	numkeys, err := c.Int(at)
	switch {
	case err != nil:
		return nil, err
	case numkeys < 1:
		return nil, resp.Error("ERR at least 1 input key is needed for '" + c.Command.Name + "' command")
	case numkeys >= int64(len(c.Args)-at):
		return nil, server.ErrSyntax
	}
	inputs := make([]input, numkeys)
	for i := range inputs {
		inputs[i].weight = 1
		switch e := c.Find(c.Args[at+1+i], server.ToRead); {
		case e == nil:
		case e.Value.Type() == object.TypeZSet:
			inputs[i].zset = e.Value.ZSet()
		case e.Value.Type() == object.TypeSet:
			inputs[i].set = e.Value.Set()
		default:
			return nil, server.ErrWrongType
		}
	}
	return &combination{inputs: inputs, aggregate: sum}, nil
}

func (k *combination) readOptions(c *server.Call, at int, op operation) error {
	for ; at < len(c.Args); at++ {
		switch {
		case op.weighs && c.Is(at, "WEIGHTS") && at+len(k.inputs) < len(c.Args):
			for i := range k.inputs {
				at++
				var ok bool
				if k.inputs[i].weight, ok = number.ParseFloat(c.Args[at]); !ok {
					return errWeight
				}
			}
		case op.weighs && c.Is(at, "AGGREGATE"):
			switch at++; {
			case c.Is(at, "SUM"):
				k.aggregate = sum
			case c.Is(at, "MIN"):
				k.aggregate = least
			case c.Is(at, "MAX"):
				k.aggregate = greatest
			default:
				return server.ErrSyntax
			}
		case !op.store && c.Is(at, "WITHSCORES"):
			k.withScores = true
		default:
			return server.ErrSyntax
		}
	}
	return nil
}

// smallestFirst is also the order in which scores are added up, which shows in their last digits.
func (k *combination) smallestFirst() {
	slices.SortStableFunc(k.inputs, func(a, b input) int { return cmp.Compare(a.len(), b.len()) })
}

func (k *combination) union() iter.Seq[Addition] {
	k.smallestFirst()
	room := k.inputs[len(k.inputs)-1].len()
	result, indexOf := make([]Addition, 0, room), make(map[string]int, room)
	for _, in := range k.inputs {
		for member, score := range in.all {
			score = zeroIfNaN(score * in.weight)
			if i, seen := indexOf[string(member)]; seen {
				result[i].Score = k.aggregate(result[i].Score, score)
			} else {
				indexOf[string(member)] = len(result)
				result = append(result, Addition{score, member})
			}
		}
	}
	return slices.Values(result)
}

func (k *combination) intersection() iter.Seq[Addition] {
	k.smallestFirst()
	return func(yield func(Addition) bool) {
		for member, score := range k.inputs[0].all {
			total, found := zeroIfNaN(score*k.inputs[0].weight), true
			for i := 1; found && i < len(k.inputs); i++ {
				score, found = k.inputs[i].find(member)
				total = k.aggregate(total, float64(score*k.inputs[i].weight))
			}
			if found && !yield(Addition{total, member}) {
				return
			}
		}
	}
}

// difference strikes the other inputs out of the first, each from whichever side is smaller.
func (k *combination) difference() iter.Seq[Addition] {
	return func(yield func(Addition) bool) {
		first, struck := k.inputs[0], map[string]bool{}
		var larger []input
		for _, in := range k.inputs[1:] {
			if in.len() >= first.len() {
				larger = append(larger, in)
				continue
			}
			for member := range in.all {
				struck[string(member)] = true
			}
		}
		for member, score := range first.all {
			holds := func(in input) bool { _, found := in.find(member); return found }
			if !struck[string(member)] && !slices.ContainsFunc(larger, holds) && !yield(Addition{score, member}) {
				return
			}
		}
	}
}

// An operation is one of the commands that combine sorted sets.
type operation struct {
	combine       func(*combination) iter.Seq[Addition]
	weighs, store bool
}

func (op operation) run(c *server.Call) error {
	at := 1
	if op.store {
		at = 2
	}
	k, err := readInputs(c, at)
	if err != nil {
		return err
	}
	if err := k.readOptions(c, at+1+len(k.inputs), op); err != nil {
		return err
	}
	result := slices.SortedFunc(op.combine(k), func(a, b Addition) int {
		if a.Score != b.Score {
			return cmp.Compare(a.Score, b.Score)
		}
		return bytes.Compare(a.Member, b.Member)
	})
	if op.store {
		return Store(c, c.Args[1], result, c.Command.Name)
	}
	show := layoutFor(c, k.withScores)
	c.Reply.Array(show.items(len(result)))
	for _, a := range result {
		show.write(c, object.Element{Member: listpack.Value{Text: a.Member}, Score: a.Score})
	}
	return nil
}

// Store makes key a sorted set of distinct members, and replies with their number. It is quickest if they are in order.
func Store(c *server.Call, key []byte, elements []Addition, event string) error {
	z := object.NewZSet(c.Server.Env, len(elements), 0)
	for _, a := range slices.Backward(elements) {
		z.Insert(a.Member, a.Score)
	}
	return combining.Store(c, key, object.FromZSet(z), server.ZSetEvents, event)
}

func zintercard(c *server.Call) error {
	k, err := readInputs(c, 1)
	if err != nil {
		return err
	}
	limit, err := combining.Limit(c, 2+len(k.inputs))
	if err != nil {
		return err
	}
	return combining.ReplyCount(c, k.intersection(), limit)
}
