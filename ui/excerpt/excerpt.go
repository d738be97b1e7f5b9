// Package excerpt makes a world that can be shared from one that cannot: the user chooses keys, and gets the
// commands that build their present values. Nothing of the history, the seed or the other keys comes along.
package excerpt

import (
	"slices"
	"strings"

	g "maragu.dev/gomponents"
	h "maragu.dev/gomponents/html"

	"github.com/redglass/redglass/engine/keyspace"
	"github.com/redglass/redglass/engine/resp"
	"github.com/redglass/redglass/persist/aof"
	"github.com/redglass/redglass/persist/rdb"
	"github.com/redglass/redglass/ui/page"
	"github.com/redglass/redglass/ui/share"
	"github.com/redglass/redglass/ui/text"
	"github.com/redglass/redglass/ui/workbench"
	"github.com/redglass/redglass/visualize"
)

// maxBytes bounds the chosen keys, so that they fit in a file even if every byte has to be escaped.
const maxBytes = share.MaxBytes / 5

type picker struct {
	bench  *workbench.Bench
	why    string
	chosen []string
	done   func(script workbench.Script, firstKey string)
}

// Choose asks which keys of a bench's selected database to take. Why is the catalogue entry that opens the dialog.
func Choose(p *page.Page, b *workbench.Bench, why string, done func(script workbench.Script, firstKey string)) {
	k := &picker{bench: b, why: why, done: done}
	if key, ok := b.ShownKey(); ok {
		k.chosen = []string{key}
	}
	p.Open(k.render)
}

func (k *picker) render(p *page.Page) g.Node {
	names := slices.Concat(k.bench.ListedKeys(), k.chosen)
	slices.Sort(names)
	names = slices.Compact(names)
	return page.Dialog(p.T("excerpt.title"),
		g.Group{
			h.P(p.T("excerpt.how", text.Say(k.why))),
			k.bench.RenderKeyFilter(p, "excerpt-filter"),
			g.If(len(names) > 0, h.Ul(h.Class("excerpt"), h.Aria("label", p.Text("excerpt.keys")),
				g.Map(names, func(name string) g.Node { return k.renderKey(p, name) }))),
			h.Div(h.Class("share-ways"),
				g.If(len(names) > 1, p.Button("excerpt.all", func() { k.chosen = append(k.chosen, names...) })),
				share.OpenButton(p)),
		},
		p.Button("page.cancel", p.Close),
		p.Button("excerpt.make", func() { k.finish(p) }, page.Primary(), h.AutoFocus()))
}

func (k *picker) renderKey(p *page.Page, name string) g.Node {
	toggle := func(checked string) {
		if k.chosen = slices.DeleteFunc(k.chosen, func(other string) bool { return other == name }); checked == "true" {
			k.chosen = append(k.chosen, name)
		}
	}
	id := visualize.IDOf("excerpt", []byte(name))
	return h.Li(h.Label(
		h.Input(h.ID(id), h.Type("checkbox"), g.If(slices.Contains(k.chosen, name), h.Checked()), p.OnInput(id, toggle)),
		h.Code(g.Text(visualize.Data([]byte(name)).String()))))
}

func (k *picker) finish(p *page.Page) {
	p.Close()
	b, size := k.bench, 0
	script := workbench.Script{Start: b.Now()}
	p.Random(script.Seed[:])
	feed := func(data []byte) {
		script.Inputs = append(script.Inputs, workbench.Input{Kind: workbench.Feed, At: script.Start, Data: data})
	}
	for _, s := range b.Node.Config.All() {
		if shapesValues(s.Name) && s.Get() != s.Default {
			feed(resp.AppendCommand(nil, "CONFIG", "SET", s.Name, s.Get()))
		}
	}
	for _, name := range slices.Compact(slices.Sorted(slices.Values(k.chosen))) {
		commands, fits := k.rebuild(name, maxBytes-size)
		if !fits {
			p.Warn("excerpt.too-much", maxBytes>>10)
			return
		}
		if size += len(commands); len(commands) > 0 {
			feed(commands)
		}
	}
	k.done(script, page.Message(k.chosen).Field(0))
}

// rebuild returns the commands that make a key, unless they would take more than room. There are none if the key is gone
// or has expired. DUMP would not do: a stream's payload still holds its deleted entries.
func (k *picker) rebuild(name string, room int) (commands []byte, fits bool) {
	db := k.bench.DB()
	e := db.Keys.Peek([]byte(name))
	if e == nil {
		return nil, true
	}
	deadline, expires := db.PeekDeadline(e)
	switch {
	case !expires:
		deadline = rdb.Absent
	case deadline < k.bench.Now():
		return nil, true
	}
	if keyspace.Usage(e) > room {
		return nil, false
	}
	commands = aof.AppendKey(nil, &rdb.Key{Name: []byte(name), Value: e.Value, Deadline: deadline})
	return commands, len(commands) <= room
}

// shapesValues reports whether a setting has a say in encodings.
func shapesValues(setting string) bool {
	kind, _, _ := strings.Cut(setting, "-")
	return slices.Contains([]string{"hash", "list", "set", "zset", "stream", "hll"}, kind)
}
