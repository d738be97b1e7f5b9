package recorder

import (
	"flag"
	"reflect"
	"testing"

	"github.com/redglass/redglass/engine/digest"
	"github.com/redglass/redglass/engine/trace"
	"github.com/redglass/redglass/ui/text"
	v "github.com/redglass/redglass/visualize"
)

var seeds = flag.Int("seeds", 1, "how many random workloads to run for each view and width")

func checkLegible(t *testing.T, f *v.Frame) {
	t.Helper()
	for _, lang := range []text.Lang{text.English, text.Chinese} {
		if err := v.Check(f, lang.Spans); err != nil {
			t.Fatalf("in %s: %v", lang.Code(), err)
		}
	}
}

// Each frame is checked the moment that it is drawn, against the structure as it is then.
func TestFramesAreLegibleAndAgreeWithTheLiveStructure(t *testing.T) {
	widths := []int{v.MinWidth, 640, v.DefaultWidth, v.MaxWidth}
	for _, w := range workloads(t) {
		t.Run(w.view, func(t *testing.T) {
			compared := 0
			for run := range *seeds * len(widths) {
				b := newBench(t, byte(run))
				b.Width, b.Pin.View = widths[run%len(widths)]+run/len(widths)*37%280, w.view
				check := func(f *v.Frame, step trace.Step) {
					checkLegible(t, f)
					if n := b.checkAgrees(t, f, step); f.Window.View == w.view {
						compared += n
					}
				}
				b.node.Trace.Attach(trace.ObserverFunc(func(step trace.Step) {
					before := len(b.shots)
					b.Observe(step)
					for _, shot := range b.shots[before:] {
						check(shot.Frame, step)
					}
				}))
				for i, args := range w.commands(uint64(run), 70) {
					b.session.Do(args...)
					if key := b.Take().Key; i%10 == 0 {
						b.panAround(key, func(f *v.Frame) { check(f, nil) })
					}
				}
			}
			if compared < 100 {
				t.Errorf("only %d shapes were compared with the structure", compared)
			}
		})
	}
}

// panAround draws a key in each view that suits it, and follows the last button of each picture a few times.
func (b bench) panAround(key []byte, check func(*v.Frame)) {
	e := b.Server.Space.DBs[0].Keys.Peek(key)
	if e == nil {
		return
	}
	for _, view := range Views(&e.Value) {
		window := &v.Window{View: view}
		for pans := 0; window != nil && pans < 3; pans++ {
			f := b.Still(0, key, *window)
			b.recording.Key, window = key, nil
			check(f)
			for _, s := range f.Shapes {
				if s.Pan != nil {
					window = s.Pan
				}
			}
		}
	}
	b.Take()
}

func TestWatchingChangesNothing(t *testing.T) {
	for _, w := range workloads(t) {
		for _, pin := range []string{"", w.view, Keyspace} {
			watched, alone := newBench(t, 7), newBench(t, 7)
			watched.Pin.View = pin
			watched.node.Trace.Attach(watched.Recorder)
			for _, b := range []bench{watched, alone} {
				b.quietly(1, "CONFIG SET maxmemory-policy allkeys-lfu") // so that a stray access would draw a number
			}
			for _, args := range w.commands(99, 120) {
				if got, want := watched.session.Do(args...), alone.session.Do(args...); !reflect.DeepEqual(got, want) {
					t.Fatalf("%q answers %v when watched, and %v when not", args, got, want)
				}
				watched.Still(0, watched.Take().Key, v.Window{View: pin})
				a, b := watched.Server.Space.DBs[0].Keys, alone.Server.Space.DBs[0].Keys
				if a.RehashIndex() != b.RehashIndex() || watched.Server.Space.Footprint() != alone.Server.Space.Footprint() {
					t.Fatalf("after %q the layouts differ", args)
				}
			}
			if digest.Of(watched.Server.Space) != digest.Of(alone.Server.Space) {
				t.Errorf("%s: the digests differ", w.view)
			}
			if watched.Server.Env.Rand.Uint64() != alone.Server.Env.Rand.Uint64() {
				t.Errorf("%s: the random draws differ", w.view)
			}
		}
	}
}
