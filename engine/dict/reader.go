package dict

// A Reader visits the entries of one moment, a few at a time, while the Dict goes on changing. No bucket moves until it
// stops. A bucket that is about to change is visited out of turn, and passed over when its turn comes.
type Reader[V any] struct {
	dict  *Dict[V] // nil once stopped
	visit func(*Entry[V])
	// tables are those that there were at the start. Their buckets are numbered as one row, and next is the first unread.
	tables [2][]*Entry[V]
	next   int
	early  map[int]bool
}

// Read starts a Reader. Until that stops, whoever changes an entry has to call [Reader.BeforeChange].
func (d *Dict[V]) Read(visit func(*Entry[V])) *Reader[V] {
	d.pauses++
	return &Reader[V]{dict: d, visit: visit, tables: [2][]*Entry[V]{d.tables[0].buckets, d.tables[1].buckets}}
}

// Active reports whether r, which may be nil, has yet to stop.
func (r *Reader[V]) Active() bool { return r != nil && r.dict != nil }

// Next visits some more buckets, and stops the Reader if that was all.
func (r *Reader[V]) Next() (more bool) {
	const buckets = 64
	total := len(r.tables[0]) + len(r.tables[1])
	for end := min(r.next+buckets, total); r.next < end; r.next++ {
		r.readBucket(r.next)
	}
	if r.next == total {
		r.Stop()
	}
	return r.Active()
}

// Stop ends the reading, finished or not.
func (r *Reader[V]) Stop() {
	if r.Active() {
		r.dict.pauses--
		*r = Reader[V]{}
	}
}

// BeforeChange announces that key is about to be added, changed or deleted. r may be nil or stopped.
func (r *Reader[V]) BeforeChange(key []byte) {
	if r.Active() {
		r.readEarly(r.dict.env.Seed.Hash(key))
	}
}

func (r *Reader[V]) readEarly(hash uint64) {
	if r.early == nil {
		r.early = map[int]bool{}
	}
	for side, buckets := range r.tables {
		if bucket := side*len(r.tables[0]) + int(hash)&(len(buckets)-1); buckets != nil && bucket >= r.next {
			r.readBucket(bucket)
			r.early[bucket] = true
		}
	}
}

func (r *Reader[V]) readBucket(bucket int) {
	if len(r.early) > 0 && r.early[bucket] {
		return
	}
	buckets := r.tables[0]
	if bucket >= len(buckets) {
		buckets, bucket = r.tables[1], bucket-len(buckets)
	}
	for e := buckets[bucket]; e != nil; e = e.next {
		r.visit(e)
	}
}
