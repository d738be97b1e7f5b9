// Package stored is the user's own world: one node whose files are in the browser's storage.
//
// One tab at a time holds the store. Until this one does and has loaded it, the bench has an empty stand-in for a
// node and refuses what could mislead: no write is acknowledged that is not being stored, unless the user has asked
// for that with CONFIG SET, and then the header says so.
package stored

import (
	"time"

	"github.com/redglass/redglass/engine"
	"github.com/redglass/redglass/engine/config"
	"github.com/redglass/redglass/engine/resp"
	"github.com/redglass/redglass/engine/server"
	"github.com/redglass/redglass/persist/disk"
	"github.com/redglass/redglass/ui/page"
	"github.com/redglass/redglass/ui/workbench"
)

type state uint8

const (
	opening state = iota // waiting for the host, or for the settings
	loading
	open
	leaving // another tab has asked for the store, and the last batches are on their way
	elsewhere
	denied
	damaged
)

// A World is the stored node with its bench.
type World struct {
	Bench *workbench.Bench

	page       *page.Page
	disk       workbench.Disk
	state      state
	cause      string // of being denied or damaged
	distrusted bool
	isNew      bool
	settings   settings
	importing  *importing
}

// New makes a world that waits to Hear from the host.
func New(p *page.Page, d workbench.Disk) *World {
	w := &World{Bench: workbench.Scratch(p, 0), page: p, disk: d}
	w.Bench.Refuse, w.Bench.Hold = w.refuse, w.keepSettings
	w.Bench.OnInput = w.noteInput
	return w
}

// IsOpen reports whether the data is loaded and this tab holds it.
func (w *World) IsOpen() bool { return w.state == open }

// IsNew reports whether nothing had been stored in this browser before.
func (w *World) IsNew() bool { return w.isNew }

// Settled reports whether the world has opened, or is known not to.
func (w *World) Settled() bool { return w.state != opening && w.state != loading }

// Distrust leaves the stored files unread, since reading them has crashed the engine.
func (w *World) Distrust(cause string) {
	w.distrusted = true
	w.lose(damaged, cause)
}

// Hear takes news of the store from the host.
func (w *World) Hear(news, cause string) {
	switch {
	case w.distrusted:
	case news == "open":
		w.begin()
	case news == "leaving" && w.state == open:
		w.state = leaving
		w.saveUnlogged()
	case news == "elsewhere":
		w.lose(elsewhere, "")
	case news == "denied":
		w.lose(denied, cause)
	case news == "damaged":
		w.lose(damaged, cause)
	}
}

func (w *World) begin() {
	w.state = opening
	w.disk(&disk.Batch{Ops: []disk.Op{{Kind: disk.Read, Name: settingsFile}}}, func(batch *disk.Batch, err error) {
		if err != nil {
			w.lose(damaged, err.Error())
			return
		}
		w.state, w.isNew = loading, !batch.Ops[0].Found
		w.settings = readSettings(batch.Ops[0])
		if err := w.restart(w.settings.pairs(), w.disk); err != nil {
			w.page.Warn("store.bad-settings", err)
			w.mustRestart(w.settings.essentials(), w.disk)
		}
	})
}

func (w *World) restart(settings []config.Pair, d workbench.Disk) error {
	options := engine.Options{Now: time.UnixMilli(w.page.Now), Settings: settings}
	w.page.Random(options.Seed[:])
	options.Host.Abandon = w.abandon
	return w.Bench.Restart(w.page, options, d)
}

// abandon undoes the writes of a script that a limit has stopped, by going back to the files. If those do not have
// all that came before it, the writes stand, as they do after any other error in a script.
func (w *World) abandon(reply string) {
	if w.Bench.Node.Store.Status().Logging && w.report().health != failing {
		w.Bench.Abandon(reply)
	}
}

func (w *World) mustRestart(settings []config.Pair, d workbench.Disk) {
	if err := w.restart(settings, d); err != nil {
		panic(err) // the settings are our own
	}
}

// lose puts the stand-in on the bench.
func (w *World) lose(next state, cause string) {
	w.state, w.cause = next, cause
	w.cancelImport()
	w.mustRestart(nil, nil)
	w.Bench.Clear()
}

// saveUnlogged takes a snapshot if the AOF is off, at moments when a user would not expect to lose anything.
func (w *World) saveUnlogged() {
	if !w.Bench.Node.Store.Settings.AppendOnly {
		w.Bench.Setup("SAVE")
	}
}

// Advance runs the node, whichever route is shown.
func (w *World) Advance() {
	w.Bench.Waiting = !w.Settled() || w.Bench.Exited()
	w.Bench.Run(w.page)
	switch node := w.Bench.Node; {
	case w.state == loading && node.Store.LoadErr() != nil:
		w.lose(damaged, node.Store.LoadErr().Error())
	case w.state == loading && !node.Store.Loading():
		w.state, w.isNew = open, w.isNew && node.Space.Len() == 0
		w.page.WakeIn(0)
	case w.state == open && w.Bench.Exited():
		w.Bench.Console().Note("store.restarted")
		w.begin()
	case w.state == open && w.importing != nil:
		w.advanceImport()
	case w.state == open && node.Store.Status().Logging:
		w.page.Dismiss("store.import-unsaved")
	}
}

func (w *World) refuse(args [][]byte) error {
	switch w.state {
	case leaving, elsewhere:
		return resp.Error("ERR the data is open in another tab")
	case damaged:
		return resp.Error("ERR the stored data could not be loaded: " + w.cause)
	case denied:
		cmd, err := w.Bench.Node.Resolve(args)
		if err == nil && cmd.ACL&(server.CatWrite|server.CatAdmin|server.CatScripting) != 0 {
			return resp.Error("MISCONF Errors writing to the AOF file: " + w.cause)
		}
	}
	return nil
}
