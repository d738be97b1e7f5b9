package recorder

import (
	"slices"

	v "github.com/redglass/redglass/visualize"
)

const (
	// MaxSteps is how many steps of one recording get a frame. A few milestones may follow.
	MaxSteps      = 40
	maxMilestones = 6
	// maxRun is how many routine steps in a row get one.
	maxRun = 5
)

// A Count is how often a command did one kind of work.
type Count struct {
	Label v.Phrase
	N     int
}

// A reel decides which scenes are drawn, and counts the work of all.
type reel struct {
	work  []Count
	drawn int
	run   int
	// omitted counts the scenes since the last one that was drawn.
	omitted int
}

func (r *reel) count(label string) {
	i := slices.IndexFunc(r.work, func(c Count) bool { return c.Label.ID == label })
	if i < 0 {
		i, r.work = len(r.work), append(r.work, Count{Label: v.Say(label)})
	}
	r.work[i].N++
}

// admit reports whether a scene gets a frame.
func (r *reel) admit(scene v.Scene) bool {
	if scene.Work != "" {
		r.count(scene.Work)
	}
	if scene.Draw == nil {
		return false
	}
	limit := MaxSteps
	if r.run++; scene.Weight != v.Routine {
		r.run = 0
	}
	if scene.Weight == v.Milestone {
		limit += maxMilestones
	}
	if r.drawn >= limit || r.run > maxRun {
		r.omitted++
		return false
	}
	r.drawn, r.omitted = r.drawn+1, 0
	return true
}
