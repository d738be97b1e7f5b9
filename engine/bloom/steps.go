package bloom

// A Probe is the k bits that Item maps to in one layer.
type Probe struct {
	Filter *Filter
	Layer  int
	Item   []byte
	Bits   []uint64
}

func (f *Filter) probe(layer int, item []byte, hash uint64) Probe {
	bits := make([]uint64, f.layers[layer].Hashes)
	for nth := range bits {
		bits[nth] = f.layers[layer].bit(hash, nth)
	}
	return Probe{f, layer, item, bits}
}

// Tested is the step in which a layer was asked for an item. Layers are asked from the newest until one has it.
type Tested struct {
	Probe
	Found bool
}

// Added is the step in which an item's bits were set.
type Added struct{ Probe }

// LayerAdded is the step in which the filter got its first layer, or a further one because the last was full.
type LayerAdded struct {
	Filter *Filter
	Layer  int
}
