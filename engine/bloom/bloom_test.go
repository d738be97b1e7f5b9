package bloom

import (
	"bytes"
	"errors"
	"fmt"
	"strconv"
	"testing"

	"pgregory.net/rapid"

	"github.com/redglass/redglass/engine/trace"
)

const roomy = 1 << 26

func item(prefix string, i int) []byte { return strconv.AppendInt([]byte(prefix), int64(i), 10) }

func filled(t *testing.T, options Options, items int) *Filter {
	t.Helper()
	f, err := New(options, roomy, nil)
	for i := 0; err == nil && i < items; i++ {
		_, err = f.Add(item("member:", i), roomy)
	}
	if err != nil {
		t.Fatal(err)
	}
	return f
}

func TestErrorRateIsWithinTheOneAskedFor(t *testing.T) {
	for _, tc := range []struct {
		Options
		items int
	}{
		{Options{0.01, 100, 2}, 50_000},
		{Options{0.01, 10_000, 0}, 10_000},
		{Options{0.5, 1000, 2}, 20_000},
		{Options{0.1, 1, 4}, 5000},
		{Options{0.001, 500, 1}, 5000},
		{Options{0.0001, 10, 0}, 10},
	} {
		t.Run(fmt.Sprint(tc), func(t *testing.T) {
			f := filled(t, tc.Options, tc.items)
			for i := range tc.items {
				if !f.Has(item("member:", i)) {
					t.Fatalf("member %d is missed", i)
				}
			}
			const strangers = 100_000
			wrong := 0
			for i := range strangers {
				if f.Has(item("stranger:", i)) {
					wrong++
				}
			}
			if rate := float64(wrong) / strangers; rate > tc.ErrorRate {
				t.Errorf("the measured rate is %v with %d layers", rate, len(f.Layers()))
			}
		})
	}
}

func TestLimits(t *testing.T) {
	if _, err := New(Options{1e-300, MaxCapacity, 2}, roomy, nil); !errors.Is(err, ErrTooLarge) {
		t.Errorf("an absurd filter gave %v", err)
	}
	if _, err := filled(t, Options{0.001, 3, 0}, 3).Add([]byte("one more"), roomy); !errors.Is(err, ErrFull) {
		t.Errorf("a full filter gave %v", err)
	}
	f := filled(t, Options{0.001, 3, MaxExpansion}, 3)
	if _, err := f.Add([]byte("one more"), 1000); !errors.Is(err, ErrTooLarge) || f.Check() != nil {
		t.Errorf("growing past the limit gave %v", err)
	}
}

func TestCopiesAreEqualAndIndependent(t *testing.T) {
	f := filled(t, Options{0.01, 10, 2}, 50)
	stored := f.Encode(nil)
	decoded, err := Decode(stored, nil)
	if err != nil {
		t.Fatal(err)
	}
	for _, copied := range []*Filter{decoded, f.Clone()} {
		if !bytes.Equal(copied.Encode(nil), stored) || copied.Footprint() != f.Footprint() {
			t.Error("the copy differs")
		}
		if added, _ := copied.Add([]byte("new"), roomy); !added || !bytes.Equal(f.Encode(nil), stored) {
			t.Error("the copy shares its bits")
		}
	}
}

func TestDamagedDataIsRefusedOrUsable(t *testing.T) {
	stored := filled(t, Options{0.01, 2, 2}, 5).Encode(nil)
	rapid.Check(t, func(t *rapid.T) {
		data := bytes.Clone(stored)
		data[rapid.IntRange(0, len(data)-1).Draw(t, "at")] = rapid.Byte().Draw(t, "byte")
		f, err := Decode(data[:len(data)-rapid.IntRange(0, len(data)).Draw(t, "cut")], nil)
		if err != nil {
			return
		}
		if _, err := f.Add([]byte("x"), roomy); err == nil && !f.Has([]byte("x")) {
			t.Fatal("an item was lost")
		}
	})
}

func TestStepsNameTheBitsThatWereSet(t *testing.T) {
	var hook trace.Hook
	f, _ := New(Options{0.01, 100, 2}, roomy, &hook)
	want := make([]byte, len(f.Layers()[0].Bits))
	hook.Attach(trace.ObserverFunc(func(step trace.Step) {
		if added, ok := step.(Added); ok {
			for _, bit := range added.Bits {
				want[bit/8] |= 0x80 >> (bit % 8)
			}
		}
	}))
	if added, _ := f.Add([]byte("x"), roomy); !added || !bytes.Equal(f.Layers()[0].Bits, want) {
		t.Errorf("the filter has %x, but the steps named %x", f.Layers()[0].Bits, want)
	}
}
