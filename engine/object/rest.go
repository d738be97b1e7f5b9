package object

import (
	"github.com/redglass/redglass/engine/dict"
	"github.com/redglass/redglass/engine/quicklist"
)

// Most collections are tiny, so each is only three words: its listpack, and a pointer to the rest of its fields.
// The small values of a node all share one rest for each encoding. So a change of encoding replaces the rest.
type (
	listRest struct {
		env   *Env
		quick *quicklist.Quicklist
	}
	hashRest struct {
		env *Env
		// extra is nil for a plain listpack, and empty for a listpackex.
		extra *hashTable
	}
	setRest struct {
		env      *Env
		isIntset bool
		table    *dict.Dict[struct{}]
		reader   *dict.Reader[struct{}]
	}
	zsetRest struct {
		env   *Env
		large *sortedPair
	}
)

type smallRests struct {
	list            listRest
	hash, timedHash hashRest
	intset, set     setRest
	zset            zsetRest
}

func smallRestsOf(env *Env) smallRests {
	return smallRests{
		list: listRest{env: env}, zset: zsetRest{env: env},
		hash: hashRest{env: env}, timedHash: hashRest{env, new(hashTable)},
		set: setRest{env: env}, intset: setRest{env: env, isIntset: true},
	}
}
