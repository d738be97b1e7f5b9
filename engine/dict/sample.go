package dict

// fairSampleSize is how many entries FairRandom chooses among.
const fairSampleSize = 15

// Random returns an entry of a random non-empty bucket, or nil if there is none. Keys in short chains are favoured.
func (d *Dict[V]) Random() *Entry[V] {
	if d.Len() == 0 {
		return nil
	}
	d.stepRehash()
	var chosen *Entry[V]
	for chosen == nil {
		bucket := d.rehashIndex + d.env.Rand.IntN(d.Buckets()-d.rehashIndex)
		if first := d.tables[0].buckets; bucket < len(first) {
			chosen = first[bucket]
		} else {
			chosen = d.tables[1].buckets[bucket-len(first)]
		}
	}
	for range d.env.Rand.IntN(chosen.chainLen()) {
		chosen = chosen.next
	}
	return chosen
}

// FairRandom returns a random entry, or nil, with far less bias towards short chains than Random has.
func (d *Dict[V]) FairRandom() *Entry[V] {
	var room [fairSampleSize]*Entry[V]
	sample := d.Sample(room[:0], fairSampleSize)
	if len(sample) == 0 {
		return d.Random()
	}
	return sample[d.env.Rand.IntN(len(sample))]
}

// Sample fills the empty slice into with up to n entries from a run of neighbouring buckets.
// Its work is bounded, so it may find fewer, and it may find one twice.
func (d *Dict[V]) Sample(into []*Entry[V], n int) []*Entry[V] {
	n = min(n, d.Len())
	if n == 0 {
		return into
	}
	d.Rehash(n)
	size := max(len(d.tables[0].buckets), len(d.tables[1].buckets))
	bucket, seen, emptyRun := d.env.Rand.IntN(size), 0, 0
	for range n * EmptyVisits {
		if bucket < d.rehashIndex && bucket >= len(d.tables[1].buckets) {
			bucket = d.rehashIndex // neither table has anything before here
		}
		seenBefore := seen
		for side := range d.tables {
			if buckets := d.tables[side].buckets; bucket < len(buckets) {
				into, seen = d.sampleChain(buckets[bucket], into, n, seen)
			}
		}
		if seen >= n {
			break
		}
		if emptyRun++; seen > seenBefore {
			emptyRun = 0
		} else if emptyRun > max(n, 4) {
			bucket, emptyRun = d.env.Rand.IntN(size), 0
		}
		bucket = (bucket + 1) & (size - 1)
	}
	return into
}

// sampleChain keeps a reservoir, so that the end of a long chain has its chance too.
func (d *Dict[V]) sampleChain(e *Entry[V], into []*Entry[V], n, seen int) ([]*Entry[V], int) {
	for ; e != nil; e = e.next {
		seen++
		if len(into) < n {
			into = append(into, e)
		} else if slot := d.env.Rand.IntN(seen); slot < n {
			into[slot] = e
		}
	}
	return into, seen
}

func (e *Entry[V]) chainLen() (n int) {
	for ; e != nil; e = e.next {
		n++
	}
	return n
}
