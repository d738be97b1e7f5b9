package eviction

import (
	"bytes"
	"slices"
)

// PoolSize is the number of candidates that are remembered between evictions.
const PoolSize = 16

// A Candidate is a key that was sampled, with its score at that time. It may since have been used or deleted.
type Candidate struct {
	DB    int
	Key   []byte
	Score int64
}

// A pool holds the best candidates seen so far, worst first.
type pool []Candidate

// offer adds a candidate unless the pool is full of better ones. One that is there already gets its new score.
func (p *pool) offer(c Candidate) {
	kept := slices.DeleteFunc(*p, func(old Candidate) bool { return old.DB == c.DB && bytes.Equal(old.Key, c.Key) })
	at := 0
	for at < len(kept) && kept[at].Score < c.Score {
		at++
	}
	if kept = slices.Insert(kept, at, c); len(kept) > PoolSize {
		kept = slices.Delete(kept, 0, 1)
	}
	*p = kept
}

func (p *pool) takeBest() Candidate {
	last := len(*p) - 1
	best := (*p)[last]
	*p = slices.Delete(*p, last, last+1)
	return best
}
