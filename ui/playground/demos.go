package playground

import (
	"strconv"
	"strings"

	"github.com/redglass/redglass/ui/clock"
	"github.com/redglass/redglass/ui/page"
	"github.com/redglass/redglass/ui/text"
	"github.com/redglass/redglass/ui/workbench"
)

// A demo is a few commands that the real engine runs in a scratch world, one after the other has been played.
type demo struct {
	// name has the catalogue entries "demo.NAME" and "demo.NAME-about".
	name string
	// seed is chosen for a picture that shows the point well.
	seed byte
	// A beat of several lines sets the scene: only its last line is played.
	beats []string
}

// featuredDemos is how many are listed until the user asks for more.
const featuredDemos = 6

func demos() []demo {
	return append([]demo{
		{"rehash", 11, []string{
			"CONFIG SET hash-max-listpack-entries 0\nHSET cart apple 3 bread 1 cheese 2 dates 12\nHSET cart eggs 6",
			"HGET cart eggs", "HSET cart flour 1", "HGET cart apple", "HGET cart dates",
		}},
		{"skiplist", 4, []string{
			"CONFIG SET zset-max-listpack-entries 4\n" +
				"ZADD board 12 ana 25 bo 31 chen 47 dev 58 eli 66 fay 83 hui 95 ivo\nZADD board 70 gus",
			"ZRANK board hui", "ZREM board fay",
		}},
		{"listpack", 1, []string{
			"CONFIG SET hash-max-listpack-entries 3\nHSET user:1 name Alice",
			"HSET user:1 age 300", "HSET user:1 name Alexandra", "HSET user:1 city Oslo", "HSET user:1 role admin",
		}},
		{"shrink", 4, []string{
			"CONFIG SET set-max-listpack-entries 0\nSADD tags" + numbered(" t", 1, 20) + "\nSREM tags" + numbered(" t", 5, 20) +
				"\nSREM tags t4",
			"SISMEMBER tags t1", "SISMEMBER tags t2", "SISMEMBER tags t3",
		}},
	}, mechanismDemos()...)
}

func numbered(prefix string, first, last int) string {
	var words strings.Builder
	for i := first; i <= last; i++ {
		words.WriteString(prefix + strconv.Itoa(i))
	}
	return words.String()
}

// A showing is a demo under way.
type showing struct {
	demo
	bench *workbench.Bench
	clock *clock.Clock
	// ours is set while the console runs a beat. Any other command is the user's, who then has the stage.
	ours bool
}

func (pg *Playground) show(p *page.Page, d demo) {
	s := &showing{demo: d, bench: workbench.Scratch(p, d.seed)}
	s.bench.Console().Note("demo.welcome")
	s.bench.OnInput = func(in workbench.Input) {
		if in.Kind == workbench.Feed && !s.ours && s.beats != nil {
			s.stop(p)
		}
	}
	id := "demo." + d.name
	world := pg.enter(p, s.bench, text.Say("demo.banner", text.Say(id), text.Say(id+"-about")))
	world.demo, s.clock = s, &world.clock
}

func (s *showing) advance(p *page.Page) {
	console := s.bench.Console()
	atRest := s.bench.Player.Still != nil && s.bench.ShownMechanism() != ""
	if len(s.beats) > 0 && console.Idle() && (atRest || s.bench.Player.Finished(p)) {
		beat := s.beats[0]
		s.beats, s.ours = s.beats[1:], true
		s.perform(p, beat)
	}
	s.bench.Advance(p)
	s.ours = s.ours && !console.Idle()
}
