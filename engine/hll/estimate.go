package hll

import (
	"encoding/binary"
	"math"

	"github.com/redglass/redglass/engine/trace"
)

// Registers are the registers of a sketch, or of a union of sketches, at a byte each.
type Registers [RegisterCount]uint8

// Absorb raises each register to the one of s, which makes r the sketch of both sets together.
func (r *Registers) Absorb(s Sketch) error {
	if s.Dense() {
		packed := dense(s.body())
		for i := range RegisterCount / 4 {
			r0, r1, r2, r3 := packed.unpack(i)
			to := r[4*i:][:4]
			to[0], to[1], to[2], to[3] = max(to[0], r0), max(to[1], r1), max(to[2], r2), max(to[3], r3)
		}
		return nil
	}
	next := 0
	for run := range s.Runs() {
		if next+run.Length > RegisterCount {
			return ErrCorrupt
		}
		for i := next; run.Rank > 0 && i < next+run.Length; i++ {
			r[i] = max(r[i], run.Rank)
		}
		next += run.Length
	}
	if next != RegisterCount {
		return ErrCorrupt
	}
	return nil
}

// A Histogram counts the registers that hold each rank. It is all that the estimate needs.
type Histogram [1 << RegisterBits]int32

// Count returns the estimated number of distinct elements in the union.
func (r *Registers) Count(hook *trace.Hook) uint64 {
	var h Histogram
	for rest := r[:]; len(rest) > 0; rest = rest[8:] {
		for eight := binary.LittleEndian.Uint64(rest); eight != 0; eight >>= 8 { // the union of small sets is mostly zeros
			h[eight&registerMask]++
		}
	}
	h[0] = RegisterCount
	for _, count := range h[1:] {
		h[0] -= count
	}
	count := h.Estimate()
	if hook.On() {
		hook.Emit(UnionCounted{*r, count})
	}
	return count
}

// Histogram counts the registers by rank.
func (s Sketch) Histogram() (h Histogram, err error) {
	if s.Dense() {
		packed := dense(s.body())
		for i := range RegisterCount / 4 {
			r0, r1, r2, r3 := packed.unpack(i)
			h[r0]++
			h[r1]++
			h[r2]++
			h[r3]++
		}
		return h, nil
	}
	total := 0
	for run := range s.Runs() {
		h[run.Rank] += int32(run.Length)
		total += run.Length
	}
	if total != RegisterCount {
		return h, ErrCorrupt
	}
	return h, nil
}

// Estimate returns the number of distinct elements by Otmar Ertl's estimator (arXiv:1702.01284, algorithm 6).
// Here and below, float64(...) keeps the compiler from fusing operations, which would change the last bit on some CPUs.
func (h *Histogram) Estimate() uint64 {
	const m, alpha = float64(RegisterCount), 1 / (2 * math.Ln2)
	z := float64(m * tau(1-float64(h[MaxRank])/m))
	for rank := MaxRank - 1; rank > 0; rank-- {
		z = (z + float64(h[rank])) / 2
	}
	z += float64(m * sigma(float64(h[0])/m))
	return uint64(min(math.Round(alpha*m*m/z), 1<<63))
}

// sigma corrects for the share x of registers that are still zero.
func sigma(x float64) float64 {
	if x == 1 {
		return math.Inf(1)
	}
	for sum, weight := x, 1.0; ; weight *= 2 {
		x *= x
		next := sum + float64(x*weight)
		if next == sum {
			return sum
		}
		sum = next
	}
}

// tau corrects for the share 1-x of registers that can rise no further.
func tau(x float64) float64 {
	if x == 0 || x == 1 {
		return 0
	}
	for sum, weight := 1-x, 0.5; ; weight /= 2 {
		x = math.Sqrt(x)
		next := sum - float64((1-x)*(1-x)*weight)
		if next == sum {
			return sum / 3
		}
		sum = next
	}
}
