package object

import "github.com/redglass/redglass/engine/bloom"

// FromBloom wraps a Bloom filter.
func FromBloom(f *bloom.Filter) Object { return wrap(TypeBloom, f) }

// Bloom unwraps a Bloom filter.
func (o *Object) Bloom() *bloom.Filter { return unwrap[bloom.Filter](TypeBloom, o) }
