package workbench

import (
	"strconv"

	g "maragu.dev/gomponents"
	h "maragu.dev/gomponents/html"

	"github.com/redglass/redglass/engine/dict"
	"github.com/redglass/redglass/engine/keyspace"
	"github.com/redglass/redglass/engine/object"
	"github.com/redglass/redglass/ui/page"
	"github.com/redglass/redglass/ui/player"
	"github.com/redglass/redglass/ui/text"
	"github.com/redglass/redglass/visualize"
)

// RenderInspector is the panel about the key and the command on the stage.
func (b *Bench) RenderInspector(p *page.Page) g.Node {
	return h.Aside(h.Class("panel inspector"), h.Aria("label", p.Text("bench.inspector")), h.TabIndex("0"),
		p.Region("inspector", func() g.Node { return g.Group{b.renderKeyFacts(p), b.renderCommandFacts(p)} }),
		player.Legend(p))
}

func (b *Bench) renderKeyFacts(p *page.Page) g.Node {
	shown := b.shown()
	if shown.key == nil {
		return nil
	}
	db := b.Node.Space.DBs[shown.db]
	e := db.Keys.Peek(shown.key)
	if e == nil {
		return page.Section(p.T("bench.this-key"), h.P(p.T("bench.gone", visualize.Data(shown.key).String())))
	}
	ttl := text.Say("bench.never")
	if deadline, ok := db.PeekDeadline(e); ok {
		ttl = b.timeLeft(deadline)
	}
	return g.Group{
		page.Section(p.T("bench.this-key"), page.Facts(
			page.Fact(p.T("bench.type"), e.Value.Type().String()),
			page.Fact(p.T("bench.encoding"), e.Value.Encoding()),
			lengthFact(p, &e.Value),
			page.Fact(p.T("bench.expires"), p.Plain(ttl)),
			page.Fact(p.T("bench.memory"), p.Text("bench.bytes", keyspace.Usage(e)))),
			h.P(h.Class("setting"), p.Say(costOf(e)))),
		b.renderWhy(p, &e.Value),
	}
}

// costOf splits what MEMORY USAGE reports.
func costOf(e *keyspace.Entry) text.Phrase {
	name := e.Key.Footprint()
	value := keyspace.Usage(e) - dict.EntryFootprint - name - object.HeaderFootprint
	parts := text.Say("bench.cost-parts", dict.EntryFootprint, name, object.HeaderFootprint, value)
	if e.Value.Type() == object.TypeString || e.Value.Collection().Len() < 2 {
		return parts
	}
	return text.Say("bench.cost-each", parts, strconv.FormatFloat(float64(value)/float64(e.Value.Collection().Len()), 'f', 1, 64))
}

func lengthFact(p *page.Page, value *object.Object) g.Node {
	label := "bench.entries"
	switch value.Type() {
	case object.TypeString:
		return page.Fact(p.T("bench.length"), p.Text("bench.bytes", len(value.Bytes(new(object.Digits)))))
	case object.TypeHash:
		label = "bench.fields"
	case object.TypeSet, object.TypeZSet:
		label = "bench.members"
	}
	return page.Fact(p.T(label), strconv.Itoa(value.Collection().Len()))
}

// whyEncoding reads the reason from the value as it is now, and names the settings that bear on it.
func (b *Bench) whyEncoding(value *object.Object) (reason string, settings []string) {
	kind, encoding := value.Type().String(), value.Encoding()
	settings = []string{kind + "-max-listpack-entries", kind + "-max-listpack-value"}
	entries := b.Node.Config.Lookup(settings[0])
	switch {
	case value.Type() == object.TypeString:
		return "bench.why-" + encoding, nil
	case value.Type() == object.TypeList:
		return "bench.why-list-" + encoding, []string{"list-max-listpack-size"}
	case value.Type() == object.TypeStream || value.Type() == object.TypeBloom:
		return "bench.why-only", nil
	case encoding == "intset":
		return "bench.why-intset", []string{"set-max-intset-entries"}
	case encoding == "listpack" || encoding == "listpackex":
		return "bench.why-listpack", settings
	}
	if limit, _ := strconv.Atoi(entries.Get()); value.Collection().Len() > limit {
		if value.Type() == object.TypeSet {
			return "bench.why-set-outgrew", []string{settings[0], "set-max-intset-entries"}
		}
		return "bench.why-outgrew", settings[:1]
	}
	return "bench.why-stays", settings
}

func (b *Bench) renderWhy(p *page.Page, value *object.Object) g.Node {
	reason, settings := b.whyEncoding(value)
	return page.Section(p.T("bench.why"), h.P(p.T(reason)), g.Map(settings, func(name string) g.Node {
		s := b.Node.Config.Lookup(name)
		return h.P(h.Class("setting"), h.Code(g.Text(name+" "), h.Strong(g.Text(s.Get()))),
			g.If(s.Get() != s.Default, p.T("bench.default", s.Default)))
	}))
}
