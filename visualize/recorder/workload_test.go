package recorder

import (
	"fmt"
	"math/rand/v2"
	"os"
	"strconv"
	"strings"
	"testing"
	"time"

	"github.com/redglass/redglass/engine"
	"github.com/redglass/redglass/engine/config"
	"github.com/redglass/redglass/engine/eviction"
)

// A workload is command templates, named for the view that they are sure to reach.
type workload struct {
	view             string
	setup, templates []string
}

func workloads(t testing.TB) []workload {
	t.Helper()
	return workloadsIn(t, "testdata/workloads.txt")
}

func workloadsIn(t testing.TB, file string) (all []workload) {
	t.Helper()
	source, err := os.ReadFile(file)
	if err != nil {
		t.Fatal(err)
	}
	for line := range strings.Lines(string(source)) {
		switch line = strings.TrimSpace(line); {
		case line == "" || line[0] == '#':
		case line[0] == '[':
			all = append(all, workload{view: strings.Trim(line, "[]")})
		case line[0] == '!':
			all[len(all)-1].setup = append(all[len(all)-1].setup, line[2:])
		default:
			all[len(all)-1].templates = append(all[len(all)-1].templates, line)
		}
	}
	return all
}

func (w workload) commands(seed uint64, count int) (commands [][]string) {
	random := rand.New(rand.NewPCG(seed, 0))
	pick := func(from ...string) string { return from[random.IntN(len(from))] }
	fill := map[string]func() string{
		"%k": func() string { return pick("k", "k", "键", strings.Repeat("long:key:", 20)) },
		"%w": func() string {
			return pick("a", "user:", "", " ", "用户名称很长很长很长很长很长", "\x00\xff\n\"", "<b>{0}`**", "🙂🙂🙂", "WWWWWWWWWWWWWWWW",
				strings.Repeat("x", 249), strings.Repeat("长", 100)) + pick("", "1", "2")
		},
		"%p": func() string { return pick(eviction.PolicyNames()...) },
		"%e": func() string { return "for i=1,3*ARGV[1] do redis.call('set','k:'..i,1,'px',i*i) end" },
		"%n": func() string { return strconv.Itoa(random.IntN(60)) },
		"%c": func() string { return strconv.Itoa(random.IntN(5)) },
		"%i": func() string { return strconv.FormatInt(int64(random.Uint64())>>random.IntN(64), 10) },
		"%f": func() string { return pick("-inf", "1e300", "0.1234567890123", "7") },
		"%b": func() string { return strconv.Itoa(random.IntN(1 << random.IntN(22))) },
		"%x": func() string { return fmt.Sprint(random.Float64()*360 - 180) },
		"%y": func() string { return fmt.Sprint(random.Float64()*170 - 85) },
	}
	for i := range len(w.setup) + count {
		line := pick(w.templates...)
		if i < len(w.setup) {
			line = w.setup[i]
		}
		args := strings.Fields(line)
		for j, arg := range args {
			if at := strings.LastIndexByte(arg, '%'); at >= 0 {
				args[j] = strings.ReplaceAll(arg, arg[at:], fill[arg[at:]]())
			}
		}
		commands = append(commands, args)
	}
	return commands
}

// A bench is a node with a client and a recorder.
type bench struct {
	*Recorder
	node    *engine.Node
	session *engine.Session
}

func newBench(t testing.TB, seed byte) bench {
	t.Helper()
	node, err := engine.New(engine.Options{Seed: [32]byte{seed}, Now: time.UnixMilli(1_700_000_000_000),
		Settings: []config.Pair{{Name: "enable-debug-command", Value: "yes"}}})
	if err != nil {
		t.Fatal(err)
	}
	return bench{&Recorder{Server: node.Server}, node, node.Session()}
}

// quietly runs a command count times with nobody watching, with %d counting from 0.
func (b bench) quietly(count int, line string) {
	for i := range count {
		b.session.Do(strings.Fields(strings.ReplaceAll(line, "%d", strconv.Itoa(i)))...)
	}
}

func (b bench) record(line string) Recording {
	defer b.node.Trace.Attach(b.node.Trace.Attach(b.Recorder))
	b.session.Do(strings.Fields(line)...)
	return b.Take()
}
