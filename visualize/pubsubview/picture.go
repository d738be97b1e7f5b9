package pubsubview

import (
	"cmp"
	"slices"

	"github.com/redglass/redglass/engine/server"
	v "github.com/redglass/redglass/visualize"
	"github.com/redglass/redglass/visualize/mechanism"
)

const (
	boxHeight = 44
	// height is that of a column, however many boxes it has.
	height        = rows * (boxHeight + 6)
	messageHeight = 22
)

// A column spreads boxes evenly down an area.
type column struct {
	v.Rect
	count int
}

func (c column) at(i int) v.Rect {
	pitch := c.H / c.count
	return v.R(c.X, c.Y+i*pitch+(pitch-boxHeight)/2, c.W, boxHeight)
}

func (view *View) draw(f *v.Frame, p picture) {
	f.Subject, f.Title = v.Say("view.pubsub"), v.Say("pubsub.title")
	topics, first, total := view.topics(f.Window.At, p)
	if len(topics) == 0 {
		mechanism.Hint(f, "hint", f.Row(0, 0), v.Say("pubsub.hint"))
		return
	}
	clients := view.audience(topics, p)
	width := min(f.Inner()/5, 170)
	sender := v.R(v.Margin, 32+(height-boxHeight)/2, width-20, boxHeight)
	middle := column{v.R(f.Width*29/100, 32, width, height), len(topics)}
	right := column{v.R(f.Width-v.Margin-2*width+30, 32, width-20, height), len(clients)}
	if f.Narrow() {
		width = (f.Inner() - 70) / 2
		sender = v.R(v.Margin, v.Margin, width, boxHeight)
		middle.Rect, right.Rect = v.R(v.Margin+24, 92, width, height), v.R(f.Width-v.Margin-width, 92, width, height)
	}
	f.Panel("topic-list", middle.Inset(-6, -2))
	f.Label("topics", middle.Above(24), v.Say("pubsub.topics")).With(v.Small | v.Muted)
	f.Label("subscribers", right.Above(24), v.Say("pubsub.subscribers")).With(v.Small | v.Muted)
	view.drawSender(f, sender, p)
	for i, t := range topics {
		view.drawTopic(f, t, middle.at(i), sender, p)
		for j, c := range clients {
			if slices.Contains(view.subscribers(t), c) {
				lit := slices.ContainsFunc(p.links, func(l link) bool { return l.client == c && l.is(t) })
				f.Curve(v.ID(t.id(), int(c.ID)), middle.at(i).East(), right.at(j).West()).In(v.ToneIf(lit, p.tone))
			}
		}
	}
	message := v.R(sender.X, sender.Bottom()+8, sender.W, messageHeight)
	if f.Narrow() {
		message = v.R(right.X, sender.Y+(boxHeight-messageHeight)/2, right.W, messageHeight)
	}
	for j, c := range clients {
		r := right.at(j)
		lit := slices.ContainsFunc(p.links, func(l link) bool { return l.client == c })
		f.Box(v.ID("client", int(c.ID)), r, view.node.Who(c)).Over(v.Say("pubsub.subscriptions", subscriptions(c))).In(v.ToneIf(lit, p.tone))
		if c == p.reached && !f.Narrow() {
			message = v.R(r.Right()+8, r.Y+(boxHeight-messageHeight)/2, width-18, messageHeight)
		}
	}
	if !p.message.IsZero() {
		f.Pill("message", message, p.message).With(v.Small).In(v.Changed)
	}
	f.Reserve(middle.Bottom())
	if p.tone == v.Plain {
		f.Pager(first, rows, total, v.Range(first+1, first+len(topics), total))
	}
}

func (view *View) drawSender(f *v.Frame, r v.Rect, p picture) {
	switch c := view.caller; {
	case p.channel == nil:
		f.Box("sender", r, v.Say("pubsub.anybody")).Over(v.Literal("PUBLISH")).With(v.Dashed | v.Muted)
	case c == nil:
		f.Box("sender", r, v.Say("pubsub.server")).In(v.Visited)
	default:
		if c.Role == server.Script {
			c = cmp.Or(view.node.Current, c)
		}
		f.Box("sender", r, view.node.Who(c)).Over(v.Literal("PUBLISH")).In(v.Visited)
	}
}

func (view *View) drawTopic(f *v.Frame, t topic, r, sender v.Rect, p picture) {
	count, kind := len(view.subscribers(t)), [...]string{"channel", "pattern", "shard"}[t.kind]
	box := f.Box(t.id(), r, v.Literal(v.Data(t.name))).Over(v.Say("pubsub."+kind, count))
	if count == 0 {
		box.With(v.Dashed)
	}
	if !(p.channel != nil && p.channel.is(t)) && !slices.ContainsFunc(p.links, func(l link) bool { return l.is(t) }) {
		return
	}
	switch box.In(p.tone); {
	case p.channel == nil:
	case f.Narrow():
		x := sender.X + 6
		f.Arrow(t.id()+"-from", v.P(x, sender.Bottom()), v.P(x, r.West().Y), r.West()).In(p.tone)
	default:
		f.Curve(t.id()+"-from", sender.East(), r.West()).In(p.tone)
	}
}
