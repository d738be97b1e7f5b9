package stored

import (
	"cmp"
	"slices"
	"strconv"
	"strings"

	g "maragu.dev/gomponents"
	h "maragu.dev/gomponents/html"

	"github.com/redglass/redglass/engine/config"
	"github.com/redglass/redglass/persist"
	"github.com/redglass/redglass/ui/cli"
	"github.com/redglass/redglass/ui/page"
	"github.com/redglass/redglass/ui/text"
)

// How well the data is being kept, as the style sheet knows it.
const (
	sound   = "sound"
	waiting = "waiting"
	partial = "partial"
	failing = "failing"
)

// A report is what the header says, and the longer story behind it.
type report struct {
	health       string
	label, about text.Phrase
}

func (w *World) report() report {
	store := w.Bench.Node.Store
	status := store.Status()
	switch w.state {
	case opening, loading:
		return report{waiting, text.Say("store.loading", w.percentLoaded()), text.Say("store.loading-about")}
	case leaving, elsewhere:
		return report{partial, text.Say("store.elsewhere"), text.Say("store.elsewhere-about")}
	case denied:
		return report{failing, text.Say("store.denied"), text.Say("store.denied-about", w.cause)}
	case damaged:
		return report{failing, text.Say("store.damaged"), text.Say("store.damaged-about", w.cause)}
	}
	switch err := cmp.Or(status.Err, w.settings.err); {
	case err != nil:
		return report{failing, text.Say("store.failing", explain(err)), text.Say("store.failing-about")}
	case !store.Settings.AppendOnly && w.unsaved() > 0:
		return report{partial, text.Say("store.off-unsaved", w.unsaved()), text.Say("store.off-about")}
	case !store.Settings.AppendOnly:
		return report{partial, text.Say("store.off"), text.Say("store.off-about")}
	case !status.Logging || slices.Contains(w.settings.stored, logOff()):
		return report{waiting, text.Say("store.saving"), text.Say("store.saving-about")}
	case store.Settings.Fsync != persist.FsyncAlways:
		policy := w.Bench.Node.Config.Lookup("appendfsync").Get()
		return report{partial, text.Say("store.unsynced", policy), text.Say("store.unsynced-about")}
	}
	return report{sound, text.Say("store.saved"), text.Say("store.saved-about")}
}

func (w *World) percentLoaded() int {
	status := w.Bench.Node.Store.Status()
	return status.LoadedBytes * 100 / max(status.LoadingBytes, 1)
}

// unsaved counts the changes since the last snapshot, be that the node's or the one taken when the AOF went off.
func (w *World) unsaved() int64 {
	node := w.Bench.Node
	return min(node.Store.Status().Unsaved, node.Changes-w.settings.snapshotAt)
}

// explain puts the commonest failure into the user's language.
func explain(err error) any {
	if strings.Contains(err.Error(), "No space left") {
		return text.Say("store.full")
	}
	return err
}

// RenderStatus is the header's word on what is being saved. It opens a dialog that says more.
func (w *World) RenderStatus(inScratch bool) g.Node {
	p := w.page
	current := func() report {
		if r := w.report(); !inScratch || r.health == failing && w.state == open {
			return r
		}
		return report{waiting, text.Say("store.in-scratch"), text.Say("store.in-scratch-about")}
	}
	details := func(*page.Page) g.Node { return w.renderDetails(current(), inScratch) }
	r := current()
	return h.Button(h.ID("storage"), h.Type("button"), h.Class("quiet storage"), h.Data("health", r.health),
		h.Data("brief", p.Text("store.saved-brief")), h.Aria("haspopup", "dialog"), p.OnClick("storage", func() { p.Open(details) }),
		h.Span(h.Aria("live", "polite"), p.Say(r.label)))
}

func (w *World) renderDetails(r report, inScratch bool) g.Node {
	p := w.page
	body, buttons := g.Group{h.P(p.Say(r.about))}, g.Group{}
	if w.state == open && !inScratch {
		buttons = append(buttons, p.FileButton("store.import-folder", w.beginImport, g.Attr("webkitdirectory")))
		if len(w.settings.changed) > 0 {
			body = append(body, h.P(p.T("store.changed-settings")), h.Ul(g.Map(w.settings.changed, w.renderSetting)))
			buttons = append(buttons, h.Button(h.Type("button"), p.OnClick("reset-in-dialog", w.resetSettings), p.T("store.reset")))
		}
	}
	return page.Dialog(p.Say(r.label), body, buttons, p.Button("page.close", p.Close, page.Primary(), h.AutoFocus()))
}

func (w *World) renderSetting(pair config.Pair) g.Node {
	value := cli.Quote([]byte(pair.Value))
	if pair.Name == userDirective {
		value = cli.Quote([]byte(userName(pair)))
	} else if w.Bench.Node.Config.Lookup(pair.Name).Traits&config.Sensitive != 0 {
		value = "••••"
	}
	return h.Li(h.Code(g.Text(pair.Name + " " + value)))
}

// RenderTools is the buttons for the header.
func (w *World) RenderTools() g.Node {
	if w.state != open {
		return nil
	}
	p := w.page
	return g.Group{
		g.If(len(w.settings.changed) > 0, p.Button("store.reset", w.resetSettings, h.ID("reset-settings"))),
		p.FileButton("store.import", w.beginImport, h.Multiple()),
		p.Button("store.export", w.export, h.ID("export")),
	}
}

// DropZone makes an element take files that are dropped on it.
func (w *World) DropZone() g.Node {
	if w.state != open {
		return nil
	}
	return g.Group{w.page.OnFiles("drop", w.beginImport), h.Div(h.ID("drop"), w.page.T("store.drop"))}
}

// RenderObstacle says what keeps the user from their data and offers the ways on, or is nil if nothing does.
func (w *World) RenderObstacle(alternative g.Node) g.Node {
	p, r := w.page, w.report()
	var actions g.Group
	switch w.state {
	case open:
		return nil
	case opening, loading:
		return h.Progress(h.Class("loading"), h.Aria("label", p.Plain(r.label)), h.Max("100"), h.Value(strconv.Itoa(w.percentLoaded())))
	case elsewhere:
		actions = g.Group{p.Button("store.take-over", func() { p.Tell("take-over") }, page.Primary())}
	case damaged:
		actions = g.Group{
			p.Button("store.salvage", w.salvage, page.Primary()),
			p.Button("store.erase", func() {
				p.Confirm("store.erase", text.Say("store.erase-question"), "store.erase-confirm", w.erase)
			}),
		}
	}
	return h.Div(h.Class("vacant obstacle"), h.H2(p.Say(r.label)), h.P(p.Say(r.about)), h.Div(h.Class("actions"), actions, alternative))
}
