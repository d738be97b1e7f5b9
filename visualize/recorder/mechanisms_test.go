package recorder

import (
	"slices"
	"strconv"
	"strings"
	"testing"
	"time"

	"github.com/redglass/redglass/engine"
	"github.com/redglass/redglass/engine/config"
	"github.com/redglass/redglass/engine/digest"
	"github.com/redglass/redglass/engine/resp"
	"github.com/redglass/redglass/engine/trace"
	"github.com/redglass/redglass/ui/text"
	v "github.com/redglass/redglass/visualize"
	"github.com/redglass/redglass/visualize/diskview"
	"github.com/redglass/redglass/visualize/mechanism"
)

// A room is a bench with several clients and a clock.
type room struct {
	bench
	clients [4]*engine.Session
	// output is all that the clients were sent.
	output []byte
}

func newRoom(t testing.TB, seed byte, pin string) *room {
	t.Helper()
	r := &room{bench: newBench(t, seed)}
	r.clients[0], r.Server, r.Pin.View = r.session, nil, pin
	r.Use(mechanism.Source{Node: r.node})
	return r
}

// do runs a line of a workload. Commands joined by + are sent together.
func (r *room) do(args []string) {
	n, err := strconv.Atoi(args[0])
	if err == nil {
		n, args = n%len(r.clients), args[1:]
	}
	if r.clients[n] == nil || r.clients[n].IsClosed() {
		r.clients[n] = r.node.Session()
	}
	switch args[0] {
	case "WAIT-FOR":
		ms, _ := strconv.ParseInt(args[1], 10, 64)
		r.node.Advance(time.UnixMilli(r.node.Now() + ms))
	case "HANGUP":
		r.clients[n].Hangup()
	case "SQUEEZE":
		r.do([]string{"CONFIG", "SET", "maxmemory", strconv.Itoa(r.node.UsedMemory() - 300)})
	default:
		var request []byte
		for i := slices.Index(args, "+"); i >= 0; i = slices.Index(args, "+") {
			request, args = resp.AppendCommand(request, args[:i]...), args[i+1:]
		}
		r.clients[n].Feed(resp.AppendCommand(request, args...))
	}
	for _, conn := range r.node.Drain().Conns {
		r.output = append(r.output, conn.Unsent()...)
		conn.Sent(len(conn.Unsent()))
	}
}

// tell returns the views and captions of the last of some lines.
func (r *room) tell(lines string) (story string) {
	r.node.Trace.Attach(r.Recorder)
	for line := range strings.SplitSeq(lines, "; ") {
		r.do(strings.Fields(line))
		story = ""
		for _, f := range r.Take().Frames {
			story += f.View + ": " + english(f.Caption) + "\n"
		}
	}
	return story
}

func english(p v.Phrase) string { return v.Translator(text.English.Spans).Text(p) }

func TestMechanismsAreLegibleAndAgreeWithTheNode(t *testing.T) {
	widths := []int{v.MinWidth, 620, v.DefaultWidth, v.MaxWidth}
	for _, w := range workloadsIn(t, "testdata/mechanisms.txt") {
		t.Run(w.view, func(t *testing.T) {
			compared := 0
			for run := range *seeds * len(widths) {
				r := newRoom(t, byte(run), w.view)
				r.Width = widths[run%len(widths)] + run/len(widths)*37%280
				checked := map[*v.Frame]bool{}
				check := func(f *v.Frame, step trace.Step) {
					if !checked[f] {
						checked[f] = true
						checkLegible(t, f)
						compared += r.checkMechanism(t, f, step)
					}
				}
				observer := trace.ObserverFunc(func(step trace.Step) {
					r.Observe(step)
					for _, shot := range r.shots {
						check(shot.Frame, step)
					}
				})
				for i, args := range w.commands(uint64(run), 80) {
					r.node.Trace.Attach(observer)
					r.do(args)
					r.node.Trace.Attach(nil)
					for _, f := range r.Take().Frames {
						check(f, nil)
					}
					if i%8 == 0 {
						r.wander(w.view, i, func(f *v.Frame) { check(f, nil) })
					}
				}
			}
			if compared < 100 {
				t.Errorf("only %d shapes were compared with the node", compared)
			}
		})
	}
}

// wander draws a still, and follows a few of its buttons.
func (r *room) wander(view string, choice int, check func(*v.Frame)) {
	window := v.Window{View: view}
	for pans := range 3 {
		f := r.Still(0, nil, window)
		check(f)
		buttons := slices.DeleteFunc(f.Shapes, func(s *v.Shape) bool { return s.Pan == nil })
		if len(buttons) == 0 {
			return
		}
		window = *buttons[(choice/8+pans)%len(buttons)].Pan
	}
}

func TestWatchingAMechanismChangesNothing(t *testing.T) {
	for _, w := range workloadsIn(t, "testdata/mechanisms.txt") {
		for _, pin := range []string{"", w.view} {
			watched, alone := newRoom(t, 7, pin), newRoom(t, 7, pin)
			watched.node.Trace.Attach(watched.Recorder)
			for i, args := range w.commands(99, 150) {
				watched.do(args)
				alone.do(args)
				watched.Take()
				watched.wander(w.view, i, func(*v.Frame) {})
				if string(watched.output) != string(alone.output) || watched.node.UsedMemory() != alone.node.UsedMemory() {
					t.Fatalf("%s: after %q the replies or the layouts differ", w.view, args)
				}
			}
			if digest.Of(watched.Server.Space) != digest.Of(alone.Server.Space) || watched.node.RandomID() != alone.node.RandomID() {
				t.Errorf("%s: the digests or the random draws differ", w.view)
			}
		}
	}
}

func TestMechanismsTellTheirStories(t *testing.T) {
	const (
		lru    = "CONFIG SET maxmemory-policy allkeys-lru; SET old 1; WAIT-FOR 9000; SET new 1; "
		lfu    = "CONFIG SET maxmemory-policy allkeys-lfu; SET k v; "
		logged = "CONFIG SET appendonly yes; SET k v; "
		dead   = "DEBUG SET-ACTIVE-EXPIRE 0; SET k v PX 5; SET l v EX 9; WAIT-FOR 100; "
	)
	for _, c := range []struct{ pin, lines, want string }{
		{"", lru + "SQUEEZE", "eviction: Evict the pool's best: old, idle for 9 s. This time exact LRU"},
		{"", "SET k v; CONFIG SET maxmemory 1; GET k", "sds:"},
		{"eviction", "CONFIG SET maxmemory 1; SET k v", "noeviction makes no room"},
		{"eviction", "CONFIG SET maxmemory-policy volatile-lru; SET k v; SQUEEZE", "Nothing is left that volatile-lru may take"},
		{"eviction", lru + "GET old", "Using old sets its idle time to 0"},
		{"eviction", lfu + "GET k", "The counter of k rises to 6. This use had a chance of 1 in 1"},
		{"eviction", lfu + "WAIT-FOR 180000; GET k", "worn it down from 5 to 2"},
		{"eviction", "PING", "No limit, so nothing is evicted"},
		{"", dead + "GET k", "expiry: The lookup finds k dead. Its deadline passed 95 ms ago"},
		{"expiry", dead + "DEBUG SET-ACTIVE-EXPIRE 1; WAIT-FOR 100", "Round 1 deletes 1 of 2. 50% is above 10%"},
		{"expiry", dead + "DEBUG SET-ACTIVE-EXPIRE 1; WAIT-FOR 100", "Round 2 deletes 0 of 1"},
		{"expiry", "SET k v EX 1", "k gets a deadline. The expiry table holds it as a moment, 1700000001000"},
		{"expiry", "SET k v EX 1; PERSIST k", "k leaves the expiry table"},
		{"", "SET k v; BGSAVE", "disk: The snapshot is whole. It is synced and only then renamed to dump.rdb"},
		{"disk", logged + "INCRBYFLOAT f 0.5", "not what was typed: SET f 0.5 KEEPTTL"},
		{"disk", logged + "SET l v; WAIT-FOR 1000", "fsync() flushes the page cache"},
		{"disk", logged + "CONFIG SET appendfsync always; SET l v", "write(), then fsync() at once"},
		{"disk", logged + "DEL none", "Nothing changed, so nothing is stored"},
		{"disk", logged + "BGREWRITEAOF", "The manifest switches over"},
		{"disk", "DEBUG POPULATE 99; CONFIG SET rdb-key-save-delay 99999; BGSAVE; SET key:7 new", "The parent changes key:7"},
		{"", "1 BLPOP q 0", "clients: Nothing to take from q, so client 2 blocks"},
		{"", "1 BLPOP q 0; 2 BLPOP q 0; RPUSH q x", "clients: The key is ready, so client 2 is served"},
		{"", "WATCH k; 1 SET k v", "k changed while client 1 was watching"},
		{"", "WATCH k; 1 SET k v; MULTI; EXEC", "EXEC answers nil and runs nothing"},
		{"", "MULTI; GET; EXEC", "A command was refused"},
		{"clients", "MULTI; INCR a; INCR b; EXEC", "EXEC runs command 2 of 2"},
		{"clients", "INCR n + INCR n + INCR n", "3 replies in one write"},
		{"clients", "BLPOP q 1; WAIT-FOR 1000", "The wait of client 1 is over"},
		{"", "PUBLISH news hi", "pubsub: Nobody listens to news"},
		{"", "1 SUBSCRIBE news; 2 PSUBSCRIBE n*; PUBLISH news hi", "n* matches, so client 3 gets a copy"},
	} {
		if story := newRoom(t, 1, c.pin).tell(c.lines); !strings.Contains(story, c.want) {
			t.Errorf("%s never says %q:\n%s", c.lines, c.want, story)
		}
	}
}

func TestACommandThatEvictsShowsNothingElse(t *testing.T) {
	r := newRoom(t, 1, "")
	story := r.tell("CONFIG SET maxmemory-policy allkeys-lru; DEBUG POPULATE 99; SQUEEZE; SETRANGE big 999 x; HSET h f v")
	if n := strings.Count(story, "\n"); n < 4 || strings.Count(story, "eviction: ") != n {
		t.Error(story)
	}
}

func TestCountsStartAgainWithEachCycleAndEachCommand(t *testing.T) {
	r := newRoom(t, 1, "expiry")
	r.tell("SET a v PX 1; SET b v PX 150; SET c v EX 9")
	r.do([]string{"WAIT-FOR", "100"})
	if story := r.tell("WAIT-FOR 100"); strings.Count(story, "Round 1 ") != 2 {
		t.Error(story)
	}
	r = newRoom(t, 1, "eviction")
	r.tell("CONFIG SET maxmemory-policy allkeys-lru; DEBUG POPULATE 9 k 1000")
	r.do([]string{"SQUEEZE"})
	if story := r.tell("SQUEEZE"); strings.Count(story, "Evicting 1 key ") != 2 {
		t.Error(story)
	}
}

func TestFailuresAreLegibleAndCountEveryKey(t *testing.T) {
	all := workloadsIn(t, "testdata/mechanisms.txt")
	w := all[slices.IndexFunc(all, func(w workload) bool { return w.view == diskview.Name })]
	r := newRoom(t, 1, "")
	for i, args := range w.commands(5, 60) {
		if r.do(args); i%5 != 0 {
			continue
		}
		failure, before := []diskview.Failure{diskview.Crash, diskview.PowerCut}[i%2], mechanism.Source{Node: r.node}
		after, err := engine.New(engine.Options{
			Now: time.UnixMilli(r.node.Now()), Disk: failure.Leaves(before.Files()),
			Settings: []config.Pair{{Name: "appendonly", Value: r.node.Config.Lookup("appendonly").Get()}},
		})
		if err != nil {
			t.Fatal(err)
		}
		frames := failure.Frames(before, after, v.MinWidth+i*i%600)
		for _, f := range frames {
			checkLegible(t, f)
		}
		if same := digest.Of(after.Space) == digest.Of(r.node.Space); same != (frames[1].Caption.ID == "disk.all-survive") {
			t.Errorf("after %q and a %s: %s", args, failure, english(frames[1].Caption))
		}
	}
}

func TestMechanismsStayBoundedWithManyKeys(t *testing.T) {
	r := newRoom(t, 1, "")
	r.quietly(20_000, "SET key:%d v PX 1%d")
	for _, view := range MechanismNames() {
		r.Pin.View = view
		r.node.Trace.Attach(r.Recorder)
		for _, line := range []string{"CONFIG SET maxmemory-policy allkeys-lru appendonly yes", "SQUEEZE", "WAIT-FOR 2000", "BGSAVE", "KEYS *"} {
			r.do(strings.Fields(line))
			frames := r.Take().Frames
			frames = append(frames, r.Still(0, nil, v.Window{View: view}), r.Still(0, nil, v.Window{View: view, Open: 1}))
			for _, f := range frames {
				checkLegible(t, f)
			}
			if len(frames) > MaxSteps {
				t.Errorf("%s: %s has %d frames", view, line, len(frames))
			}
		}
	}
}

// BenchmarkMechanismFrames times a command that evicts, with each mechanism pinned, and then that mechanism's still.
func BenchmarkMechanismFrames(b *testing.B) {
	for _, keys := range []int{100, 1_000_000} {
		r := newRoom(b, 1, "")
		r.quietly(keys, "SET key:%d v EX 9%d")
		r.tell("CONFIG SET maxmemory-policy allkeys-lru appendonly yes; SQUEEZE")
		for r.node.Store.Busy() {
			r.node.Drain()
		}
		for _, r.Pin.View = range MechanismNames() {
			b.Run(r.Pin.View+"/"+strconv.Itoa(keys), func(b *testing.B) {
				for b.Loop() {
					r.do([]string{"SET", "new:" + strconv.FormatInt(r.node.Changes, 10), "v"})
					r.Take()
					r.Still(0, nil, v.Window{View: r.Pin.View})
				}
			})
		}
	}
}
