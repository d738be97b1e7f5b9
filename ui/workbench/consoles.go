package workbench

import (
	"slices"
	"strconv"

	g "maragu.dev/gomponents"
	h "maragu.dev/gomponents/html"

	"github.com/redglass/redglass/ui/page"
	"github.com/redglass/redglass/visualize/clientsview"
)

// maxConsoles is how many consoles the user can open side by side.
const maxConsoles = 4

// OpenConsole shows the console with a number, counted from 1, and returns its client.
func (b *Bench) OpenConsole(number int) *Client {
	for len(b.Clients) <= number {
		b.AddClient()
	}
	c := b.Clients[number]
	c.hidden = false
	c.connect()
	return c
}

// connect spares a picture of the clients the wait for this one's first command.
func (c *Client) connect() {
	if b := c.bench; c.Client == nil && !c.hidden && !b.Waiting {
		b.Apply(Input{Kind: Feed, At: b.now, Client: c.index})
	}
}

func (b *Bench) openAnother(p *page.Page) {
	number := slices.IndexFunc(b.Clients, func(c *Client) bool { return c.hidden })
	if number < 0 {
		number = len(b.Clients)
	}
	p.Focus(b.OpenConsole(number).Console.InputID())
}

// close hangs up, as closing a terminal would.
func (c *Client) close(p *page.Page) {
	c.Console.Cancel()
	c.Console.Reset()
	c.Reconnect()
	c.hidden = true
	p.Focus(c.bench.Console().InputID())
}

// feed sends an input, or while the client pipelines adds it to the one that flush will send.
func (c *Client) feed(in Input) {
	if !c.Pipelines {
		c.bench.Apply(in)
		return
	}
	in.Data = append(c.gathered.Data, in.Data...)
	c.gathered = in
}

func (c *Client) flush() {
	if in := c.gathered; in.Data != nil {
		c.gathered = Input{}
		c.bench.Apply(in)
	}
}

// RenderConsoles is the consoles, side by side. The tools go in the head of the first.
func (b *Bench) RenderConsoles(p *page.Page, tools ...g.Node) g.Node {
	open := slices.DeleteFunc(slices.Clone(b.Clients[1:]), func(c *Client) bool { return c.hidden })
	add := g.If(len(open) < maxConsoles, p.Button("consoles.add", func() { b.openAnother(p) },
		h.ID("add-console"), h.Class("quiet"), h.Title(p.Text("consoles.add-help"))))
	if len(open) == 1 {
		return b.Console().Render(p, p.T("console.title"), b.Clients[1].renderPipelining(p), add, g.Group(tools))
	}
	return h.Div(h.ID("consoles"), h.Class("consoles"),
		h.Div(h.Class("console console-head"), h.H2(p.T("consoles.title")), add, g.Group(tools)),
		h.Div(h.Class("side-by-side"), g.Map(open, func(c *Client) g.Node {
			name := p.Text("clients.name", c.index)
			return c.Console.Render(p, g.Text(name), c.renderPipelining(p), g.If(c.index > 1,
				h.Button(h.Type("button"), h.Class("quiet"), h.Aria("label", p.Text("consoles.close", name)),
					p.OnClick("close-"+strconv.Itoa(c.index), func() { c.close(p) }), page.Icon("close"))))
		})))
}

func (c *Client) renderPipelining(p *page.Page) g.Node {
	return g.If(c.Pipelines || c.bench.Recorder.Pin.View == clientsview.Name,
		h.Button(h.Type("button"), page.Pressed(c.Pipelines), h.Title(p.Text("consoles.pipeline-help")),
			p.OnClick("pipeline-"+strconv.Itoa(c.index), func() { c.Pipelines = !c.Pipelines }), p.T("consoles.pipeline")))
}
