package hll

import (
	"math/rand/v2"
	"strconv"
	"testing"

	"pgregory.net/rapid"

	"github.com/redglass/redglass/engine/sds"
	"github.com/redglass/redglass/engine/trace"
)

var defaults = Env{SparseMaxBytes: 3000}

func TestCountsMatchRedis(t *testing.T) {
	s := New()
	for i := range 100_000 {
		if _, err := s.Add([]byte(strconv.Itoa(i)), defaults); err != nil {
			t.Fatal(err)
		}
	}
	if count, _ := s.Count(nil); count != 99565 || s.Len() != DenseSize {
		t.Errorf("counted %d in %d bytes", count, s.Len())
	}
}

func TestRegistersKeepTheHighestRank(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		env := Env{SparseMaxBytes: rapid.IntRange(0, 100).Draw(t, "max bytes")}
		s, first := New(), rapid.SampledFrom([]int{0, 60, RegisterCount - 12}).Draw(t, "first")
		var want, got Registers
		for range rapid.IntRange(0, 60).Draw(t, "changes") {
			register := first + rapid.IntRange(0, 11).Draw(t, "register")
			rank := rapid.SampledFrom([]uint8{1, 1, 1, 2, 2, 2, 3, 32, 33}).Draw(t, "rank")
			if old, err := s.raise(register, rank, env); err != nil || old != want[register] {
				t.Fatalf("register %d was %d, want %d: %v", register, old, want[register], err)
			}
			want[register] = max(want[register], rank)
		}
		if err := got.Absorb(s); err != nil || got != want {
			t.Fatalf("the registers differ: %v", err)
		}
	})
}

func TestArbitraryRunsAreSafe(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		runs := rapid.SliceOfN(rapid.Byte(), 0, 8).Draw(t, "runs")
		s := Sketch{sds.New(append(New().Bytes()[:HeaderSize:HeaderSize], runs...))}
		corrupt := s.Check() != nil
		if _, err := s.Add(runs, defaults); err != nil && !corrupt {
			t.Fatal(err)
		}
		if err := s.Promote(nil); corrupt != (err != nil) {
			t.Fatalf("corrupt is %v, but Promote gave %v", corrupt, err)
		}
	})
}

func TestSelfTest(t *testing.T) {
	if err := SelfTest(rand.New(rand.NewPCG(1, 2)), defaults.SparseMaxBytes); err != nil {
		t.Error(err)
	}
}

func TestStepsTellTheRegisterAndThePromotion(t *testing.T) {
	env, s := Env{SparseMaxBytes: 30, Trace: new(trace.Hook)}, New()
	offers, promotions := 0, 0
	env.Trace.Attach(trace.ObserverFunc(func(step trace.Step) {
		switch step := step.(type) {
		case Promoted:
			promotions++
		case Offered:
			offers++
			var registers Registers
			if err := registers.Absorb(step.Sketch); err != nil || registers[step.Register] != max(step.Old, step.Rank) {
				t.Errorf("register %d is not the higher of %d and %d: %v", step.Register, step.Old, step.Rank, err)
			}
		}
	}))
	for i := range 20 {
		if _, err := s.Add([]byte(strconv.Itoa(i)), env); err != nil {
			t.Fatal(err)
		}
	}
	if offers != 20 || promotions != 1 {
		t.Errorf("saw %d offers and %d promotions", offers, promotions)
	}
}
