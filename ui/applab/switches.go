package applab

import (
	"maps"
	"net/url"
	"slices"
	"strconv"
	"strings"

	g "maragu.dev/gomponents"
	h "maragu.dev/gomponents/html"

	"github.com/redglass/redglass/ui/page"
)

// A Switch is one thing that the learner can change. Its words are the catalogue's "app.NAME", and
// "app.NAME-OPTION" for each option that is not a number. An entry's bold lead is its short name.
type Switch struct {
	Name string
	// Options are separated by spaces, and the first is the default. A switch without any is off or on.
	Options string
	// Scene marks a switch that changes the trouble, and is no remedy for it.
	Scene bool
	// Needs, as "name=option", is the setting without which this switch is hidden.
	Needs string
}

func (s Switch) options() []string {
	if s.Options == "" {
		return []string{"off", "on"}
	}
	return strings.Fields(s.Options)
}

func (s Switch) isNumeric() bool { return s.Options != "" && s.Options[0] <= '9' }

// Settings say how each switch stands.
type Settings map[string]string

// On reports whether a switch without options is on.
func (s Settings) On(name string) bool { return s[name] == "on" }

// Option returns the option that a switch stands at.
func (s Settings) Option(name string) string { return s[name] }

// Amount returns the option of a switch whose options are numbers.
func (s Settings) Amount(name string) float64 {
	n, _ := strconv.ParseFloat(s[name], 64) // it is one of the switch's own options
	return n
}

func (s Settings) allow(sw Switch) bool {
	name, option, _ := strings.Cut(sw.Needs, "=")
	return s[name] == option
}

// Switches are those of one lab.
type Switches []Switch

// Read takes settings from an address's query. What is absent, unknown or hidden stands at its default.
func (all Switches) Read(query url.Values) Settings {
	s := Settings{}
	for _, sw := range all {
		options := sw.options()
		if s[sw.Name] = options[0]; s.allow(sw) && slices.Contains(options, query.Get(sw.Name)) {
			s[sw.Name] = query.Get(sw.Name)
		}
	}
	return s
}

// Query is the inverse of Read.
func (all Switches) Query(s Settings) url.Values {
	query := url.Values{}
	for _, sw := range all {
		if s[sw.Name] != sw.options()[0] {
			query.Set(sw.Name, s[sw.Name])
		}
	}
	return query
}

// Untreated returns the same scene without any remedy.
func (all Switches) Untreated(s Settings) Settings {
	s = maps.Clone(s)
	for _, sw := range all {
		if !sw.Scene {
			s[sw.Name] = sw.options()[0]
		}
	}
	return s
}

// Describe names settings briefly: the first switch, and any other that has been moved.
func (all Switches) Describe(p *page.Page, s Settings) string {
	lead := func(id string) string { return p.Lang.Spans(id)[0].Text }
	var names []string
	for i, sw := range all {
		switch option := s[sw.Name]; {
		case option == "off", option == sw.options()[0] && i > 0:
		case option == "on":
			names = append(names, lead("app."+sw.Name))
		case sw.isNumeric():
			names = append(names, lead("app."+sw.Name)+" = "+option)
		default:
			names = append(names, lead("app."+sw.Name+"-"+option))
		}
	}
	if len(names) == 0 {
		return p.Text("app.untreated")
	}
	return strings.Join(names, " · ")
}

func (all Switches) render(p *page.Page, s Settings, scene bool, change func(Settings)) (controls g.Group) {
	for _, sw := range all {
		set := func(option string) {
			query := all.Query(s)
			query.Set(sw.Name, option)
			change(all.Read(query))
		}
		if sw.Scene == scene && s.allow(sw) {
			controls = append(controls, sw.render(p, s[sw.Name], set))
		}
	}
	return controls
}

func (s Switch) render(p *page.Page, chosen string, set func(string)) g.Node {
	id := "app." + s.Name
	control := func(kind, id string, label g.Node, checked bool, next string) g.Node {
		return h.Label(h.Class("app-switch"),
			h.Input(h.ID(id), h.Type(kind), h.Name(s.Name), g.If(checked, h.Checked()), p.OnInput(id, func(value string) {
				if value == "false" {
					set("off")
				} else {
					set(next)
				}
			})), h.Span(label))
	}
	if s.Options == "" {
		return control("checkbox", id, p.T(id), chosen == "on", "on")
	}
	return h.FieldSet(g.If(s.isNumeric(), h.Class("app-amounts")), h.Legend(p.T(id)), g.Map(s.options(), func(option string) g.Node {
		label := g.Text(option)
		if !s.isNumeric() {
			label = p.T(id + "-" + option)
		}
		return control("radio", id+"-"+option, label, option == chosen, option)
	}))
}
