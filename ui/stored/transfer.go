package stored

import (
	"slices"
	"strconv"
	"strings"

	g "maragu.dev/gomponents"
	h "maragu.dev/gomponents/html"

	"github.com/redglass/redglass/persist"
	"github.com/redglass/redglass/persist/aof"
	"github.com/redglass/redglass/ui/page"
	"github.com/redglass/redglass/ui/share"
	"github.com/redglass/redglass/visualize"
)

const (
	exportName = "dump.rdb"
	// namedKeys is how many of the keys that Redis could not load are listed.
	namedKeys = 10
)

// importing reads files beside the data, then asks, and only then changes anything.
type importing struct {
	name string
	// Files of commands are first run on a scratch node, whose data is then imported like any other.
	commands *commandFiles
	data     *persist.Import
	read     bool
	// applied is set while the imported data is being stored.
	applied bool
	keys    int
}

func (w *World) beginImport(picked []page.File) {
	if len(picked) == 0 || w.state != open {
		return
	}
	if share.IsFile(picked[0]) {
		share.OpenFile(w.page, picked[0])
		return
	}
	files := make([]persist.File, len(picked))
	for i, file := range picked {
		files[i] = persist.File(file)
	}
	isManifest := func(f persist.File) bool { return strings.HasSuffix(f.Name, aof.ManifestSuffix) }
	isData := func(f persist.File) bool {
		return persist.IsDataFile(f.Data) || isManifest(f) || strings.HasSuffix(f.Name, ".rdb")
	}
	job := &importing{name: files[max(slices.IndexFunc(files, isManifest), 0)].Name}
	w.importing = job
	w.page.Dismiss("store.import-failed")
	w.page.Open(w.renderImport)
	var err error
	if slices.ContainsFunc(files, isData) {
		job.data, err = w.Bench.Node.Store.BeginImport(files)
	} else {
		job.commands = newCommandFiles(w.page, files)
	}
	if err != nil {
		w.failImport(job.name + ": " + err.Error())
	}
}

func (w *World) advanceImport() {
	job := w.importing
	if job.applied {
		w.awaitImport()
		return
	}
	if !w.page.DialogIsOpen() {
		w.importing = nil
		return
	}
	var err error
	switch {
	case job.read:
		return
	case job.commands != nil:
		var dump []byte
		if dump, err = job.commands.step(); dump != nil {
			job.commands = nil
			job.data, err = w.Bench.Node.Store.BeginImport([]persist.File{{Name: job.name, Data: dump}})
		}
	default:
		job.read, err = job.data.Step()
	}
	if err != nil {
		w.failImport(err)
	}
	w.page.WakeIn(0)
}

func (w *World) failImport(cause any) {
	w.cancelImport()
	w.page.Warn("store.import-failed", cause)
}

func (w *World) cancelImport() {
	if w.importing != nil {
		w.importing = nil
		w.page.Close()
	}
}

func (w *World) applyImport(apply func() error) {
	job := w.importing
	job.keys, _, _ = job.data.Counts()
	if err := apply(); err != nil {
		w.failImport(err)
		return
	}
	job.applied, job.data = true, nil
	w.saveUnlogged()
	w.Bench.Setup("PING") // the node begins its snapshot at the end of a turn
	w.Bench.Clear()
	w.Bench.ShowAnyKey()
	w.page.Tell("persist")
}

func (w *World) awaitImport() {
	store := w.Bench.Node.Store
	switch status := store.Status(); {
	case status.Err != nil:
		w.page.Warn("store.import-unsaved", explain(status.Err))
	case status.Logging || !store.Settings.AppendOnly && !w.Bench.Storing():
		w.page.Notify("store.imported", w.importing.keys)
	default:
		return
	}
	w.cancelImport()
}

func (w *World) renderImport(p *page.Page) g.Node {
	job := w.importing
	cancel := p.Button("page.cancel", w.cancelImport)
	progress := func(label g.Node, fraction float64) g.Node {
		return g.Group{h.P(h.ID("import-step"), label),
			h.Progress(h.Aria("labelledby", "import-step"), h.Value(strconv.FormatFloat(fraction, 'f', 2, 64)))}
	}
	switch {
	case job.applied:
		status := w.Bench.Node.Store.Status()
		return page.Dialog(p.T("store.import"), progress(p.T("store.saving"), float64(status.KeysSaved)/float64(max(status.Keys, 1))))
	case job.commands != nil:
		return page.Dialog(p.T("store.import"), progress(p.T("store.reading", job.name), job.commands.progress()), cancel)
	case !job.read:
		return page.Dialog(p.T("store.import"), progress(p.T("store.reading", job.name), job.data.Progress()), cancel)
	}
	keys, libraries, expired := job.data.Counts()
	return page.Dialog(p.T("store.import"),
		g.Group{
			h.P(p.T("store.question", job.name, keys, w.Bench.Node.Space.Len())),
			g.If(libraries > 0, h.P(p.T("store.libraries", libraries))),
			g.If(expired > 0, h.P(p.T("store.expired", expired))),
		},
		cancel,
		p.Button("store.merge", func() { w.applyImport(job.data.Merge) }),
		p.Button("store.replace", func() { w.applyImport(job.data.Replace) }, page.Primary()))
}

func (w *World) export() {
	p := w.page
	file, unportable := w.Bench.Node.Store.Export(false)
	if len(unportable) == 0 {
		p.Download(exportName, file)
		return
	}
	save := func(portable bool) func() {
		return func() {
			if p.Close(); w.state == open {
				file, _ := w.Bench.Node.Store.Export(portable)
				p.Download(exportName, file)
			}
		}
	}
	p.Open(func(p *page.Page) g.Node {
		names := g.Map(unportable[:min(len(unportable), namedKeys)], func(key persist.KeyName) g.Node {
			return h.Li(p.T("store.key-in", visualize.Data([]byte(key.Name)).String(), key.DB))
		})
		more := g.If(len(unportable) > namedKeys, h.Li(p.T("store.and-more", len(unportable)-namedKeys)))
		return page.Dialog(p.T("store.export"), g.Group{h.P(p.T("store.unportable", len(unportable))), h.Ul(names, more)},
			p.Button("page.cancel", p.Close),
			p.Button("store.export-portable", save(true)),
			p.Button("store.export-all", save(false), page.Primary()))
	})
}
