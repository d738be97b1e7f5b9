package bench

import (
	"bytes"
	"encoding/json"
	"fmt"
	"math"
	"math/rand/v2"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"testing"
	"time"

	"github.com/redglass/redglass/engine/resp"
	"github.com/redglass/redglass/tests/servers"
)

// A family is a section of testdata/families.txt, in the form that families.mjs reads too.
type family struct {
	Name  string
	Setup [][]string
	Cases []*familyCase
}

type familyCase struct {
	Name string
	// Batches are pipelines, each of PerBatch operations. An operation is one or more commands.
	Batches  [][][]string
	PerBatch int

	template string
	micros   []float64 // an operation, by column
}

var (
	repetition = regexp.MustCompile(`<(\d+):([^<>]*)>`)
	draw       = regexp.MustCompile(`#\d+`)
)

// expand returns the commands of one operation.
func expand(b *testing.B, template string, draws *rand.Rand) (commands [][]string) {
	text := repetition.ReplaceAllStringFunc(template, func(match string) string {
		parts := repetition.FindStringSubmatch(match)
		var repeated strings.Builder
		count, _ := strconv.Atoi(parts[1])
		for i := range count {
			repeated.WriteString(strings.ReplaceAll(parts[2], "@", strconv.Itoa(i)))
		}
		return repeated.String()
	})
	text = draw.ReplaceAllStringFunc(text, func(match string) string {
		below, _ := strconv.Atoi(match[1:])
		return strconv.Itoa(draws.IntN(below))
	})
	for line := range strings.SplitSeq(text, " ; ") {
		args, ok := resp.SplitArgs([]byte(line))
		if !ok {
			b.Fatalf("a quote is not closed in %s", template)
		}
		var command []string
		for _, arg := range args {
			command = append(command, string(arg))
		}
		commands = append(commands, command)
	}
	return commands
}

// readFamilies returns those that have a wanted case.
func readFamilies(b *testing.B, path string) (families []*family) {
	text, err := os.ReadFile(path)
	if err != nil {
		b.Fatal(err)
	}
	var f *family
	draws := rand.New(rand.NewPCG(1, 1))
	for line := range strings.Lines(string(text)) {
		name, template, _ := strings.Cut(line, "|")
		switch name = strings.TrimSpace(name); {
		case name == "" || name[0] == '#':
		case name[0] == '[':
			f = &family{Name: strings.Trim(name, "[]"), Setup: [][]string{{"FLUSHALL"}}}
			families = append(families, f)
		case name == "setup":
			f.Setup = append(f.Setup, expand(b, template, draws)...)
		case wanted(f.Name + " " + name):
			f.Cases = append(f.Cases, &familyCase{Name: name, template: template})
		}
	}
	return slices.DeleteFunc(families, func(f *family) bool { return len(f.Cases) == 0 })
}

// prepare makes batches of 100 operations, or fewer if that would take the server over a millisecond or be too large.
func (c *familyCase) prepare(w *wire) {
	const batches, mostOperations, mostBytes, tries = 10, 100, 500_000, 5
	draws, alone, idle, size := rand.New(rand.NewPCG(2, 2)), time.Hour, time.Hour, 0
	for range tries {
		request := encode(expand(w.b, c.template, draws))
		idle, alone = min(idle, w.time(nil)), min(alone, w.time(request))
		size = len(request) + len(w.replies)
	}
	c.PerBatch = max(min(mostOperations, int(time.Millisecond/max(alone-idle, 1)), mostBytes/size), 1)
	c.Batches = make([][][]string, batches)
	for i := range batches * c.PerBatch {
		c.Batches[i%batches] = append(c.Batches[i%batches], expand(w.b, c.template, draws)...)
	}
}

// familyRound is how long one case runs, in one interface, in one round.
const familyRound = 40 * time.Millisecond

// microsOver returns the time of one operation.
func (c *familyCase) microsOver(w *wire) float64 {
	var requests [][]byte
	for _, batch := range c.Batches {
		requests = append(requests, encode(batch))
	}
	var spent time.Duration
	sent := 0
	for ; spent < familyRound; sent++ {
		spent += w.time(requests[sent%len(requests)])
	}
	if bytes.HasPrefix(w.replies, []byte("-")) {
		w.b.Fatalf("%s: %.200s", c.Name, w.replies)
	}
	return spent.Seconds() * 1e6 / float64(sent*c.PerBatch)
}

func BenchmarkFamilies(b *testing.B) {
	families := readFamilies(b, "testdata/families.txt")
	sides := []*peer{start(b, servers.Redis7), start(b, servers.Redglass)}
	wires := []*wire{sides[0].dial(), sides[1].dial()}
	var all []*familyCase
	for _, f := range families {
		for _, side := range sides {
			side.fill(len(f.Setup), func(n int) []string { return f.Setup[n] })
		}
		for _, c := range f.Cases {
			c.prepare(wires[0])
			var theirs, ours []float64
			for range *rounds {
				theirs, ours = append(theirs, c.microsOver(wires[0])), append(ours, c.microsOver(wires[1]))
			}
			c.micros, all = []float64{median(theirs), median(ours)}, append(all, c)
		}
	}
	workload := filepath.Join(b.TempDir(), "workload.json")
	text, err := json.Marshal(families)
	if err != nil {
		b.Fatal(err)
	}
	writeFile(b, workload, text)
	for _, host := range []string{"library", "edge", "console"} {
		input := map[string]any{"host": host, "workload": workload, "rounds": *rounds, "roundMs": familyRound.Milliseconds()}
		for i, micros := range runScript[[][]float64](b, "families.mjs", input) {
			all[i].micros = append(all[i].micros, median(micros))
		}
	}
	b.ReportMetric(0, "ns/op")
	fmt.Printf("\nEvery family: microseconds an operation in pipelines, but in the console milliseconds from Enter to the reply\n"+
		"Target: natively at least 0.6x the rate of Redis 7.2.11, and no family out of line in any interface\n"+
		"%-34s %9s %17s %17s %17s %8s\n", "", "Redis", "native", "library", "edge", "console")
	for _, f := range families {
		for _, c := range f.Cases {
			printTimes(c.Name, c)
		}
		printTimes("  geometric mean of "+f.Name, f.Cases...)
	}
	printTimes("geometric mean of all", all...)
}

// printTimes prints each column's geometric mean, with the rates over Redis's.
func printTimes(name string, cases ...*familyCase) {
	means := make([]float64, len(cases[0].micros))
	for column := range means {
		var logSum float64
		for _, c := range cases {
			logSum += math.Log(c.micros[column])
		}
		means[column] = math.Exp(logSum / float64(len(cases)))
	}
	console := len(means) - 1
	fmt.Printf("%-34s %9.2f", name, means[0])
	for _, micros := range means[1:console] {
		fmt.Printf(" %9.2f %6.3fx", micros, means[0]/micros)
	}
	fmt.Printf(" %8.1f\n", means[console]/1000)
}
