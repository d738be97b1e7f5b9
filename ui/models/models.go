// Package models charts what a lesson compares Redis with, and what a tab does not have. Each says that it is a model.
package models

import (
	"math"
	"slices"
	"strconv"

	g "maragu.dev/gomponents"
	h "maragu.dev/gomponents/html"

	"github.com/redglass/redglass/ui/chart"
	"github.com/redglass/redglass/ui/page"
)

// A Model is a chart with one knob. Its words are the catalogue's "model.NAME" and those that start so.
type Model struct {
	name              string
	least, knob, most int
	x, y              chart.Unit
	lines             func(knob float64) [][]chart.Point
}

func all() []Model {
	return []Model{
		{"balanced-tree", 0, 0, 100, chart.Count, chart.Count, raceTree},
		{"timer-per-key", 1, 1, 10, chart.Count, chart.Milliseconds, timerPerKey},
		{"rewrite-buffer", 1, 20, 100, chart.Seconds, chart.Bytes, rewriteBuffer},
		{"copy-on-write", 1, 4, 32, chart.Count, chart.Bytes, copyOnWrite},
		{"io-threads", 5, 60, 90, chart.Count, chart.Count, ioThreads},
		{"memcached", 10, 24, 100, chart.Count, chart.Bytes, memcached},
	}
}

// Names lists the models.
func Names() (names []string) {
	for _, m := range all() {
		names = append(names, m.name)
	}
	return names
}

// New returns a model with its knob at the start, or nil if there is none of that name.
func New(name string) *Model {
	if i := slices.Index(Names(), name); i >= 0 {
		return &all()[i]
	}
	return nil
}

// plot samples each function from first to last.
func plot(first, last float64, functions ...func(x float64) float64) (lines [][]chart.Point) {
	const samples = 60
	for _, f := range functions {
		points := make([]chart.Point, samples+1)
		for i := range points {
			x := first + (last-first)*float64(i)/samples
			points[i] = chart.Point{X: x, Y: f(x)}
		}
		lines = append(lines, points)
	}
	return lines
}

func timerPerKey(microsEach float64) [][]chart.Point {
	const budgetMillis = 25 // a quarter of a tick at hz 10
	stall := func(keys float64) float64 { return keys * microsEach / 1000 }
	return plot(0, 500_000, stall, func(keys float64) float64 { return min(stall(keys), budgetMillis) })
}

func rewriteBuffer(megabytesPerSecond float64) [][]chart.Point {
	return plot(0, 60, func(seconds float64) float64 { return seconds * megabytesPerSecond * (1 << 20) }, func(float64) float64 { return 0 })
}

func copyOnWrite(gigabytes float64) [][]chart.Point {
	data := gigabytes * (1 << 30)
	copied := func(pageBytes float64) func(float64) float64 {
		return func(writes float64) float64 { return data * (1 - math.Exp(-writes*pageBytes/data)) }
	}
	return plot(0, 100_000, copied(4<<10), copied(2<<20))
}

func ioThreads(percent float64) [][]chart.Point {
	sockets := percent / 100
	return plot(1, 8, func(threads float64) float64 { return 1 / (1 - sockets + sockets/threads) },
		func(float64) float64 { return 1 / (1 - sockets) })
}

func memcached(bytesEach float64) [][]chart.Point {
	const framing = 50
	return plot(1, 10_000, func(players float64) float64 { return 2 * (players*bytesEach + framing) },
		func(float64) float64 { return bytesEach + framing })
}

// Render draws the model as a card. The id is unique in the page.
func (m *Model) Render(p *page.Page, id string) g.Node {
	words, width := "model."+m.name, max(p.Size(id).Width, 260)
	turn := func(value string) {
		knob, _ := strconv.Atoi(value)
		m.knob = min(max(knob, m.least), m.most)
	}
	return h.Div(h.Class("prose card card-model"), h.H3(p.T("model.label")), h.P(p.T(words+"-about")),
		h.Div(page.Measure(id), p.Cached(id+"-chart", [3]any{m, m.knob, width}, func() g.Node {
			c := chart.Chart{Title: p.Text(words), Width: width, Height: 170, X: m.x, Y: m.y}
			for i, points := range m.lines(float64(m.knob)) {
				c.Lines = append(c.Lines, chart.Line{Name: p.Text(words + "-" + strconv.Itoa(i+1)), Style: i, Points: points})
			}
			return g.Group{c.Render(), chart.Legend(c.Lines)}
		})),
		h.Label(p.T(words+"-knob", m.knob), h.Input(h.Type("range"), h.Min(strconv.Itoa(m.least)), h.Max(strconv.Itoa(m.most)),
			h.Value(strconv.Itoa(m.knob)), p.OnInput(id, turn))))
}
