package main

import (
	"runtime"
	"strings"
	"testing"
)

// These pass trivially on other platforms. `make test-wasm` runs them in a module that this program has rewritten.

type link struct {
	next  *link
	depth int
}

// deepen grows the stack and collects at the bottom, so each frame is moved, scanned and resumed.
func deepen(depth int, above *link) (sum int) {
	if depth == 0 {
		runtime.GC()
		for l := above; l != nil; l = l.next {
			sum += l.depth
		}
		return sum
	}
	return deepen(depth-1, &link{above, depth})
}

//go:noinline
func followTooFar(l *link, steps int) (last *link, sum int, trace string) {
	defer func() {
		buffer := make([]byte, 4096)
		trace = string(buffer[:runtime.Stack(buffer, false)])
		sum = deepen(5000, last)
		if _, ok := recover().(runtime.Error); !ok {
			trace = ""
		}
	}()
	last = &link{depth: 7}
	for range steps {
		l = l.next
	}
	return nil, 0, ""
}

func TestNilCheckSurvivesCollectionAndGrowth(t *testing.T) {
	last, sum, trace := followTooFar(&link{next: &link{}}, 3)
	if last == nil || last.depth != 7 || sum != 7+5000*5001/2 {
		t.Errorf("got %v and %d", last, sum)
	}
	for _, name := range []string{".followTooFar(", ".TestNilCheckSurvivesCollectionAndGrowth("} {
		if !strings.Contains(trace, name) {
			t.Errorf("%s is not in the traceback:\n%s", name, trace)
		}
	}
}
