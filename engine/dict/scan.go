package dict

import (
	"iter"
	"math/bits"
)

// All yields every entry in bucket order. The loop may delete the entry that it was just given.
func (d *Dict[V]) All() iter.Seq[*Entry[V]] {
	return func(yield func(*Entry[V]) bool) {
		d.pauses++
		defer func() { d.pauses-- }()
		for side := range d.tables {
			for _, e := range d.tables[side].buckets {
				for e != nil {
					next := e.next
					if !yield(e) {
						return
					}
					e = next
				}
			}
		}
	}
}

// Scan visits the bucket at cursor and returns the next cursor, which is 0 again after the last bucket.
// visit may delete the entry that it was given.
//
// A key that is present throughout is visited at least once, whatever resizes happen between calls. The cursor counts
// with its bits reversed, and doubling a table splits a bucket into two that differ only in the new top bit. So the
// buckets already passed in a table of one size are exactly those already passed in any larger one. Shrinking merges
// passed buckets with others, which can repeat a key but cannot skip one.
func (d *Dict[V]) Scan(cursor uint64, visit func(*Entry[V])) uint64 {
	if d.Len() == 0 {
		return 0
	}
	d.pauses++
	if !d.Rehashing() {
		cursor = d.scanBucket(0, cursor, visit)
	} else {
		small, large := 0, 1
		if len(d.tables[0].buckets) > len(d.tables[1].buckets) {
			small, large = 1, 0
		}
		extraBits := uint64(len(d.tables[large].buckets) - len(d.tables[small].buckets))
		d.scanBucket(small, cursor, visit)
		for more := true; more; more = cursor&extraBits != 0 {
			cursor = d.scanBucket(large, cursor, visit)
		}
	}
	d.pauses--
	return cursor
}

func (d *Dict[V]) scanBucket(side int, cursor uint64, visit func(*Entry[V])) (next uint64) {
	t := &d.tables[side]
	mask := uint64(len(t.buckets) - 1)
	next = bits.Reverse64(bits.Reverse64(cursor|^mask) + 1)
	if d.env.Trace.On() {
		d.env.Trace.Emit(Scanned{d.place(side, t.bucketOf(cursor), 0), cursor, next})
	}
	for e := t.buckets[cursor&mask]; e != nil; {
		following := e.next
		visit(e)
		e = following
	}
	return next
}
