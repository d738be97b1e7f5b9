package player

import (
	"cmp"
	"strconv"

	g "maragu.dev/gomponents"
	h "maragu.dev/gomponents/html"

	"github.com/redglass/redglass/ui/page"
	"github.com/redglass/redglass/visualize"
)

const (
	// padding is the space between the stage's edges and its picture, both sides together.
	padding = 30
	// smallestFit is how far, in percent, a tall picture is shrunk before it scrolls instead.
	smallestFit = 70
	longestMove = 600
)

// Parts are what the stage's owner adds to it. Any may be nil.
type Parts struct {
	// Banner goes above everything, Tools beside the title, and Vacant in place of a picture if there is none.
	Banner, Tools, Vacant g.Node
	// Cover takes the place of the picture even if there is one.
	Cover g.Node
	// Controls go after the timeline.
	Controls g.Node
}

// Width is the room for a picture in CSS pixels, or 0 if it is not known yet.
func (pl *Player) Width(p *page.Page) int {
	width := max(p.Size(pl.ID).Width-padding, 0)
	if pl.Presenting {
		return width * 100 / presentingZoom
	}
	return width
}

// Render draws the stage.
func (pl *Player) Render(p *page.Page, parts Parts) g.Node {
	class := "panel stage"
	if pl.Presenting {
		class += " presenting"
	}
	return h.Section(h.Class(class), page.Measure(pl.ID), h.Aria("label", p.Text("player.stage")),
		p.Region(pl.ID, func() g.Node {
			frame, words := pl.Frame(), visualize.Translator(p.Lang.Spans)
			if parts.Cover != nil {
				return parts.Cover
			}
			if frame == nil {
				pl.Presenting = false // its button would be gone
				return g.Group{parts.Banner, parts.Vacant}
			}
			return g.Group{
				parts.Banner,
				h.Div(h.ID(pl.ID+"-head"), h.Class("stage-head"),
					h.H2(words.HTML(frame.Subject), h.Small(words.HTML(frame.Title))),
					h.Div(h.Class("actions"), parts.Tools, pl.renderZoom(p, frame)),
					h.Div(h.Class("audience"), pl.renderAudienceTools(p))),
				pl.renderCanvas(p, frame),
				h.Div(h.ID(pl.ID+"-caption"), h.Class("caption"),
					h.P(g.Attr("data-caption"), h.Aria("live", pl.liveness()), words.HTML(frame.Caption))),
				pl.renderControls(p, parts.Controls),
			}
		}))
}

// liveness has a screen reader speak the steps that the user takes, and not those that fly past.
func (pl *Player) liveness() string {
	if pl.Playing() {
		return "off"
	}
	return "polite"
}

func (pl *Player) room(p *page.Page) int { return p.Size(pl.ID + "-canvas").Height }

// fitted reports whether the picture is shrunk to the stage's height.
func (pl *Player) fitted(p *page.Page, frame *visualize.Frame) bool {
	return pl.zoomed == (frame.Height*smallestFit/100 > pl.room(p) && pl.room(p) > 0)
}

func (pl *Player) renderZoom(p *page.Page, frame *visualize.Frame) g.Node {
	return g.If(!pl.Presenting && pl.room(p) > 0 && frame.Height*9/10 > pl.room(p), h.Button(h.Type("button"), page.Pressed(pl.fitted(p, frame)),
		p.OnClick(pl.ID+"-fit", func() { pl.zoomed = !pl.zoomed }), p.T("player.fit")))
}

func (pl *Player) renderCanvas(p *page.Page, frame *visualize.Frame) g.Node {
	class := "canvas"
	if pl.fitted(p, frame) {
		class += " fitted"
	}
	renderer := visualize.Renderer{Words: p.Lang.Spans, Prefix: pl.ID + "-"}
	if pl.Pan != nil {
		renderer.Pan = func(w visualize.Window) g.Node { return p.OnClick(pl.ID+"-pan-"+w.String(), func() { pl.Pan(w) }) }
	}
	return h.Div(h.ID(pl.ID+"-canvas"), h.Class(class), page.Measure(pl.ID+"-canvas"), h.TabIndex("0"), h.Role("group"),
		h.Aria("label", p.Text("player.canvas")), h.Data("pace", strconv.FormatInt(cmp.Or(pl.Pace, min(stepTime(p)/2, longestMove)), 10)),
		p.OnKey(pl.ID, "ArrowLeft ArrowRight PageUp PageDown Space Escape", pl.press),
		p.Cached(pl.ID+"-picture", frame, func() g.Node { return renderer.SVG(frame) }))
}

func (pl *Player) press(e page.Event) {
	switch e.Key {
	case "ArrowLeft", "PageUp": // a presenter's clicker sends the page keys
		pl.driver().Back()
	case "ArrowRight", "PageDown":
		pl.driver().Forward()
	case "Escape":
		pl.Presenting = false
	default:
		pl.driver().Toggle()
	}
}

func (pl *Player) iconButton(p *page.Page, label, icon string, run func(), more ...g.Node) g.Node {
	return h.Button(h.Type("button"), h.Aria("label", p.Text(label)), h.Title(p.Text(label)),
		p.OnClick(pl.ID+"-"+icon, run), g.Group(more), page.Icon(icon))
}

func (pl *Player) renderControls(p *page.Page, more g.Node) g.Node {
	if len(pl.scenes) == 0 {
		return nil
	}
	toggle := pl.iconButton(p, "player.play", "play", pl.driver().Toggle, page.Primary())
	if pl.Playing() {
		toggle = pl.iconButton(p, "player.pause", "pause", pl.driver().Toggle, page.Primary())
	}
	speed := speeds()[currentSpeed(p)].label
	return h.Div(h.ID(pl.ID+"-controls"), h.Class("player"),
		pl.iconButton(p, "player.restart", "first", func() { pl.Seek(pl.scene, 0) }),
		pl.iconButton(p, "player.back", "back", pl.driver().Back),
		toggle,
		pl.iconButton(p, "player.forward", "forward", pl.driver().Forward),
		pl.renderTimeline(p),
		h.Span(h.Class("position"), g.Text(pl.describePosition(p))),
		h.Span(h.Class("position brief"), g.Text(strconv.Itoa(pl.step+1)+"/"+strconv.Itoa(len(pl.scenes[pl.scene].Frames)))),
		h.Button(h.Type("button"), h.Aria("label", p.Text("player.speed", speed)), h.Title(p.Text("player.speed", speed)),
			p.OnClick(pl.ID+"-speed", func() { pl.changeSpeed(p) }), g.Text(speed)),
		more)
}

// Legend says what the four tones mean.
func Legend(p *page.Page) g.Node {
	tones := []visualize.Tone{visualize.Visited, visualize.Changed, visualize.Added, visualize.Removed}
	return page.Section(p.T("player.legend"), h.Ul(h.Class("legend"), g.Map(tones, func(tone visualize.Tone) g.Node {
		return h.Li(visualize.Swatch(tone), p.T("player."+tone.String()))
	})))
}
