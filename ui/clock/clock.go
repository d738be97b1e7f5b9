// Package clock is the time of a scratch world, which the user can pause, hurry and move ahead.
package clock

import (
	"strconv"

	g "maragu.dev/gomponents"
	h "maragu.dev/gomponents/html"

	"github.com/redglass/redglass/ui/page"
)

// A Clock turns the host's time into a world's. Both are in Unix milliseconds. The zero Clock is the host's own.
type Clock struct {
	// at is what the clock read when the host's read hostAt.
	at, hostAt int64
	speed      int
	paused     bool
}

func speeds() []int64 { return []int64{1, 10, 60} }

// At returns a clock that now reads a given time.
func At(p *page.Page, at int64) Clock { return Clock{at: at, hostAt: p.Now} }

// Read returns the world's time.
func (c *Clock) Read(hostNow int64) int64 {
	if c.paused {
		return c.at
	}
	return c.at + (hostNow-c.hostAt)*speeds()[c.speed]
}

// Jump moves the clock ahead by some milliseconds.
func (c *Clock) Jump(p *page.Page, ms int64) { c.at, c.hostAt = c.Read(p.Now)+ms, p.Now }

// Pause stops the clock, or lets it go on from where it stopped.
func (c *Clock) Pause(p *page.Page, paused bool) {
	c.Jump(p, 0)
	c.paused = paused
}

// Paused reports whether the clock stands still.
func (c *Clock) Paused() bool { return c.paused }

func (c *Clock) hurry(p *page.Page) {
	c.Pause(p, false)
	c.speed = (c.speed + 1) % len(speeds())
}

// A Change is what one of the buttons does to a clock.
type Change func(*Clock)

// Render draws the buttons. Each hands its change to the owner, who may first want to ask, or use another clock.
func (c *Clock) Render(p *page.Page, propose func(Change)) g.Node {
	button := func(name string, change Change, content ...g.Node) g.Node {
		return h.Button(h.Type("button"), h.Class("quiet"), p.OnClick(name, func() { propose(change) }), g.Group(content))
	}
	jump := func(name string, ms int64) g.Node { return button(name, func(c *Clock) { c.Jump(p, ms) }, p.T(name)) }
	state, toggle, pause := "clock.live", "clock.pause", !c.paused
	switch {
	case c.paused:
		state, toggle = "clock.paused", "clock.resume"
	case c.speed > 0:
		state = "clock.fast"
	}
	speed := strconv.FormatInt(speeds()[c.speed], 10) + "×"
	return h.Div(h.Class("clock"), h.Role("group"), h.Aria("label", p.Text("clock.name")),
		h.Span(h.Role("status"), g.If(c.paused || c.speed > 0, h.Class("altered")), p.T(state)),
		button("clock-toggle", func(c *Clock) { c.Pause(p, pause) }, h.Aria("label", p.Text(toggle+"-label")), p.T(toggle)),
		button("clock-speed", func(c *Clock) { c.hurry(p) },
			h.Aria("label", p.Text("clock.speed", speed)), h.Title(p.Text("clock.speed", speed)), g.Text(speed)),
		jump("clock.second", 1000), jump("clock.minute", 60_000), jump("clock.hour", 3_600_000))
}
