// Package proof plays experiments in tests: on our engine, and on real Redis where one ordinary server will do.
package proof

import (
	"maps"
	"slices"
	"strconv"
	"sync"
	"testing"
	"time"

	"github.com/redglass/redglass/ui/experiment"
)

const (
	// longestWait is how long a run may keep a real server waiting.
	longestWait = 6 * time.Second
	// atOnce is how many real servers run together. They mostly sleep, so it is more than there are cores.
	atOnce = 8
	// slack is how late a run may be without that changing a reply, and tries is how often one that was later is played.
	slack = 250 * time.Millisecond
	tries = 4
)

// OnEngine plays an experiment on our engine, and fails the test at the first reply of each run that is not as stated.
func OnEngine(t *testing.T, steps []experiment.Step) {
	t.Helper()
	for _, run := range experiment.Runs(steps) {
		if err := experiment.NewRunner(experiment.NewSim()).Play(run); err != nil {
			t.Error(err)
		}
	}
}

// OnRedis plays, in subtests, each run of the named experiments that needs only one ordinary server.
// It returns how many those are, and how many runs it left out.
func OnRedis(t *testing.T, experiments map[string][]experiment.Step) (played, left int) {
	var all sync.WaitGroup
	slots := make(chan struct{}, atOnce)
	for _, name := range slices.Sorted(maps.Keys(experiments)) {
		for i, run := range experiment.Runs(experiments[name]) {
			if _, simulated := experiment.NeedsSim(run); simulated {
				left++
				continue
			}
			played++
			slots <- struct{}{}
			all.Go(func() {
				defer func() { <-slots }()
				t.Run(name+"/"+strconv.Itoa(i+1), func(t *testing.T) { playOnRedis(t, run) })
			})
		}
	}
	all.Wait()
	return played, left
}

func playOnRedis(t *testing.T, run []experiment.Step) {
	var waits time.Duration
	for _, s := range run {
		if s.Is("wait") {
			waits += experiment.Duration(s.Args[1])
		}
	}
	if waits > longestWait {
		t.Fatalf("line %d: the run waits for %v. Shorten it to %v, or mark it ! simulated", run[0].Line, waits, longestWait)
	}
	if err := playInTime(t, run, func(r *Redis) experiment.Rig { return r }); err != nil {
		t.Error(err)
	}
}

// playInTime plays a run again if it failed while behind its schedule: on a busy machine, a key with a short TTL may
// be gone before the next command is sent. A wrong reply fails every time.
func playInTime(t *testing.T, run []experiment.Step, rig func(*Redis) experiment.Rig) error {
	for try := 1; ; try++ {
		redis := NewRedis(t)
		err := experiment.NewRunner(rig(redis)).Play(run)
		late := redis.lateness()
		if redis.crash(); err == nil || late < slack || try == tries {
			return err
		}
		t.Logf("try %d fell %v behind: %v", try, late, err)
	}
}
