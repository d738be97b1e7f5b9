package timed

import (
	"strconv"
	"time"

	g "maragu.dev/gomponents"
	h "maragu.dev/gomponents/html"

	"github.com/redglass/redglass/ui/applab"
	"github.com/redglass/redglass/ui/chart"
	"github.com/redglass/redglass/ui/page"
)

// workTime is how long a job takes.
const workTime = 30 * time.Millisecond

// A ledger stands outside the queue, and knows which jobs were owed and how often each was done.
type ledger struct {
	*run
	dueAt map[int]time.Duration
	// effects counts the times that each job has taken effect.
	effects          map[int]int
	jobs             int
	repeats, skipped int
	delays           *meter
}

func newLedger(r *run, jobs int) *ledger {
	l := &ledger{run: r, dueAt: map[int]time.Duration{}, effects: map[int]int{}, jobs: jobs, delays: longest("app.delay")}
	r.ledger = l
	r.plot(chart.Chart{Title: "app.plot-jobs"},
		level("app.done", func() int { return len(l.effects) + l.repeats }), level("app.owed", func() int { return len(l.dueAt) }))
	r.plot(chart.Chart{Title: "app.plot-delay", Y: chart.Milliseconds}, l.delays)
	return l
}

// owe notes that a job is due from now on.
func (l *ledger) owe(job int) { l.dueAt[job] = l.Age() }

// commit is a job's effect on the database. With a unique key on the job's ID, a second one changes nothing.
func (l *ledger) commit(worker string, job int) {
	line := l.Record(worker, applab.Database, "INSERT job", job)
	switch line.Reply = applab.Integer(1); {
	case l.effects[job] == 0:
		l.effects[job]++
		l.delays.note(l.Age() - l.dueAt[job])
	case l.On("idempotent"):
		line.Reply = applab.Integer(0)
		l.skipped++
	default:
		l.effects[job]++
		l.repeats++
	}
}

// work does a job and calls done, unless the worker is doomed: it then dies at the point that the scene names.
func (l *ledger) work(worker *applab.Client, job int, doomed bool, done func()) {
	worker.Sleep(workTime, func() {
		if !doomed || l.Option("crash") == "after" {
			l.commit(worker.Name, job)
		}
		if doomed {
			l.Remark("app.crashed", worker.Name, job)
			worker.Close()
			return
		}
		done()
	})
}

func (l *ledger) judge() outcome {
	var findings []applab.Finding
	lost := len(l.dueAt) - len(l.effects)
	if lost > 0 {
		findings = append(findings, applab.Bad.Find("app.jobs-lost", lost, len(l.dueAt)))
	}
	if l.repeats > 0 {
		findings = append(findings, applab.Bad.Find("app.jobs-repeated", l.repeats))
	}
	if findings == nil {
		findings = append(findings, applab.Good.Find("app.jobs-once", len(l.dueAt)))
	}
	if l.skipped > 0 {
		findings = append(findings, applab.Plain.Find("app.jobs-skipped", l.skipped))
	}
	return outcome{findings, []figure{
		count("app.owed", len(l.dueAt)), count("app.lost", lost), count("app.repeats", l.repeats), l.delays.peak("app.delay", chart.Milliseconds),
	}}
}

// render draws a tile for each job, as one that is lost among eighty does not show in a line.
func (l *ledger) render(p *page.Page) g.Node {
	if l == nil {
		return nil
	}
	var tiles g.Group
	for job := 1; job <= l.jobs; job++ {
		fate := "app.waiting"
		switch _, isDue := l.dueAt[job]; {
		case l.effects[job] > 1:
			fate = "app.repeats"
		case l.effects[job] == 1:
			fate = "app.done"
		case !isDue:
			fate = ""
		case l.isOver():
			fate = "app.lost"
		}
		tiles = append(tiles, h.Li(h.Data("fate", fate), g.Text(strconv.Itoa(job))))
	}
	legend := g.Map([]string{"app.done", "app.waiting", "app.lost", "app.repeats"}, func(fate string) g.Node {
		return h.Li(h.Data("fate", fate), p.T(fate))
	})
	return h.Div(h.Class("app-jobs"), h.Aria("hidden", "true"), h.Ol(tiles), h.Ul(legend)) // the verdict says the same in words
}
