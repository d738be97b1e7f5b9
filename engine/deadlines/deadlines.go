// Package deadlines keeps names in the order in which they fall due.
//
// It serves per-field expiry twice: for the fields of a large hash, and for the hashes of a database. Redis 7.4 uses a
// radix tree of time buckets for both. This is a table beside a skiplist, which no view draws, so it emits no steps.
package deadlines

import (
	"errors"
	"iter"

	"github.com/redglass/redglass/engine/dict"
	"github.com/redglass/redglass/engine/sds"
	"github.com/redglass/redglass/engine/skiplist"
)

// Max is the latest deadline, in Unix milliseconds. A skiplist's score holds it exactly.
const Max = 1<<48 - 1

// An Index maps names to deadlines from 1 to Max. A nil Index is empty, and may be read and deleted from.
type Index struct {
	env   dict.Env
	names *dict.Dict[*skiplist.Node]
	order *skiplist.List
}

// New returns an empty Index that uses env's seed and random source.
func New(env *dict.Env) *Index {
	x := &Index{env: dict.Env{Seed: env.Seed, Rand: env.Rand}, order: skiplist.New(env.Rand, nil)}
	x.names = dict.New[*skiplist.Node](&x.env)
	return x
}

// Len returns the number of names.
func (x *Index) Len() int {
	if x == nil {
		return 0
	}
	return x.order.Len()
}

// Get returns the deadline of name, or 0.
func (x *Index) Get(name []byte) int64 {
	if x.Len() == 0 {
		return 0
	}
	if e := x.names.Peek(name); e != nil {
		return int64(e.Value.Score())
	}
	return 0
}

// Set gives name a deadline, and shares its bytes.
func (x *Index) Set(name sds.String, deadline int64) {
	if e, added := x.names.PutShared(name); added {
		e.Value = x.order.Insert(float64(deadline), name)
	} else if e.Value.Score() != float64(deadline) {
		e.Value = x.order.Rescore(e.Value, float64(deadline))
	}
}

// Delete forgets name.
func (x *Index) Delete(name []byte) {
	if x.Len() == 0 {
		return
	}
	if e := x.names.Delete(name); e != nil {
		x.order.Delete(e.Value)
		x.names.ShrinkIfSparse()
	}
}

// Earliest returns the name that is due first and its deadline, which is 0 if there is none.
func (x *Index) Earliest() (name []byte, deadline int64) {
	for name, deadline := range x.All() {
		return name, deadline
	}
	return nil, 0
}

// All yields the names from the earliest deadline on.
func (x *Index) All() iter.Seq2[[]byte, int64] {
	return func(yield func([]byte, int64) bool) {
		if x == nil {
			return
		}
		for n := x.order.Head().Next(0); n != nil && yield(n.Member().Bytes(), int64(n.Score())); n = n.Next(0) {
		}
	}
}

// Check returns an error if the table and the order disagree.
func (x *Index) Check() error {
	if x == nil {
		return nil
	}
	if x.names.Len() != x.order.Len() {
		return errors.New("deadlines: the table and the order differ in length")
	}
	return errors.Join(x.names.Check(), x.order.Check())
}
