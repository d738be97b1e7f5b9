package hll

import (
	"encoding/binary"
	"errors"
	"fmt"
	"math"
	"math/rand/v2"
)

// StandardError is the expected relative error of an estimate: 1.04 over the root of RegisterCount.
const StandardError = 1.04 / (1 << (IndexBits / 2))

// SelfTest checks that registers read back as written, that both encodings agree, and that estimates are close.
func SelfTest(random *rand.Rand, sparseMaxBytes int) error {
	if err := testPacking(random); err != nil {
		return err
	}
	const elements, allowedErrors = 100_000, 6
	env, grown, born := Env{SparseMaxBytes: sparseMaxBytes}, New(), New()
	if err := born.Promote(nil); err != nil {
		return err
	}
	element, salt := make([]byte, 8), random.Uint64()
	for added, checkpoint := uint64(1), uint64(1); added <= elements; added++ {
		binary.LittleEndian.PutUint64(element, added^salt)
		_, errGrown := grown.Add(element, env)
		_, errBorn := born.Add(element, env)
		if err := errors.Join(errGrown, errBorn); err != nil {
			return err
		}
		if added < checkpoint {
			continue
		}
		checkpoint *= 10
		count, errGrown := grown.Count(nil)
		denseCount, errBorn := born.Count(nil)
		if errGrown != nil || errBorn != nil || count != denseCount {
			return fmt.Errorf("the encodings disagree after %d elements", added)
		}
		if math.Abs(float64(count)-float64(added)) > 1+allowedErrors*StandardError*float64(added) {
			return fmt.Errorf("%d elements were counted as %d", added, count)
		}
	}
	return nil
}

func testPacking(random *rand.Rand) error {
	var want Registers
	packed := make(dense, DenseSize-HeaderSize)
	for range 4 * RegisterCount {
		register, rank := random.IntN(RegisterCount), uint8(random.IntN(registerMask+1))
		want[register] = rank
		packed.set(register, rank)
	}
	for register, rank := range want {
		if got := packed.get(register); got != rank {
			return fmt.Errorf("register %d holds %d instead of %d", register, got, rank)
		}
	}
	return nil
}
