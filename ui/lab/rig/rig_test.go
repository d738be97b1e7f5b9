package rig

import (
	"errors"
	"io"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	"github.com/redglass/redglass/ui/text"
	"github.com/redglass/redglass/visualize"
)

func labs() []string { return []string{Replication, Sentinel, Cluster} }

func wantLegible(t *testing.T, f *visualize.Frame) {
	t.Helper()
	for _, lang := range []text.Lang{text.English, text.Chinese} {
		if err := visualize.Check(f, lang.Spans); err != nil {
			t.Fatalf("%s: %v", lang.Code(), err)
		}
	}
	for _, line := range f.Shapes { // links may cross one another, so Check lets them be
		for _, box := range f.Shapes {
			if len(line.Points) == 4 && strings.HasPrefix(box.ID, "machine-") && box.Kind == visualize.KindBox && crosses(line.Points, box.Rect) {
				t.Fatalf("at width %d, a link along %v crosses the box at %v", f.Width, line.Points, box.Rect)
			}
		}
	}
}

func crosses(curve []visualize.Point, box visualize.Rect) bool {
	for t := 0.0; t <= 1; t += 0.02 {
		var x, y float64
		for i, weight := range [...]float64{(1 - t) * (1 - t) * (1 - t), 3 * (1 - t) * (1 - t) * t, 3 * (1 - t) * t * t, t * t * t} {
			x, y = x+weight*float64(curve[i].X), y+weight*float64(curve[i].Y)
		}
		if box.Overlaps(visualize.R(int(x), int(y), 1, 1)) {
			return true
		}
	}
	return false
}

func TestEveryScenarioIsLegible(t *testing.T) {
	for _, lab := range labs() {
		for _, s := range Scenarios(lab) {
			for _, width := range []int{visualize.MinWidth, 700} {
				t.Run(s.ID(), func(t *testing.T) {
					r := start(t, lab, s.Name, width)
					_ = r.RunTo(30_000, nil)
					for _, step := range r.Take() {
						wantLegible(t, step.Frame)
					}
				})
			}
		}
	}
}

// meddle does something at random, as a user who clicks about would. A refusal is as good as any other outcome.
func (r *run) meddle(random *rand.Rand) {
	pick := func() string { return r.World.Machines[random.IntN(len(r.World.Machines))].Name }
	all := verbs()
	v := all[random.IntN(len(all))]
	in := Input{Verb: v.name, N: random.IntN(2000)}
	switch kinds, settings := Kinds(r.Scenario.Lab), Settings(r.Scenario.Lab); {
	case v.name == "add":
		in.Text = kinds[random.IntN(len(kinds))]
	case v.name == "set":
		s := settings[random.IntN(len(settings))]
		in.Text, in.N = s.Name, s.Values[random.IntN(len(s.Values))]
	case v.name == "drop" && r.Latest != nil:
		in.N = int(r.Latest.ID)
	case v.name == Send:
		commands := []string{"FLUSHALL", "SHUTDOWN", "SENTINEL FAILOVER mymaster", "SENTINEL REMOVE mymaster", "CLUSTER FAILOVER", "CLUSTER RESET HARD", "REPLICAOF nowhere 1"}
		in.Text = pick() + " " + commands[random.IntN(len(commands))]
	case v.machines == 1:
		in.Text = pick()
	case v.machines != 0:
		in.Text = pick() + " " + pick()
	}
	_ = r.Apply(in)
	_ = r.RunTo(r.Now().At+random.Int64N(1500), nil)
}

func (r *run) fill() {
	for kinds := Kinds(r.Scenario.Lab); len(r.Nodes()) < MaxNodes; {
		r.do("add", 0, kinds[len(r.Nodes())%len(kinds)])
	}
}

func TestMeddlingStaysLegibleAndReplaysExactly(t *testing.T) {
	for seed, width := range []int{visualize.MinWidth, 870, 640, visualize.MaxWidth} {
		for _, lab := range labs() {
			t.Run(lab, func(t *testing.T) {
				r, random := start(t, lab, Steady, width), rand.New(rand.NewPCG(uint64(seed), 0))
				if seed < 2 {
					r.fill()
				}
				for range 40 {
					r.meddle(random)
					wantLegible(t, r.Draw())
					for _, m := range r.World.Machines {
						r.Inspect(m)
					}
				}
				again, _ := New(r.Scenario, 1, Stage{HideHeartbeats: true, Known: r.Reached()}) // this one draws nothing
				again.Ahead = r.Log
				if err := again.Replay(r.Now()); err != nil || again.World.Hash() != r.World.Hash() || again.Reached() != r.Reached() {
					t.Errorf("the replay went another way: %v", err)
				}
			})
		}
	}
}

func TestARestartWithNothingOnDiskWipesTheReplicas(t *testing.T) {
	r := start(t, Replication, Steady, 0).until(5)
	acked := r.Writer.Acked
	r.do("restart", 0, "redis-1")
	r.until(15).wantTold("replication.other-history")
	if r.wantConverged(); r.Writer.Lost < acked {
		t.Errorf("%d of %d writes are counted as lost", r.Writer.Lost, acked)
	}
}

func TestBadInputsAreRefusedAndNotLogged(t *testing.T) {
	r := start(t, Sentinel, Steady, 0)
	r.fill()
	log := slices.Clone(r.Log)
	for in, want := range map[Input]error{
		{Verb: "explode"}: ErrInput, {Verb: "crash"}: ErrInput, {Verb: "crash", Text: "nobody"}: ErrInput,
		{Verb: "remove", Text: "client"}: ErrInput, {Verb: "cut", Text: "redis-1 redis-1"}: ErrInput,
		{Verb: "delay", N: 1 << 40, Text: "redis-1 redis-2"}: ErrInput, {Verb: "set", N: 9, Text: "quorum"}: ErrInput,
		{Verb: Send, Text: `redis-1 GET "open`}: ErrInput, {Verb: "add", Text: AsMaster}: ErrInput,
		{Verb: "add", Text: AsReplica}: ErrCrowded, {Verb: "drop", N: 1}: ErrGone, {Verb: "reshard", Text: "redis-1"}: ErrNoMove,
	} {
		if err := r.Apply(in); !errors.Is(err, want) {
			t.Errorf("%+v: got %v, want %v", in, err, want)
		}
	}
	if !slices.Equal(r.Log, log) {
		t.Errorf("the log has grown to %v", r.Log)
	}
}

// BenchmarkFrame is all that a running lab of twelve nodes does for one of its twenty frames a second.
func BenchmarkFrame(b *testing.B) {
	for _, lab := range labs() {
		b.Run(lab, func(b *testing.B) {
			r, _ := New(Scenarios(lab)[0], 1, Stage{})
			for kinds := Kinds(lab); len(r.Nodes()) < MaxNodes; {
				_ = r.Apply(Input{Verb: "add", Text: kinds[len(r.Nodes())%len(kinds)]})
			}
			_ = r.RunTo(20_000, nil)
			r.Moving = true
			for b.Loop() {
				_ = r.RunTo(r.Now().At+50, nil)
				_ = visualize.Renderer{Words: text.English.Spans}.SVG(r.Draw()).Render(io.Discard)
			}
		})
	}
}
