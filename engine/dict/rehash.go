package dict

import "math/bits"

const (
	// MinBuckets is the size of a new table.
	MinBuckets = 4
	// MinFillPercent is the load under which a table is worth shrinking.
	MinFillPercent = 10
	// ForcedLoad is the load beyond which a table grows even while resizing is avoided.
	ForcedLoad = 5
	// EmptyVisits is how many empty buckets a rehash step may pass before it gives up.
	EmptyVisits = 10
)

// Rehashing reports whether a resize is under way.
func (d *Dict[V]) Rehashing() bool { return d.tables[1].buckets != nil }

// Reserve starts a resize that makes room for n keys, unless there is room or a resize already.
func (d *Dict[V]) Reserve(n int) {
	if n > len(d.tables[0].buckets) {
		d.resize(n)
	}
}

// ShrinkIfSparse starts a resize to the smallest table that holds the keys, if the table is under a tenth full.
func (d *Dict[V]) ShrinkIfSparse() {
	if d.Buckets() > MinBuckets && d.Len()*100 < d.Buckets()*MinFillPercent && !d.env.AvoidResize {
		d.resize(d.Len())
	}
}

func (d *Dict[V]) growIfFull() {
	t := &d.tables[0]
	if t.used < len(t.buckets) || d.env.AvoidResize && t.buckets != nil && t.used/len(t.buckets) <= ForcedLoad {
		return
	}
	d.resize(t.used + 1)
}

func (d *Dict[V]) resize(keys int) {
	size := 1 << bits.Len(uint(max(keys, MinBuckets)-1))
	from := len(d.tables[0].buckets)
	if d.Rehashing() || size == from {
		return
	}
	if from == 0 {
		d.tables[0].buckets = make([]*Entry[V], size)
		return
	}
	d.tables[1].buckets, d.rehashIndex = make([]*Entry[V], size), 0
	if d.env.Trace.On() {
		d.env.Trace.Emit(ResizeBegun{d, from, size})
	}
}

func (d *Dict[V]) stepRehash() {
	if d.tables[1].buckets != nil {
		d.Rehash(1)
	}
}

// Rehash moves up to n buckets to the new table, if a resize is under way.
func (d *Dict[V]) Rehash(n int) {
	if !d.Rehashing() || d.pauses > 0 || d.resizeCanWait() {
		return
	}
	old := &d.tables[0]
	for visitsLeft := n * EmptyVisits; n > 0 && old.used > 0; d.rehashIndex++ {
		if old.buckets[d.rehashIndex] != nil {
			d.moveBucket()
			n--
		} else if visitsLeft--; visitsLeft == 0 {
			d.rehashIndex++
			if d.env.Trace.On() {
				d.env.Trace.Emit(GaveUp{d})
			}
			return
		}
	}
	if old.used == 0 {
		d.tables, d.rehashIndex = [2]table[V]{d.tables[1]}, 0
		if d.env.Trace.On() {
			d.env.Trace.Emit(ResizeEnded{d})
		}
	}
}

func (d *Dict[V]) resizeCanWait() bool {
	a, b := len(d.tables[0].buckets), len(d.tables[1].buckets)
	return d.env.AvoidResize && max(a, b)/min(a, b) < ForcedLoad
}

func (d *Dict[V]) moveBucket() {
	old, fresh, traced := &d.tables[0], &d.tables[1], d.env.Trace.On()
	if traced {
		d.env.Trace.Emit(BucketPicked{d.place(0, d.rehashIndex, 0)})
	}
	for head := &old.buckets[d.rehashIndex]; *head != nil; {
		e := *head
		*head = e.next
		old.used--
		hash := d.env.Seed.Hash(e.Key.Bytes())
		fresh.push(fresh.bucketOf(hash), e)
		if traced {
			d.env.Trace.Emit(EntryMoved{d.place(1, fresh.bucketOf(hash), 0), e.Key.Bytes(), hash, d.rehashIndex})
		}
	}
}
