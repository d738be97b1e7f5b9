package player

import (
	"strconv"
	"testing"

	g "maragu.dev/gomponents"

	"github.com/redglass/redglass/ui/page"
	"github.com/redglass/redglass/ui/page/pagetest"
	"github.com/redglass/redglass/visualize"
)

type route struct{ *Player }

func (r route) Render(p *page.Page) g.Node { return r.Player.Render(p, Parts{}) }

// scene has frames whose captions are its label and their numbers.
func scene(label string, steps int) *Scene {
	s := &Scene{Label: label}
	for i := range steps {
		s.Frames = append(s.Frames, &visualize.Frame{Caption: visualize.Literal(label + strconv.Itoa(i+1))})
	}
	return s
}

func TestPlayingSteppingAndScrubbing(t *testing.T) {
	pl := &Player{ID: "s"}
	pl.Add(scene("a", 2))
	pl.Add(scene("b", 3))
	tab := pagetest.Show(t, func(*page.Page) page.Route { return route{pl} })
	click := func(name string) func() { return func() { tab.Click("s-" + name) } }
	wait := func(ms int64) func() { return func() { tab.Wait(ms) } }
	for i, step := range []struct {
		act  func()
		want string
	}{
		{wait(stepMillis - 1), "b1"},
		{wait(1), "b2"},
		{click("pause"), "b2"},
		{wait(10 * stepMillis), "b2"},
		{click("first"), "b1"},
		{click("back"), "a2"},
		{click("forward"), "b1"},
		{func() { tab.Event("input", "s-timeline", "0") }, "a1"},
		{click("back"), "a1"},
		{click("speed"), "a1"},
		{click("play"), "a1"},
		{wait(stepMillis), "b1"},
		{wait(10 * stepMillis), "b3"},
		{click("forward"), "b3"},
		{click("play"), "b1"},
	} {
		if step.act(); tab.Last("data-caption") != step.want {
			t.Fatalf("action %d shows %s, want %s", i, tab.Last("data-caption"), step.want)
		}
	}
}

func TestHistoryIsBounded(t *testing.T) {
	var pl Player
	for i := range 500 {
		pl.Add(scene(strconv.Itoa(i), 1+i%40))
	}
	if frames := countFrames(pl.Scenes()); frames > MaxFrames || frames < MaxFrames-40 || pl.Scene().Label != "499" {
		t.Errorf("%d frames are kept, and %s is shown", frames, pl.Scene().Label)
	}
}
