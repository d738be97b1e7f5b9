package dict

// A Place is a position in a chain: Depth entries from the head of Bucket in table Side.
type Place struct {
	Dict                View
	Side, Bucket, Depth int
}

func (d *Dict[V]) place(side, bucket, depth int) Place { return Place{d, side, bucket, depth} }

// Hashed is the step in which a search masked the hash to pick a bucket. It happens once for each table tried.
type Hashed struct {
	Place
	Key  []byte
	Hash uint64
}

// Compared is the step in which a search checked the entry at Place against Key.
type Compared struct {
	Place
	Key   []byte
	Hash  uint64
	Match bool
}

// Missed is the step in which a search ran out of chains.
type Missed struct {
	Dict View
	Key  []byte
	Hash uint64
}

// Inserted is the step in which Key became the head of its chain.
type Inserted struct {
	Place
	Key  []byte
	Hash uint64
}

// Unlinking is the step just before the entry at Place is removed.
type Unlinking Inserted

// Unlinked is the step just after the entry at Place was removed.
type Unlinked Inserted

// ResizeBegun is the step in which table 1 was allocated.
type ResizeBegun struct {
	Dict     View
	From, To int
}

// BucketPicked is the step in which the rehash index reached a bucket that has entries to move.
type BucketPicked struct {
	Place
}

// EntryMoved is the step in which Key left bucket From of table 0 for Place.
type EntryMoved struct {
	Place
	Key  []byte
	Hash uint64
	From int
}

// GaveUp is the step in which rehashing met its limit of empty buckets.
type GaveUp struct {
	Dict View
}

// ResizeEnded is the step in which the new table became table 0.
type ResizeEnded struct {
	Dict View
}

// Scanned is the step in which a scan reached a bucket.
type Scanned struct {
	Place
	Cursor, Next uint64
}
