// Package player keeps the frames that commands left behind, and plays them on the stage one step at a time.
package player

import (
	"slices"

	"github.com/redglass/redglass/ui/page"
	"github.com/redglass/redglass/visualize"
)

const (
	// MaxFrames and MaxScenes bound the history. The oldest scenes go first.
	MaxFrames = 600
	MaxScenes = 100
	// stepMillis is how long a step stays at normal speed.
	stepMillis = 1400
	// timelineSteps is how many steps have a tick on the timeline, unless one scene has more.
	timelineSteps = 40
	speedRecord   = "speed"
)

// A speed is a label and a percentage.
type speed struct {
	label   string
	percent int64
}

func speeds() []speed { return []speed{{"1×", 100}, {"2×", 200}, {"4×", 400}, {"½×", 50}} }

// A Scene is the frames of one command, or of something that happened by itself.
type Scene struct {
	// Label is the command as it was typed.
	Label  string
	Frames []*visualize.Frame
	// Detail is the owner's, for what it shows beside the stage.
	Detail any
}

// A Player is a stage with its history and controls.
type Player struct {
	// ID starts the ids of its elements and handlers.
	ID string
	// Still, if set, is shown in place of the history until the user steps or a scene is added.
	Still *visualize.Frame
	// Pan, if set, is called when the user asks for another part of the picture.
	Pan func(visualize.Window)
	// Presenting gives the stage the whole page, in large type.
	Presenting bool
	// Driver, if set, takes over the buttons that play and step.
	Driver Driver
	// Pace, if set, is the milliseconds between the frames of a picture that moves without a break.
	Pace int64

	scenes      []*Scene
	scene, step int
	first, last int // the scenes that have ticks
	playing     bool
	dueAt       int64 // when the next step is due, or 0 if the present one has only just come up
	zoomed      bool
}

// Add appends a scene, and plays it from its start.
func (pl *Player) Add(scene *Scene) {
	if len(scene.Frames) == 0 {
		return
	}
	level(scene.Frames)
	pl.scenes = append(pl.scenes, scene)
	for len(pl.scenes) > MaxScenes || len(pl.scenes) > 1 && countFrames(pl.scenes) > MaxFrames {
		pl.scenes = slices.Delete(pl.scenes, 0, 1)
	}
	pl.first, pl.last = 0, -1
	pl.Seek(len(pl.scenes)-1, 0)
	pl.playing = len(scene.Frames) > 1
}

// level gives the frames of each view one height, so that the picture stands still from step to step.
func level(frames []*visualize.Frame) {
	tallest := map[string]int{}
	for _, f := range frames {
		tallest[f.View] = max(tallest[f.View], f.Height)
	}
	for _, f := range frames {
		f.Height = tallest[f.View]
	}
}

// Clear empties the stage and its history.
func (pl *Player) Clear() { *pl = Player{ID: pl.ID, Pan: pl.Pan, Presenting: pl.Presenting} }

func countFrames(scenes []*Scene) (frames int) {
	for _, s := range scenes {
		frames += len(s.Frames)
	}
	return frames
}

// Scenes returns the history, oldest first.
func (pl *Player) Scenes() []*Scene { return pl.scenes }

// Position returns the indexes of the present scene and of the step within it.
func (pl *Player) Position() (scene, step int) { return pl.scene, pl.step }

// Scene returns the scene on the stage, or nil if there is none or a still covers it.
func (pl *Player) Scene() *Scene {
	if pl.Still != nil || len(pl.scenes) == 0 {
		return nil
	}
	return pl.scenes[pl.scene]
}

// Frame returns what is on the stage, or nil.
func (pl *Player) Frame() *visualize.Frame {
	if scene := pl.Scene(); scene != nil {
		return scene.Frames[pl.step]
	}
	return pl.Still
}

// Playing reports whether steps are following one another by themselves.
func (pl *Player) Playing() bool {
	if pl.Driver != nil {
		return pl.Driver.Playing()
	}
	return pl.playing && pl.Still == nil
}

// Seek pauses at a step of a scene, or at the nearest that there is.
func (pl *Player) Seek(scene, step int) {
	if len(pl.scenes) == 0 {
		return
	}
	pl.scene = min(max(scene, 0), len(pl.scenes)-1)
	pl.step = min(max(step, 0), len(pl.scenes[pl.scene].Frames)-1)
	pl.Still, pl.playing, pl.dueAt = nil, false, 0
	if pl.scene < pl.first || pl.scene > pl.last {
		pl.first, pl.last = pl.scene, pl.scene
		for pl.first > 0 && countFrames(pl.scenes[pl.first-1:pl.last+1]) <= timelineSteps {
			pl.first--
		}
		for pl.last+1 < len(pl.scenes) && countFrames(pl.scenes[pl.first:pl.last+2]) <= timelineSteps {
			pl.last++
		}
	}
}

// Forward pauses at the next step, which may be the next command's first.
func (pl *Player) Forward() {
	if pl.Still == nil && pl.atSceneEnd() && !pl.atEnd() {
		pl.Seek(pl.scene+1, 0)
	} else {
		pl.Seek(pl.scene, pl.step+1)
	}
}

// Back pauses at the step before, which may be the last of the command before.
func (pl *Player) Back() {
	if pl.Still == nil && pl.step == 0 && pl.scene > 0 {
		pl.Seek(pl.scene-1, MaxFrames)
	} else {
		pl.Seek(pl.scene, pl.step-1)
	}
}

// Toggle pauses or plays. At the end of the history it plays the last scene again.
func (pl *Player) Toggle() {
	play := !pl.Playing()
	if play && pl.atEnd() {
		pl.step = 0
	}
	pl.Seek(pl.scene, pl.step)
	pl.playing = play && !pl.atEnd()
}

func (pl *Player) atSceneEnd() bool {
	return len(pl.scenes) == 0 || pl.step == len(pl.scenes[pl.scene].Frames)-1
}

func (pl *Player) atEnd() bool { return pl.atSceneEnd() && pl.scene >= len(pl.scenes)-1 }

// Finished reports whether the last step of the history is on the stage and has had its time.
func (pl *Player) Finished(p *page.Page) bool {
	return len(pl.scenes) == 0 || pl.Still == nil && pl.atEnd() && pl.dueAt != 0 && p.Now >= pl.dueAt
}

// Advance takes the next step if it is due.
func (pl *Player) Advance(p *page.Page) {
	if pl.Playing() && pl.dueAt != 0 && p.Now >= pl.dueAt {
		pl.Forward()
		pl.playing = !pl.atEnd()
	}
	if pl.dueAt == 0 {
		pl.dueAt = p.Now + stepTime(p)
	}
	if p.Now < pl.dueAt {
		p.WakeIn(pl.dueAt - p.Now)
	}
}

func currentSpeed(p *page.Page) int {
	return max(slices.IndexFunc(speeds(), func(s speed) bool { return s.label == p.Record(speedRecord) }), 0)
}

// Speed is the one that the user has chosen, in percent.
func Speed(p *page.Page) int64 { return speeds()[currentSpeed(p)].percent }

func stepTime(p *page.Page) int64 { return stepMillis * 100 / Speed(p) }

func (pl *Player) changeSpeed(p *page.Page) {
	p.SetRecord(speedRecord, speeds()[(currentSpeed(p)+1)%len(speeds())].label)
	pl.dueAt = min(pl.dueAt, p.Now+stepTime(p))
}
