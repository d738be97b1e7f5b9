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

// isFor looks first at the last byte, where keys tend to differ.
func (c *Candidate) isFor(db int, key []byte) bool {
	n := len(key)
	return len(c.Key) == n && (n == 0 || c.Key[n-1] == key[n-1]) && c.DB == db && bytes.Equal(c.Key, key)
}

// A pool holds the best candidates seen so far, worst first.
type pool []Candidate

// offer adds a candidate unless the pool is full of better ones. One that is there already gets its new score.
func (p *pool) offer(c Candidate) {
	kept, at := *p, 0
	for i := range kept {
		if kept[i].isFor(c.DB, c.Key) {
			kept = slices.Delete(kept, i, i+1)
			break
		}
	}
	for at < len(kept) && kept[at].Score < c.Score {
		at++
	}
	if len(kept) < PoolSize {
		kept = slices.Insert(kept, at, c)
	} else if at > 0 {
		copy(kept, kept[1:at])
		kept[at-1] = c
	}
	*p = kept
}

func (p *pool) takeBest() Candidate {
	last := len(*p) - 1
	best := (*p)[last]
	*p = slices.Delete(*p, last, last+1)
	return best
}
