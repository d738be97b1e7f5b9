package netlab

import (
	"bytes"
	"slices"
	"strconv"
	"strings"

	g "maragu.dev/gomponents"
	h "maragu.dev/gomponents/html"

	"github.com/redglass/redglass/engine/cluster"
	"github.com/redglass/redglass/engine/world"
	"github.com/redglass/redglass/ui/cli"
	"github.com/redglass/redglass/ui/page"
	"github.com/redglass/redglass/visualize/netview"
)

const (
	listedMessages = 7
	// longestText and longestRaw are how many bytes are shown of a message, and of what is neither RESP nor the bus's.
	longestText, longestRaw = 2000, 160
)

// renderRecent lists the latest messages, as a dot is hard to catch while it moves.
func (l *Lab) renderRecent(p *page.Page) g.Node {
	recent := slices.Clone(l.rig.Recent[max(len(l.rig.Recent)-listedMessages, 0):])
	slices.Reverse(recent)
	return page.Section(p.T("netlab.messages"), h.Ul(h.Class("menu lab-messages"), g.Map(recent, func(m *netview.Message) g.Node {
		return h.Li(h.Button(h.Type("button"), h.Class("is-"+m.Tone.String()), p.OnClick("lab-read-"+m.Window().String(), func() { l.pick(m.Window()) }),
			h.Span(l.words().HTML(m.Label.Text)), h.Small(g.Text(m.From.Name+" → "+m.To.Name))))
	})))
}

func (l *Lab) renderMessage(p *page.Page, m *netview.Message) g.Node {
	fate := [...]string{world.Sent: "netlab.on-its-way", world.Delivered: "netlab.delivered", world.Lost: "netlab.dropped"}[m.Fate]
	if m.Fate == world.Sent && (l.rig.World.IsCut(m.From, m.To) || m.To.Power == world.Frozen) {
		fate = "netlab.held-up"
	}
	return page.Section(l.closable(m.From.Name+" → "+m.To.Name),
		h.P(l.words().HTML(m.Story().Caption)),
		page.Facts(page.Fact(p.T("netlab.fate"), p.Text(fate)), page.Fact(p.T("netlab.bytes"), strconv.Itoa(len(m.Data)))),
		h.Pre(h.Class("lab-wire"), h.TabIndex("0"), h.Role("group"), h.Aria("label", p.Text("netlab.content")), g.Text(l.spell(m.Data))),
		g.If(m.Fate == world.Sent, h.Div(h.Class("actions"), p.Button("netlab.do-drop", func() { l.do("drop", int(m.ID)) }, h.Class("danger")))))
}

// spell puts a packet's bytes into text: RESP as redis-cli prints it, and a frame of the cluster bus field by field.
func (l *Lab) spell(data []byte) string {
	var parts []string
	for size := 0; len(data) > 0; size += len(parts[len(parts)-1]) {
		if size >= longestText {
			parts = append(parts, "…")
			break
		}
		if frame, rest, err := cluster.ReadMessage(data); err == nil {
			parts, data = append(parts, l.spellFrame(&frame)), rest
		} else if value, rest, ok := cli.CutReply(data); ok && !bytes.HasPrefix(data, []byte("$EOF")) {
			parts, data = append(parts, spellValue(value)), rest
		} else if len(data) > longestRaw {
			parts, data = append(parts, cli.Quote(data[:longestRaw])+"…"), nil
		} else {
			parts, data = append(parts, cli.Quote(data)), nil
		}
	}
	return strings.Join(parts, "\n")
}

func spellValue(value []byte) string {
	var command [][]byte
	if bytes.Contains(value, []byte("\r\n# Server\r\n")) {
		command = [][]byte{[]byte("INFO")} // whose reply is printed line by line
	}
	return cli.Print(command, value, longestText).Text
}

func (l *Lab) spellFrame(m *cluster.Message) string {
	name := func(id string) string { return l.rig.NameOf(id).String() }
	claim := func(c cluster.Claim) string {
		return name(c.ID) + " @" + strconv.FormatInt(c.Epoch, 10) + " " + c.Slots.String()
	}
	lines := []string{
		strings.ToUpper(m.Kind.String()),
		"currentEpoch " + strconv.FormatInt(m.Epoch, 10),
		"offset " + strconv.FormatInt(m.Offset, 10),
		"claim " + claim(m.Claim),
	}
	if m.About.ID != "" {
		lines = append(lines, "about "+claim(m.About))
	}
	for _, rumour := range m.Gossip {
		lines = append(lines, "gossip "+name(rumour.ID)+" "+rumour.Health.String())
	}
	return strings.Join(lines, "\n")
}
