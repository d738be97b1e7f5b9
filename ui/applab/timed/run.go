// Package timed holds the labs in which simulated traffic runs for a while, and charts show what was measured.
package timed

import (
	"cmp"
	"math"
	"math/rand/v2"
	"time"

	"github.com/redglass/redglass/engine/world"
	"github.com/redglass/redglass/ui/applab"
	"github.com/redglass/redglass/ui/chart"
)

const (
	// samples is how many points a line has.
	samples      = 80
	networkDelay = 250 * time.Microsecond
)

// A lab describes a timed run.
type lab struct {
	name     string
	switches applab.Switches
	// length is how long the run lasts, and focus is the moment at which its log opens.
	length, focus time.Duration
	// start sets the clients going and says what to plot. What it returns judges the run once it is over.
	start func(*run) func() outcome
}

// An outcome is the verdict on a run, with the figures by which runs are compared.
type outcome struct {
	findings []applab.Finding
	figures  []figure
}

// A figure is a total, whose label is a catalogue entry.
type figure struct {
	label string
	value float64
	unit  chart.Unit
}

func count(label string, n int) figure { return figure{label, float64(n), chart.Count} }

func millis(d time.Duration) int { return int(d.Milliseconds()) }

// percent is NaN if whole is 0.
func percent(part, whole int) float64 { return 100 * float64(part) / float64(whole) }

// A run is a lab under way on its own node, or over.
type run struct {
	*applab.Rig
	lab   *lab
	redis *world.Machine
	// traffic is drawn from for requests alone, so that every remedy meets the very same ones.
	traffic *rand.Rand
	meters  []*meter
	plots   []plot
	// ledger is set in the labs that have jobs to account for.
	ledger  *ledger
	sampled int
	judge   func() outcome
	outcome
}

// A plot is a chart whose title and limit name are catalogue entries, and whose lines are yet to be measured.
type plot struct {
	chart.Chart
	meters []*meter
}

func (l *lab) begin(s applab.Settings) *run {
	r := &run{Rig: applab.NewRig(s, networkDelay), lab: l, traffic: rand.New(rand.NewPCG(1, 2))}
	r.redis = r.Boot("redis", "")
	r.judge = l.start(r)
	return r
}

// onAxis gives a moment in the unit that suits the lab's length.
func (l *lab) onAxis(at time.Duration) (chart.Unit, float64) {
	if l.length < time.Second {
		return chart.Milliseconds, at.Seconds() * 1000
	}
	return chart.Seconds, at.Seconds()
}

func (r *run) isOver() bool { return r.sampled == samples }

func (r *run) interval() time.Duration { return r.lab.length / samples }

// advance runs up to the next sample.
func (r *run) advance() {
	if r.isOver() {
		return
	}
	r.Run(r.interval())
	_, now := r.lab.onAxis(r.Age())
	for _, m := range r.meters {
		m.sample(now)
	}
	if r.sampled++; r.isOver() {
		r.outcome = r.judge()
	}
}

func (r *run) plot(c chart.Chart, meters ...*meter) {
	r.plots, r.meters = append(r.plots, plot{c, meters}), append(r.meters, meters...)
}

func (r *run) client(name string) *applab.Client { return r.Connect(name, r.redis) }

// arrivals calls do at random moments between from and until, perSecond times a second on average.
func (r *run) arrivals(from, until time.Duration, perSecond float64, do func()) {
	next := from + time.Duration(r.traffic.ExpFloat64()/perSecond*float64(time.Second))
	if next < until {
		r.After(next-r.Age(), func() { do(); r.arrivals(next, until, perSecond, do) })
	}
}

// A meter is one line of a plot. Its name is a catalogue entry, and is shown if the plot has other lines.
type meter struct {
	name string
	// read returns the next point, or NaN for none. Whatever has gathered in recent is then cleared.
	read         func() float64
	recent, most float64
	total        int
	points       []chart.Point
}

func (m *meter) sample(at float64) {
	if value := m.read(); !math.IsNaN(value) {
		m.points, m.most = append(m.points, chart.Point{X: at, Y: value}), max(m.most, value)
	}
	m.recent = 0
}

// level is a meter of something that can be read at any moment.
func level(name string, read func() int) *meter {
	return &meter{name: name, read: func() float64 { return float64(read()) }}
}

// rate is a meter of how often tick is called in a second.
func (r *run) rate(name string) *meter {
	m := &meter{name: name}
	m.read = func() float64 { return m.recent / r.interval().Seconds() }
	return m
}

func (m *meter) tick() { m.recent, m.total = m.recent+1, m.total+1 }

// longest is a meter of the longest time given to note between two samples, if any was, in milliseconds.
func longest(name string) *meter {
	m := &meter{name: name}
	m.read = func() float64 { return cmp.Or(m.recent, math.NaN()) }
	return m
}

func (m *meter) note(d time.Duration) { m.recent = max(m.recent, d.Seconds()*1000) }

// peak is the meter's highest point.
func (m *meter) peak(label string, unit chart.Unit) figure { return figure{label, m.most, unit} }
