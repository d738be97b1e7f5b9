package object

import (
	"math/rand/v2"

	"github.com/redglass/redglass/engine/dict"
	"github.com/redglass/redglass/engine/quicklist"
	"github.com/redglass/redglass/engine/trace"
)

// Env is what all the values of one node share. Its Rand and Trace serve every structure.
type Env struct {
	dict.Env
	Limits     Limits
	Quicklists quicklist.Env
	// UnshareIntegers is set while eviction needs each value to have a header of its own.
	UnshareIntegers bool

	small smallRests
}

// Limits are the settings that decide encodings.
type Limits struct {
	HashListpackEntries, HashListpackValue int
	SetIntsetEntries                       int
	SetListpackEntries, SetListpackValue   int
	ZSetListpackEntries, ZSetListpackValue int
	// ListListpackSize is a number of entries if positive, and from -1 to -5 a size from 4 to 64 KiB.
	ListListpackSize, ListCompressDepth int
	StreamNodeBytes, StreamNodeEntries  int
	HLLSparseBytes                      int
}

// NewEnv returns an Env with Redis's default limits, whose hash seed and random draws all follow from seed.
func NewEnv(seed [32]byte) *Env {
	random := rand.New(rand.NewChaCha8(seed))
	env := &Env{
		Env: dict.Env{Seed: dict.Seed{random.Uint64(), random.Uint64()}, Rand: random, Trace: new(trace.Hook)},
		Limits: Limits{
			HashListpackEntries: 512, HashListpackValue: 64,
			SetIntsetEntries: 512, SetListpackEntries: 128, SetListpackValue: 64,
			ZSetListpackEntries: 128, ZSetListpackValue: 64,
			ListListpackSize: -2,
			StreamNodeBytes:  4096, StreamNodeEntries: 100,
			HLLSparseBytes: 3000,
		},
	}
	env.small = smallRestsOf(env)
	return env
}
