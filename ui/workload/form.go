package workload

import (
	"slices"
	"strconv"
	"strings"

	g "maragu.dev/gomponents"
	h "maragu.dev/gomponents/html"

	"github.com/redglass/redglass/ui/chart"
	"github.com/redglass/redglass/ui/page"
	"github.com/redglass/redglass/ui/text"
)

// A field is a number as the user has typed it. Its label is an entry of the catalogue.
type field struct {
	label       string
	typed       string
	least, most float64
}

type form struct {
	keys, requests, smallest, largest, skew, expiring, ttl, megabytes field

	uniform  bool
	policies []string
	// wrong is the field that kept the last run from starting, and problem says why.
	wrong   *field
	problem text.Phrase
}

func newForm() form {
	return form{
		keys:      field{"workload.keys", "10000", 1, 1_000_000},
		requests:  field{"workload.requests", "100000", 100, 5_000_000},
		smallest:  field{"workload.smallest", "100", 1, 65536},
		largest:   field{"workload.largest", "500", 1, 65536},
		skew:      field{"workload.skew", "0.9", 0, 3},
		expiring:  field{"workload.expiring", "50", 0, 100},
		ttl:       field{"workload.ttl", "300", 1, 86400},
		megabytes: field{"workload.megabytes", "1.5", 1, 32},
		policies:  policies()[:4],
	}
}

// read returns the spec, or notes what is wrong with it.
func (f *form) read() (s spec, ok bool) {
	f.wrong, f.problem = nil, text.Phrase{}
	number := func(from *field) float64 {
		n, err := strconv.ParseFloat(strings.TrimSpace(from.typed), 64)
		if inRange := n >= from.least && n <= from.most; f.wrong == nil && (err != nil || !inRange) {
			f.wrong, f.problem = from, text.Say("workload.out-of-range", text.Say(from.label), int(from.least), int(from.most))
		}
		return n
	}
	s = spec{
		keys: int(number(&f.keys)), requests: int(number(&f.requests)),
		smallest: int(number(&f.smallest)), largest: int(number(&f.largest)),
		expiring: int(number(&f.expiring)), ttl: int(number(&f.ttl)), maxMemory: int(number(&f.megabytes) * (1 << 20)),
		policies: slices.DeleteFunc(policies(), func(policy string) bool { return !slices.Contains(f.policies, policy) }),
	}
	if s.smallest, s.largest = min(s.smallest, s.largest), max(s.smallest, s.largest); !f.uniform {
		s.skew = number(&f.skew)
	}
	if f.wrong == nil && len(s.policies) == 0 {
		f.problem = text.Say("workload.no-policy")
	}
	return s, f.problem.ID == ""
}

func (f *form) render(p *page.Page, submit func()) g.Node {
	number := func(n *field, more ...g.Node) g.Node {
		return h.Label(p.T(n.label), h.Input(h.ID(n.label), h.Value(n.typed), g.Attr("inputmode", "decimal"), h.AutoComplete("off"),
			g.If(n == f.wrong, g.Group{h.Aria("invalid", "true"), h.Aria("describedby", "workload-problem")}), g.Group(more),
			p.OnInput(n.label, func(typed string) { n.typed = typed }), p.OnKey(n.label, "Enter", func(page.Event) { submit() })))
	}
	option := func(label string, selected bool) g.Node {
		return h.Option(h.Value(label), g.If(selected, h.Selected()), p.T(label))
	}
	fields := func(title string, content ...g.Node) g.Node {
		return page.Section(p.T(title), h.Div(h.Class("workload-fields"), g.Group(content)))
	}
	return g.Group{
		fields("workload.traffic", number(&f.keys), number(&f.requests),
			h.Label(p.T("workload.popularity"), h.Select(option("workload.zipf", !f.uniform), option("workload.uniform", f.uniform),
				p.OnInput("workload.popularity", func(choice string) { f.uniform = choice == "workload.uniform" }))),
			number(&f.skew, g.If(f.uniform, h.Disabled()))),
		fields("workload.values", number(&f.smallest), number(&f.largest), number(&f.expiring), number(&f.ttl)),
		page.Section(p.T("workload.policies"), h.Div(h.Class("workload-fields"), number(&f.megabytes)),
			h.Ul(h.Class("workload-policies"), g.Map(policies(), func(policy string) g.Node { return f.renderPolicy(p, policy) }))),
		g.Iff(f.problem.ID != "", func() g.Node { return h.P(h.ID("workload-problem"), h.Role("alert"), p.Say(f.problem)) }),
	}
}

func (f *form) renderPolicy(p *page.Page, policy string) g.Node {
	toggle := func(checked string) {
		if f.policies = slices.DeleteFunc(f.policies, func(other string) bool { return other == policy }); checked == "true" {
			f.policies = append(f.policies, policy)
		}
	}
	return h.Li(h.Label(h.Input(h.Type("checkbox"), g.If(slices.Contains(f.policies, policy), h.Checked()), p.OnInput(policy, toggle)),
		h.Code(g.Text(policy)), chart.Swatch(styleOf(policy))))
}

func styleOf(policy string) int { return slices.Index(policies(), policy) }
