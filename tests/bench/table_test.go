package bench

import (
	"bytes"
	"encoding/json"
	"flag"
	"fmt"
	"math"
	"os"
	"os/exec"
	"regexp"
	"slices"
	"testing"

	"github.com/redglass/redglass/tests/servers"
)

var (
	cases  = flag.String("cases", "", "run only the cases whose name matches")
	rounds = flag.Int("rounds", 3, "how many times to measure each side; the median counts")
)

func wanted(name string) bool { return regexp.MustCompile(*cases).MatchString(name) }

// A table prints each case as it is measured, and at the end the geometric mean of the ratios.
type table struct {
	ratios []float64
}

func newTable(b *testing.B, title, unit, peer, target string) *table {
	t := &table{}
	fmt.Printf("\n%s\nTarget: %s\n%-28s %14s %14s %9s\n", title, target, unit, "Redglass", peer, "ratio")
	b.Cleanup(func() {
		if len(t.ratios) < 2 {
			return
		}
		logSum := 0.0
		for _, ratio := range t.ratios {
			logSum += math.Log(ratio)
		}
		fmt.Printf("%-58s %8.2fx  (from %.2fx to %.2fx)\n", "geometric mean",
			math.Exp(logSum/float64(len(t.ratios))), slices.Min(t.ratios), slices.Max(t.ratios))
	})
	b.ReportMetric(0, "ns/op")
	return t
}

func (t *table) add(name string, ours, theirs float64) {
	t.ratios = append(t.ratios, ours/theirs)
	fmt.Printf("%-28s %14.1f %14.1f %8.2fx\n", name, ours, theirs, ours/theirs)
}

// compare measures the two sides in turns, so that a change in the machine's load falls on both.
func (t *table) compare(name string, measureOurs, measureTheirs func() float64) {
	if !wanted(name) {
		return
	}
	var ours, theirs []float64
	for range *rounds {
		ours, theirs = append(ours, measureOurs()), append(theirs, measureTheirs())
	}
	t.add(name, median(ours), median(theirs))
}

func median(values []float64) float64 { return slices.Sorted(slices.Values(values))[len(values)/2] }

// output runs a program from the repository's root.
func output(b *testing.B, name string, args ...string) []byte {
	var stderr bytes.Buffer
	cmd := exec.Command(name, args...)
	cmd.Dir, cmd.Stderr = servers.Root(), &stderr
	stdout, err := cmd.Output()
	if err != nil {
		b.Fatalf("%s: %v\n%s%s", cmd, err, stdout, &stderr)
	}
	return stdout
}

// runScript gives a script in this directory its input as JSON, and decodes what it prints.
func runScript[Result any](b *testing.B, script string, input any) (result Result) {
	text, err := json.Marshal(input)
	if err == nil {
		err = json.Unmarshal(output(b, "node", "tests/bench/"+script, string(text)), &result)
	}
	if err != nil {
		b.Fatal(err)
	}
	return result
}

func writeFile(b *testing.B, path string, content []byte) {
	if err := os.WriteFile(path, content, 0o644); err != nil {
		b.Fatal(err)
	}
}
