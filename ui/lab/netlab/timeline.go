package netlab

import (
	"slices"

	"github.com/redglass/redglass/ui/lab/rig"
	"github.com/redglass/redglass/ui/player"
	"github.com/redglass/redglass/visualize"
)

// These are in milliseconds.
const (
	// framePeriod is how often a running world is drawn. The browser moves the shapes in between.
	framePeriod = 50
	// A step holds the clock for storyTime, or if it is a message for departureTime and then slows it until that arrives.
	storyTime, departureTime = 1700, 350
	slowMotion               = 5
	// longestStride is the most that one frame makes up for, after the tab has been in the background.
	longestStride = 250
	// lookAhead is how far Step forward looks for a step before it settles for a message.
	lookAhead = 10_000
	// A replay starts once the slider has rested for settleTime, and runs replaySlice of the world's time in a turn.
	settleTime, replaySlice = 150, 10_000
)

// maxHistory is how many steps the timeline holds.
const maxHistory = 300

// A timeline is the steps so far, and where the user is among them. The rig is always brought to that point, so that
// the inspector and the consoles agree with the picture.
type timeline struct {
	player player.Player
	// history may reach beyond the rig, after a rewind. dropped counts the steps before it.
	history []rig.Step
	dropped int
	scene   player.Scene
	// at is the step on the stage or, if live is set, the last one before the present that the stage shows.
	at          int
	live, stale bool
	// shown and still are what the player was last given.
	shown int
	still *visualize.Frame
	// goal is where the rig still has to go.
	goal *goal

	running, realTime bool
	// holdUntil and turnedAt are on the host's clock, and slowUntil is an age.
	holdUntil, turnedAt, slowUntil int64
}

type goal struct {
	rig.Moment
	// step counts from the first of all.
	step int
	live bool
}

func (t *timeline) known() int { return t.dropped + len(t.history) }

// reached is how much of the history the rig has been through.
func (l *Lab) reached() int { return min(l.rig.Reached()-l.dropped, len(l.history)) }

// gather adds the rig's new steps to the history.
func (l *Lab) gather() {
	steps := l.rig.Take()
	if len(steps) == 0 {
		return
	}
	l.history = append(l.history, steps...)
	l.history = l.history[max(len(l.history)-maxHistory, 0):]
	dropped := l.rig.Reached() - len(l.history)
	l.at, l.dropped = max(l.at-(dropped-l.dropped), 0), dropped
}

func (l *Lab) forgetFuture() {
	l.history = l.history[:l.reached()]
	l.rig.SkipSteps(l.known())
}

// drawAgain replays, for frames of another width or with other things hidden.
func (l *Lab) drawAgain() {
	l.release()
	if l.goal == nil {
		l.goal = &goal{l.rig.Now(), l.dropped + l.at, l.live}
	}
	l.history, l.dropped, l.at = nil, 0, 0
	l.restart(slices.Concat(l.rig.Log, l.rig.Ahead))
	l.gather()
}

// show puts a step on the stage, and gives the user time for it.
func (l *Lab) show(at int) {
	hold := int64(storyTime)
	if step := l.history[at]; step.Departure {
		hold, l.slowUntil = departureTime, step.At+rig.LinkDelay.Milliseconds()
	}
	l.at, l.live, l.holdUntil = at, false, l.p.Now+hold*100/player.Speed(l.p)
	l.turnedAt = l.holdUntil - framePeriod
}

// release ends any hold on the clock.
func (l *Lab) release() { l.holdUntil, l.turnedAt = 0, l.p.Now }

// seek pauses at a step of the history.
func (l *Lab) seek(at int) {
	l.at, l.live, l.running, l.message = at, false, false, 0
	l.goal, l.holdUntil = &goal{Moment: l.history[at].Moment, step: l.dropped + at}, l.p.Now+settleTime
}

// travel takes the rig some way towards the goal. To go back, it starts again.
func (l *Lab) travel() {
	to, now := l.goal, l.rig.Now()
	if to.At < now.At || to.Inputs < now.Inputs {
		l.restart(slices.Concat(l.rig.Log, l.rig.Ahead))
		now = l.rig.Now()
	}
	err := l.rig.Replay(rig.Moment{At: min(to.At, now.At+replaySlice), Inputs: to.Inputs})
	if l.gather(); err != nil {
		l.refuseLink()
	} else if l.rig.Now().At >= to.At {
		l.at, l.live, l.stale = max(min(to.step-l.dropped, l.reached()-1), 0), to.live, true
		if l.goal = nil; l.running && !l.live {
			l.show(l.at)
		} else {
			l.release()
		}
	}
}

func (l *Lab) finishTravel() {
	for l.goal != nil {
		l.travel()
	}
}

func (l *Lab) advanceClock() {
	p := l.p
	if _, step := l.player.Position(); len(l.scene.Frames) > 0 && (step != l.shown || l.player.Still != l.still) {
		l.seek(min(step, len(l.history)-1)) // the user has moved the slider
	}
	elapsed := min(p.Now-l.turnedAt, longestStride)
	switch {
	case p.Now < l.holdUntil && (l.goal != nil || l.running && !l.realTime):
	case l.goal != nil:
		l.travel()
	case !l.running || p.DialogIsOpen():
		l.turnedAt = p.Now
		return
	case l.at+1 < l.reached() && !l.realTime:
		l.show(l.at + 1)
	case elapsed >= framePeriod/2:
		l.turnedAt = p.Now
		l.runFor(elapsed * player.Speed(p) / 100)
	}
	switch {
	case l.goal != nil:
		p.WakeIn(l.holdUntil - p.Now)
	case l.running && !l.realTime:
		p.WakeIn(max(l.holdUntil-p.Now, framePeriod))
	case l.running:
		p.WakeIn(framePeriod)
	}
}

func (l *Lab) runFor(ms int64) {
	now, before := l.rig.Now().At, l.rig.Reached()
	if now < l.slowUntil && !l.realTime {
		ms = max(ms/slowMotion, 1)
	}
	l.runTo(now+ms, func() bool { return !l.realTime && l.rig.Reached() > before })
	if l.at+1 < l.reached() && !l.realTime {
		l.show(l.at + 1)
	} else {
		l.at, l.live, l.stale = l.reached()-1, true, true
	}
}

func (l *Lab) runTo(age int64, stop func() bool) {
	err := l.rig.RunTo(age, stop)
	if l.gather(); err != nil {
		l.refuseLink()
	} else if l.rig.Now().At >= rig.MaxAge {
		l.running = false
		l.p.Warn("netlab.too-old", rig.MaxAge/60_000)
	}
}

// Playing implements [player.Driver].
func (l *Lab) Playing() bool { return l.running }

// Toggle implements [player.Driver].
func (l *Lab) Toggle() {
	l.finishTravel()
	l.running, l.stale = !l.running, true
	l.release()
}

// Back implements [player.Driver].
func (l *Lab) Back() {
	if l.live && l.rig.Now() != l.history[l.at].Moment {
		l.seek(l.at)
	} else {
		l.seek(max(l.at-1, 0))
	}
}

// Forward implements [player.Driver].
func (l *Lab) Forward() {
	if l.at+1 == len(l.history) {
		l.finishTravel()
		before := l.rig.Reached()
		l.runTo(l.rig.Now().At+lookAhead, func() bool { return l.rig.Reached() > before })
	}
	if l.at+1 < len(l.history) {
		l.seek(l.at + 1)
		l.release()
	} else {
		l.nextMessage()
	}
}

// nextMessage pauses as the next message sets out, or at a step that comes first.
func (l *Lab) nextMessage() {
	l.finishTravel()
	l.running = false
	latest, before := l.rig.Latest, l.rig.Reached()
	if l.at+1 == l.reached() {
		l.runTo(l.rig.Now().At+lookAhead, func() bool { return l.rig.Latest != latest || l.rig.Reached() > before })
	}
	if l.live, l.stale = l.at+1 == l.reached(), true; !l.live {
		l.at++
	}
	if m := l.rig.Latest; m != latest {
		l.message = int(m.ID)
		if l.live {
			l.rig.Mention(m.Story())
		}
	}
}

// showPresent takes the place of a kept frame, which knows nothing of what the user has picked since.
func (l *Lab) showPresent() {
	l.finishTravel()
	l.at, l.live, l.stale = l.reached()-1, true, true
}

// present hands the player its history and its picture.
func (l *Lab) present() {
	if frames := l.scene.Frames; len(frames) != len(l.history) || frames[len(frames)-1] != l.history[len(frames)-1].Frame {
		l.scene.Label, l.scene.Frames = l.p.Text("scenario."+l.scenario.ID()), nil
		for _, step := range l.history {
			l.scene.Frames = append(l.scene.Frames, step.Frame)
		}
	}
	l.player.Drive(&l.scene, l.at)
	switch {
	case !l.live:
		l.still = nil
	case l.goal == nil && (l.stale || l.still == nil):
		l.rig.Moving, l.rig.Picked = l.running, l.picked()
		l.still, l.stale = l.rig.Draw(), false
	}
	l.player.Still, l.player.Pace, l.shown = l.still, 0, l.at
	if l.running && l.live {
		l.player.Pace = framePeriod
	}
}
