package player

import (
	"strconv"

	g "maragu.dev/gomponents"
	h "maragu.dev/gomponents/html"

	"github.com/redglass/redglass/ui/page"
)

// renderTimeline draws a tick for each step near the present one. Once the history is longer than that, a rail
// under the ticks has a segment for each command, and it is the rail that reaches every step.
func (pl *Player) renderTimeline(p *page.Page) g.Node {
	last := len(pl.scenes) - 1
	whole := pl.renderSlider(p, "timeline", 0, last, h.Title(p.Text("player.reach", len(pl.scenes), MaxScenes, MaxFrames)))
	if pl.first == 0 && pl.last == last {
		return h.Div(h.Class("timeline"), pl.renderTicks(whole))
	}
	return h.Div(h.Class("timeline"),
		pl.renderTicks(pl.renderSlider(p, "nearby", pl.first, pl.last)),
		h.Div(h.Class("track rail"), pl.renderRail(), whole))
}

func (pl *Player) renderTicks(slider g.Node) g.Node {
	var ticks g.Group
	now := pl.stepsFrom(pl.first)
	for _, scene := range pl.scenes[pl.first : pl.last+1] {
		for step, frame := range scene.Frames {
			class := "is-" + frame.Tone.String()
			if step == 0 && len(ticks) > 0 {
				class += " opens"
			}
			if len(ticks) > now {
				class += " ahead"
			} else if len(ticks) == now && pl.Still == nil {
				class += " now"
			}
			ticks = append(ticks, h.I(h.Class(class)))
		}
	}
	class := "track"
	if len(ticks) > timelineSteps {
		class += " dense"
	}
	return h.Div(h.Class(class), h.Div(h.Class("ticks"), ticks), slider)
}

// renderRail is drawn in units of one step.
func (pl *Player) renderRail() g.Node {
	var far, near []byte
	steps := 0
	for i, scene := range pl.scenes {
		segment := "M" + strconv.Itoa(steps) + ".3 0h" + strconv.Itoa(len(scene.Frames)-1) + ".6"
		if i < pl.first || i > pl.last {
			far = append(far, segment...)
		} else {
			near = append(near, segment...)
		}
		steps += len(scene.Frames)
	}
	path := func(class, course string) g.Node { return g.El("path", h.Class(class), g.Attr("d", course)) }
	return g.El("svg", h.Aria("hidden", "true"), g.Attr("viewBox", "0 -1 "+strconv.Itoa(steps)+" 2"), g.Attr("preserveAspectRatio", "none"),
		path("far", string(far)), path("near", string(near)), path("thumb", "M"+strconv.Itoa(pl.stepsFrom(0))+".5 0h.001"))
}

// stepsFrom counts the steps from the start of a scene to the present one.
func (pl *Player) stepsFrom(scene int) int { return countFrames(pl.scenes[scene:pl.scene]) + pl.step }

// renderSlider is the control that lies over the steps of some scenes.
func (pl *Player) renderSlider(p *page.Page, name string, first, last int, more ...g.Node) g.Node {
	scrub := func(value string) {
		step, _ := strconv.Atoi(value)
		scene := first
		for ; scene < last && step >= len(pl.scenes[scene].Frames); scene++ {
			step -= len(pl.scenes[scene].Frames)
		}
		pl.Seek(scene, step)
	}
	id := pl.ID + "-" + name
	return h.Input(h.ID(id), h.Type("range"), h.Aria("label", p.Text("player."+name)), g.Group(more),
		h.Aria("valuetext", pl.scenes[pl.scene].Label+": "+pl.describePosition(p)),
		h.Min("0"), h.Max(strconv.Itoa(countFrames(pl.scenes[first:last+1])-1)), h.Value(strconv.Itoa(pl.stepsFrom(first))),
		p.OnInput(id, scrub))
}

func (pl *Player) describePosition(p *page.Page) string {
	return p.Text("player.position", pl.step+1, len(pl.scenes[pl.scene].Frames))
}

// RenderHistory is a menu of the scenes by name.
func (pl *Player) RenderHistory(p *page.Page) g.Node {
	options := make(g.Group, len(pl.scenes))
	for i, scene := range pl.scenes {
		options[i] = h.Option(h.Value(strconv.Itoa(i)), g.If(i == pl.scene, h.Selected()), g.Text(scene.Label))
	}
	return h.Select(h.Class("history"), h.Aria("label", p.Text("player.history")), options,
		p.OnInput(pl.ID+"-history", func(value string) {
			scene, _ := strconv.Atoi(value)
			pl.Seek(scene, 0)
		}))
}
